//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Two vectors for each position modulo 4. The first puts four bytes from each list
// in the order of the output. The second is, for each list, 3 less the number of
// literals that come before its first.
DATA phases<>+0x00(SB)/8, $0x0d0905010c080400
DATA phases<>+0x08(SB)/8, $0x0f0b07030e0a0602
DATA phases<>+0x10(SB)/8, $0x0000000200000003
DATA phases<>+0x18(SB)/8, $0x0000000000000001
DATA phases<>+0x20(SB)/8, $0x010d0905000c0804
DATA phases<>+0x28(SB)/8, $0x030f0b07020e0a06
DATA phases<>+0x30(SB)/8, $0x0000000300000000
DATA phases<>+0x38(SB)/8, $0x0000000100000002
DATA phases<>+0x40(SB)/8, $0x05010d0904000c08
DATA phases<>+0x48(SB)/8, $0x07030f0b06020e0a
DATA phases<>+0x50(SB)/8, $0x0000000000000001
DATA phases<>+0x58(SB)/8, $0x0000000200000003
DATA phases<>+0x60(SB)/8, $0x0905010d0804000c
DATA phases<>+0x68(SB)/8, $0x0b07030f0a06020e
DATA phases<>+0x70(SB)/8, $0x0000000100000002
DATA phases<>+0x78(SB)/8, $0x0000000300000000
GLOBL phases<>(SB), RODATA|NOPTR, $128

// func gatherByPosition4SSE4(dst []byte, batch []sequence, l *byteLists, pos uint32)
//
// It writes 16 literals at a time. X1 is the next byte of each list.
TEXT ·gatherByPosition4SSE4(SB), NOSPLIT, $0-60
	MOVQ   dst_base+0(FP), DI
	MOVQ   batch_base+24(FP), SI
	MOVQ   batch_len+32(FP), R8
	MOVQ   l+48(FP), R9
	MOVQ   byteLists_arena(R9), R10
	MOVOU  byteLists_next(R9), X1
	MOVL   pos+56(FP), R11
	LEAQ   phases<>(SB), R12
	MOVL   $const_arenaMask, AX
	MOVD   AX, X2
	PSHUFD $0, X2, X2
	JMP    test

sequence:
	MOVL  sequence_literals(SI), R13
	MOVL  R11, AX
	ANDL  $3, AX
	SHLL  $5, AX
	MOVOU (R12)(AX*1), X3
	MOVOU 16(R12)(AX*1), X4
	ADDL  R13, R11
	ADDL  sequence_match(SI), R11

sixteen:
	MOVO    X1, X0
	PAND    X2, X0
	MOVQ    X0, AX
	PEXTRQ  $1, X0, CX
	MOVL    AX, BX
	SHRQ    $32, AX
	MOVL    CX, DX
	SHRQ    $32, CX
	MOVSS   (R10)(BX*1), X0
	PINSRD  $1, (R10)(AX*1), X0
	PINSRD  $2, (R10)(DX*1), X0
	PINSRD  $3, (R10)(CX*1), X0
	PSHUFB  X3, X0
	MOVOU   X0, (DI)
	MOVL    $16, AX
	CMPL    R13, AX
	CMOVLCS R13, AX
	ADDQ    AX, DI
	MOVD    AX, X0
	PSHUFD  $0, X0, X0
	PADDL   X4, X0
	PSRLL   $2, X0
	PADDL   X0, X1
	SUBL    AX, R13
	JNE     sixteen
	ADDQ    $sequence__size, SI

test:
	DECQ  R8
	JGE   sequence
	MOVOU X1, byteLists_next(R9)
	RET
