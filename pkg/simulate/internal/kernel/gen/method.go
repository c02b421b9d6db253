package main

//nolint:revive // avo's instructions are meant to be dot-imported.
import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// lanePass is what one function does for each lane of a Method.
type lanePass struct {
	name          string
	move, measure bool
}

var lanePasses = []lanePass{{"measure", false, true}, {"advance", true, true}, {"move", true, false}}

// method emits a pass for features of one vector, or a loop over any number if vectors is 0.
func (m machine) method(p lanePass, vectors int) {
	function(fmt.Sprint(p.name, vectors, m.name), "r *Method, s *State, last, row []uint32", func() {
		r, s := Dereference(Param("r")), Dereference(Param("s"))
		l := m.firstLane(r, s)
		size, stride := spill(times(8, integer(r.Field("padded")))), spill(times(8, integer(s.Field("Stride"))))
		until(l.index, 1, spill(integer(s.Field("lanes"))), func() {
			var old, now edge
			var pointers []reg.Register
			if p.move {
				old = l.edge("last")
				pointers = append(pointers, old.phi, old.next)
			}
			if p.measure {
				now = l.edge("row")
				pointers = append(pointers, now.phi, now.next)
				both := XMM()
				VMOVUPD(now.rewardAndWeight, both)
				VMOVUPD(both, l.number("Reward"))
			}
			var sums [quad][]Op
			for k := range sums {
				sums[k] = make([]Op, m.parts)
				if p.measure && vectors == 0 {
					sums[k] = m.zeros()
				}
			}
			alongVectors(l.theta, pointers, vectors, size, func(theta reg.Register) {
				m.eachPart(func(part, offset int) {
					v := l.hold(theta, offset)
					if p.move {
						l.move(&v, old)
					}
					if p.measure {
						l.measure(sums, part, v, now)
					}
				})
			})
			if p.measure {
				VMOVUPD(m.totalsOf(sums), l.number("Change"))
			}
			ADDQ(stride, l.theta)
			ADDQ(U32(l.size), l.numbers)
		})
	})
}

// alongVectors emits body for one vector, or as a loop over size bytes that moves the other
// pointers along with θ's.
func alongVectors(theta reg.Register, others []reg.Register, vectors int, size Mem, body func(theta reg.Register)) {
	if vectors == 1 {
		body(theta)
		return
	}
	theta, left := pointer(Mem{Base: theta}), spill(unspill(size))
	top := label()
	body(theta)
	for _, p := range append(others, theta) {
		ADDQ(U8(8*group), p)
	}
	SUBQ(U8(8*group), left)
	JA(top)
}

// lane holds the addresses that belong to one lane.
type lane struct {
	machine
	index, theta, numbers reg.Register      // numbers points at its model.Lane
	layout                gotypes.Component // of a model.Lane
	size                  int               // of one, in bytes

	toW, toZ, features reg.Register
	edges, discount    Mem
}

func (m machine) firstLane(r, s gotypes.Component) lane {
	start := func(i int) Mem { return address(s.Field("lane").Index(i).Field("Change")) }
	return lane{
		machine: m, index: zero(), theta: base(s.Field("Theta")), numbers: pointer(start(0)),
		layout: s.Field("lane").Index(0), size: start(1).Disp - start(0).Disp,
		toW: times(8, integer(r.Field("dim"))), toZ: toWork(s), features: base(r.Field("features")),
		edges: spill(base(r.Field("edges"))), discount: spill(unspill(address(r.Field("discount")))),
	}
}

// number returns the place of a field of the lane's numbers.
func (l lane) number(path ...string) Mem {
	c := l.layout
	for _, name := range path {
		c = c.Field(name)
	}
	return Mem{Base: l.numbers, Disp: address(c).Disp - address(l.layout.Field("Change")).Disp}
}

// edge is the addresses of an edge's data.
type edge struct {
	phi, next       reg.Register
	rewardAndWeight Mem
}

// edge looks up the lane's edge in the parameter of that name.
func (l lane) edge(row string) edge {
	place := times(edgeSize, load32(at(base(Param(row)), l.index, 4)))
	ADDQ(l.edges, place)
	e := edge{load32(Mem{Base: place}), load32(Mem{Base: place, Disp: 4}), Mem{Base: place, Disp: 8}}
	LEAQ(at(l.features, e.phi, 8), e.phi)
	LEAQ(at(l.features, e.next, 8), e.next)
	return e
}

// held is one register's worth of θ, w and z, with the place of that of θ.
type held struct {
	theta, w, z Op
	place       Mem
}

func (l lane) hold(theta reg.Register, offset int) held {
	place := Mem{Base: theta, Disp: offset}
	return held{l.load(place), l.load(place.Idx(l.toW, 1)), l.load(place.Idx(l.toZ, 1)), place}
}

// move stores θ before w, which a padded θ overlaps.
func (l lane) move(v *held, e edge) {
	phi, next := l.load(Mem{Base: e.phi, Disp: v.place.Disp}), l.load(Mem{Base: e.next, Disp: v.place.Disp})
	times := func(x Op, path ...string) Op { return l.scale(x, l.number(path...)) }
	along := func(field string) Op {
		return l.add(l.add(times(v.z, field, "Z"), times(phi, field, "Phi")), times(next, field, "Next"))
	}
	v.z = l.add(times(v.z, "Trace", "Keep"), times(phi, "Trace", "Phi"))
	v.theta = l.add(v.theta, along("Theta"))
	v.w = l.add(l.sub(v.w, times(v.w, "Decay")), along("W"))
	VMOVUPD(v.z, v.place.Idx(l.toZ, 1))
	VMOVUPD(v.theta, v.place)
	VMOVUPD(v.w, v.place.Idx(l.toW, 1))
}

// measure adds to one part of the four sums, or starts those that are nil.
func (l lane) measure(sums [quad][]Op, part int, v held, e edge) {
	phi := l.load(Mem{Base: e.phi, Disp: v.place.Disp})
	difference := l.sub(l.scale(l.load(Mem{Base: e.next, Disp: v.place.Disp}), l.discount), phi)
	for k, pair := range [quad][2]Op{{difference, v.theta}, {phi, v.w}, {v.z, v.w}, {v.z, phi}} {
		if product := l.mul(pair[0], pair[1]); sums[k][part] == nil {
			sums[k][part] = product
		} else {
			l.addTo(sums[k][part], product)
		}
	}
}
