// Package ecb undoes the ECB mode of a block cipher, which Unreal's containers
// use and the standard library leaves out on purpose.
package ecb

import "crypto/cipher"

// Decrypt decrypts the whole blocks of data in place.
func Decrypt(c cipher.Block, data []byte) {
	for size := c.BlockSize(); len(data) >= size; data = data[size:] {
		c.Decrypt(data, data)
	}
}
