package utoc

import (
	"crypto/aes"
	"crypto/cipher"
	"fmt"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/codec/ecb"
	"github.com/assetlens/assetlens/pkg/pak"
)

// A decrypter decrypts in place the block with a number. The directory index counts as the block after the last.
type decrypter func(data []byte, block int64)

func (t *tables) decrypterFor(key pak.Key) decrypter {
	aes256, _ := aes.NewCipher(key[:]) // only a key of another size fails
	if !t.counterMode {
		return func(data []byte, _ int64) { ecb.Decrypt(aes256, data) }
	}
	return func(data []byte, block int64) {
		var counter [aes.BlockSize]byte
		copy(counter[:], row(t.nonces, block, nonceSize))
		cipher.NewCTR(aes256, counter[:]).XORKeyStream(data, data)
	}
}

// chooseKey takes the key that makes sense of the directory index. Without an index, nothing can test a key.
func (t *tables) chooseKey(keys []pak.Key) (decrypter, error) {
	if len(keys) == 0 {
		return nil, pak.ErrEncrypted
	}
	const longestStart = 4 * limits.PakPathLength
	for _, key := range keys {
		decrypt := t.decrypterFor(key)
		if len(t.storedDirectory) == 0 {
			return decrypt, nil
		}
		start := slices.Clone(t.storedDirectory[:min(len(t.storedDirectory), longestStart)])
		decrypt(start, t.blockCount)
		a := loadDirectory(start, 0)
		readName(a)
		if a.OK() {
			return decrypt, nil
		}
	}
	return nil, fmt.Errorf("encrypted: %w", pak.ErrWrongKey)
}

// padded returns the bytes that must be read to decrypt n.
func (t *tables) padded(n int64) int64 {
	if t.Encrypted && !t.counterMode {
		return n + int64(cursor.Padding(n, aes.BlockSize))
	}
	return n
}
