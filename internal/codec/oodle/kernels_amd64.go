//go:build !purego

package oodle

import "github.com/klauspost/cpuid/v2"

// Each function here does what its twin with the suffix Portable does.

func hasBMI2() bool { return cpuid.CPU.Has(cpuid.BMI2) && cpuid.CPU.Has(cpuid.LZCNT) }

func huffmanRounds(dst []byte, t *huffmanTable, s *streamPair, pos *huffmanPositions) {
	if hasBMI2() {
		huffmanRoundsBMI2(dst, t, s, pos)
	} else {
		huffmanRoundsPortable(dst, t, s, pos)
	}
}

func krakenSequences(batch []sequence, commands []byte, s *commandState) {
	if hasBMI2() {
		krakenSequencesBMI2(batch, commands[:len(batch)], s)
	} else {
		krakenSequencesPortable(batch, commands, s)
	}
}

func leviathanSequences(batch []sequence, commands *byteLists, mask, pos uint32, s *commandState) {
	if hasBMI2() {
		leviathanSequencesBMI2(batch, commands, mask, pos, s)
	} else {
		leviathanSequencesPortable(batch, commands, mask, pos, s)
	}
}

func tansRounds(dst []byte, t *tansTable, s *streamPair, d *tansDecoding) {
	if hasBMI2() {
		tansRoundsBMI2(dst, t, s, d)
	} else {
		tansRoundsPortable(dst, t, s, d)
	}
}

func gatherByPosition4(dst []byte, batch []sequence, l *byteLists, pos uint32) {
	if cpuid.CPU.Has(cpuid.SSE4) {
		gatherByPosition4SSE4(dst, batch, l, pos)
	} else {
		gatherByPosition4Portable(dst, batch, l, pos)
	}
}

//go:noescape
func tansRoundsBMI2(dst []byte, t *tansTable, s *streamPair, d *tansDecoding)

//go:noescape
func gatherByPosition4SSE4(dst []byte, batch []sequence, l *byteLists, pos uint32)

//go:noescape
func huffmanRoundsBMI2(dst []byte, t *huffmanTable, s *streamPair, pos *huffmanPositions)

//go:noescape
func krakenSequencesBMI2(batch []sequence, commands []byte, s *commandState)

//go:noescape
func leviathanSequencesBMI2(batch []sequence, commands *byteLists, mask, pos uint32, s *commandState)

//go:noescape
func mermaidCommands(w *window, commands []byte, s *mermaidState) int

//go:noescape
func copyWide(w *window, batch []sequence) int
