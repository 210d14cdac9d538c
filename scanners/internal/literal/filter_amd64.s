//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// CLASS folds each byte of v as class does: b&0x1f | b&0x40>>1.
#define CLASS(v) \
	VPAND  Y14, v, Y2; \
	VPAND  Y15, v, v;  \
	VPSRLW $1, Y2, Y2; \
	VPOR   Y2, v, v

// LOOKUP ors into acc the entry for byte k of a group of eight, moved up by k bytes.
#define LOOKUP(group, k, acc) \
	MOVWLZX (16*group+2*k)(DX), AX; \
	VPOR    (8-k)(BX)(AX*1), acc, acc

// GROUP leaves in acc what eight bytes say about their own places and the next eight.
#define GROUP(group, acc) \
	MOVWLZX (16*group)(DX), AX; \
	VMOVDQU 8(BX)(AX*1), acc;   \
	LOOKUP(group, 1, acc);      \
	LOOKUP(group, 2, acc);      \
	LOOKUP(group, 3, acc);      \
	LOOKUP(group, 4, acc);      \
	LOOKUP(group, 5, acc);      \
	LOOKUP(group, 6, acc);      \
	LOOKUP(group, 7, acc)

#define BROADCAST(value, x, y) \
	MOVL         $value, AX; \
	VMOVD        AX, x;      \
	VPBROADCASTD x, y

// func filterLanes(table *filter, text *byte, lanes int, out *scratch)
TEXT ·filterLanes(SB), NOSPLIT, $0-32
	MOVQ table+0(FP), BX
	MOVQ text+8(FP), SI
	MOVQ lanes+16(FP), CX
	MOVQ out+24(FP), DI
	BROADCAST(0x1f1f1f1f, X15, Y15)
	BROADCAST(0x40404040, X14, Y14)
	BROADCAST(0x40014001, X13, Y13)
	LEAQ scratch_offsets(DI), DX

offsets:
	// offset = 16 * (class(previous byte) + 64*class(byte))
	VMOVDQU    -1(SI), Y0
	VMOVDQU    (SI), Y1
	CLASS(Y0)
	CLASS(Y1)
	VPUNPCKLBW Y1, Y0, Y3
	VPUNPCKHBW Y1, Y0, Y4
	VPMADDUBSW Y13, Y3, Y3
	VPMADDUBSW Y13, Y4, Y4
	VPSLLW     $4, Y3, Y3
	VPSLLW     $4, Y4, Y4

	// Unpacking works within halves, so put the quarters back in order.
	VPERM2I128 $0x20, Y4, Y3, Y0
	VPERM2I128 $0x31, Y4, Y3, Y1
	VMOVDQU    Y0, (DX)
	VMOVDQU    Y1, 32(DX)
	ADDQ       $32, SI
	ADDQ       $64, DX
	DECQ       CX
	JNZ        offsets

	MOVQ     lanes+16(FP), CX
	LEAQ     scratch_offsets(DI), DX
	LEAQ     scratch_rejected(DI), SI
	LEAQ     scratch_candidates(DI), R8
	VMOVDQU  scratch_carry(DI), X7
	VPCMPEQB Y13, Y13, Y13

lookups:
	GROUP(0, X0)
	GROUP(1, X1)
	GROUP(2, X2)
	GROUP(3, X3)

	// A group's answer is its own low half with the high half of the group before.
	VPUNPCKLQDQ X1, X0, X4
	VPUNPCKHQDQ X0, X7, X5
	VPOR        X5, X4, X4
	VPUNPCKLQDQ X3, X2, X5
	VPUNPCKHQDQ X2, X1, X6
	VPOR        X6, X5, X5
	VMOVDQA     X3, X7
	VINSERTI128 $1, X5, Y4, Y4
	VMOVDQU     Y4, (SI)
	VPCMPEQB    Y13, Y4, Y4
	VPMOVMSKB   Y4, AX
	NOTL        AX
	MOVL        AX, (R8)
	ADDQ        $64, DX
	ADDQ        $32, SI
	ADDQ        $4, R8
	DECQ        CX
	JNZ         lookups

	VMOVDQU X7, scratch_carry(DI)
	VZEROUPPER
	RET
