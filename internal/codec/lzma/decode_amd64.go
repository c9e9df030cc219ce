//go:build !purego

package lzma

// decode does what [model.decodePortable] does.
func (m *model) decode(c coder, window []byte, at, stop int, inputStop uint16) (_ coder, end int, ok bool) {
	if at < stop {
		_ = window[stop-1+overshoot] // The assembly checks no bounds.
	}
	end, ok = decodeAMD64(m, &c, window, at, stop, inputStop)
	return c, end, ok
}

//go:noescape
func decodeAMD64(m *model, c *coder, window []byte, at, stop int, inputStop uint16) (end int, ok bool)
