package main

//nolint:revive // avo's instructions are meant to be dot-imported.
import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// td passes over θ once for each update. The multiple of z that an update finds
// stays owed, and the next pass adds it to θ on its way. Without traces, z is φ(from).
// The pass is unrolled for a θ of so many vectors, or is a loop if that is 0.
func (m machine) td(name string, traced bool, vectors int) {
	rule(fmt.Sprint(name, vectors, m.name), "TD", func(r, s gotypes.Component) {
		features, moves, traces := base(r.Field("features")), base(r.Field("moves")), spill(base(r.Field("traces")))
		discount, toZ := m.broadcast(address(r.Field("discount"))), toWork(s)
		t := m.newThetas(s, vectors)
		owed := AllocLocal(8 * t.lanes)

		byLanes(s, t.lanes, func(first, theta reg.Register, eachStep func(func(row))) {
			for i := 0; i < t.lanes; i += quad {
				VMOVUPD(avx2.zero(), owed.Offset(8*i))
			}
			t.hold(theta)
			// update returns four numbers whose sum is a lane's TD error, times its weight.
			update := func(lane int, edge reg.Register) reg.VecVirtual {
				twice(edge) // a move and a trace have two words each
				from, to := halves(at(moves, edge, 8))
				scale, sum := m.broadcast(owed.Offset(8*lane)), m.vectorOf(at(moves, edge, 8).Offset(8))
				carried := address(s.Field("carry").Index(lane)).Idx(first, 8)
				var carry Op
				if traced {
					carry = m.broadcast(carried)
				}
				t.pass(theta, lane, []reg.Register{from, to}, func(part, offset int, x Op, place Mem) {
					z, phi := m.load(place.Idx(toZ, 1)), m.load(at(features, from, 8).Offset(offset))
					x = m.addTo(x, m.mul(scale, z))
					VADDPD(m.mul(m.sub(m.mul(discount, at(features, to, 8).Offset(offset)), phi), x), sum[part], sum[part])
					if traced {
						phi = m.add(m.mul(carry, z), phi)
					}
					VMOVUPD(phi, place.Idx(toZ, 1))
				})
				if !traced {
					return m.fold(sum)
				}
				trace := at(unspill(traces), edge, 8)
				MOVQ(unspill(trace.Offset(8)), carried)
				return avx2.mul(m.fold(sum), avx2.broadcast(trace))
			}
			eachStep(func(now row) {
				step := avx2.broadcast(Mem{Base: now.step})
				var errors [quad]Op
				for lane, edge := range now.edges(t.lanes) {
					errors[lane%quad] = update(lane, edge)
					if lane%quad == quad-1 {
						VMOVUPD(avx2.mul(totals(errors), step), owed.Offset(8*(lane+1-quad)))
					}
				}
			})
			for lane := range t.lanes {
				scale := m.broadcast(owed.Offset(8 * lane))
				t.pass(theta, lane, nil, func(_, _ int, x Op, place Mem) {
					VMOVUPD(m.add(m.mul(scale, place.Idx(toZ, 1)), x), place)
				})
			}
		})
	})
}
