package wire

import (
	"encoding/binary"
	"encoding/hex"
	"strings"
)

// GUID is four words, each in the package's byte order.
type GUID [4]uint32

func (g GUID) String() string {
	text := make([]byte, 0, 36)
	for _, word := range g {
		for shift := 28; shift >= 0; shift -= 4 {
			text = append(text, "0123456789ABCDEF"[word>>shift&0xF])
		}
		text = append(text, '-')
	}
	return string(text[:len(text)-1])
}

// ParseGUID reads 32 hexadecimal digits, with any dashes and braces.
func ParseGUID(text string) (g GUID, ok bool) {
	raw, err := hex.DecodeString(strings.ReplaceAll(strings.Trim(text, "{}"), "-", ""))
	if err != nil || len(raw) != 4*len(g) {
		return g, false
	}
	for i := range g {
		g[i] = binary.BigEndian.Uint32(raw[4*i:])
	}
	return g, true
}

// GUID loads or saves a GUID.
func (a *Archive) GUID(g *GUID) {
	for i := range g {
		a.U32(&g[i])
	}
}
