package main

//nolint:revive // avo's instructions are meant to be dot-imported.
import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// dense builds Aθ + b in the state's work, a vector of rows at a time.
func (m machine) dense() {
	rule("dense"+m.name, "Dense", func(r, s gotypes.Component) {
		maps, offsets, size := spill(base(r.Field("maps"))), spill(base(r.Field("offset"))), spill(times(8, integer(r.Field("dim"))))
		t, work := m.newThetas(s, 0), spill(toWork(s))
		byLanes(s, quad, func(_, theta reg.Register, eachStep func(func(row))) {
			eachStep(func(now row) {
				var blocks [quad]reg.Register
				for i, edge := range now.edges(quad) {
					blocks[i] = pointer(at(unspill(maps), load32(at(unspill(offsets), edge, 4)), 8))
				}
				xs, done := quadOf(theta, unspill(t.stride)), spill(zero())
				top := label()
				moves := m.multiply(blocks, xs, size)
				out := unspill(done)
				ADDQ(work, out)
				for i, x := range xs {
					m.eachPart(func(p, o int) { VMOVUPD(moves[i][p], at(x, out, 1).Offset(o)) })
				}
				ADDQ(U8(8*group), done)
				CMPQ(unspill(done), size)
				JB(top)

				step, toMove := m.broadcast(Mem{Base: now.step}), unspill(work)
				for lane := range quad {
					t.pass(theta, lane, nil, func(_, _ int, x Op, place Mem) { m.addTo(x, m.mul(step, place.Idx(toMove, 1))) })
				}
			})
		})
	})
}

// quadOf returns the address of each θ of a quad, given the first.
func quadOf(theta, stride reg.Register) (all [quad]reg.Register) {
	for i := range all {
		all[i] = theta
		if i > 0 {
			all[i] = pointer(at(all[i-1], stride, 8))
		}
	}
	return all
}

// multiply returns a vector of rows of Aθ + b for each lane of a quad, and moves on
// to the next block of its map. The size is that of θ, in bytes.
func (m machine) multiply(blocks, thetas [quad]reg.Register, size Op) (moves [quad][2]reg.VecVirtual) {
	for i, b := range blocks {
		m.eachPart(func(p, o int) { moves[i][p] = m.load(Mem{Base: b, Disp: o}) })
	}
	j := zero()
	column := func(b reg.Register) Mem { return at(b, j, group).Offset(8 * group) }
	until(j, 8, size, func() {
		for i, b := range blocks {
			x := m.broadcast(at(thetas[i], j, 1))
			m.eachPart(func(p, o int) { m.addTo(moves[i][p], m.mul(x, column(b).Offset(o))) })
		}
	})
	for _, b := range blocks {
		LEAQ(column(b), b)
	}
	return moves
}

// small keeps each θ of a group of lanes in a register, through all the steps.
func small(dim int) {
	const size = 8 * smallDim // of θ and of a column, in bytes
	m := avx2
	rule(fmt.Sprint("small", dim, m.name), "Dense", func(r, s gotypes.Component) {
		maps, offsets := base(r.Field("maps")), base(r.Field("offset"))
		byLanes(s, group, func(_, theta reg.Register, eachStep func(func(row))) {
			var xs [group]reg.VecVirtual
			for i := range xs {
				xs[i] = m.load(Mem{Base: theta, Disp: size * i})
			}
			eachStep(func(now row) {
				step := m.broadcast(Mem{Base: now.step})
				for i, edge := range now.edges(group) {
					x, b := xs[i], at(maps, load32(at(offsets, edge, 4)), 8)
					move := m.load(b)
					for j := range dim {
						entry := m.op(VPERMPD, x, U8(0b01010101*j))
						move = m.add(move, m.mul(entry, b.Offset(size*(j+1))))
					}
					VADDPD(m.mul(step, move), x, x)
				}
			})
			for i, x := range xs {
				VMOVUPD(x, Mem{Base: theta, Disp: size * i})
			}
		})
	})
}
