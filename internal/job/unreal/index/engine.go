package index

import (
	_ "embed"
	"strconv"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/index"
	"github.com/assetlens/assetlens/internal/job/report"
	"github.com/assetlens/assetlens/internal/job/unreal/deps"
)

//go:embed views.sql
var views string

func engine() index.Engine {
	return index.Engine{
		Command: "pkgdump", Packages: true, Views: views, Summarise: summarise, Tables: tables(),
		Sizes: "An asset's size is its whole package with its bulk data, before the compression of a pak or IoStore container. " +
			"Only sizes on disk are as stored. The editor's packages hold source data, so their cooked sizes differ.",
		Undecoded: func(n int64) index.Gap {
			cause := "the properties of " + textfmt.Count(n, "cooked package") + " could not all be decoded"
			return index.Gap{
				Run: "soft references may be missing, since " + cause, Why: cause, Cause: cause,
				Effect: "Their soft references were taken from their name tables, so some may be missing, and none counts as broken.",
			}
		},
	}
}

const rootFiles = "(SELECT serialized_file FROM roots CROSS JOIN objects ON objects.id = object)"

func tables() []index.Table {
	name, size := report.Column{Heading: "Package"}, report.Column{Heading: "Size", Style: report.Bar}
	count := func(heading string) report.Column { return report.Column{Heading: heading, Style: report.Number} }
	return []index.Table{
		{Query: "SELECT package, class, users, size FROM view_unreached", Table: report.Table{
			Title: "Unreached", Figure: true, Columns: []report.Column{name, {Heading: "Class"}, count("Users"), size},
			Note: "No root leads to these packages. That does not prove them unused: what is loaded by C++ or scripts, by .ini files " +
				"(the default game mode, say) or by asset manager rules is not seen. Name such packages with --root before you delete any. " +
				"A package that could not be read leads nowhere.",
		}},
		{Query: "SELECT package, class, size FROM package_view WHERE id IN " + rootFiles + " ORDER BY size DESC, package", Table: report.Table{
			Title: "Roots", Columns: []report.Column{name, {Heading: "Class"}, size},
			Note: "These count as in use, with all that they lead to: the maps, or what --root names.",
		}},
		{Query: "SELECT folder, packages, byte_size FROM view_breakdown_by_folder", Table: report.Table{
			Title: "Folders", Note: "Each folder counts all that is below it.", Columns: []report.Column{{Heading: "Folder"}, count("Packages"), size},
		}},
		{Query: "SELECT package, target, users FROM view_redirectors", Table: report.Table{
			Title: "Redirectors", Columns: []report.Column{name, {Heading: "Leads to", Style: report.Dim}, count("Users")},
			Note: "These were left behind when assets were moved or renamed. The editor's Fix Up Redirectors updates their users and deletes them.",
		}},
		{Query: "SELECT mount, packages, users FROM view_unchecked_mounts", Table: report.Table{
			Title: "Not checked", Columns: []report.Column{{Heading: "Mount"}, count("Packages referred to"), count("Users")},
			Note: "These packages lie outside the input, so references to them do not count as broken.",
		}},
	}
}

func summarise(query index.Query, r status.Reporter) {
	number := func(text string) int {
		n, _ := strconv.Atoi(text) // SQLite counted it
		return n
	}
	for row := range query(`SELECT (SELECT count(*) FROM view_dangling_refs), (SELECT count(*) FROM view_redirectors),
		(SELECT count(*) FROM roots), (SELECT count(*) FROM view_unreached)`) {
		reach := textfmt.Count(number(row[3]), "package") + " not reached from " + textfmt.Count(number(row[2]), "root")
		if number(row[2]) == 0 {
			reach = "no map to start from (name other roots with --root)"
		}
		r.Notef("%s, %s, %s", textfmt.Count(number(row[0]), "broken reference"), textfmt.Count(number(row[1]), "redirector"), reach)
	}
	for row := range query("SELECT count(*) FROM objects WHERE type IN (SELECT id FROM types WHERE name LIKE '#%') HAVING count(*) > 0") {
		r.Notef("the classes of %s are shown as #hashes; the game's global.utoc, beside its containers, has their names", textfmt.Count(number(row[0]), "package"))
	}
	var mounts []deps.UncheckedMount
	for row := range query("SELECT mount, packages FROM view_unchecked_mounts") {
		mounts = append(mounts, deps.UncheckedMount{Name: row[0], Packages: number(row[1])})
	}
	if len(mounts) > 0 {
		r.Notef("not checked, because they lie outside the input: %s", deps.DescribeMounts(mounts))
	}
}
