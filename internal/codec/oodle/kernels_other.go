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

func mermaidSequences(batch []sequence, commands []byte, s *mermaidState) int {
	return mermaidSequencesPortable(batch, commands, s)
}

func copyWide(w *window, batch []sequence) int { return copyWidePortable(w, batch) }
