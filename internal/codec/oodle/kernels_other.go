//go:build !amd64 || purego

package oodle

func huffmanRounds(dst []byte, t *huffmanTable, s *streamPair, pos *huffmanPositions) {
	huffmanRoundsPortable(dst, t, s, pos)
}

func krakenSequences(batch []sequence, commands []byte, s *commandState) {
	krakenSequencesPortable(batch, commands, s)
}

func leviathanSequences(batch []sequence, commands *byteLists, mask, pos uint32, s *commandState) {
	leviathanSequencesPortable(batch, commands, mask, pos, s)
}

func mermaidCommands(w *window, commands []byte, s *mermaidState) int {
	return mermaidCommandsPortable(w, commands, s)
}

func tansRounds(dst []byte, t *tansTable, s *streamPair, d *tansDecoding) {
	tansRoundsPortable(dst, t, s, d)
}

func gatherByPosition4(dst []byte, batch []sequence, l *byteLists, pos uint32) {
	gatherByPosition4Portable(dst, batch, l, pos)
}

func copyWide(w *window, batch []sequence) int { return copyWidePortable(w, batch) }
