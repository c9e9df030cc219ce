//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// For Kraken and Leviathan: DI is the next sequence and R8 the state. R9 and R10
// are the distances and lengths, and R11 and R12 the next of each. R13 is the order.
// The indexes cannot leave their lists, since they are used as 16 bits.

#define LOAD_STATE \
	MOVQ commandState_distances(R8), R9; \
	MOVQ commandState_lengths(R8), R10; \
	MOVQ commandState_nextDistance(R8), R11; \
	MOVQ commandState_firstLength(R8), R12; \
	MOVQ commandState_order(R8), R13

#define STORE_STATE \
	MOVQ R11, commandState_nextDistance(R8); \
	MOVQ R12, commandState_firstLength(R8); \
	MOVQ R13, commandState_order(R8)

// ADD_LONG adds the next long length to field if that has its largest value.
#define ADD_LONG(field, largest) \
	MOVWLZX R12, CX; \
	MOVL    numberList_items(R10)(CX*4), CX; \
	ADDL    field, CX; \
	CMPL    field, $largest; \
	CMOVLEQ CX, field; \
	SBBQ    $-1, R12

// DISTANCE stores the distance whose age is in AX. The oldest stands for a new one.
#define DISTANCE(oldest) \
	MOVWLZX R11, CX; \
	MOVL    numberList_items(R9)(CX*4), CX; \
	RORXQ   $(8*oldest), R13, BX; \
	ANDL    $7, BX; \
	MOVL    CX, commandState_recent(R8)(BX*4); \
	CMPL    AX, $oldest; \
	SBBQ    $-1, R11; \
	SHLL    $3, AX; \
	SHRXQ   AX, R13, BX; \
	ANDL    $7, BX; \
	MOVL    commandState_recent(R8)(BX*4), CX; \
	MOVL    CX, sequence_distance(DI); \
	ADDL    $8, AX; \
	MOVQ    R13, CX; \
	SHLQ    $8, CX; \
	XORQ    R13, BX; \
	XORQ    CX, BX; \
	BZHIQ   AX, BX, BX; \
	XORQ    BX, R13

// func krakenSequencesBMI2(batch []sequence, commands []byte, s *commandState)
TEXT ·krakenSequencesBMI2(SB), NOSPLIT, $0-56
	MOVQ batch_base+0(FP), DI
	MOVQ commands_base+24(FP), SI
	MOVQ commands_len+32(FP), R14
	ADDQ SI, R14
	MOVQ s+48(FP), R8
	LOAD_STATE
	JMP  test

command:
	MOVBLZX (SI), AX
	MOVL    AX, BX
	ANDL    $3, BX
	ADD_LONG(BX, 3)
	MOVL    BX, sequence_literals(DI)
	RORXL   $2, AX, BX
	ANDL    $15, BX
	ADD_LONG(BX, 15)
	ADDL    $2, BX
	MOVL    BX, sequence_match(DI)
	SHRL    $6, AX
	DISTANCE(3)
	INCQ    SI
	ADDQ    $sequence__size, DI

test:
	CMPQ SI, R14
	JB   command
	STORE_STATE
	RET

// func leviathanSequencesBMI2(batch []sequence, commands *byteLists, mask, pos uint32, s *commandState)
TEXT ·leviathanSequencesBMI2(SB), NOSPLIT, $8-48
	MOVQ  batch_base+0(FP), DI
	MOVQ  batch_len+8(FP), AX
	IMULQ $sequence__size, AX
	ADDQ  DI, AX
	MOVQ  AX, end-8(SP)
	MOVQ  commands+24(FP), SI
	MOVQ  byteLists_arena(SI), R15
	MOVL  pos+36(FP), DX
	MOVQ  s+40(FP), R8
	MOVQ  commandState_endLength(R8), R14
	LOAD_STATE
	CMPL  mask+32(FP), $0
	JNE   testByPosition
	MOVL  byteLists_next(SI), DX
	JMP   test

// LEVIATHAN stores the sequence of the command in AX. R14 is the end of the lengths.
#define LEVIATHAN \
	RORXL   $3, AX, BX; \
	ANDL    $3, BX; \
	ADD_LONG(BX, 3); \
	MOVL    BX, sequence_literals(DI); \
	MOVL    AX, BX; \
	ANDL    $7, BX; \
	LEAL    -1(R14), CX; \
	MOVWLZX CX, CX; \
	MOVL    numberList_items(R10)(CX*4), CX; \
	ADDL    BX, CX; \
	CMPL    BX, $7; \
	CMOVLEQ CX, BX; \
	ADCQ    $-1, R14; \
	ADDL    $2, BX; \
	MOVL    BX, sequence_match(DI); \
	SHRL    $5, AX

command:
	MOVL    DX, AX
	ANDL    $const_arenaMask, AX
	MOVBLZX (R15)(AX*1), AX
	INCL    DX
	LEVIATHAN
	DISTANCE(7)
	ADDQ    $sequence__size, DI

test:
	CMPQ DI, end-8(SP)
	JB   command
	MOVL DX, byteLists_next(SI)
	JMP  done

commandByPosition:
	MOVL    DX, CX
	ANDL    $7, CX
	MOVL    byteLists_next(SI)(CX*4), AX
	LEAL    1(AX), BX
	MOVL    BX, byteLists_next(SI)(CX*4)
	ANDL    $const_arenaMask, AX
	MOVBLZX (R15)(AX*1), AX
	LEVIATHAN
	ADDL    sequence_literals(DI), DX
	ADDL    BX, DX
	DISTANCE(7)
	ADDQ    $sequence__size, DI

testByPosition:
	CMPQ DI, end-8(SP)
	JB   commandByPosition

done:
	STORE_STATE
	MOVQ R14, commandState_endLength(R8)
	RET
