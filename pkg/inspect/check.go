package inspect

import (
	"context"

	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/unity/check"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Severity says what a finding does to a player. A worse one is greater.
type Severity int

// The severities.
const (
	Harmless  Severity = iota // a normal difference
	Copes                     // it loads as it should
	LosesData                 // it loads, and some values are dropped or misplaced
	Fails                     // the load fails, or objects are misread
)

// String returns harmless, copes, loses-data or fails.
func (s Severity) String() string {
	return check.Severity(Fails - min(max(s, Harmless), Fails)).String()
}

func severityOf(s check.Severity) Severity { return Fails - Severity(s) }

// Report is the outcome of [Unity.Check].
type Report struct {
	Findings       []Finding // worst first, down to the harmless ones
	Files, Objects int       // of the content

	// These count the classes and scripts by how closely they could be compared.
	// Warnings say what was missing for a closer comparison.
	ComparedByField, ComparedByHash, NotCompared int
}

// Finding is one cause of trouble, with all that it affects.
type Finding struct {
	// Kind is such as "layout", "missing-script", "missing-dependency", "stale-bundle", "platform",
	// "version" or "damaged". docs/unity/check.md lists them, and later releases may add more.
	Kind     string
	Severity Severity
	Type     string // such as MonoBehaviour; empty if the finding is about whole files
	Script   string // such as Assembly-CSharp:Game.Turret

	// These are for people, and their wording may change.
	Cause, Effect, Remedy string

	Fields  []FieldDifference // between the content's layout and the player's
	Files   []string
	Count   int              // of the objects affected
	Objects []AffectedObject // every one that is misread or lacks its script; of others, the first few
}

// String returns the severity and the cause.
func (f Finding) String() string { return f.Severity.String() + ": " + textfmt.Safe(f.Cause) }

// FieldDifference is one way in which a layout differs. Old is the content's side, and New the player's.
type FieldDifference struct {
	typetree.Difference
	Severity Severity
}

// AffectedObject is an object that a finding is about.
type AffectedObject struct {
	Input, File string // the file on disk, and the serialized file in it
	ID          int64
	Name        string // its GameObject's, or else its own
	Size        int64  // as stored

	// Misread is set if the player would read other bytes than are stored. Only then do the rest apply.
	Misread bool
	Read    int64  // how many bytes it would read; negative if it runs off the end
	Field   string // the first that goes wrong; empty if no layout names it
}

// Check finds why a player will not load content as it was written. The content is
// bundles, a player's data, or the folder of the editor's assemblies. If player is
// empty, the content is checked against itself. u.Types.Managed is the player's code.
//
// Damaged content is a finding, not an error. If only some files could not be read
// for another reason, both a report and an error are returned.
func (u Unity) Check(ctx context.Context, content, player string) (*Report, error) {
	r := &reporter{warn: u.Warn}
	found, err := check.Run(ctx, check.Options{Content: content, Player: player, Sources: u.Types, Jobs: u.Jobs, NoAdvice: true}, r)
	if err != nil {
		return nil, r.finish(err)
	}
	found.Tell(r, check.Fails)
	for _, caveat := range found.Caveats {
		r.Warnf("%s", caveat)
	}
	report := &Report{
		Files: found.Files, Objects: found.Objects,
		ComparedByField: found.Layouts[check.ByField], ComparedByHash: found.Layouts[check.ByHash], NotCompared: found.Layouts[check.NotCompared],
	}
	for _, p := range found.Problems {
		report.Findings = append(report.Findings, findingOf(p))
	}
	return report, r.finish(nil)
}

func findingOf(p *check.Problem) Finding {
	f := Finding{
		Kind: p.Kind.String(), Severity: severityOf(p.Severity), Cause: p.Cause, Effect: p.Effect, Remedy: p.Remedy, Files: p.Files, Count: p.Count,
	}
	if p.Class != 0 {
		f.Type = classid.Name(p.Class)
	}
	if p.Script.Assembly != "" {
		f.Script = p.Script.String()
	}
	for _, c := range p.Changes {
		f.Fields = append(f.Fields, FieldDifference{c.Difference, severityOf(c.Severity)})
	}
	for _, o := range p.Objects {
		f.Objects = append(f.Objects, AffectedObject{
			Input: o.Input, File: o.File, ID: o.ID, Name: o.Owner, Size: o.Expected, Misread: o.Misread, Read: o.Read, Field: o.Field,
		})
	}
	return f
}
