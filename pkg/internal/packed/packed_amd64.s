//go:build !purego

#include "textflag.h"

// Both functions work on 4×4 blocks. For rows a to a+3 they take the block on the diagonal
// first, and then move left. In the packed triangle the diagonal block's rows overlap the
// start of the next rows, which are therefore stored later.
//
//	DI   the full matrix at (a, a)       R8, R9    1 and 3 times its stride, in bytes
//	R12  the full matrix at (a, b)       AX        a
//	R13  the full matrix at (b, a)       BX        b
//	SI   packed row a                    R10, R11  packed rows a+1 and a+2; DX is row a+3

#define ROWS \
	LEAQ 8(SI)(AX*8), R10; LEAQ 16(R10)(AX*8), R11; LEAQ 24(R11)(AX*8), DX; \
	MOVQ AX, BX; MOVQ DI, R12; MOVQ DI, R13

#define LEFT(done) \
	SUBQ $4, BX; JLT done; \
	SUBQ $32, R12; SUBQ R9, R13; SUBQ R8, R13

#define DOWN LEAQ 32(DX)(AX*8), SI; LEAQ 32(DI)(R8*4), DI; ADDQ $4, AX

// EACH applies an operation to the four rows of a block, which starts at a register.
#define EACH(op, at, a, b, c, d) op((at), a); op((at)(R8*1), b); op((at)(R8*2), c); op((at)(R9*1), d)
#define PACKED(op) op((SI)(BX*8), Y0); op((R10)(BX*8), Y1); op((R11)(BX*8), Y2); op((DX)(BX*8), Y3)
#define LOAD(at, r) VMOVUPD at, r
#define STORE(at, r) VMOVUPD r, at
#define SUM(at, r) VADDPD at, r, r; VMULPD Y12, r, r

#define TRANSPOSE(a, b, c, d, e, f, g, h) \
	VUNPCKLPD b, a, Y8; VUNPCKHPD b, a, Y9; VUNPCKLPD d, c, Y10; VUNPCKHPD d, c, Y11; \
	VINSERTF128 $1, X10, Y8, e; VINSERTF128 $1, X11, Y9, f; \
	VPERM2F128 $0x31, Y10, Y8, g; VPERM2F128 $0x31, Y11, Y9, h

// func unpackAVX(full []float64, stride int, packed []float64, rows int)
TEXT ·unpackAVX(SB), NOSPLIT, $0-64
	MOVQ full_base+0(FP), DI
	MOVQ stride+24(FP), R8; SHLQ $3, R8; LEAQ (R8)(R8*2), R9
	MOVQ packed_base+32(FP), SI
	XORQ AX, AX
diagonal:
	ROWS
	PACKED(LOAD)
	TRANSPOSE(Y0, Y1, Y2, Y3, Y4, Y5, Y6, Y7)
	VBLENDPD $0x0e, Y4, Y0, Y0; VBLENDPD $0x0c, Y5, Y1, Y1; VBLENDPD $0x08, Y6, Y2, Y2
	EACH(STORE, DI, Y0, Y1, Y2, Y3)
block:
	LEFT(done)
	PACKED(LOAD)
	EACH(STORE, R12, Y0, Y1, Y2, Y3)
	TRANSPOSE(Y0, Y1, Y2, Y3, Y4, Y5, Y6, Y7)
	EACH(STORE, R13, Y4, Y5, Y6, Y7)
	JMP block
done:
	DOWN; CMPQ AX, rows+56(FP); JLT diagonal
	VZEROUPPER
	RET

// func packSumAVX(full []float64, stride int, packed []float64, rows int, scale float64)
TEXT ·packSumAVX(SB), NOSPLIT, $0-72
	MOVQ full_base+0(FP), DI
	MOVQ stride+24(FP), R8; SHLQ $3, R8; LEAQ (R8)(R8*2), R9
	MOVQ packed_base+32(FP), SI
	VBROADCASTSD scale+64(FP), Y12
	XORQ AX, AX
diagonal:
	ROWS
block:
	EACH(LOAD, R13, Y4, Y5, Y6, Y7)
	TRANSPOSE(Y4, Y5, Y6, Y7, Y0, Y1, Y2, Y3)
	EACH(SUM, R12, Y0, Y1, Y2, Y3)
	PACKED(STORE)
	LEFT(done)
	JMP block
done:
	DOWN; CMPQ AX, rows+56(FP); JLT diagonal
	VZEROUPPER
	RET
