package audio

import (
	"bufio"
	"encoding/binary"
	"math"
	"slices"
)

// blockDecoder fills samples with one channel's share of a block of all the channels.
type blockDecoder func(samples []int16, block []byte, channel int, history *history)

// history is a channel's latest two samples.
type history struct{ last, before int32 }

func (h *history) push(sample int32) int16 {
	h.last, h.before = min(max(sample, math.MinInt16), math.MaxInt16), h.last
	return int16(h.last)
}

// adpcm decodes blocks that take channelSize bytes for each channel.
func (t *track) adpcm(channelSize, blockFrames int, decode blockDecoder) (writeFunc, error) {
	data, err := t.blocks(channelSize*t.channels, blockFrames)
	if err != nil {
		return nil, err
	}
	return t.wav(2, func(w *bufio.Writer) {
		histories, samples := make([]history, t.channels), make([]int16, blockFrames)
		interleaved, left := make([]byte, 2*t.channels*blockFrames), t.frames
		for block := range slices.Chunk(data, channelSize*t.channels) {
			for channel := range histories {
				decode(samples, block, channel, &histories[channel])
				for i, sample := range samples {
					binary.LittleEndian.PutUint16(interleaved[2*(i*t.channels+channel):], uint16(sample))
				}
			}
			_, _ = w.Write(interleaved[:2*t.channels*int(min(left, int64(blockFrames)))])
			left -= int64(blockFrames)
		}
	})
}

// signedNibble returns the low four bits of b as a number from -8 to 7.
func signedNibble(b byte) int32 { return int32(int8(b<<4) >> 4) }

// imaSteps is the step table of the IMA's recommended practice for ADPCM.
var imaSteps = [...]int32{
	7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66, 73, 80, 88, 97,
	107, 118, 130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449, 494, 544, 598, 658, 724, 796,
	876, 963, 1060, 1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272, 2499, 2749, 3024, 3327, 3660, 4026, 4428, 4871,
	5358, 5894, 6484, 7132, 7845, 8630, 9493, 10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623,
	27086, 29794, 32767,
}

// ima reads the Xbox layout of IMA ADPCM: the channels take turns of four bytes.
// A channel's first four are its first sample and its step index.
func (t *track) ima() (writeFunc, error) {
	const channelSize, blockFrames = 36, 64
	if t.channels > 2 {
		return nil, t.unsupportedChannels("IMA ADPCM")
	}
	return t.adpcm(channelSize, blockFrames, func(samples []int16, block []byte, channel int, h *history) {
		block = block[4*channel:]
		samples[0] = h.push(int32(int16(binary.LittleEndian.Uint16(block))))
		index := int(block[2])
		for i := range samples[1:] {
			index = min(max(index, 0), len(imaSteps)-1)
			code, step := int32(block[4*t.channels*(1+i/8)+i%8/2]>>(i%2*4)), imaSteps[index]
			change := step>>3 + code&1*(step>>2) + code>>1&1*(step>>1) + code>>2&1*step
			if code&8 != 0 {
				change = -change
			}
			samples[i+1] = h.push(h.last + change)
			index += [8]int{-1, -1, -1, -1, 2, 4, 6, 8}[code&7]
		}
	})
}

const fadpcmBlock, fadpcmFrames = 140, 256

// decodeFADPCM reads FMOD's own codec. A channel's block has a nibble of filter
// and one of shift for each run of 32 samples, two earlier samples, and the runs.
func decodeFADPCM(samples []int16, block []byte, channel int, h *history) {
	filters := [7][2]int32{1: {60, 0}, 2: {122, 60}, 3: {115, 52}, 4: {98, 55}}
	block = block[fadpcmBlock*channel:]
	filterOf, shiftOf := binary.LittleEndian.Uint32(block), binary.LittleEndian.Uint32(block[4:])
	*h = history{int32(int16(binary.LittleEndian.Uint16(block[8:]))), int32(int16(binary.LittleEndian.Uint16(block[10:])))}
	for i := range samples {
		filter, shift := filters[filterOf>>(i/32*4)&15%7], shiftOf>>(i/32*4)&15
		change := signedNibble(block[12+i/2]>>(i%2*4)) << (6 + shift)
		samples[i] = h.push((change + filter[0]*h.last - filter[1]*h.before) >> 6)
	}
}

// gameCube reads Nintendo's DSP ADPCM: a byte of filter and shift, then 14 samples.
// The channels take turns of two bytes.
func (t *track) gameCube() (writeFunc, error) {
	const channelSize, blockFrames, coefficientsSize = 8, 14, 46
	if len(t.coefficients) < coefficientsSize*t.channels {
		c := t.data
		c.Failf("the sound lacks its ADPCM coefficients")
		return nil, c.Err()
	}
	return t.adpcm(channelSize, blockFrames, func(samples []int16, block []byte, channel int, h *history) {
		at := func(i int) byte { return block[2*(i/2*t.channels+channel)+i%2] }
		filter := t.coefficients[coefficientsSize*channel+4*int(at(0)>>4&7):]
		first, second := int64(int16(binary.BigEndian.Uint16(filter))), int64(int16(binary.BigEndian.Uint16(filter[2:])))
		for i := range samples {
			change := int64(signedNibble(at(1+i/2)>>(4-i%2*4))) << (11 + at(0)&15)
			samples[i] = h.push(int32((change + 1024 + first*int64(h.last) + second*int64(h.before)) >> 11))
		}
	})
}
