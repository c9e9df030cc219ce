//go:build !amd64 || purego

package lzma

func (m *model) decode(c coder, window []byte, at, stop int, inputStop uint16) (_ coder, end int, ok bool) {
	return m.decodePortable(c, window, at, stop, inputStop)
}
