package texture

import "errors"

const (
	crunchHeaderSizeAt = 2
	crunchHeaderCRCAt  = 4  // covers the rest of the header
	crunchDataCRCAt    = 10 // covers all after the header
)

// VerifyCrunch tests the two checksums of a crunch file, which [Crunch.Unpack] does not.
// It passes data with no crunch header, such as a game's own encryption leaves.
func VerifyCrunch(data []byte) error {
	if len(data) < crunchOffsetsAt || string(data[:2]) != "Hx" {
		return nil
	}
	header, size := int64(be.Uint16(data[crunchHeaderSizeAt:])), int64(be.Uint32(data[crunchSizeAt:]))
	if header < crunchOffsetsAt || header > size || size > int64(len(data)) {
		return errors.New("crunch data: the sizes in its header do not fit")
	}
	if crc16(data[crunchSizeAt:header]) != be.Uint16(data[crunchHeaderCRCAt:]) || crc16(data[header:size]) != be.Uint16(data[crunchDataCRCAt:]) {
		return errors.New("crunch data: checksum error")
	}
	return nil
}

// crc16 is CRC-16/GENIBUS: the polynomial 0x1021, unreflected, inverted before and after.
func crc16(data []byte) uint16 {
	crc := uint16(0xFFFF)
	for _, b := range data {
		x := crc>>8 ^ uint16(b)
		x ^= x >> 4
		crc = crc<<8 ^ x<<12 ^ x<<5 ^ x
	}
	return ^crc
}
