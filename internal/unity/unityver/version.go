// Package unityver parses and orders Unity's version numbers.
package unityver

import (
	"fmt"
	"strconv"
	"strings"
)

// Version is an engine version, packed so that later ones compare greater:
// 16 bits each of major, minor and patch, then 8 each of stage and build.
// Class databases store it in this form. Zero is an unknown version.
type Version uint64

// stages lists the release stages in order: alpha, beta, China, final, patch, experimental.
const stages = "abcfpx"

// At returns the earliest version of a release, ahead of its first alpha.
func At(major, minor, patch uint16) Version {
	return Version(major)<<48 | Version(minor)<<32 | Version(patch)<<16
}

// Parse reads a version such as 2022.3.40f1, ignoring what builds append to it
// (c1, a line feed and a digit). With no stage it means the final release.
// Text that names no version gives zero, as does the 0.0.0 of a stripped file.
func Parse(text string) Version {
	major, rest := number(text)
	if major == 0 || !strings.HasPrefix(rest, ".") {
		return 0
	}
	minor, after := number(rest[1:])
	if after == rest[1:] {
		return 0
	}
	patch, rest := number(strings.TrimPrefix(after, "."))
	stage, build := strings.IndexByte(stages, 'f'), uint16(1)
	if rest != "" && strings.IndexByte(stages, rest[0]) >= 0 {
		stage = strings.IndexByte(stages, rest[0])
		build, _ = number(rest[1:])
	}
	return At(major, minor, patch) | Version(stage)<<8 | Version(min(build, 255))
}

// number reads the digits that text starts with; without any it returns text itself.
func number(text string) (uint16, string) {
	rest := strings.TrimLeft(text, "0123456789")
	n, err := strconv.ParseUint(text[:len(text)-len(rest)], 10, 16)
	if err != nil {
		return 0, text
	}
	return uint16(n), rest
}

// Since reports whether v is the given release or a later one.
func (v Version) Since(major, minor uint16) bool { return v >= At(major, minor, 0) }

// Release returns v without its patch, stage and build.
func (v Version) Release() Version { return v >> 32 << 32 }

func (v Version) String() string {
	stage := stages[min(int(uint8(v>>8)), len(stages)-1)]
	return fmt.Sprintf("%d.%d.%d%c%d", uint16(v>>48), uint16(v>>32), uint16(v>>16), stage, uint8(v))
}
