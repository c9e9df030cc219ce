//go:build !purego

#include "go_asm.h"
#include "textflag.h"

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
	CMPL DX, $16
	JB   near

literals:
	CMPL  mode-8(SP), $const_rawLiterals
	JNE   delta
	MOVOU (BX), X0
	MOVOU X0, (DI)
	CMPL  AX, $16
	JA    longLiterals

match:
	CMPL  DX, $16
	JB    nearMatch
	MOVOU (R15), X0
	MOVOU X0, (R13)
	MOVOU 16(R15), X0
	MOVOU X0, 16(R13)
	CMPL  CX, $32
	JA    longMatch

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
	CMPL  DX, $8
	JAE   literals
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
	ADDQ  $32, R15
	ADDQ  $32, R13
	MOVOU (R15), X0
	MOVOU X0, (R13)
	MOVOU 16(R15), X0
	MOVOU X0, 16(R13)
	SUBL  $32, CX
	CMPL  CX, $32
	JA    longMatch
	JMP   next

nearMatch:
	MOVQ (R15), R12
	MOVQ R12, (R13)
	MOVQ 8(R15), R12
	MOVQ R12, 8(R13)
	ADDQ $16, R15
	ADDQ $16, R13
	CMPQ R13, R14
	JB   nearMatch
	JMP  next
