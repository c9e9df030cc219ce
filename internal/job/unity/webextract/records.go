package webextract

import (
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/pkg/bundle"
)

func (t *task) writeContainerRecord() {
	e := textfmt.Encoder{Buf: t.text.AvailableBuffer()}
	e.Record("container").Key("input").String(t.file.Name()).Key("signature").String(t.Signature).Key("version").Int(int64(t.Version))
	e.Key("unityVersion").String(t.UnityVersion).Key("unityRevision").String(t.UnityRevision)
	e.Key("compression").String(t.Compression()).Key("offset").Int(t.Offset).Key("size").Int(t.file.StoredSize()).EndRecord()
	t.text.Write(e.Buf)
}

// writeEntryRecord leaves out the output of an entry that was not written.
func (t *task) writeEntryRecord(entry *bundle.Entry, output string, damage error) {
	e := textfmt.Encoder{Buf: t.text.AvailableBuffer()}
	e.Record("entry").Key("input").String(t.file.Name()).Key("file").String(entry.Path())
	e.Key("size").Int(entry.Size()).Key("flags").Uint(uint64(entry.Flags()))
	if output != "" {
		e.Key("output").String(output)
	}
	if damage != nil {
		e.Key("error").String(strings.TrimPrefix(damage.Error(), t.file.Name()+"/"+entry.Path()+": "))
	}
	e.EndRecord()
	t.text.Write(e.Buf)
}

// inEntry names the entry in which err arose.
func inEntry(s *source, e *bundle.Entry, err error) error {
	return cursor.InFile(s.file.Name()+"/"+e.Path(), err)
}
