//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// CLASS folds each byte of v as class does: b&0x1f | b&0x40>>1.
#define CLASS(v) \
	VAND  V30.B16, v, V2.B16; \
	VAND  V31.B16, v, v;      \
	VUSHR $1, V2.B16, V2.B16; \
	VORR  V2.B16, v, v

// LOOKUP ors into acc the entry for byte k of a group of eight, moved up by k bytes.
#define LOOKUP(group, k, acc) \
	MOVHU (16*group+2*k)(R4), R7; \
	ADD   R0, R7;                 \
	FMOVQ (8-k)(R7), F8;          \
	VORR  V8.B16, acc, acc

// GROUP leaves in a register, which has two names, what eight bytes say about their own places and the next eight.
#define GROUP(group, whole, acc) \
	MOVHU (16*group)(R4), R7; \
	ADD   R0, R7;             \
	FMOVQ 8(R7), whole;       \
	LOOKUP(group, 1, acc);    \
	LOOKUP(group, 2, acc);    \
	LOOKUP(group, 3, acc);    \
	LOOKUP(group, 4, acc);    \
	LOOKUP(group, 5, acc);    \
	LOOKUP(group, 6, acc);    \
	LOOKUP(group, 7, acc)

// CANDIDATES leaves in each byte of v its bit of a mask, if some bucket is not rejected there.
#define CANDIDATES(v) \
	VEOR   V29.B16, v, v; \
	VCMTST v, v, v;       \
	VAND   V28.B16, v, v

// func filterLanes(table *filter, text *byte, lanes int, out *scratch)
TEXT ·filterLanes(SB), NOSPLIT, $0-32
	MOVD  table+0(FP), R0
	MOVD  text+8(FP), R1
	MOVD  lanes+16(FP), R2
	MOVD  out+24(FP), R3
	VMOVI $0x1f, V31.B16
	VMOVI $0x40, V30.B16
	VMOVI $0xff, V29.B16
	MOVD  $0x8040201008040201, R7
	VDUP  R7, V28.D2
	ADD   $scratch_offsets, R3, R4
	LSL   $1, R2, R5

offsets:
	// offset = 16 * (class(previous byte) + 64*class(byte)), as a low and a high byte
	FMOVQ  -1(R1), F0
	VLD1.P 16(R1), [V1.B16]
	CLASS(V0.B16)
	CLASS(V1.B16)
	VSHL   $4, V0.B16, V3.B16
	VUSHR  $4, V0.B16, V0.B16
	VSHL   $2, V1.B16, V1.B16
	VORR   V0.B16, V1.B16, V4.B16
	VST2.P [V3.B16, V4.B16], 32(R4)
	SUBS   $1, R5
	BNE    offsets

	ADD  $scratch_offsets, R3, R4
	ADD  $scratch_rejected, R3, R5
	ADD  $scratch_candidates, R3, R6
	ADD  $scratch_carry, R3, R8
	VLD1 (R8), [V7.B16]

lookups:
	GROUP(0, F0, V0.B16)
	GROUP(1, F1, V1.B16)
	GROUP(2, F2, V2.B16)
	GROUP(3, F3, V3.B16)

	// A group's answer is its own low half with the high half of the group before.
	VZIP1  V1.D2, V0.D2, V4.D2
	VZIP2  V0.D2, V7.D2, V6.D2
	VORR   V6.B16, V4.B16, V4.B16
	VZIP1  V3.D2, V2.D2, V5.D2
	VZIP2  V2.D2, V1.D2, V6.D2
	VORR   V6.B16, V5.B16, V5.B16
	VMOV   V3.B16, V7.B16
	VST1.P [V4.B16, V5.B16], 32(R5)

	// NEON cannot gather a bit of each byte, so add neighbours until 32 bits are left.
	CANDIDATES(V4.B16)
	CANDIDATES(V5.B16)
	VADDP  V5.B16, V4.B16, V4.B16
	VADDP  V4.B16, V4.B16, V4.B16
	VADDP  V4.B16, V4.B16, V4.B16
	VMOV   V4.S[0], R7
	MOVW.P R7, 4(R6)
	ADD    $64, R4
	SUBS   $1, R2
	BNE    lookups

	VST1 [V7.B16], (R8)
	RET
