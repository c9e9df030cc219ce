package webextract

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/job/table"
	"github.com/assetlens/assetlens/pkg/bundle"
)

// List prints the entries of each container that the command's arguments name.
func List(c *cli.Context, o Options) error {
	inputs := input.Expand(c.Args)
	_, err := run(c, inputs, o, func(_ int, s *source, out *outcome) error {
		if o.JSON {
			listRecords(s, o, out)
			return nil
		}
		err := listTable(c, s, o, out)
		if len(inputs) > 1 && out.text.Len() > 0 {
			out.text.WriteString("\n")
		}
		return err
	})
	return err
}

func listRecords(s *source, o Options, out *outcome) {
	writeContainerRecord(&out.text, s)
	for e, err := range o.selected(s) {
		out.count(err)
		writeEntryRecord(&out.text, s, e, "", err)
	}
}

func listTable(c *cli.Context, s *source, o Options, out *outcome) error {
	rows := table.New(">Size", "Name", "Flags")
	for e, err := range o.selected(s) {
		out.count(err)
		rows.Add(strconv.FormatInt(e.Size(), 10), e.Path(), describeFlags(e.Flags()))
	}
	if rows.Len() == 0 && len(o.Filters) > 0 {
		return nil
	}
	fmt.Fprintf(&out.text, "%s: %s\n", c.Colour.Bold(textfmt.Safe(s.file.Name())), textfmt.Safe(describe(s)))
	return rows.Write(&out.text)
}

func describe(s *source) string {
	facts := []string{s.Signature}
	if s.Version > 0 {
		facts = []string{fmt.Sprintf("%s %d", s.Signature, s.Version), "Unity " + s.UnityRevision}
	}
	facts = append(facts, "compression "+s.Compression(), textfmt.Size(s.file.StoredSize()))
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
