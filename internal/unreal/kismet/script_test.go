package kismet_test

import (
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/upktest"
	"github.com/assetlens/assetlens/internal/unreal/kismet"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

func function(t testing.TB, release wire.Release, code string) (*upk.File, *object.Object) {
	p := upktest.New("Code", upktest.Editor(release))
	p.Function(0, "Run", code, "Count")
	f := p.Read(t)
	return f, object.NewDecoder(f, nil).Decode(0)
}

var statements = []struct {
	release    wire.Release
	code, want string
}{
	{427, "0f p:A 00 p:A 1d feffffff", "A = -2"},
	{427, "19 01 p:Mesh 00000000 p:None 1b n:Hide 27 16", "Mesh.Hide(true)"},
	{427, "68 o:/Script/Engine.Math.Add 26 35 ffffffffffffffff 16", "Math.Add(1, -1)"},
	{427, "23 0000803f 00000000 000000c0", "Vector(1, 0, -2)"},
	{503, "23 000000000000f03f 0000000000000000 00000000000000c0", "Vector(1, 0, -2)"},
	{427, "34 5a00 eb00 0000", `"Zë"`},
	{427, "29 01 1f s:Hi 1f s:Key 1f s:Space", `Text("Hi", "Key", "Space")`},
	{427, "69 0100 00000000 00 p:A 25 00000000 27 28", "Select(A, 0, true, false)"},
	{427, "31 00 p:List 25 26 32", "List = [0, 1]"},
	{427, "42 p:X 48 p:Out", "Out.X"},
	{503, "38 04 1e 0000c03f", "ToDouble(1.5)"},
	{427, "61 n:OnHit 00 p:D 17", "D = Delegate(self.OnHit)"},
}

func TestSpellsStatements(t *testing.T) {
	for _, s := range statements {
		f, o := function(t, s.release, s.code+" 53")
		script := o.Script()
		if len(script) != 2 || script[0].Spell(f) != s.want || len(o.Rest()) > 0 {
			_, err := o.WholeData()
			t.Errorf("%s: got %v, %v, want %s", s.code, kismet.Statements(script, f), err, s.want)
		}
	}
}

func TestBadCodeStaysAsBytes(t *testing.T) {
	for code, want := range map[string]string{
		"ee":                       "token 0xEE is not known",
		"1b n:Ring 17":             "unexpected EOF",
		strings.Repeat("04 ", 300): "nests more than",
	} {
		_, o := function(t, 427, code)
		if _, _, err := o.Data(); err == nil || !strings.Contains(err.Error(), want) || o.Err != nil || o.Undecoded() != len(o.Tail) {
			t.Errorf("%.20s: got %v, with %d bytes undecoded", code, err, o.Undecoded())
		}
	}
}

// FuzzNativeData gives the same bytes to every reader, in the layouts of several releases.
func FuzzNativeData(f *testing.F) {
	var files []*upk.File
	for _, release := range []wire.Release{408, 413, 418, 427, 503} {
		door := upktest.Door("BP_Door", upktest.Editor(release), true)
		file := door.Read(f)
		f.Add(uint8(len(files)), object.NewDecoder(file, nil).Decode(int(door.EventGraph)).Tail)
		files = append(files, file)
	}
	for _, s := range statements {
		_, o := function(f, s.release, s.code+" 06 00000000 53") // which jumps back to the start
		f.Add(uint8(3), o.Tail)
	}
	f.Fuzz(func(t *testing.T, which uint8, data []byte) {
		file := files[int(which)%len(files)]
		coder := func() *prop.Coder { return prop.NewCoder(wire.Load(&file.Context, data, 0), nil) }
		for _, pin := range kismet.ReadNode(coder(), "K2Node_DynamicCast").Pins {
			pin.Type.Spell(file)
		}
		kismet.ReadEnum(coder())
		kismet.ReadMetadata(coder())
		kismet.ReadClass(coder(), file)
		function := kismet.ReadFunction(coder(), file)
		for i := range function.Fields {
			function.Fields[i].Spell(file)
		}
		last := int32(-1)
		for _, s := range kismet.Statements(function.Script, file) {
			if s.Offset <= last {
				t.Errorf("a statement at %d follows one at %d", s.Offset, last)
			}
			last = s.Offset
		}
	})
}
