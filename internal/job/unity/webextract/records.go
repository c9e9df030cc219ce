package webextract

import (
	"fmt"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/pkg/bundle"
)

func quote(s string) []byte { return textfmt.AppendJSONString(nil, s) }

func writeContainerRecord(w *strings.Builder, s *source) {
	fmt.Fprintf(w, `{"kind":"container","input":%s,"signature":%s,"version":%d,"unityVersion":%s,"unityRevision":%s,`,
		quote(s.file.Name()), quote(s.Signature), s.Version, quote(s.UnityVersion), quote(s.UnityRevision))
	fmt.Fprintf(w, `"compression":%s,"offset":%d,"size":%d}`+"\n", quote(s.Compression()), s.Offset, s.file.StoredSize())
}

// writeEntryRecord leaves out the output of an entry that was not written.
func writeEntryRecord(w *strings.Builder, s *source, e *bundle.Entry, output string, err error) {
	fmt.Fprintf(w, `{"kind":"entry","input":%s,"file":%s,"size":%d,"flags":%d`, quote(s.file.Name()), quote(e.Path()), e.Size(), e.Flags())
	if output != "" {
		fmt.Fprintf(w, `,"output":%s`, quote(output))
	}
	if err != nil {
		fmt.Fprintf(w, `,"error":%s`, quote(strings.TrimPrefix(err.Error(), s.file.Name()+"/"+e.Path()+": ")))
	}
	w.WriteString("}\n")
}

// inEntry names the entry in which err arose.
func inEntry(s *source, e *bundle.Entry, err error) error {
	return cursor.InFile(s.file.Name()+"/"+e.Path(), err)
}
