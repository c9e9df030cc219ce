package review

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	packagediff "github.com/assetlens/assetlens/internal/job/unreal/diff"
	"github.com/assetlens/assetlens/internal/unreal/upk"
)

// shownDetails is how many details of one entry are shown, unless all are asked for.
const shownDetails = 12

// detailWidth is the length beyond which a value is taken apart into its fields.
const detailWidth = 90

// comparison is the review of one package.
type comparison struct {
	report
	pair          *packagediff.Pair
	before, after *revision
	limit         int  // of details; zero is none
	upgraded      bool // the two were saved by different engines
	counts        [noiseKinds]int
}

func compare(p *packagediff.Pair, all bool) *report {
	spellings := map[string]string{}
	c := &comparison{pair: p, before: load(p.Old, false, spellings), after: load(p.New, true, spellings), limit: shownDetails}
	if all {
		c.limit = 0
	}
	c.title = c.packageTitle()
	if p.New == nil {
		c.removedPackage()
		return &c.report
	}
	c.upgraded = p.Old != nil && release(p.Old.File) != release(p.New.File)
	pairItems(c.before, c.after)
	c.findRenames()
	c.graphs()
	c.items()
	if p.Old == nil {
		c.section(wholePackage, "").add(diff.Added, 0, "new")
	} else if !p.SameBulkData() {
		c.section(unread, "").add(diff.Changed, 0, "the bulk data, such as pixels, samples or vertices")
	}
	c.summarize()
	return &c.report
}

// packageTitle adds the actor's label to the file name of a World Partition actor, which is a hash.
func (c *comparison) packageTitle() string {
	for _, it := range slices.Concat(c.after.items, c.before.items) {
		if c.pair.Name != "" && it.topic == actors && it.outer == nil {
			return it.title + " (" + c.pair.Name + ")"
		}
	}
	return c.pair.Name
}

func (c *comparison) removedPackage() {
	for _, it := range c.before.items {
		if it.outer == nil && it.role == plain && it.topic == actors {
			it.section(&c.report).add(diff.Removed, 0, it.heading())
		}
	}
	c.section(wholePackage, "").add(diff.Removed, 0, "deleted")
}

// byTitle returns a revision's items in an order that saving does not change.
func (r *revision) byTitle() []*item {
	return slices.SortedStableFunc(slices.Values(r.items), func(a, b *item) int {
		return cmp.Or(strings.Compare(a.title, b.title), strings.Compare(a.class, b.class), strings.Compare(r.Path(a.index), r.Path(b.index)))
	})
}

// items compares everything but the nodes of graphs.
func (c *comparison) items() {
	for _, it := range c.after.byTitle() {
		switch {
		case it.role == compiled || it.role == editorOnly:
			c.countHidden(it)
		case it.role != plain:
		case it.partner != nil:
			c.changed(it, nil)
		default:
			d := c.after.describe(it)
			if !it.isBlankRigPin() {
				c.added(it.section(&c.report), it.heading(), contents(d.fields))
			}
			c.parts(nil, d.parts)
		}
	}
	for _, it := range c.before.byTitle() {
		// What was inside it went with it.
		if inRemoved := it.outer != nil && it.outer.partner == nil && it.outer.role != compiled; it.role == plain && it.partner == nil && !inRemoved {
			c.sectionOfOld(it).add(diff.Removed, 0, it.heading())
		}
	}
}

// isBlankRigPin reports whether an item is a pin of a Control Rig that came with its node, and has no value.
func (it *item) isBlankRigPin() bool {
	value := it.get("DefaultValue").Text
	return it.class == "RigVMPin" && it.outer != nil && it.outer.partner == nil && (value == "" || isEmptyLiteral(exported(value, 0)))
}

// sectionOfOld returns the section of an item of the old side, whose graph may have been renamed.
func (c *comparison) sectionOfOld(it *item) *section {
	if g := it.graph(); g != nil && g.partner != nil {
		return g.partner.section(&c.report)
	}
	return it.section(&c.report)
}

func (c *comparison) added(s *section, heading string, details []string) {
	s.entry(diff.Added, heading, details, c.limit)
}

// contents spells out fields, each on a line.
func contents(fields []diff.Member) (details []string) {
	for path, text := range diff.Struct(fields...).Fields("", detailWidth) {
		if !isEmptyMember(path, text) {
			details = append(details, path+" = "+text)
		}
	}
	return details
}

// changed reports what differs between an item and its partner, after the given details.
func (c *comparison) changed(it *item, details []string) {
	was := it.partner
	before, after := c.before.describe(was), c.after.describe(it)
	for kind := range c.counts {
		if before.left[kind] != after.left[kind] {
			c.counts[kind]++
		}
	}
	details = append(details, c.changes("", diff.Struct(before.fields...), diff.Struct(after.fields...), false)...)
	if it.role == plain && !strings.EqualFold(was.class, it.class) && it.topic != defaults {
		details = slices.Insert(details, 0, "class: "+was.class+" -> "+it.class)
	}
	if c.isRenamed(it) {
		details = slices.Insert(details, 0, "renamed from "+was.title)
	}
	if len(details) > 0 {
		it.section(&c.report).entry(diff.Changed, it.heading(), details, c.limit)
	}
	c.parts(before.parts, after.parts)
	if !c.pair.SameBytes(int(was.index-1), int(it.index-1), before.unread, after.unread) {
		size := cmp.Or(diff.SizeNote(int64(len(before.unread)), int64(len(after.unread))), textfmt.Size(int64(len(after.unread))))
		c.section(unread, "").add(diff.Changed, 0, it.heading()+": "+size)
	}
}

// isRenamed reports whether an item has a new name that someone chose.
func (c *comparison) isRenamed(it *item) bool {
	if it.role != plain || it.topic == defaults || it.title == it.partner.title {
		return false
	}
	return it.key != "" && it.topic != materialGraph || it.outer != nil && it.outer.class == "WidgetTree" || c.after.isAsset(it)
}

// changes spells the differences between two values, each on a line that starts with
// its path. Whole says that they store every member, not just those that differ from a default.
func (c *comparison) changes(path string, before, after diff.Value, whole bool) (details []string) {
	for change := range diff.Compare(before, after) {
		was, now := change.Show()
		field := strings.Trim(path+"."+change.Field, ".")
		field = strings.Replace(field, ".[", "[", 1)
		isElement := strings.HasSuffix(field, "]")
		switch op := change.Op(); {
		case op == diff.Added && isNewMember(change.Field, change.New, whole), op == diff.Removed && isNewMember(change.Field, change.Old, whole):
			c.counts[derived]++
		case op == diff.Added && c.upgraded && isAddedByUpgrade(change.Field, change.New):
		case op == diff.Changed:
			details = append(details, field+": "+spellEmpty(was)+" -> "+spellEmpty(now))
		case op == diff.Added:
			details = append(details, addedField(field, change.New, isElement)...)
		case isElement:
			details = append(details, field+" removed: "+was)
		default:
			details = append(details, field+": "+was+" -> (default)")
		}
	}
	return details
}

func spellEmpty(text string) string {
	if text == "{}" {
		return "(empty)"
	}
	return text
}

// addedField spells a new element, or a property that was not stored while it had its default.
func addedField(field string, v diff.Value, isElement bool) (details []string) {
	verb := ": (default) -> "
	if isElement {
		verb = " added: "
	}
	for path, text := range v.Fields(field, detailWidth) {
		if path == field || !isEmptyMember(path, text) {
			details = append(details, path+verb+text)
		}
	}
	if details == nil {
		return []string{field + verb + "{}"}
	}
	return details
}

func (c *comparison) parts(olds, news []part) {
	p := pairParts(olds, news)
	for j, i := range p.Old {
		now := &news[j]
		if i < 0 {
			c.added(c.section(now.topic, ""), now.heading(), contents(append(c.after.loneDefault(now.name), now.fields...)))
			continue
		}
		var details []string
		if was := &olds[i]; was.name != now.name {
			details = append(details, "renamed from "+was.name)
		}
		if was := &olds[i]; was.kind != now.kind {
			details = append(details, "type: "+was.kind+" -> "+now.kind)
		}
		details = append(details, c.changes("", diff.Struct(olds[i].fields...), diff.Struct(now.fields...), now.topic == rows)...)
		if len(details) > 0 {
			c.section(now.topic, "").entry(diff.Changed, now.heading(), details, c.limit)
		}
	}
	for i, j := range p.New {
		if j < 0 {
			c.section(olds[i].topic, "").add(diff.Removed, 0, olds[i].heading())
		}
	}
}

// countHidden notes whether an item that is never shown has changed.
func (c *comparison) countHidden(it *item) {
	kind := derived
	if it.role == editorOnly {
		kind = layout
	}
	if c.pair.Old == nil || c.counts[kind] > 0 || it.class == "MetaData" {
		return
	}
	if it.partner == nil || diff.Struct(c.before.describe(it.partner).fields...).Hash() != diff.Struct(c.after.describe(it).fields...).Hash() {
		c.counts[kind]++
	}
}

// summarize writes the one line on what was left out.
func (c *comparison) summarize() {
	for kind, words := range [noiseKinds]string{
		layout: "layout", regenerated: "regenerated GUIDs and text keys", derived: "compiled and derived data",
	} {
		if c.counts[kind] > 0 && words != "" {
			c.hidden = append(c.hidden, words)
		}
	}
	if c.upgraded {
		c.hidden = append(c.hidden, "what the move from "+release(c.before.File)+" to "+release(c.after.File)+" rewrote")
	}
}

// release names the engine that saved a package, in numbers only.
func release(f *upk.File) string {
	if by := &f.Summary.SavedBy; by.Major != 0 {
		return fmt.Sprintf("engine %d.%d", by.Major, by.Minor)
	}
	return fmt.Sprintf("package version %d", max(f.Number(), f.UE5))
}

func hex(n uint64) string { return "0x" + strconv.FormatUint(n, 16) }
