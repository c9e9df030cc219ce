package diff

import (
	"slices"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/job/unity/scan"
)

// fingerprint is what two copies of a file share when only a hash in their name differs.
type fingerprint struct {
	stem    string
	size    int64
	content digest
}

// pairByBytes pairs such copies without parsing them, and returns the new ones.
func pairByBytes(p diff.Pairing, olds, news []*scan.Input, jobs int) map[*scan.Input]bool {
	before, after := outlines(olds, p.New), outlines(news, p.Old)
	oldPrints, newPrints := fingerprints(olds, before, after, jobs), fingerprints(news, after, before, jobs)
	diff.PairBy(p, oldPrints, newPrints, func(f fingerprint) (fingerprint, bool) { return f, f != fingerprint{} })
	identical := map[*scan.Input]bool{}
	for j, in := range news {
		if p.Old[j] >= 0 && newPrints[j] != (fingerprint{}) {
			identical[in] = true
		}
	}
	return identical
}

// outlines returns a fingerprint without content for each unpaired input that has no stream files.
func outlines(inputs []*scan.Input, partners []int) []fingerprint {
	all := make([]fingerprint, len(inputs))
	for i, in := range inputs {
		if partners[i] < 0 && len(in.Streams) == 0 {
			all[i] = fingerprint{stem: withoutHashes(in.Rel), size: in.Size}
		}
	}
	return all
}

// fingerprints completes the outlines that the other side has too. The rest are zero.
func fingerprints(inputs []*scan.Input, own, other []fingerprint, jobs int) []fingerprint {
	wanted := map[fingerprint]bool{}
	for _, f := range other {
		wanted[f] = f != fingerprint{}
	}
	all := make([]fingerprint, len(inputs))
	candidates := slices.DeleteFunc(slices.Collect(parallel.Count(len(inputs))), func(i int) bool { return !wanted[own[i]] })
	_ = parallel.Each(jobs, slices.Values(candidates), func(i int) error {
		if content, err := hashFile(inputs[i].Path.Path); err == nil {
			all[i] = fingerprint{own[i].stem, own[i].size, content}
		}
		return nil // the first pass reports what cannot be read
	})
	return all
}
