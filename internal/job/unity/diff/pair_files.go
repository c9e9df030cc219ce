package diff

import (
	"cmp"
	"encoding/binary"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/job/unity/scan"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/locate"
	"github.com/assetlens/assetlens/pkg/assets"
)

// inputPair is a file on disk in either build or both.
type inputPair struct {
	both[*scan.Input]

	identical bool // known by the end of the first pass

	// The only pair of a run stays open between the passes. Those of a build are too many for that.
	staysOpen bool
	opened    both[*scan.Opened]

	// The rest is filled in by the first pass; see [inputPair.link].
	fileLinks []*link
	externals []string // the keys of the files that an identical input points into
	problems  []error  // the second pass adds its own
	renames
}

func (p *inputPair) rel() string { return cmp.Or(p.new, p.old).Rel }

func (p *inputPair) size() (size int64) {
	for _, in := range []*scan.Input{p.old, p.new} {
		if in != nil {
			size += in.Size
		}
	}
	return size
}

func pointers[T any](items []T) []*T {
	all := make([]*T, len(items))
	for i := range items {
		all[i] = &items[i]
	}
	return all
}

func pairInputs(oldInputs, newInputs []scan.Input, o scan.Options) []*inputPair {
	olds, news := pointers(oldInputs), pointers(newInputs)
	p := diff.NewPairing(len(olds), len(news))
	if len(olds) == 1 && len(news) == 1 && (olds[0].Named || news[0].Named) {
		p.Join(0, 0)
	}
	pairByName(p, olds, news, func(in *scan.Input) string { return in.Rel })
	identical := pairByBytes(p, olds, news, o.Jobs)
	if slices.Contains(p.Old, -1) && slices.Contains(p.New, -1) {
		pairByContent(p, sketchUnpaired(olds, p.New, o), sketchUnpaired(news, p.Old, o))
	}
	var pairs []*inputPair
	for _, couple := range couples(p, olds, news) {
		pairs = append(pairs, &inputPair{both: couple, identical: identical[couple.new]})
	}
	slices.SortStableFunc(pairs, func(a, b *inputPair) int { return strings.Compare(a.rel(), b.rel()) })
	return pairs
}

func pairFiles(olds, news []*assets.File) []both[*assets.File] {
	p := diff.NewPairing(len(olds), len(news))
	diff.PairBy(p, olds, news, func(f *assets.File) (string, bool) { return f.Name, true })
	if len(olds) > 1 || len(news) > 1 {
		pairByContent(p, sketchFiles(olds, p.New), sketchFiles(news, p.Old))
		pairByName(p, olds, news, func(f *assets.File) string { return f.Name })
	} else if len(olds) == len(news) && len(news) == 1 {
		p.Join(0, 0)
	}
	return couples(p, olds, news)
}

// pairByName pairs equal names, then names that differ only in a hash where
// that leaves no choice.
func pairByName[T any](p diff.Pairing, olds, news []T, name func(T) string) {
	diff.PairBy(p, olds, news, func(item T) (string, bool) { return name(item), true })
	uses := map[string]both[int]{}
	for _, couple := range couples(p, pointers(olds), pointers(news)) {
		if couple.old == nil || couple.new == nil {
			stem := withoutHashes(name(*cmp.Or(couple.old, couple.new)))
			count := uses[stem]
			if couple.old != nil {
				count.old++
			} else {
				count.new++
			}
			uses[stem] = count
		}
	}
	diff.PairBy(p, olds, news, func(item T) (string, bool) {
		stem := withoutHashes(name(item))
		onlyHash := strings.HasPrefix(path.Base(stem)+".", hashMark+".")
		return stem, uses[stem] == both[int]{1, 1} && !onlyHash
	})
}

const hashMark = "\x00"

// withoutHashes replaces each run of hex digits that looks like a hash.
func withoutHashes(name string) string {
	const shortest, surely = 8, 16
	var stem strings.Builder
	for name != "" {
		rest := strings.TrimLeft(name, "0123456789abcdefABCDEF")
		run := name[:len(name)-len(rest)]
		mixed := strings.ContainsAny(run, "0123456789") && strings.ContainsAny(run, "abcdefABCDEF")
		if len(run) >= surely || len(run) >= shortest && mixed {
			run = hashMark
		}
		next := min(1, len(rest))
		stem.WriteString(run + rest[:next])
		name = rest[next:]
	}
	return stem.String()
}

// sketch summarises what files hold. Each minimum is the least hash of any
// object under one of several hash functions, so two sketches agree in about
// the share of minimums that they share of objects.
type sketch struct {
	folder, name string
	minimums     [16]uint32
	hasObjects   bool
}

func newSketch(folder string, files ...*assets.File) *sketch {
	s := &sketch{folder: withoutHashes(folder)}
	for _, file := range files {
		s.name = max(s.name, locate.Key(file.Name))
		for o := range file.Objects() {
			s.add(o)
		}
	}
	return s
}

func (s *sketch) add(o *assets.Object) {
	if o.Class == classid.AssetBundle {
		return
	}
	// A long ID derives from the asset's GUID. A short one only counts objects.
	identity := binary.LittleEndian.AppendUint64(nil, uint64(o.ID))
	if o.ID >= 0 && o.ID <= math.MaxInt32 {
		identity = []byte(o.Name())
	}
	if len(identity) == 0 {
		return
	}
	for i := range s.minimums {
		if hash := uint32(xxh3.HashSeed(identity, uint64(o.Class)<<8|uint64(i))); !s.hasObjects || hash < s.minimums[i] {
			s.minimums[i] = hash
		}
	}
	s.hasObjects = true
}

func sketchFiles(files []*assets.File, partners []int) []*sketch {
	sketches := make([]*sketch, len(files))
	for i, file := range files {
		if partners[i] < 0 {
			sketches[i] = newSketch(path.Dir(file.Name), file)
		}
	}
	return sketches
}

func sketchUnpaired(inputs []*scan.Input, partners []int, o scan.Options) []*sketch {
	sketches := make([]*sketch, len(inputs))
	_ = parallel.Each(o.Jobs, parallel.Count(len(inputs)), func(i int) error {
		if partners[i] < 0 {
			opened := inputs[i].Open(o.Open)
			defer opened.Close()
			sketches[i] = newSketch(path.Dir(inputs[i].Rel), opened.Files...)
		}
		return nil // the first pass reports what cannot be opened
	})
	return sketches
}

// pairByContent pairs by the names of the files inside, then from equal sets of
// objects down to those that share about half. The same folder wins over others.
func pairByContent(p diff.Pairing, olds, news []*sketch) {
	type key struct {
		folder, name string
		minimums     [len(sketch{}.minimums)]uint32
	}
	for _, anywhere := range []bool{false, true} {
		pairBy := func(content func(*sketch) (key, bool)) {
			diff.PairBy(p, olds, news, func(s *sketch) (key, bool) {
				k, ok := content(s)
				if !anywhere {
					k.folder = s.folder
				}
				return k, ok
			})
		}
		pairBy(func(s *sketch) (key, bool) { return key{name: s.name}, s.name != "" })
		for width := len(key{}.minimums); width >= 2; width /= 2 {
			for from := 0; from < len(key{}.minimums); from += width {
				pairBy(func(s *sketch) (k key, ok bool) {
					copy(k.minimums[:], s.minimums[from:from+width])
					return k, s.hasObjects
				})
			}
		}
	}
}
