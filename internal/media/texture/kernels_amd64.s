//go:build !purego

#include "textflag.h"

// func subtractAVX2(dst, row, above *byte, vectors int)
TEXT ·subtractAVX2(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ row+8(FP), SI
	MOVQ above+16(FP), DX
	MOVQ vectors+24(FP), CX

loop:
	VMOVDQU (SI), Y0
	VPSUBB  (DX), Y0, Y1
	VMOVDQU Y0, (DX)
	VMOVDQU Y1, (DI)
	ADDQ    $32, SI
	ADDQ    $32, DX
	ADDQ    $32, DI
	DECQ    CX
	JNZ     loop
	VZEROUPPER
	RET

// The bytes of four RGBA pixels that are not alpha.
DATA colours<>+0(SB)/8, $0x0908060504020100
DATA colours<>+8(SB)/8, $0x808080800e0d0c0a
GLOBL colours<>(SB), RODATA|NOPTR, $16

// func dropAlphaAVX2(dst, src *byte, vectors int)
TEXT ·dropAlphaAVX2(SB), NOSPLIT, $0-24
	MOVQ           dst+0(FP), DI
	MOVQ           src+8(FP), SI
	MOVQ           vectors+16(FP), CX
	VBROADCASTI128 colours<>(SB), Y1

loop:
	VMOVDQU      (SI), Y0
	VPSHUFB      Y1, Y0, Y0
	VMOVDQU      X0, (DI)
	VEXTRACTI128 $1, Y0, 12(DI)
	ADDQ         $32, SI
	ADDQ         $24, DI
	DECQ         CX
	JNZ          loop
	VZEROUPPER
	RET

// 32 down to 1.
DATA distances<>+0(SB)/8, $0x191a1b1c1d1e1f20
DATA distances<>+8(SB)/8, $0x1112131415161718
DATA distances<>+16(SB)/8, $0x090a0b0c0d0e0f10
DATA distances<>+24(SB)/8, $0x0102030405060708
GLOBL distances<>(SB), RODATA|NOPTR, $32

// func sumsAVX2(data *byte, vectors int) (plain, weighted uint32)
TEXT ·sumsAVX2(SB), NOSPLIT, $0-24
	MOVQ     data+0(FP), SI
	MOVQ     vectors+8(FP), CX
	VPXOR    Y0, Y0, Y0          // zero
	VPXOR    Y1, Y1, Y1          // the bytes so far
	VPXOR    Y2, Y2, Y2          // the bytes before each vector
	VPXOR    Y3, Y3, Y3          // the bytes times their distance from their vector's end
	VMOVDQU  distances<>(SB), Y4
	VPCMPEQW Y5, Y5, Y5
	VPSRLW   $15, Y5, Y5         // ones

loop:
	VMOVDQU    (SI), Y6
	VPADDD     Y1, Y2, Y2
	VPSADBW    Y0, Y6, Y7
	VPADDD     Y7, Y1, Y1
	VPMADDUBSW Y4, Y6, Y6
	VPMADDWD   Y5, Y6, Y6
	VPADDD     Y6, Y3, Y3
	ADDQ       $32, SI
	DECQ       CX
	JNZ        loop

	VPSLLD       $5, Y2, Y2
	VPADDD       Y2, Y3, Y3
	VPHADDD      Y3, Y1, Y1
	VEXTRACTI128 $1, Y1, X2
	VPADDD       X2, X1, X1
	VPHADDD      X1, X1, X1
	VMOVD        X1, AX
	VPEXTRD      $1, X1, BX
	MOVL         AX, plain+16(FP)
	MOVL         BX, weighted+20(FP)
	VZEROUPPER
	RET
