package diff

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/unity/label"
	"github.com/assetlens/assetlens/internal/unity/classid"
)

// causeKind is why a bundle must be downloaded. The zero value means that it is not known.
type causeKind string

const (
	newBundle         causeKind = "new"
	objectsChanged    causeKind = "objects"
	referencesChanged causeKind = "references" // only IDs, names, dependencies or its table of contents
	onlyRebuilt       causeKind = "rebuilt"
)

// largestKept is how many changed objects of a bundle are kept, to find those that other bundles have too.
const largestKept = 8

// cause is what changed in one bundle.
type cause struct {
	kind    causeKind
	objects counts
	size    int64           // of the changed and added objects
	largest []changedObject // largest first
}

type changedObject struct {
	typeName, name string
	size           int64
}

func (c *cause) count(f finding) {
	if f.op == "" || f.renumbered || f.object.Class == classid.AssetBundle || f.object.Class == classid.PreloadData {
		return
	}
	c.objects.count(f)
	if f.op == diff.Removed {
		return
	}
	c.size += f.size
	if i := len(c.largest); i < largestKept || f.size > c.largest[i-1].size {
		c.largest = append(c.largest, changedObject{f.typeName, cmp.Or(f.object.Name(), label.GameObject(f.object)), f.size})
		slices.SortStableFunc(c.largest, func(a, b changedObject) int { return cmp.Compare(b.size, a.size) })
		c.largest = c.largest[:min(len(c.largest), largestKept)]
	}
}

// noteCause keeps the cause of a finished comparison, if it had both sides and could read them.
func (c *comparison) noteCause() {
	if c.old == nil || c.new == nil || len(c.problems) > 0 {
		return
	}
	switch {
	case c.cause.objects.itemised() > 0:
		c.cause.kind = objectsChanged
	case c.Differs || c.repointed:
		c.cause.kind = referencesChanged
	default:
		c.cause.kind = onlyRebuilt
	}
	c.causes[c.new.Path.Path] = c.cause
}

// explain finds the causes of the downloads.
func (r *run) explain(d *download) {
	d.bundlesWith = map[changedObject]int{}
	for i, b := range d.bundles {
		known, compared := r.causes[b.file]
		switch {
		case compared:
			b.cause = known
		case b.previous == nil:
			b.cause.kind = newBundle
		case r.options.folds() && i >= maxDownloads: // it is not shown
		case b.file != "" && b.previous.file != "" && b.file != b.previous.file:
			// A server keeps its old bundles, so the new one was taken for an addition.
			b.cause, b.apart = r.compareApart(b.previous.file, b.file), true
		}
		if b.cause.kind == "" && (i < maxDownloads || r.options.All) {
			d.unexplained++
		}
		for j, o := range b.cause.largest {
			if slices.Index(b.cause.largest, o) == j {
				d.bundlesWith[o]++
			}
		}
	}
}

func (r *run) compareApart(oldFile, newFile string) cause {
	apart := &run{ctx: r.ctx, options: Options{Options: r.options.Options}, reporter: new(status.Log)}
	_, _ = apart.compare(io.Discard, oldFile, newFile) // a bundle that cannot be read gets no cause
	return apart.causes[newFile]
}

// causeLines puts the cause of a download in words.
func (d *download) causeLines(b *fetched) (lines []string) {
	switch c := b.cause; c.kind {
	case newBundle:
		return []string{"is new"}
	case onlyRebuilt:
		lines = append(lines, "has the same content, and a new hash")
	case referencesChanged:
		lines = append(lines, "has the same assets; only IDs, names or dependencies changed")
	case objectsChanged:
		lines = append(lines, fmt.Sprintf("objects: %s (%s uncompressed)", c.objects, textfmt.Size(c.size)))
	default:
		return nil
	}
	if len(b.cause.largest) > 0 {
		lines = append(lines, d.largestLine(b.cause.largest[0]))
	}
	if b.apart {
		lines = append(lines, "compared with "+filepath.ToSlash(b.previous.file))
	}
	return lines
}

func (d *download) largestLine(o changedObject) string {
	line := fmt.Sprintf("largest: %s %q, %s", o.typeName, o.name, textfmt.Size(o.size))
	if n := d.bundlesWith[o]; n > 1 && o.name != "" {
		line += fmt.Sprintf(", which is in %d of these bundles", n)
	}
	return line
}

func (c cause) members() []diff.Member {
	if c.kind == "" {
		return nil
	}
	members := []diff.Member{member("cause", diff.Text(string(c.kind)))}
	if c.kind == objectsChanged {
		members = append(members, member("objects", diff.Int(int64(c.objects.itemised()))), member("objectSize", diff.Int(c.size)))
	}
	return members
}
