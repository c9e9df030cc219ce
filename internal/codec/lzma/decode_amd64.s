//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// This follows model.go step by step. R8 and R9 are the coder's width and code, SI
// is its input, DI the output and R10 the model. While a tree is descended, R13 is
// the tree, R12 the node and AX its probability. BX, CX and DX are scratch.

#define REFILL \
	CMPL R8, $const_topValue; \
	JAE  5(PC); \
	SHLL $8, R9; \
	SHLL $8, R8; \
	MOVB (SI), R9; \
	INCQ SI

// TEST_BIT sets the carry if the bit of probability p is zero. ZERO or ONE must follow.
#define TEST_BIT(p) \
	MOVWLZX p, AX; \
	MOVL    R8, BX; \
	SHRL    $const_probBits, BX; \
	IMULL   AX, BX; \
	CMPL    R9, BX

#define ZERO(p) \
	MOVL BX, R8; \
	LEAL -const_adaptZero(AX), DX; \
	ADAPT(p); \
	REFILL

#define ONE(p) \
	SUBL BX, R8; \
	SUBL BX, R9; \
	MOVL AX, DX; \
	ADAPT(p); \
	REFILL

#define ADAPT(p) \
	SARL $const_adaptBits, DX; \
	SUBL DX, AX; \
	MOVW AX, p

// SPLIT decodes a bit without a branch, sets the carry if it is zero, and readies DX for ADAPT.
#define SPLIT \
	MOVL    R8, BX; \
	SHRL    $const_probBits, R8; \
	IMULL   AX, R8; \
	LEAL    -const_adaptZero(AX), DX; \
	MOVL    R9, CX; \
	SUBL    R8, BX; \
	SUBL    R8, R9; \
	CMOVLCC BX, R8; \
	CMOVLCS CX, R9; \
	CMOVLCC AX, DX

#define ROOT \
	MOVL    $1, R12; \
	MOVWLZX 2(R13), AX

#define LAST_LEVEL \
	SPLIT; \
	DESCEND

#define DESCEND \
	MOVL R12, BX; \
	LEAL (R12)(R12*1), R12; \
	SBBL $-1, R12; \
	ADAPT((R13)(BX*2)); \
	REFILL

// LEVEL loads both children before the bit is known.
#define LEVEL \
	MOVWLZX (R13)(R12*4), R14; \
	MOVWLZX 2(R13)(R12*4), R15; \
	SPLIT; \
	CMOVLCC R15, R14; \
	DESCEND; \
	MOVL    R14, AX

// MATCHED_LEVEL has the match byte in R15. R14 is 0x100 while the bits agree with it.
#define MATCHED_LEVEL \
	ADDL    R15, R15; \
	MOVL    R15, CX; \
	ANDL    R14, CX; \
	LEAL    (R12)(R14*1), R11; \
	ADDL    CX, R11; \
	MOVWLZX (R13)(R11*2), AX; \
	XORL    CX, R14; \
	MOVL    CX, agreeIfOne-40(SP); \
	SPLIT; \
	CMOVLCC agreeIfOne-40(SP), R14; \
	LEAL    (R12)(R12*1), R12; \
	SBBL    $-1, R12; \
	ADAPT((R13)(R11*2)); \
	REFILL

// ADVANCE sets the state, from the old one in R11.
#define ADVANCE(ifLiteral, ifMatch) \
	CMPL R11, $const_literalStates; \
	SBBL AX, AX; \
	ANDL $(ifLiteral-ifMatch), AX; \
	ADDL $ifMatch, AX; \
	MOVL AX, model_state(R10)

// func decodeAMD64(m *model, c *coder, window []byte, at, stop int, inputStop uint16) (end int, ok bool)
TEXT ·decodeAMD64(SB), NOSPLIT, $48-73
	MOVQ    m+0(FP), R10
	MOVQ    c+8(FP), AX
	MOVQ    coder_width(AX), R8
	MOVQ    coder_code(AX), R9
	MOVQ    coder_in(AX), AX
	MOVWLZX inputBuffer_at(AX), SI
	ADDQ    AX, SI
	MOVWLZX inputStop+56(FP), BX
	ADDQ    AX, BX
	MOVQ    BX, inputEnd-8(SP)
	MOVQ    window_base+16(FP), DI
	MOVQ    stop+48(FP), BX
	ADDQ    DI, BX
	MOVQ    BX, outputEnd-16(SP)
	ADDQ    at+40(FP), DI
	MOVB    $1, ok+72(FP)
	XORL    R12, R12
	CMPQ    at+40(FP), $0
	JEQ     symbol
	MOVBLZX -1(DI), R12

	// R12 is the previous byte. R11 becomes the state, R14 the offset and R15 the position.
	PCALIGN $32

symbol:
	CMPQ DI, outputEnd-16(SP)
	JAE  done
	CMPQ SI, inputEnd-8(SP)
	JAE  done
	MOVL model_state(R10), R11
	MOVQ DI, R14
	SUBQ window_base+16(FP), R14
	MOVL model_positionMask(R10), R15
	ANDL R14, R15
	MOVL R11, R13
	SHLL $4, R13
	ADDL R15, R13
	TEST_BIT(model_isMatch(R10)(R13*2))
	JCC  match
	ZERO(model_isMatch(R10)(R13*2))

	ANDL    model_literalMask(R10), R14
	SHLL    $8, R14
	ADDL    R12, R14
	MOVL    model_contextShift(R10), CX
	SHRL    CX, R14
	SHLL    $11, R14
	MOVQ    model_literals(R10), R13
	ADDQ    R14, R13
	LEAQ    ·afterLiteral(SB), AX
	MOVBLZX (AX)(R11*1), AX
	MOVL    AX, model_state(R10)
	CMPL    R11, $const_literalStates
	JAE     matchedLiteral
	ROOT
	LEVEL
	LEVEL
	LEVEL
	LEVEL
	LEVEL
	LEVEL
	LEVEL
	LAST_LEVEL

literalDone:
	MOVBLZX R12, R12
	MOVB    R12, (DI)
	INCQ    DI
	JMP     symbol

matchedLiteral:
	MOVL    model_reps(R10), AX
	NOTQ    AX
	MOVBLZX (DI)(AX*1), R15
	MOVL    $0x100, R14
	MOVL    $1, R12
	MATCHED_LEVEL
	MATCHED_LEVEL
	MATCHED_LEVEL
	MATCHED_LEVEL
	MATCHED_LEVEL
	MATCHED_LEVEL
	MATCHED_LEVEL
	MATCHED_LEVEL
	JMP     literalDone

match:
	ONE(model_isMatch(R10)(R13*2))
	TEST_BIT(model_isRep(R10)(R11*2))
	JCC  repeated
	ZERO(model_isRep(R10)(R11*2))
	ADVANCE(7, 10)
	LEAQ model_matchLen(R10), R13
	MOVB $1, isNew-24(SP)

	// R13 is the length model. R11 becomes the length.
length:
	SHLL $5, R15
	TEST_BIT(lengthModel_choice(R13))
	JCC  longer
	ZERO(lengthModel_choice(R13))
	LEAQ lengthModel_short(R13)(R15*1), R13
	MOVL $(const_minMatch-8), R11

lastLengthBits:
	ROOT
	LEVEL
	LEVEL
	LAST_LEVEL

lengthDone:
	ADDL R12, R11
	CMPB isNew-24(SP), $0
	JEQ  repeatedDistance

	LEAL    -const_minMatch(R11), AX
	MOVL    $3, BX
	CMPL    AX, BX
	CMOVLHI BX, AX
	SHLL    $10, AX
	LEAQ    model_slots(R10)(AX*1), R13
	ROOT
	LEVEL
	LEVEL
	LEVEL
	LEVEL
	LEVEL
	LAST_LEVEL
	SUBL    $64, R12
	MOVL    R12, R14
	CMPL    R12, $const_firstModelledSlot
	JB      newDistance
	ANDL    $1, R14
	ORL     $2, R14
	MOVL    R12, CX
	SHRL    $1, CX
	CMPL    R12, $const_firstDirectSlot
	JB      modelledFooter
	SUBL    $(1+const_alignBits), CX

directBit:
	SHRL    $1, R8
	MOVL    R9, AX
	ADDL    R14, R14
	SUBL    R8, R9
	CMOVLCS AX, R9
	SBBL    $-1, R14
	REFILL
	DECL    CX
	JNE     directBit
	SHLL    $const_alignBits, R14
	MOVL    R14, distance-32(SP)
	LEAQ    model_align(R10), R13
	ROOT
	LEVEL
	LEVEL
	LEVEL
	LAST_LEVEL
	LEAL    (R12*4), CX
	MOVQ    $0xf7b3d591e6a2c480, R14 // each nibble's bits in reverse
	SHRQ    CX, R14
	ANDL    $15, R14
	ORL     distance-32(SP), R14

newDistance:
	MOVL model_reps(R10), AX
	MOVL model_reps+4(R10), BX
	MOVL model_reps+8(R10), CX
	MOVL R14, model_reps(R10)
	MOVL AX, model_reps+4(R10)
	MOVL BX, model_reps+8(R10)
	MOVL CX, model_reps+12(R10)

	// R14 is the distance less one, and R11 the length.
copy:
	CMPL R14, model_dictionary(R10)
	JAE  outside
	MOVQ DI, AX
	SUBQ R14, AX
	DECQ AX
	CMPQ AX, window_base+16(FP)
	JLT  outside
	MOVQ DI, BX
	ADDQ R11, DI
	CMPL R14, $15
	JB   overlap

copyMore:
	MOVOU (AX), X0
	MOVOU X0, (BX)
	ADDQ  $16, AX
	ADDQ  $16, BX
	CMPQ  BX, DI
	JB    copyMore

copied:
	MOVBLZX -1(DI), R12
	JMP     symbol

overlap:
	CMPL R11, $8
	JA   pattern
	DECL R11
	CMPL R11, R14
	JA   bytes
	MOVQ (AX), CX
	MOVQ CX, (BX)
	JMP  copied

bytes:
	MOVBLZX (AX), R12
	MOVB    R12, (BX)
	INCQ    AX
	INCQ    BX
	CMPQ    BX, DI
	JB      bytes
	JMP     symbol

	// Lay 16 bytes of the pattern, and then repeat as many whole turns of it as they hold.
pattern:
	XORL CX, CX

patternByte:
	MOVBLZX (AX)(CX*1), DX
	MOVB    DX, (BX)(CX*1)
	INCL    CX
	CMPL    CX, $16
	JB      patternByte
	CMPL    R11, $16
	JBE     copied
	MOVOU   (BX), X0
	LEAL    (R14*4), CX
	MOVQ    $0x0edcba98fdbefeff, DX // for each distance, its largest multiple up to 16, less one
	SHRQ    CX, DX
	ANDL    $15, DX
	INCL    DX

patternMore:
	ADDQ  DX, BX
	MOVOU X0, (BX)
	LEAQ  16(BX), AX
	CMPQ  AX, DI
	JB    patternMore
	JMP   copied

longer:
	ONE(lengthModel_choice(R13))
	TEST_BIT(lengthModel_choice+2(R13))
	JCC  longest
	ZERO(lengthModel_choice+2(R13))
	LEAQ lengthModel_short+16(R13)(R15*1), R13
	MOVL $const_minMatch, R11
	JMP  lastLengthBits

longest:
	ONE(lengthModel_choice+2(R13))
	ADDQ $lengthModel_long, R13
	MOVL $(const_minMatch+16-256), R11
	ROOT
	LEVEL
	LEVEL
	LEVEL
	LEVEL
	LEVEL
	LEVEL
	LEVEL
	LAST_LEVEL
	JMP  lengthDone

	// The footer has CX-1 bits, which come lowest first. R15 is the worth of the next.
modelledFooter:
	DECL CX
	SHLL CX, R14
	MOVL $1, R15
	MOVL R15, AX
	SHLL CX, AX
	MOVL AX, footerEnd-48(SP)
	SHLL $10, R12
	LEAQ (model_footers-1024*const_firstModelledSlot)(R10)(R12*1), R13
	MOVL $1, R12

footerBit:
	MOVWLZX (R13)(R12*2), AX
	LEAL    (R14)(R15*1), BX
	MOVL    BX, distance-32(SP)
	SPLIT
	CMOVLCC distance-32(SP), R14
	DESCEND
	ADDL    R15, R15
	CMPL    R15, footerEnd-48(SP)
	JB      footerBit
	JMP     newDistance

repeated:
	ONE(model_isRep(R10)(R11*2))
	TEST_BIT(model_isOlderRep(R10)(R11*2))
	JCC  older
	ZERO(model_isOlderRep(R10)(R11*2))
	TEST_BIT(model_isLongRep(R10)(R13*2))
	JCC  longRepeat
	ZERO(model_isLongRep(R10)(R13*2))
	ADVANCE(9, 11)
	MOVL $1, R11

repeatedDistance:
	MOVL model_reps(R10), R14
	JMP  copy

longRepeat:
	ONE(model_isLongRep(R10)(R13*2))

repeatedLength:
	ADVANCE(8, 11)
	LEAQ model_repLen(R10), R13
	MOVB $0, isNew-24(SP)
	JMP  length

// OLDER moves the distances before age one place back, and brings that one to the front.
#define OLDER(age) \
	MOVL model_reps+4*age(R10), CX; \
	MOVL R14, model_reps+4*age(R10); \
	MOVL CX, R14; \
	MOVL R14, model_reps(R10)

older:
	ONE(model_isOlderRep(R10)(R11*2))
	MOVL model_reps(R10), R14
	OLDER(1)
	TEST_BIT(model_isOlderRep+32(R10)(R11*2))
	JCC  third
	ZERO(model_isOlderRep+32(R10)(R11*2))
	JMP  repeatedLength

third:
	ONE(model_isOlderRep+32(R10)(R11*2))
	OLDER(2)
	TEST_BIT(model_isOlderRep+64(R10)(R11*2))
	JCC fourth
	ZERO(model_isOlderRep+64(R10)(R11*2))
	JMP repeatedLength

fourth:
	ONE(model_isOlderRep+64(R10)(R11*2))
	OLDER(3)
	JMP repeatedLength

outside:
	MOVB $0, ok+72(FP)

done:
	MOVQ c+8(FP), AX
	MOVQ R8, coder_width(AX)
	MOVQ R9, coder_code(AX)
	MOVQ coder_in(AX), AX
	SUBQ AX, SI
	MOVW SI, inputBuffer_at(AX)
	SUBQ window_base+16(FP), DI
	MOVQ DI, end+64(FP)
	RET
