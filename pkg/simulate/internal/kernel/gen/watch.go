package main

//nolint:revive // avo's instructions are meant to be dot-imported.
import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// accumulate takes two vectors at a time.
func (m machine) accumulate() {
	function("accumulate"+m.name, "sum, x []float64", func() {
		sum, x, i := base(Param("sum")), base(Param("x")), zero()
		until(i, 2*group, integer(Param("sum").Len()), func() {
			for vector := range 2 {
				m.eachPart(func(_, offset int) {
					offset += 8 * group * vector
					m.addTo(at(sum, i, 8).Offset(offset), m.load(at(x, i, 8).Offset(offset)))
				})
			}
		})
	})
}

// project takes a quad of lanes at a time, and passes over those that are all inside the ball.
func (m machine) project() {
	const greater, less = 0x1e, 0x11 // comparisons that are false for NaN
	function("project"+m.name, "s *State, b *ball", func() {
		s, b := Dereference(Param("s")), Dereference(Param("b"))
		first, theta, stride := zero(), base(s.Field("Theta")), integer(s.Field("Stride"))
		constant := func(name string) reg.VecVirtual { return avx2.broadcast(address(b.Field(name))) }
		square, factors := constant("square"), AllocLocal(8*quad)
		until(first, quad, spill(integer(s.Field("lanes"))), func() {
			thetas := quadOf(theta, stride)
			// pass emits body for each register's worth of each θ.
			pass := func(body func(lane, part int, place Mem)) {
				j := zero()
				until(j, group, stride, func() {
					for lane, x := range thetas {
						m.eachPart(func(part, offset int) { body(lane, part, at(x, j, 8).Offset(offset)) })
					}
				})
			}
			sums := [quad][]Op{m.zeros(), m.zeros(), m.zeros(), m.zeros()}
			pass(func(lane, part int, place Mem) {
				x := m.load(place)
				m.addTo(sums[lane][part], m.mul(x, x))
			})
			squares, outside, mask := m.totalsOf(sums), YMM(), GP32()
			VCMPPD(U8(greater), square, squares, outside)
			VMOVMSKPD(outside, mask)
			TESTL(mask, mask)
			JZ(LabelRef("inside"))

			// A square that overflows keeps the factor 1, and is reported.
			finite, factor := YMM(), YMM()
			VCMPPD(U8(less), constant("infinity"), squares, finite)
			VMOVMSKPD(avx2.op(VANDNPD, finite, outside), mask)
			ORL(mask, address(b.Field("overflows")))
			VSQRTPD(squares, factor)
			VBLENDVPD(avx2.op(VANDPD, outside, finite), avx2.op(VDIVPD, constant("radius"), factor), constant("one"), factor)
			VMOVUPD(factor, factors)
			pass(func(lane, _ int, place Mem) { VMOVUPD(m.scale(m.load(place), factors.Offset(8*lane)), place) })

			Label("inside")
			LEAQ(at(thetas[quad-1], stride, 8), theta)
		})
	})
}
