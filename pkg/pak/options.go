package pak

import (
	"crypto/aes"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"strings"
	"unicode"
)

// An Option changes how a pak is read.
type Option func(*Pak)

// Key is an AES-256 key.
type Key [32]byte

// ParseKey reads a key as tools and project settings write it: 64 hexadecimal
// digits, with or without 0x, or base64. Spaces and surrounding quotes are ignored.
func ParseKey(text string) (Key, error) {
	text = strings.Map(dropPasted, text)
	raw, err := hex.DecodeString(strings.TrimPrefix(strings.ToLower(text), "0x"))
	if err != nil {
		raw, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
	}
	if err != nil || len(raw) != len(Key{}) {
		// The text is left out: a nearly right key does not belong in a log.
		return Key{}, errors.New("an AES-256 key is 64 hexadecimal digits, or 44 characters of base64")
	}
	return Key(raw), nil
}

// dropPasted removes what comes along when a key is copied from a page or a file:
// spaces, quotes of any kind, and invisible marks such as a byte-order mark.
func dropPasted(r rune) rune {
	if unicode.In(r, unicode.White_Space, unicode.Quotation_Mark, unicode.Cf) || r == '`' {
		return -1
	}
	return r
}

// WithKey decrypts the index and the entries that are encrypted. A game may have
// a key for each pak: given several times, it makes the pak use the one that fits,
// or the last if nothing in the pak tells.
func WithKey(key Key) Option {
	block, _ := aes.NewCipher(key[:]) // only a key of another size fails
	return func(p *Pak) { p.keys = append(p.keys, block) }
}

// A Codec expands one block. It must fill dst exactly or fail, must keep
// neither slice, and may be called from several goroutines at once.
type Codec func(dst, src []byte) error

// WithCodec decodes the entries whose [Entry.Method] is method, ignoring case.
// It takes the place of a built-in codec of that name.
func WithCodec(method string, codec Codec) Option {
	return func(p *Pak) { p.codecs[strings.ToLower(method)] = codec }
}
