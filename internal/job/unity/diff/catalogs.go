package diff

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/unity/addressables"
)

// catalogs is the comparison of two builds' Addressables catalogs and manifests.
type catalogs struct {
	output
	download *download       // nil if there is no catalog to tell it by
	compared map[string]bool // the new catalogs, by path, whose changes are in output
}

// namedCatalog stands for the name of a catalog that is a side by itself.
const namedCatalog = "catalog"

func (r *run) compareCatalogs(oldRoot, newRoot string) (result catalogs, err error) {
	var builds both[*addressables.Build]
	if builds.old, err = addressables.Scan(r.ctx, oldRoot); err != nil {
		return result, err
	}
	defer builds.old.Close()
	if builds.new, err = addressables.Scan(r.ctx, newRoot); err != nil {
		return result, err
	}
	defer builds.new.Close()
	problems := slices.Concat(builds.old.Problems, builds.new.Problems)
	for _, problem := range problems {
		r.reporter.Warnf("%v; it is compared as bytes, and no download is worked out", problem)
	}
	if len(problems) == 0 {
		result.download = newDownload(builds)
	}
	result.compared = map[string]bool{}
	var previous []byte
	for _, pair := range pairCatalogs(builds.old.Catalogs, builds.new.Catalogs) {
		if pair.old == nil || pair.new == nil {
			continue
		}
		p := r.printer()
		heading := p.AppendHeading(nil, pair.new.File.Rel, "by entry")
		p.Indent++
		entries := compareEntries(pair, p, r.options.folds())
		if len(entries.text)+len(entries.changes) == 0 {
			continue
		}
		result.compared[pair.new.File.Path] = true
		// A player's catalog and the server's are usually equal.
		if r.options.folds() && bytes.Equal(entries.text, previous) {
			entries.text = p.AppendRemark(nil, "as above")
		} else {
			previous = entries.text
		}
		result.add(output{text: heading}, entries)
	}
	return result, nil
}

func (out *output) add(more ...output) {
	for _, one := range more {
		out.text, out.changes = append(out.text, one.text...), append(out.changes, one.changes...)
	}
}

// pairCatalogs pairs by path, and then by folder, since a remote catalog is named after its version or time.
func pairCatalogs(olds, news []*addressables.Found) []both[*addressables.Found] {
	p := diff.NewPairing(len(olds), len(news))
	for _, key := range []func(rel string) string{
		func(rel string) string { return rel },
		path.Dir,
		func(rel string) string { _, inside, _ := strings.Cut(rel, "/"); return inside }, // two app packages
	} {
		diff.PairBy(p, olds, news, func(c *addressables.Found) (string, bool) {
			return fmt.Sprint(c.Format == addressables.Manifest, key(c.File.Rel)), true
		})
	}
	pairs, latest := couples(p, olds, news), map[string]*addressables.Found{}
	for _, c := range olds {
		if c.Format != addressables.Manifest {
			latest[path.Dir(c.File.Rel)] = c
		}
	}
	for i, pair := range pairs {
		// A server keeps its old catalogs, so one that was added succeeds the last by name.
		if pair.old == nil && pair.new.Format != addressables.Manifest {
			pairs[i].old = latest[path.Dir(pair.new.File.Rel)]
		}
	}
	return pairs
}

// writeCatalogs writes the changed entries, and in JSON the download too.
func (r *run) writeCatalogs(w io.Writer, c catalogs, differs bool) error {
	if differs && c.download != nil && r.options.JSON {
		c.add(r.printer().whole(diff.Changed, c.download.subject()))
	}
	for _, change := range c.changes {
		r.each(change)
	}
	_, err := w.Write(c.text)
	return cmp.Or(err, r.ctx.Err())
}
