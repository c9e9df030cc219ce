//go:build !amd64 || purego

package texture

func subtractVectors(_, _, _ []byte) (done int) { return 0 }

func dropAlphaVectors(_, _ []byte) (pixels int) { return 0 }

func adlerVectors(sum uint32, _ []byte) (updated uint32, done int) { return sum, 0 }
