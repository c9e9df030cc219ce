package check

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/job/unity/scan"
	"github.com/assetlens/assetlens/internal/unity/locate"
	"github.com/assetlens/assetlens/pkg/bundle"
	"github.com/assetlens/assetlens/pkg/serialized"
)

func damage(err error) Problem {
	file, _, _ := strings.Cut(err.Error(), ": ") // every error starts with its file
	return Problem{
		Kind: Damaged, Severity: Fails, Cause: err.Error(), err: err, damagedFile: file,
		Effect: `Unity will refuse it, or report "The file is corrupted".`,
		Remedy: "Copy or download it again. If it was edited after the build, undo that; otherwise rebuild it.",
	}
}

// indirectDamage is damage that may also be met by checking its file, which then says more.
func indirectDamage(err error) Problem {
	p := damage(err)
	p.indirect = true
	return p
}

// checkDefaultResources looks only for damage. The file comes from the editor's installation, so
// its version and platform say nothing of the build.
func checkDefaultResources(found *findings) {
	if err := found.file.Check(); err != nil {
		found.add(damage(err))
	}
	for _, g := range groupsOf(found.file) {
		g.readable(found)
	}
}

// isUnsupported reports whether err is about something that this program cannot read, though a player can.
func isUnsupported(err error) bool {
	return errors.Is(err, bundle.ErrEncrypted) || errors.Is(err, serialized.ErrUnsupportedFormat) || errors.Is(err, errors.ErrUnsupported)
}

// verifyInputs checks what no object leads to: whole streams, checksums and manifests.
func (c *checker) verifyInputs(root string) error {
	for problems, err := range parallel.Map(c.Jobs, slices.Values(input.Expand([]string{root})), c.verify) {
		if err != nil {
			return err
		}
		for _, p := range problems {
			c.problems.add(p)
		}
	}
	return nil
}

func (c *checker) verify(in input.Path) ([]Problem, error) {
	if filepath.Base(in.Path) == locate.ManifestPointer {
		return missingContentFiles(in.Path), nil
	}
	if c.decompressed[in.Path] {
		return nil, nil
	}
	var problems []Problem
	for _, err := range scan.Verify(c.ctx, in.Path) {
		problems = append(problems, indirectDamage(err))
	}
	return problems, c.ctx.Err()
}

// sortOutDamage moves to the report's Unread whatever is no fault of the input, and
// drops indirect damage to files that have a problem of their own.
func (c *checker) sortOutDamage() {
	reported, machineFailed := map[string]bool{}, false
	for _, p := range c.problems.list {
		reported[p.damagedFile] = reported[p.damagedFile] || !p.indirect
		machineFailed = machineFailed || input.IsMachineFault(p.err)
	}
	c.problems.list = slices.DeleteFunc(c.problems.list, func(p *Problem) bool {
		switch {
		case p.indirect && reported[p.damagedFile]:
			return true
		case input.IsMachineFault(p.err) || isUnsupported(p.err):
			c.report.Unread = append(c.report.Unread, p.err)
			return true
		}
		// What seems missing may be in a container that could not be listed.
		return machineFailed && p.Kind == MissingDependency
	})
}
