//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// R8 is the table, R9 the area, R10 its size and DI the output.

#define FORWARD(pos, word) \
	MOVQ  pos, word; \
	SHRQ  $3, word; \
	ADDQ  $const_areaStart, word; \
	ANDQ  $const_areaMask, word; \
	MOVQ  (R9)(word*1), word; \
	MARK(pos, word)

#define BACKWARD(pos, word) \
	MOVQ   pos, CX; \
	SHRQ   $3, CX; \
	MOVQ   R10, word; \
	SUBQ   CX, word; \
	ANDQ   $const_areaMask, word; \
	MOVQ   (R9)(word*1), word; \
	BSWAPQ word; \
	MARK(pos, word)

#define MARK(pos, word) \
	MOVL  pos, CX; \
	ANDL  $7, CX; \
	SHRXQ CX, word, word; \
	BTSQ  $63, word

#define SYMBOL(word, at) \
	MOVL    word, CX; \
	ANDL    $2047, CX; \
	MOVWLZX (R8)(CX*2), CX; \
	SHRXQ   CX, word, word; \
	MOVB    CH, (at)(DI)

#define THREE(at) SYMBOL(AX, at); SYMBOL(BX, at+1); SYMBOL(DX, at+2)

// func huffmanRoundsBMI2(dst []byte, t *huffmanTable, s *streamPair, pos *huffmanPositions)
TEXT ·huffmanRoundsBMI2(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), SI
	MOVQ t+24(FP), R8
	MOVQ s+32(FP), R9
	MOVQ streamPair_size(R9), R10
	ADDQ $streamPair_data, R9
	MOVQ pos+40(FP), R14
	MOVQ 0(R14), R11
	MOVQ 8(R14), R12
	MOVQ 16(R14), R13
	JMP  test

round:
	FORWARD(R11, AX)
	BACKWARD(R12, BX)
	FORWARD(R13, DX)
	THREE(0)
	THREE(3)
	THREE(6)
	THREE(9)
	THREE(12)
	LZCNTQ AX, AX
	LZCNTQ BX, BX
	LZCNTQ DX, DX
	ADDQ   AX, R11
	ADDQ   BX, R12
	ADDQ   DX, R13
	ADDQ   $const_roundSize, DI

test:
	SUBQ $const_roundSize, SI
	JGE  round
	MOVQ R11, 0(R14)
	MOVQ R12, 8(R14)
	MOVQ R13, 16(R14)
	RET

#define STEP(state, at) \
	MOVL  (R8)(state*4), CX; \
	BZHIQ CX, AX, state; \
	SHRXQ CX, AX, AX; \
	MOVB  CH, (at)(DI); \
	SHRL  $16, CX; \
	ADDL  CX, state

#define FIVE(at) STEP(BX, at); STEP(DX, at+1); STEP(R13, at+2); STEP(R14, at+3); STEP(R15, at+4)

// func tansRoundsBMI2(dst []byte, t *tansTable, s *streamPair, d *tansDecoding)
TEXT ·tansRoundsBMI2(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), SI
	MOVQ t+24(FP), R8
	MOVQ s+32(FP), R9
	MOVQ streamPair_size(R9), R10
	ADDQ $streamPair_data, R9
	MOVQ d+40(FP), AX
	MOVQ tansDecoding_forward(AX), R11
	MOVQ tansDecoding_backward(AX), R12
	MOVQ tansDecoding_states+0(AX), BX
	MOVQ tansDecoding_states+8(AX), DX
	MOVQ tansDecoding_states+16(AX), R13
	MOVQ tansDecoding_states+24(AX), R14
	MOVQ tansDecoding_states+32(AX), R15
	JMP  test

round:
	FORWARD(R11, AX)
	FIVE(0)
	LZCNTQ AX, AX
	ADDQ   AX, R11
	BACKWARD(R12, AX)
	FIVE(5)
	LZCNTQ AX, AX
	ADDQ   AX, R12
	ADDQ   $10, DI

test:
	SUBQ $10, SI
	JGE  round
	MOVQ d+40(FP), AX
	MOVQ R11, tansDecoding_forward(AX)
	MOVQ R12, tansDecoding_backward(AX)
	MOVQ BX, tansDecoding_states+0(AX)
	MOVQ DX, tansDecoding_states+8(AX)
	MOVQ R13, tansDecoding_states+16(AX)
	MOVQ R14, tansDecoding_states+24(AX)
	MOVQ R15, tansDecoding_states+32(AX)
	RET
