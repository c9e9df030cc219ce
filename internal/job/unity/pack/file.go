package pack

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/serialized"
)

// applyFile takes changed and added externals. The rest of a file's record describes it.
func (e *editor) applyFile(record jsonedit.Value) error {
	err := record.Only("kind", "input", "file", "format", "unityVersion", "platform", "bigEndian", "typeTrees", "externals")
	if err != nil {
		return err
	}
	file, err := e.file(record)
	if err != nil {
		return err
	}
	if err := checkHeader(record, file.Header); err != nil {
		return err
	}
	if externals := record.Get("externals"); externals.Exists() {
		return e.applyExternals(file, externals)
	}
	return nil
}

func checkHeader(record jsonedit.Value, h serialized.Header) error {
	for _, fixed := range [][2]string{
		{"format", strconv.Itoa(h.Format)},
		{"unityVersion", string([]rune(h.UnityVersion))},
		{"platform", strconv.Itoa(int(h.Platform))},
		{"bigEndian", strconv.FormatBool(h.BigEndian)},
		{"typeTrees", strconv.FormatBool(h.TypeTrees)},
	} {
		if value := record.Get(fixed[0]); value.Exists() && spelling(value) != fixed[1] {
			return value.Errorf("the base has %s, which cannot be changed", fixed[1])
		}
	}
	return nil
}

// spelling takes 22.0 for 22, since some tools write every number so.
func spelling(value jsonedit.Value) string {
	if n, err := value.Int(64); err == nil {
		return strconv.FormatInt(n, 10)
	}
	return value.Literal()
}

func (e *editor) applyExternals(file *assets.File, list jsonedit.Value) error {
	if err := list.Expect(jsonedit.Array); err != nil {
		return err
	}
	stored := file.Tables.Externals
	if list.Len() < len(stored) {
		return list.Errorf("the base has %d, and pointers refer to them by position: change or add externals, but remove none", len(stored))
	}
	for i, item := range list.Elements() {
		var was serialized.External
		if i < len(stored) {
			was = stored[i]
		}
		external, err := parseExternal(item, was)
		if err != nil {
			return err
		}
		if i < len(stored) && external == was {
			continue
		}
		if err := e.setExternal(&externalChange{external, file, int32(i + 1), item}); err != nil {
			return err
		}
	}
	return nil
}

// externalChange is an external that a record changed or added.
type externalChange struct {
	serialized.External
	file   *assets.File
	fileID int32
	at     jsonedit.Value
}

// changedExternal returns nil if no record has changed the external.
func (e *editor) changedExternal(file *assets.File, fileID int32) *externalChange {
	for _, change := range e.externals {
		if change.file == file && change.fileID == fileID {
			return change
		}
	}
	return nil
}

func (e *editor) setExternal(change *externalChange) error {
	switch earlier := e.changedExternal(change.file, change.fileID); {
	case earlier != nil && earlier.External == change.External:
		return nil
	case earlier != nil:
		return change.at.Errorf("line %d changes this external too", earlier.at.Line())
	case change.Path == "" && change.GUID == serialized.GUID{}:
		return change.at.Errorf("the external would lead nowhere: it needs a path or a guid")
	}
	w, err := e.writer(change.file)
	if err != nil {
		return err
	}
	if err := w.SetExternal(change.fileID, change.External); err != nil {
		return change.at.Errorf("%w", err)
	}
	e.ChangedExternals++
	e.externals = append(e.externals, change)
	return nil
}

func parseExternal(item jsonedit.Value, external serialized.External) (serialized.External, error) {
	if err := item.Only("path", "guid", "type"); err != nil {
		return external, err
	}
	path, err := item.Get("path").Text()
	// JSON shows bytes that are not UTF-8 as U+FFFD, as this conversion does.
	if path != string([]rune(external.Path)) {
		external.Path = path
	}
	if value := item.Get("type"); value.Exists() {
		number, typeErr := value.Int(32)
		external.Type, err = int32(number), cmp.Or(err, typeErr)
	}
	if value := item.Get("guid"); value.Exists() {
		guid, guidErr := parseGUID(value)
		external.GUID, err = guid, cmp.Or(err, guidErr)
	}
	return external, err
}

func parseGUID(value jsonedit.Value) (guid serialized.GUID, err error) {
	text := strings.ToLower(value.Literal())
	if len(text) != 32 || strings.Trim(text, "0123456789abcdef") != "" {
		return guid, value.Errorf("want 32 hex digits, not %s", value)
	}
	for i := range text {
		guid[i/8] |= uint32(strings.IndexByte("0123456789abcdef", text[i])) << (i % 8 * 4)
	}
	return guid, nil
}
