//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// AHEAD is how many sequences ahead a match is prefetched.
#define AHEAD 8

// COPY16 copies a word at a time, so that the distance may be as short as 8.
#define COPY16(from, to) \
	MOVQ (from), X0; \
	MOVQ X0, (to); \
	MOVQ 8(from), X0; \
	MOVQ X0, 8(to)

// func copyWide(w *window, batch []sequence) int
//
// SI is the next sequence and R8 their end. DI is the output, between R9 and R10.
// BX is the next literal and R11 their end. R12 is the distance of the latest match.
// Of one sequence, AX is the literals, CX the match and DX its distance; the match
// goes from R15 to R13, and ends at R14.
TEXT ·copyWide(SB), NOSPLIT, $8-40
	MOVQ    w+0(FP), AX
	MOVQ    batch_base+8(FP), SI
	MOVQ    batch_len+16(FP), R8
	IMULQ   $sequence__size, R8
	ADDQ    SI, R8
	MOVQ    window_out(AX), R9
	MOVQ    window_out+8(AX), R10
	LEAQ    -const_slack(R9)(R10*1), R10
	MOVQ    window_pos(AX), DI
	ADDQ    R9, DI
	MOVQ    window_literals(AX), BX
	MOVQ    window_literals+8(AX), R11
	ADDQ    BX, R11
	ADDQ    window_nextLiteral(AX), BX
	MOVL    window_distance(AX), R12
	MOVBLZX window_mode(AX), AX
	MOVL    AX, mode-8(SP)
	JMP     test

	PCALIGN $32

sequence:
	MOVL sequence_literals(SI), AX
	MOVL sequence_match(SI), CX
	MOVL sequence_distance(SI), DX
	LEAQ (DI)(AX*1), R13
	LEAQ (R13)(CX*1), R14
	CMPQ R14, R10
	JGT  done
	LEAQ (BX)(AX*1), R15
	CMPQ R15, R11
	JGT  done
	MOVQ R13, R15
	SUBQ DX, R15
	CMPQ R15, R9
	JLT  done
	CMPL DX, $8
	JB   near

literals:
	CMPL  mode-8(SP), $const_rawLiterals
	JNE   delta
	MOVOU (BX), X0
	MOVOU X0, (DI)
	CMPL  AX, $16
	JA    longLiterals

match:
	COPY16(R15, R13)
	CMPL CX, $16
	JA   longMatch

	// A far match waits for memory. Among short ones, it is easy to guess where a later one starts.
	LEAQ       (AHEAD*sequence__size)(SI), R15
	CMPQ       R15, R8
	CMOVQCC    SI, R15
	MOVL       sequence_distance(R15), R15
	NEGQ       R15
	PREFETCHT0 (AHEAD*6)(R14)(R15*1)

next:
	ADDQ AX, BX
	MOVQ R14, DI
	MOVL DX, R12
	ADDQ $sequence__size, SI

test:
	CMPQ SI, R8
	JB   sequence

done:
	MOVQ  w+0(FP), AX
	SUBQ  R9, DI
	MOVQ  DI, window_pos(AX)
	SUBQ  window_literals(AX), BX
	MOVQ  BX, window_nextLiteral(AX)
	MOVL  R12, window_distance(AX)
	SUBQ  batch_base+8(FP), SI
	MOVL  SI, AX
	XORL  DX, DX
	MOVL  $sequence__size, CX
	DIVL  CX
	MOVQ  AX, ret+32(FP)
	RET

near:
	TESTL DX, DX
	JEQ   done
	CMPL  DX, CX
	JAE   literals
	JMP   done

longLiterals:
	MOVL $16, R12

moreLiterals:
	MOVOU (BX)(R12*1), X0
	MOVOU X0, (DI)(R12*1)
	ADDQ  $16, R12
	CMPQ  R12, AX
	JB    moreLiterals
	JMP   match

delta:
	CMPL R12, $8
	JB   nearDelta

deltas:
	NEGQ R12
	ADDQ DI, R12
	SUBQ BX, R12
	SUBQ BX, DI
	ADDQ BX, AX

moreDeltas:
	MOVQ  (BX), X0
	MOVQ  (BX)(R12*1), X1
	PADDB X1, X0
	MOVQ  X0, (BX)(DI*1)
	ADDQ  $8, BX
	CMPQ  BX, AX
	JB    moreDeltas
	MOVQ  AX, BX
	XORL  AX, AX
	JMP   match

nearDelta:
	CMPL R12, AX
	JAE  deltas
	JMP  done

longMatch:
	CMPL DX, $16
	JB   nearMatch

moreMatch:
	MOVOU 16(R15), X0
	MOVOU X0, 16(R13)
	MOVOU 32(R15), X0
	MOVOU X0, 32(R13)
	ADDQ  $32, R15
	ADDQ  $32, R13
	SUBL  $32, CX
	CMPL  CX, $16
	JGT   moreMatch
	JMP   next

nearMatch:
	ADDQ $16, R15
	ADDQ $16, R13
	COPY16(R15, R13)
	SUBL $16, CX
	CMPL CX, $16
	JGT  nearMatch
	JMP  next

// func mermaidCommands(w *window, commands []byte, s *mermaidState) int
//
// SI is the next command, and R8 the state. DI is the output, which starts at R9.
// BX is the next literal. R10 and R11 are the low and high bytes of near distances,
// and R13 the next of them. R12 is the distance of the latest match.
// R14 is the literal mode.
TEXT ·mermaidCommands(SB), NOSPLIT, $24-48
	MOVQ    w+0(FP), AX
	MOVQ    commands_base+8(FP), SI
	MOVQ    commands_len+16(FP), CX
	ADDQ    SI, CX
	MOVQ    CX, commandsEnd-8(SP)
	MOVQ    window_out(AX), R9
	MOVQ    window_out+8(AX), CX
	LEAQ    -const_slack(R9)(CX*1), CX
	MOVQ    CX, outEnd-16(SP)
	MOVQ    window_pos(AX), DI
	ADDQ    R9, DI
	MOVQ    window_literals(AX), BX
	MOVQ    window_literals+8(AX), CX
	ADDQ    BX, CX
	MOVQ    CX, literalsEnd-24(SP)
	ADDQ    window_nextLiteral(AX), BX
	MOVL    window_distance(AX), R12
	MOVQ    s+32(FP), R8
	MOVQ    mermaidState_near+nearDistances_low(R8), R10
	MOVQ    mermaidState_near+nearDistances_high(R8), R11
	MOVQ    mermaidState_near+nearDistances_next(R8), R13
	MOVBLZX window_mode(AX), R14
	CMPL    R12, $8
	JAE     test
	JMP     done

	PCALIGN $32

command:
	CMPQ    DI, outEnd-16(SP)
	JGT     done
	CMPQ    BX, literalsEnd-24(SP)
	JGT     done
	CMPQ    R13, mermaidState_near+nearDistances_low+8(R8)
	JGT     done
	MOVBLZX (SI), AX
	CMPL    AX, $const_firstShort
	JB      far
	MOVBLZX (R11)(R13*1), DX
	MOVBLZX (R10)(R13*1), CX
	SHLL    $8, DX
	ORL     CX, DX
	CMPL    AX, $128
	CMOVLCC R12, DX
	MOVQ    (BX), X0
	TESTL   R14, R14
	JEQ     delta

literals:
	MOVL AX, CX
	ANDL $7, CX
	LEAQ (DI)(CX*1), R15
	SUBQ DX, R15
	CMPQ R15, R9
	JLT  done
	CMPL DX, $8
	JB   done
	MOVQ X0, (DI)
	ADDQ CX, DI
	ADDQ CX, BX
	COPY16(R15, DI)
	CMPL AX, $128
	SBBQ CX, CX
	ANDQ mermaidState_near+nearDistances_step(R8), CX
	ADDQ CX, R13
	SHRL $3, AX
	ANDL $15, AX

next:
	ADDQ AX, DI
	MOVL DX, R12
	INCQ SI

test:
	CMPQ SI, commandsEnd-8(SP)
	JB   command

done:
	MOVQ w+0(FP), AX
	SUBQ R9, DI
	MOVQ DI, window_pos(AX)
	SUBQ window_literals(AX), BX
	MOVQ BX, window_nextLiteral(AX)
	MOVL R12, window_distance(AX)
	MOVQ R13, mermaidState_near+nearDistances_next(R8)
	SUBQ commands_base+8(FP), SI
	MOVQ SI, ret+40(FP)
	RET

delta:
	MOVQ  DI, CX
	SUBQ  R12, CX
	MOVQ  (CX), X1
	PADDB X1, X0
	JMP   literals

far:
	CMPL    AX, $const_firstFar
	JB      done
	MOVQ    mermaidState_far(R8), DX
	MOVWLZX mermaidState_nextFar(R8), CX
	MOVL    numberList_items(DX)(CX*4), DX
	ADDL    DI, DX
	SUBL    R9, DX
	SUBL    mermaidState_start(R8), DX
	MOVQ    DI, R15
	SUBQ    DX, R15
	CMPQ    R15, R9
	JLT     done
	CMPL    DX, $8
	JB      done
	INCQ    mermaidState_nextFar(R8)
	COPY16(R15, DI)
	ADDQ    $16, R15
	LEAQ    16(DI), CX
	COPY16(R15, CX)
	ADDL    $5, AX
	JMP     next
