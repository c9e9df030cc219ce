// Package index is the Unreal side of index, why and report. It reads a project or a
// game's containers into the rows of the shared package of the same name.
//
// From UE4 on a package is one asset, and so one object. Before, its assets follow that
// object. References always lead from one package to another.
package index

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/assetlens/assetlens/internal/base/glob"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/files/stamp"
	"github.com/assetlens/assetlens/internal/job/index"
	"github.com/assetlens/assetlens/internal/job/report"
	"github.com/assetlens/assetlens/internal/job/unreal/sources"
)

// Options say how a project is read.
type Options struct {
	sources.Hints
	// MappingsPath is the file of Mappings. When it changes, packages are read again.
	MappingsPath string
	// Roots name the packages, or folders of them, that are in use. If there are none, the maps are.
	Roots []glob.Pattern
	Jobs  int
	// Remedy tells the user how to have unversioned properties decoded.
	Remedy string
}

// Run makes the database at path describe the project, container or package at source.
func Run(ctx context.Context, source, path string, o Options, r status.Reporter) (index.Outcome, error) {
	p := newProject(o)
	defer p.path.Close()
	build, err := p.build(source, path)
	if err != nil {
		return index.Outcome{}, err
	}
	p.note(r)
	return index.Update(ctx, path, build, o.Remedy, r)
}

// Report writes to path the web page of what is at source, which may be an index. The title may be empty.
func Report(ctx context.Context, source, path, title string, o Options, r status.Reporter) error {
	if err := input.RefuseAsset(path, "a report"); err != nil {
		return err
	}
	if folderOfProject(path) != path {
		return fmt.Errorf("%s describes a project, so a report will not replace it", path)
	}
	p := newProject(o)
	defer p.path.Close()
	page := index.Page{Path: path, Title: report.Title(title, folderOfProject(source)), Remedy: o.Remedy}
	if index.IsDatabase(source) {
		if len(o.Roots) > 0 {
			return fmt.Errorf("%s: the roots of an index are chosen when it is written", source)
		}
		return index.ReportIndex(ctx, source, engine(), func(indexed string) (index.Build, error) { return p.build(indexed, source) }, page, r)
	}
	build, err := p.build(source, path)
	if err != nil {
		return err
	}
	p.note(r)
	return index.Report(ctx, build, page, r)
}

// Question asks why the assets of a name are in a project.
type Question = index.Question

// Why writes the chains of references to each asset that a question names in the index at path.
func Why(ctx context.Context, w io.Writer, path string, q Question, r status.Reporter) error {
	q.Engine, q.Name = engine(), PackageOf(q.Name)
	return index.Why(ctx, w, path, q, r)
}

// PackageOf returns the package of an object's path, or of what the editor's Copy Reference
// gives: /Script/Engine.Texture2D'/Game/UI/Logo.Logo'. Other names are returned as they are.
func PackageOf(name string) string {
	if _, quoted, ok := strings.Cut(name, "'/"); ok {
		name = "/" + strings.TrimRight(quoted, `'"`)
	}
	pkg, object, _ := strings.Cut(name, ".")
	if strings.HasPrefix(name, "/") && strings.HasPrefix(strings.ToLower(object), strings.ToLower(filepath.Base(pkg))) {
		return pkg
	}
	return filepath.ToSlash(name)
}

// revision is raised when the same files come to give other rows.
const revision = "1"

// sharedStamp covers all that the options tell about packages.
func (o *Options) sharedStamp() uint64 {
	_, mappings := stamp.Of(o.MappingsPath)
	return xxh3.HashString(fmt.Sprintln(revision, o.Release, mappings, o.Roots))
}
