package build

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/upk"
)

func sourceFolder(t testing.TB) string {
	t.Helper()
	files := fstest.MapFS{}
	for name, text := range map[string]string{
		"lf.txt": "é\nb\n", "cr.txt": "é\rb\r", "crlf.txt": "é\r\nb\r\n", "bom.txt": "\uFEFFé\nb\n", "latin1.txt": "\xe9\nb\n",
		"sub/utf16.txt": "\xFF\xFE\xe9\x00\n\x00b\x00\n\x00", "utf16be.txt": "\xFE\xFF\x00\xe9\x00\n\x00b\x00\n",
		"binary": "a\x00b", "noise.wav": "not a sound", "tune.it": "IMPM...",
		"lfs.wav": "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n",
	} {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	folder := t.TempDir()
	if err := os.CopyFS(folder, files); err != nil {
		t.Fatal(err)
	}
	return folder
}

func built(folder, description string) ([]byte, error) {
	for record, err := range jsonedit.Records("p.json", strings.NewReader(description)) {
		if err != nil {
			return nil, err
		}
		return Package(record, folder)
	}
	return nil, errors.New("no record")
}

func TestTextGivesTheSameBytesHoweverItWasSaved(t *testing.T) {
	folder := sourceFolder(t)
	var first []byte
	for _, name := range []string{"lf.txt", "cr.txt", "crlf.txt", "bom.txt", "latin1.txt", `sub\utf16.txt`, "sub/../utf16be.txt"} {
		data, err := built(folder, fmt.Sprintf(`{"exports": [{"name": "T", "text": %q}]}`, name))
		if first == nil {
			first = data
		}
		if err != nil || !bytes.Equal(data, first) || !bytes.Contains(data, []byte("\xe9\r\nb\r\n\x00")) {
			t.Errorf("%s gave other bytes: %v", name, err)
		}
	}
}

func withExport(export string) string { return `{"exports": [` + export + `]}` }

func withProperty(property string) string {
	return withExport(`{"name": "A", "class": "P.C", "properties": [{"name": "X", ` + property + `}]}`)
}

func withMember(member string) string {
	return `{"structs": {"S": [` + member + `]},` + withProperty(`"type": "ArrayProperty", "of": "StructProperty(S)", "value": []`)[1:]
}

func mistakes() map[string]string {
	return map[string]string{
		`did you mean "exports"`:      `{"export": []}`,
		"format: want 1":              `{"format": 2, "exports": []}`,
		"guid: want a GUID":           `{"guid": "12", "exports": []}`,
		"with --base":                 `{"imports": [], "exports": []}`,
		"needs its package":           withExport(`{"name": "A", "class": "Sound"}`),
		"script compiler":             withExport(`{"name": "A", "class": "Core.Class"}`),
		`needs its file, as "sound"`:  withExport(`{"name": "A", "class": "Engine.Sound"}`),
		"one source file":             withExport(`{"name": "A", "text": "lf.txt", "music": "tune.it"}`),
		"exports[1].name: another":    withExport(`{"name": "A", "text": "lf.txt"}, {"name": "a", "text": "lf.txt"}`),
		"a name is empty":             withExport(`{"name": "G..A", "text": "lf.txt"}`),
		"state of a script":           withExport(`{"name": "A", "class": "P.C", "flags": 33554432}`),
		"gone.txt: ":                  withExport(`{"name": "A", "text": "gone.txt"}`),
		"is not a file":               withExport(`{"name": "A", "text": "sub"}`),
		"builds anywhere":             withExport(`{"name": "A", "text": "C:\\a.txt"}`),
		"is not text":                 withExport(`{"name": "A", "text": "binary"}`),
		"is not audio":                withExport(`{"name": "A", "sound": "noise.wav"}`),
		"Git LFS":                     withExport(`{"name": "A", "sound": "lfs.wav"}`),
		"properties[0].value: want a": withProperty(`"type": "IntProperty", "value": 1.5`),
		"no export has the path 1":    withProperty(`"type": "ObjectProperty", "value": 1`),
		"as in Engine.Sound":          withProperty(`"type": "ObjectProperty", "value": "Texture'P.T'"`),
		"DoubleProperty":              withProperty(`"type": "DoubleProperty", "value": 1`),
		"Door":                        withProperty(`"type": "StructProperty", "of": "Door", "value": {}`),
		"of this name already":        `{"structs": {"Vector": []}, "exports": []}`,
		"cannot be of type":           withMember(`{"name": "M", "type": "MapProperty"}`),
		"struct Gone is not declared": withMember(`{"name": "M", "type": "StructProperty", "of": "Gone"}`),
	}
}

func TestMistakesNameTheirLineAndCause(t *testing.T) {
	folder := sourceFolder(t)
	for cause, description := range mistakes() {
		if _, err := built(folder, description); err == nil || !strings.Contains(err.Error(), cause) || strings.Count(err.Error(), "p.json: line 1") != 1 {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
}

func FuzzPackage(f *testing.F) {
	folder := sourceFolder(f)
	for _, description := range mistakes() {
		f.Add(description)
	}
	f.Add(withMember(`{"name": "M", "type": "ByteProperty", "count": 2}`))
	f.Add(withProperty(`"type": "ArrayProperty", "of": "ObjectProperty", "value": ["A", null, "E.T'P.G.T'"]`))
	f.Add(withExport(`{"name": "G.M", "music": "tune.it"}, {"name": "G", "class": "P.C", "data": "binary"}`))
	f.Fuzz(func(t *testing.T, description string) {
		if strings.Contains(description, "..") || strings.Contains(description, `\u`) {
			return // stay inside the folder
		}
		data, err := built(folder, description)
		if err != nil {
			return
		}
		file, err := upk.Read(upk.Source{File: bytes.NewReader(data)})
		if err != nil {
			t.Fatal(err)
		}
		d := object.NewDecoder(file, nil)
		for i := range file.Exports {
			if err := d.Decode(i).Err; err != nil {
				t.Error(err)
			}
		}
	})
}
