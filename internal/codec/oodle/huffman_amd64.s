//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// R8 is the table, R9 the area and DI the output.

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
