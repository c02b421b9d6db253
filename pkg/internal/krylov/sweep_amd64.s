//go:build !purego

#include "textflag.h"

// EACH applies an operation to each of the four registers of partial sums.
#define EACH(op) op(0, Y0); op(32, Y1); op(64, Y2); op(96, Y3)
#define LOAD(at, sum) VMOVUPD at(AX), sum
#define STORE(at, sum) VMOVUPD sum, at(AX)
#define STEP(at, sum) \
	VMULPD at(SI)(BX*8), Y8, Y9; VADDPD at(DI)(BX*8), Y9, Y9; VMOVUPD Y9, at(DI)(BX*8); \
	VMULPD at(DX)(BX*8), Y9, Y9; VADDPD Y9, sum, sum

// func sweepAVX(sums *[lanes]float64, w []float64, scale float64, v, next []float64)
TEXT ·sweepAVX(SB), NOSPLIT, $0-88
	MOVQ sums+0(FP), AX
	MOVQ w_base+8(FP), DI
	MOVQ w_len+16(FP), CX
	VBROADCASTSD scale+32(FP), Y8
	MOVQ v_base+40(FP), SI
	MOVQ next_base+64(FP), DX
	EACH(LOAD)
	XORQ BX, BX
loop:
	PREFETCHT0 2048(DX)(BX*8); PREFETCHT0 2112(DX)(BX*8)
	EACH(STEP)
	ADDQ $16, BX; CMPQ BX, CX; JLT loop
	EACH(STORE)
	VZEROUPPER
	RET
