package webextract

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/table"
	"github.com/assetlens/assetlens/pkg/bundle"
)

// List writes the entries of each container at paths to w.
func List(ctx context.Context, w io.Writer, paths []string, o Options, r status.Reporter) error {
	run := newRun(paths, o, r)
	return run.each(ctx, w, func(t *task) error {
		if o.JSON {
			t.listRecords(o)
			return nil
		}
		err := t.listTable(o)
		if len(run.inputs) > 1 && t.text.Len() > 0 {
			t.text.WriteString("\n")
		}
		return err
	})
}

func (t *task) listRecords(o Options) {
	t.writeContainerRecord()
	for e, err := range o.entriesOf(t.source) {
		t.count(err)
		t.writeEntryRecord(e, "", err)
	}
}

func (t *task) listTable(o Options) error {
	rows := table.New(">Size", "Name", "Flags")
	for e, err := range o.entriesOf(t.source) {
		t.count(err)
		rows.Add(strconv.FormatInt(e.Size(), 10), e.Path(), describeFlags(e.Flags()))
	}
	if rows.Len() == 0 && len(o.Filters) > 0 {
		return nil
	}
	fmt.Fprintf(&t.text, "%s: %s\n", o.Colour.Bold(textfmt.Safe(t.file.Name())), textfmt.Safe(describe(t.source)))
	return rows.Write(&t.text)
}

func describe(s *source) string {
	facts := []string{s.Signature}
	if s.Version > 0 {
		facts = []string{fmt.Sprintf("%s %d", s.Signature, s.Version), "Unity " + s.UnityRevision}
	}
	facts = append(facts, "compression "+s.Compression(), textfmt.Size(s.file.StoredSize()))
	if s.Joined() > 1 {
		facts = append(facts, fmt.Sprintf("%d bundles end to end", s.Joined()))
	}
	if s.Offset > 0 {
		facts = append(facts, fmt.Sprintf("starts at offset %d", s.Offset))
	}
	return strings.Join(facts, ", ")
}

func describeFlags(flags bundle.Flags) string {
	switch flags {
	case 0:
		return ""
	case bundle.FlagSerialized:
		return "serialized"
	}
	return fmt.Sprintf("%#x", uint32(flags))
}
