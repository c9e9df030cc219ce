package wire

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Release is an engine release as major*100 + minor: 427 is 4.27.
type Release int

func (r Release) String() string { return fmt.Sprintf("%d.%d", r/100, r%100) }

// The package version of each minor release.
var (
	versionsOfUE4 = [...]int32{
		342, 352, 363, 382, 385, 401, 413, 434, 451, 482, 482, 498, 504, 505,
		508, 510, 513, 513, 514, 516, 516, 517, 517, 517, 518, 518, 522, 522,
	}
	versionsOfUE5 = [...]int32{1004, 1008, 1009, 1009, 1012, 1013, 1017, 1018, 1018}
)

// Releases returns the known releases, newest first.
func Releases() []Release {
	var all []Release
	for minor := range versionsOfUE4 {
		all = append(all, Release(400+minor))
	}
	for minor := range versionsOfUE5 {
		all = append(all, Release(500+minor))
	}
	slices.Reverse(all)
	return all
}

// Assume fills in the version numbers that a known release would have stored.
func (v *Version) Assume(r Release) {
	v.Assumed = r
	if r < 500 {
		v.UE4, v.UE5 = versionsOfUE4[r-400], 0
		return
	}
	v.UE4, v.UE5 = versionsOfUE4[len(versionsOfUE4)-1], versionsOfUE5[r-500]
}

// ParseRelease reads 4.27, 5.3.2, UE4_27, VER_UE5_1, GAME_UE5_4 and the like.
func ParseRelease(text string) (Release, error) {
	bare := strings.ToUpper(strings.TrimFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }))
	for _, prefix := range []string{"VER_", "GAME_", "UNREAL", "ENGINE", "UE", "V"} {
		bare = strings.TrimSpace(strings.TrimPrefix(bare, prefix))
	}
	parts := strings.FieldsFunc(bare, func(r rune) bool { return strings.ContainsRune("._- ", r) })
	known := Releases()
	if len(parts) >= 2 {
		major, majorErr := strconv.ParseUint(parts[0], 10, 8)
		minor, minorErr := strconv.ParseUint(parts[1], 10, 6)
		if r := Release(major*100 + minor); majorErr == nil && minorErr == nil && slices.Contains(known, r) {
			return r, nil
		}
	}
	return 0, fmt.Errorf("%q is not an engine release from 4.0 to %v, such as 4.27 or UE5_3", text, known[0])
}
