//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// A strip of dst stays in registers while all the rows of x are added to it.
// EACHn applies an operation to each register of a strip of n columns.
#define EACH4(op) op(0, Y0)
#define EACH8(op) EACH4(op); op(32, Y1)
#define EACH16(op) EACH8(op); op(64, Y2); op(96, Y3)
#define EACH24(op) EACH16(op); op(128, Y4); op(160, Y5)
#define EACH32(op) EACH24(op); op(192, Y6); op(224, Y7)
#define EACH1(op) op(0, X0)

#define ZERO(at, sum) VXORPD sum, sum, sum
#define LOAD(at, sum) VMOVUPD at(DI), sum
#define ADD(at, sum) VMULPD at(SI)(DX*8), Y8, Y9; VADDPD Y9, sum, sum
#define STORE(at, sum) VMOVUPD sum, at(DI)
#define LOAD1(at, sum) VMOVSD at(DI), sum
#define ADD1(at, sum) VMULSD at(SI)(DX*8), X8, X9; VADDSD X9, sum, sum
#define STORE1(at, sum) VMOVSD sum, at(DI)

// STRIPS handles strips of n columns for as long as that many are left.
#define STRIPS(n, each, load, add, store, strip, row, test, done) \
strip: \
	CMPQ CX, $n; JLT done; \
	each(load); \
	MOVQ BX, AX; JMP test; \
row: \
	MOVLQSX (R9)(AX*4), DX; IMULQ R11, DX; \
	VBROADCASTSD (R8)(AX*8), Y8; \
	each(add); \
	INCQ AX; \
test: \
	CMPQ AX, R10; JLT row; \
	each(store); \
	ADDQ $(8*n), DI; ADDQ $(8*n), SI; SUBQ $n, CX; \
	JMP strip; \
done:

// ROW makes the CX numbers at DI. For each k from BX up to R10 it adds R8[k] times row
// R9[k] of the panel at SI, whose stride is R11.
#define ROW(load, load1) \
	STRIPS(32, EACH32, load, ADD, STORE, strip32, row32, test32, done32) \
	STRIPS(24, EACH24, load, ADD, STORE, strip24, row24, test24, done24) \
	STRIPS(16, EACH16, load, ADD, STORE, strip16, row16, test16, done16) \
	STRIPS(8, EACH8, load, ADD, STORE, strip8, row8, test8, done8) \
	STRIPS(4, EACH4, load, ADD, STORE, strip4, row4, test4, done4) \
	STRIPS(1, EACH1, load1, ADD1, STORE1, strip1, row1, test1, done1)

// func combineAVX(dst, weights []float64, rows []int32, x []float64, stride int)
TEXT ·combineAVX(SB), NOSPLIT, $0-104
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ weights_base+24(FP), R8
	MOVQ rows_base+48(FP), R9
	MOVQ rows_len+56(FP), R10
	MOVQ x_base+72(FP), SI
	MOVQ stride+96(FP), R11
	XORQ BX, BX
	ROW(LOAD, LOAD1)
	VZEROUPPER
	RET

// func mulRowsAVX(dst, x *Panel, ends []int32, start int, index []int32, value []float64)
TEXT ·mulRowsAVX(SB), NOSPLIT, $0-96
	MOVQ start+40(FP), BX
	MOVQ index_base+48(FP), R9
	MOVQ value_base+72(FP), R8
	XORQ R12, R12
next:
	MOVQ dst+0(FP), AX
	MOVQ Panel_Stride(AX), DX; IMULQ R12, DX
	MOVQ Panel_Data(AX), DI; LEAQ (DI)(DX*8), DI
	MOVQ Panel_Width(AX), CX
	MOVQ x+8(FP), AX
	MOVQ Panel_Data(AX), SI
	MOVQ Panel_Stride(AX), R11
	MOVQ ends_base+16(FP), AX
	MOVLQSX (AX)(R12*4), R10
	ROW(ZERO, ZERO)
	MOVQ R10, BX
	INCQ R12; CMPQ R12, ends_len+24(FP); JLT next
	VZEROUPPER
	RET
