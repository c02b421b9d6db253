package main

//nolint:revive // avo's instructions are meant to be dot-imported.
import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// machine is an instruction set. A vector of eight numbers takes parts registers.
type machine struct {
	name     string
	parts    int
	register func() reg.VecVirtual
}

var (
	avx512 = machine{"AVX512", 1, ZMM}
	avx2   = machine{"AVX2", 2, YMM}
)

// eachPart emits body for each register of a vector, given its offset in bytes.
func (m machine) eachPart(body func(part, offset int)) {
	for part := range m.parts {
		body(part, part*8*group/m.parts)
	}
}

// op returns a new register that holds x ∘ y. Only y may be in memory.
func (m machine) op(instruction func(...Op), x, y Op) reg.VecVirtual {
	r := m.register()
	instruction(y, x, r)
	return r
}

func (m machine) add(x, y Op) reg.VecVirtual { return m.op(VADDPD, x, y) }
func (m machine) sub(x, y Op) reg.VecVirtual { return m.op(VSUBPD, x, y) }
func (m machine) mul(x, y Op) reg.VecVirtual { return m.op(VMULPD, x, y) }
func (m machine) xor(x, y Op) reg.VecVirtual { return m.op(VXORPD, x, y) }

func (m machine) load(from Mem) reg.VecVirtual {
	r := m.register()
	VMOVUPD(from, r)
	return r
}

func (m machine) broadcast(from Mem) reg.VecVirtual {
	r := m.register()
	VBROADCASTSD(from, r)
	return r
}

// vectorOf returns a vector that holds one number, and then zeros. Its register is
// a fixed one, because avo does not know that the load clears the rest of it.
func (m machine) vectorOf(from Mem) []Op {
	VMOVSD(from, reg.X15)
	if m.parts == 1 {
		return []Op{reg.Z15}
	}
	return []Op{reg.Y15, m.zero()}
}

func (m machine) zero() reg.VecVirtual {
	r := m.register()
	VXORPD(r, r, r)
	return r
}

func (m machine) zeros() []Op {
	vector := make([]Op, m.parts)
	for part := range vector {
		vector[part] = m.zero()
	}
	return vector
}

// scale returns a new register that holds x times one number.
func (m machine) scale(x Op, factor Mem) reg.VecVirtual {
	if m.parts == 1 {
		return m.op(VMULPD_BCST, x, factor)
	}
	return m.mul(x, m.broadcast(factor))
}

// addTo adds y to x, which may be in memory, and returns a register with the sum.
func (m machine) addTo(x, y Op) Op {
	if !IsMem(x) {
		VADDPD(y, x, x)
		return x
	}
	sum := m.add(y, x)
	VMOVUPD(sum, x)
	return sum
}

// rotate rotates each word to the left.
func (m machine) rotate(x Op, bits uint8) reg.VecVirtual {
	if m.parts == 1 {
		return m.op(VPROLQ, x, U8(bits))
	}
	return m.xor(m.op(VPSLLQ, x, U8(bits)), m.op(VPSRLQ, x, U8(64-bits)))
}

// fold returns the four numbers s[i] + s[i+4].
func (m machine) fold(s []Op) reg.VecVirtual {
	if m.parts == 2 {
		return m.add(s[0], s[1])
	}
	return avx2.add(s[0].(reg.Vec).AsY(), avx2.op(VEXTRACTF64X4, s[0], U8(1)))
}

// totals returns (s[0] + s[2]) + (s[1] + s[3]) for each of four registers s.
func totals(s [quad]Op) reg.VecVirtual {
	pairs := func(a, b Op) reg.VecVirtual { // a0+a2, a1+a3, b0+b2, b1+b3
		crossed, straight := YMM(), YMM()
		VPERM2F128(U8(0x21), b, a, crossed)
		VBLENDPD(U8(0b1100), b, a, straight)
		return avx2.add(crossed, straight)
	}
	even, odd := pairs(s[0], s[2]), pairs(s[1], s[3])
	return avx2.add(avx2.op(VUNPCKLPD, even, odd), avx2.op(VUNPCKHPD, even, odd))
}

// totalsOf returns ((s0 + s1) + (s2 + s3)) + ((s4 + s5) + (s6 + s7)) for each of four vectors s.
func (m machine) totalsOf(s [quad][]Op) Op {
	neighbours := func(a, b Op) Op { return m.add(m.op(VUNPCKLPD, a, b), m.op(VUNPCKHPD, a, b)) }
	// blocks adds two choices from the 128-bit blocks of a and b.
	blocks := func(choose func(...Op), first, second uint8, a, b Op) reg.VecVirtual {
		x, y := m.register(), m.register()
		choose(U8(first), b, a, x)
		choose(U8(second), b, a, y)
		return m.add(x, y)
	}
	if m.parts == 1 {
		const even, odd = 0b10001000, 0b11011101
		halves := blocks(VSHUFF64X2, even, odd, neighbours(s[0][0], s[1][0]), neighbours(s[2][0], s[3][0]))
		return blocks(VSHUFF64X2, even, odd, halves, halves).AsY()
	}
	half := func(part int) Op {
		const lower, upper = 0x20, 0x31
		permute := func(ops ...Op) { VPERM2F128(ops[0], ops[1], ops[2], ops[3]) }
		return blocks(permute, lower, upper, neighbours(s[0][part], s[1][part]), neighbours(s[2][part], s[3][part]))
	}
	return m.add(half(0), half(1))
}
