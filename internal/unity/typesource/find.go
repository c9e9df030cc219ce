package typesource

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/assetlens/assetlens/internal/unity/enginetype"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// The causes for an engine class without a tree.
var (
	ErrNoDatabase    = errors.New("no class database is set up")
	ErrNotInDatabase = errors.New("the class database lacks this layout")
)

// SourceError says why a source gives no tree. It keeps only the text of the
// cause, as damage in a source is not damage in the object that needs it.
type SourceError string

func (e SourceError) Error() string { return string(e) }

// BuiltIn is the source of the trees that need no class database.
const BuiltIn = "built-in layouts"

// Found is a tree and where it came from. Its Tree is nil if there is none.
type Found struct {
	Tree      *typetree.Node
	Source    string
	Confirmed bool // by the stored hash
	// Lacking says why the right tree is missing, if this one is known not to be
	// it. An object that does not fit is then not damaged.
	Lacking error
}

// Versions returns the engine versions that may have written a file, likeliest
// first. That is just one, unless the file's was stripped.
func (s *Set) Versions(stated string, format int) []unityver.Version {
	if s.version != 0 {
		return []unityver.Version{s.version}
	}
	if v := unityver.Parse(stated); v != 0 {
		return []unityver.Version{v}
	}
	var versions []unityver.Version
	for name := range strings.FieldsSeq(likelyVersions(format)) {
		versions = append(versions, unityver.Parse(name))
	}
	return versions
}

// The last serialized file format of each generation of the engine.
const (
	lastOfUnity4    = 9
	lastOfUnity54   = 15
	lastOfUnity2018 = 17
	lastOfUnity2019 = 21
	lastOfUnity64   = 22
	lastOfUnity66   = 23
)

// likelyVersions names the engines that write a format, likeliest first.
func likelyVersions(format int) string {
	switch {
	case format <= lastOfUnity4:
		return "4.7"
	case format <= lastOfUnity54:
		return "5.4 5.2"
	case format <= lastOfUnity2018:
		return "2018.4 2018.2 2018.1 2017.4 5.6 5.5"
	case format <= lastOfUnity2019:
		return "2019.4.40 2019.1"
	case format <= lastOfUnity64:
		return "2022.3 2021.3 2020.3"
	case format <= lastOfUnity66:
		return "6000.6 6000.5"
	}
	return "6000.7"
}

// Extracted returns a tree that was moved, whole or in part, to a .typetreedata
// archive. If the parts do not make a tree, Lacking says why.
func (s *Set) Extracted(t *serialized.Type) Found {
	var source string
	tree, err := t.TreeFrom(func(hash typetree.Hash) []byte {
		for _, catalog := range s.catalogs() {
			if entry, ok := catalog.extracted[hash.String()]; ok {
				source = cmp.Or(source, entry.from)
				return entry.data
			}
		}
		return nil
	})
	return Found{Tree: tree, Source: source, Confirmed: tree != nil, Lacking: err}
}

// Borrow returns the tree that another file carries under the same hash.
func (s *Set) Borrow(class int32, hash typetree.Hash) Found {
	for _, catalog := range s.catalogs() {
		for _, t := range catalog.byHash[hash] {
			if tree, _ := t.Tree(); tree != nil && t.Class == class {
				return Found{Tree: tree, Source: t.from, Confirmed: true}
			}
		}
	}
	return Found{}
}

// BorrowReference returns another file's tree for the type of a managed
// reference. A file without trees lists such types by hash alone.
func (s *Set) BorrowReference(name typetree.ManagedType, listed []*serialized.Type) *typetree.Node {
	for _, catalog := range s.catalogs() {
		for _, t := range catalog.references[name] {
			if len(listed) == 0 || slices.ContainsFunc(listed, func(l *serialized.Type) bool { return l.Hash == t.Hash }) {
				tree, _ := t.Tree() // a damaged tree is as good as none
				return tree
			}
		}
	}
	return nil
}

type classKey struct {
	class   int32
	hash    typetree.Hash
	version unityver.Version
}

// once returns what compute gave for key, calling it for the first caller only.
func once[K comparable, V any](cache *sync.Map, key K, compute func() V) V {
	cached, ok := cache.Load(key)
	if !ok {
		cached, _ = cache.LoadOrStore(key, sync.OnceValue(compute))
	}
	return cached.(func() V)()
}

// ByHash returns the tree of an engine class that has the stored hash.
func (s *Set) ByHash(class int32, hash typetree.Hash, versions []unityver.Version) Found {
	if hash.IsZero() {
		return Found{}
	}
	return once(&s.classes, classKey{class, hash, versions[0]}, func() Found {
		if tree := builtInByHash(class, hash, versions[0]); tree != nil {
			return Found{Tree: tree, Source: BuiltIn, Confirmed: true}
		}
		if found := s.Borrow(class, hash); found.Tree != nil {
			return found
		}
		for _, editor := range []bool{false, true} {
			for found := range s.Layouts(class, versions, editor) {
				if found.Tree.Hash() == hash {
					found.Confirmed = true
					return found
				}
			}
		}
		return Found{}
	})
}

// laterRevisions is how far beyond the last that we know a class's version is looked for.
const laterRevisions = 3

// builtInByHash tries every version after the likely one, as a file's may have
// been stripped, and a patch release may have a later one's layout.
func builtInByHash(class int32, hash typetree.Hash, likely unityver.Version) *typetree.Node {
	if tree := (enginetype.Engine{Version: likely}).Class(class); tree != nil {
		// A release after ours may have raised the class's version and changed nothing else.
		for range laterRevisions + 1 {
			if tree.Hash() == hash {
				return tree
			}
			tree.Version++
		}
	}
	for tree := range enginetype.Revisions(class) {
		if tree.Hash() == hash {
			return tree
		}
	}
	return nil
}

// Guess returns the layout of the nearest version that fits, for an engine class
// whose stored hash is zero or matches no tree. If none fits, it returns a class
// database's nearest, so that a dump shows the object up to the first misfit.
func (s *Set) Guess(class int32, hash typetree.Hash, versions []unityver.Version, fits func(*typetree.Node) bool) (Found, error) {
	var nearest Found
	for found := range s.guesses(class, versions) {
		if fits(found.Tree) {
			if found.Source == BuiltIn && !hash.IsZero() {
				found.Lacking = s.whyNot(class, versions[0])
			}
			return found, nil
		}
		if nearest.Tree == nil && found.Source != BuiltIn {
			nearest = found
		}
	}
	if nearest.Tree == nil {
		return nearest, s.whyNot(class, versions[0])
	}
	if !hash.IsZero() {
		nearest.Lacking = s.whyNot(class, versions[0])
	}
	return nearest, nil
}

// guesses is [Set.Layouts], but with the built-in ones first where no database
// reaches the version. An outdated layout can have the right size and the wrong fields.
func (s *Set) guesses(class int32, versions []unityver.Version) iter.Seq[Found] {
	return func(yield func(Found) bool) {
		if databases := s.databases(versions[0]); len(databases) > 0 && databases[0].Newest < versions[0] {
			for found := range builtInLayouts(class, versions, false) {
				if !yield(found) {
					return
				}
			}
		}
		s.Layouts(class, versions, false)(yield)
	}
}

// Layouts yields the known layouts of an engine class, nearest version first.
func (s *Set) Layouts(class int32, versions []unityver.Version, editor bool) iter.Seq[Found] {
	return func(yield func(Found) bool) {
		for _, d := range s.databases(versions[0]) {
			for _, r := range d.Revisions(class, versions[0]) {
				tree, _ := d.Tree(r, editor) // whyNot reports damage
				if tree != nil && !yield(Found{Tree: tree, Source: fmt.Sprintf("%s (Unity %s)", d.path, r.Since)}) {
					return
				}
			}
		}
		builtInLayouts(class, versions, editor)(yield)
	}
}

func builtInLayouts(class int32, versions []unityver.Version, editor bool) iter.Seq[Found] {
	return func(yield func(Found) bool) {
		for _, v := range versions {
			tree := enginetype.Engine{Version: v, Editor: editor}.Class(class)
			if tree != nil && !yield(Found{Tree: tree, Source: BuiltIn}) {
				return
			}
		}
	}
}

// databases returns the class databases. Those that cover the version come first, and then the newest.
func (s *Set) databases(version unityver.Version) []database {
	catalogs := s.catalogs()
	all := slices.Concat(catalogs[0].databases, catalogs[1].databases)
	slices.SortStableFunc(all, func(a, b database) int { return cmp.Compare(min(b.Newest, version), min(a.Newest, version)) })
	return all
}

// DatabaseErr returns why there is no class database, or nil if there is one.
func (s *Set) DatabaseErr() error {
	if len(s.databases(0)) > 0 {
		return nil
	}
	return cmp.Or(s.configuredErr, ErrNoDatabase)
}

// whyNot explains why no database has the right tree for a class.
func (s *Set) whyNot(class int32, version unityver.Version) error {
	if err := s.DatabaseErr(); err != nil {
		return err
	}
	databases := s.databases(version)
	for _, d := range databases {
		for _, r := range d.Revisions(class, version) {
			if _, err := d.Tree(r, false); err != nil {
				return SourceError("the class database " + d.path + " is damaged " + err.Error())
			}
		}
	}
	if newest := databases[0].Newest; newest < version {
		return fmt.Errorf("%w (it ends at Unity %s)", ErrNotInDatabase, newest)
	}
	return ErrNotInDatabase
}
