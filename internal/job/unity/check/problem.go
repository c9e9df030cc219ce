package check

import (
	"cmp"
	"slices"

	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Severity says what will happen. The worst comes first.
type Severity uint8

// The severities.
const (
	Fails     Severity = iota // the load fails, or objects are misread
	LosesData                 // it loads, and some values are dropped or misplaced
	Copes                     // it loads as it should
	Harmless                  // a normal difference, which is shown only on request
)

func (s Severity) String() string { return [...]string{"fails", "loses-data", "copes", "harmless"}[s] }

// ParseSeverity is the reverse of [Severity.String].
func ParseSeverity(name string) (Severity, bool) {
	for s := range Harmless + 1 {
		if s.String() == name {
			return s, true
		}
	}
	return 0, false
}

// Kind says what a problem is about. The kinds are in the order in which they
// explain one another: a wrong platform comes ahead of what follows from it.
type Kind uint8

// The kinds.
const (
	Damaged Kind = iota
	Platform
	Format
	Version
	NoBundleObject
	MissingBundle
	StaleBundle
	MissingDependency
	MissingClass
	Layout
	Size
	Hash
	MissingScript
	MissingType
	NoScript
	Inconsistent
	Unchecked
)

func (k Kind) String() string {
	return [...]string{
		"damaged", "platform", "format", "version", "no-bundle-object", "missing-bundle", "stale-bundle", "missing-dependency",
		"missing-class", "layout", "size", "hash", "missing-script", "missing-type", "no-script", "inconsistent", "unchecked",
	}[k]
}

// Subject is an engine class, a script, or the type of a managed reference.
type Subject struct {
	Class  int32 // zero if the problem is about whole files
	Script typetree.ManagedType
}

func scriptSubject(name typetree.ManagedType) Subject { return Subject{classid.MonoBehaviour, name} }

func (s Subject) isScript() bool { return s.Script.Class != "" }

// String returns the name by which a programmer knows it.
func (s Subject) String() string {
	switch {
	case !s.isScript():
		return classid.Name(s.Class)
	case s.Script.Namespace == "":
		return s.Script.Class
	}
	return s.Script.Namespace + "." + s.Script.Class
}

// Problem is one cause, with all that it affects.
type Problem struct {
	Kind     Kind
	Severity Severity
	Subject
	Cause  string // one line
	Effect string // what happens, and what Unity will say
	Remedy string

	Sides   [2]Side // the content's layout and the player's, if both are known
	Changes []Change

	Files   []string
	Objects []Object
	// Count is the number of objects affected. Where they all load, Objects holds only the first.
	Count int

	// Missing names the file, script or type that is missing, if one is.
	Missing string
	// Members is set in a problem from [Report.Listed] that stands for several.
	Members []*Problem

	variant typetree.Hash // tells apart problems with equal text
	fold    fold

	// For damage: the cause, the file that it is in, and see [indirectDamage].
	err         error
	damagedFile string
	indirect    bool
}

// Side is a layout and where it came from.
type Side struct {
	Label string
	Tree  *typetree.Node
}

// Change is one difference between two layouts.
type Change struct {
	typetree.Difference
	Severity Severity
	Message  string
}

// Object is one that a problem affects.
type Object struct {
	Input, File string
	Place       string // the file or bundle, as a user knows it
	ID          int64
	Owner       string // the name of its GameObject, or else its own
	Expected    int64  // its stored size

	Misread bool
	Read    int64  // what the player would consume; negative if it runs off the end
	Field   string // the first that goes wrong; empty if no layout names it
	StopsAt string // failing that, the player's field in which the bytes give out
}

// objectsKept bounds the objects listed for a problem that lets them load.
const objectsKept = 5

// problemKey is equal for problems that are one cause met in different files.
type problemKey struct {
	Kind
	Subject
	cause    string
	severity Severity
	variant  typetree.Hash
}

// problems merges what is found, keeping the order in which it came.
type problems struct {
	list  []*Problem
	byKey map[problemKey]*Problem
}

func (ps *problems) add(p Problem) {
	key := problemKey{p.Kind, p.Subject, p.Cause, p.Severity, p.variant}
	known := ps.byKey[key]
	if known == nil {
		if ps.byKey == nil {
			ps.byKey = map[problemKey]*Problem{}
		}
		ps.byKey[key], ps.list = &p, append(ps.list, &p)
		return
	}
	known.Count += p.Count
	known.indirect = known.indirect && p.indirect
	for _, file := range p.Files {
		if len(known.Files) == 0 || known.Files[len(known.Files)-1] != file {
			known.Files = append(known.Files, file)
		}
	}
	for _, v := range p.Objects {
		if v.Misread || p.Kind == MissingScript || len(known.Objects) < objectsKept {
			known.Objects = append(known.Objects, v)
		}
	}
}

// ranked returns the problems, worst first.
func (ps *problems) ranked() []*Problem {
	slices.SortStableFunc(ps.list, func(a, b *Problem) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Kind, b.Kind))
	})
	return ps.list
}

func worst(changes []Change) Severity {
	severity := Harmless
	for _, c := range changes {
		severity = min(severity, c.Severity)
	}
	return severity
}
