package export

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/testkit/audiotest"
	"github.com/assetlens/assetlens/internal/testkit/bundletest"
	mt "github.com/assetlens/assetlens/internal/testkit/mediatest"
	"github.com/assetlens/assetlens/internal/testkit/sample"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/gfxformat"
	"github.com/assetlens/assetlens/pkg/bundle"
	"github.com/assetlens/assetlens/pkg/typetree"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func folderOf(t *testing.T, files map[string][]byte) string {
	dir := t.TempDir()
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func file(objects ...mt.Object) []byte { return must(mt.File(sample.Header(), objects...)) }

func pixel(name string, format gfxformat.Texture) mt.Object {
	return mt.Object{Class: classid.Texture2D, Value: &mt.Texture{Name: name, Width: 1, Height: 1, Format: format, Pixels: []byte{9}}}
}

func picture(name string) mt.Object { return pixel(name, gfxformat.R8) }

func text(name string) mt.Object {
	return mt.Object{Class: classid.TextAsset, Value: &mt.Text{Name: name, Text: "text"}}
}

func wholePixel(texture int64) mt.RenderData {
	return mt.RenderData{Texture: mt.Ref{PathID: texture}, Rect: mt.Rect{Width: 1, Height: 1}, Settings: 2}
}

func sprite(name string, texture int64) mt.Object {
	return mt.Object{Class: classid.Sprite, Value: &mt.Sprite{Name: name, Data: wholePixel(texture)}}
}

// export returns the path, or the reason, of each record.
func export(t *testing.T, input string, jobs int) (results []string, log *status.Log) {
	t.Helper()
	var out bytes.Buffer
	o := Options{Output: filepath.Join(t.TempDir(), "out"), JSON: true}
	o.Jobs, log = jobs, new(status.Log)
	if err := Run(t.Context(), &out, input, o, log); err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(out.Bytes()) {
		var r struct {
			Path, Reason string
			Size         int
		}
		if err := json.Unmarshal(line, &r); err != nil {
			t.Fatal(err)
		}
		if r.Path != "" && len(must(os.ReadFile(filepath.Join(o.Output, r.Path)))) != r.Size {
			t.Errorf("%s does not have %d bytes", r.Path, r.Size)
		}
		results = append(results, r.Path+r.Reason)
	}
	return results, log
}

func TestNames(t *testing.T) {
	cases := []struct {
		object      mt.Object
		asset, want string
	}{
		{picture("Crate"), "assets/props/crate.psd", "assets/props/Crate.png"},
		{picture("hero_diffuse"), "Hero", "Hero.png"},
		{picture("Font Texture"), "assets/arial.ttf", "assets/arial/Font Texture.png"},
		{picture("Other"), "assets/arial.ttf", "assets/arial/Other.png"},
		{text("items"), "assets/items.json", "assets/items.json"},
		{text("v1.2"), "notes/v1.2", "notes/v1.2.txt"},
		{text("up"), "../../up.txt", "__/__/up.txt"},
		{picture("Grass"), "", "Texture2D/Grass.png"},
		{picture("grass"), "", "Texture2D/grass_2.png"},
		{picture("../a\\b"), "", "Texture2D/.._a_b.png"},
		{picture(""), "", "Texture2D/Texture2D_11.png"},
		{sprite("Crate", 1), "assets/props/crate.psd", "assets/props/Crate.sprite.png"},
		{sprite("Lid", 1), "assets/props/crate.psd", "assets/props/crate/Lid.png"},
	}
	var objects []mt.Object
	var want []string
	paths := new(mt.Bundle)
	for i, c := range cases {
		objects, want = append(objects, c.object), append(want, c.want)
		paths.Add(c.asset, int64(i+1))
	}
	input := folderOf(t, map[string][]byte{"CAB-1": file(append(objects, mt.Object{Class: classid.AssetBundle, Value: paths})...)})
	if got, log := export(t, input, 1); !slices.Equal(got, want) || !log.Clean() {
		t.Errorf("got %q and %v\nwant %q", got, log.Err(), want)
	}
}

func TestResourcesAreNamedByTheirManager(t *testing.T) {
	manager := &struct {
		Paths []typetree.Pair[string, mt.Ref] `asset:"m_Container"`
	}{[]typetree.Pair[string, mt.Ref]{{Key: "ui/icon", Value: mt.Ref{PathID: 1}}}}
	input := folderOf(t, map[string][]byte{"mainData": file(picture("Icon"), mt.Object{Class: classid.ResourceManager, Value: manager})})
	if got, _ := export(t, input, 1); !slices.Equal(got, []string{"Resources/ui/Icon.png"}) {
		t.Errorf("got %q", got)
	}
}

func TestTheEnginesOwnPicturesAreKeptApart(t *testing.T) {
	input := folderOf(t, map[string][]byte{"level0": file(picture("button")), "unity_default_resources": file(picture("button"))})
	if got, _ := export(t, input, 1); !slices.Equal(got, []string{"Texture2D/button.png", "UnityBuiltIn/Texture2D/button.png"}) {
		t.Errorf("got %q", got)
	}
}

func bundled(name string, objects ...mt.Object) []byte {
	var out bytes.Buffer
	if err := bundle.Write(&out, []bundle.File{{Name: name, Content: bytes.NewReader(file(objects...))}}, bundle.WriteOptions{}); err != nil {
		panic(err)
	}
	return out.Bytes()
}

func TestAnAtlasInAnotherBundle(t *testing.T) {
	atlas := &mt.Atlas{Tag: "ui", Sprites: []typetree.Pair[mt.Key, mt.RenderData]{{Value: wholePixel(1)}}}
	input := folderOf(t, map[string][]byte{
		"a.bundle": bundled("CAB-a", mt.Object{Class: classid.Sprite, Value: &mt.Sprite{Name: "Coin", AtlasTags: []string{"ui"}}}),
		"b.bundle": bundled("CAB-b", picture("Page"), mt.Object{Class: classid.SpriteAtlas, Value: atlas}),
	})
	if got, log := export(t, input, 2); !slices.Equal(got, []string{"Sprite/Coin.png", "Texture2D/Page.png"}) {
		t.Errorf("the folder gives %q and %v", got, log.Err())
	}
	if got, log := export(t, filepath.Join(input, "a.bundle"), 2); !slices.Equal(got, []string{"error"}) || log.Clean() {
		t.Errorf("the sprite's bundle alone gives %q", got)
	}
}

func TestFailuresStopNothingAndThreadsChangeNothing(t *testing.T) {
	blank := mt.Object{Class: classid.Texture2D, Value: &mt.Texture{}}
	good := file(pixel("Old", gfxformat.ATCRGB4), pixel("Short", gfxformat.DXT1), blank, picture("Good"), sprite("Cut", 2))
	files, want := map[string][]byte{"level00.assets": good[:30]}, []string(nil)
	for i := range 5 {
		files[fmt.Sprint("level", i+1)] = good
		want = append(want, "unsupported", "error", "empty", strings.Replace(fmt.Sprintf("Texture2D/Good_%d.png", i+1), "_1", "", 1), "error")
	}
	input := folderOf(t, files)
	got, log := export(t, input, 1)
	messages := strings.Split(fmt.Sprint(log.Err()), "\n")
	if !slices.Equal(got, want) || log.Clean() || !strings.Contains(messages[0], "level00.assets") {
		t.Errorf("got %q and %q", got, messages)
	}
	const summary = "could not export 15 objects: 5 Sprite, 5 Texture2D, 5 Texture2D in ATC_RGB4"
	if !strings.Contains(messages[1], `Texture2D 1 "Old" is not exported: a texture in ATC_RGB4`) || !slices.Contains(log.Messages(), summary) {
		t.Errorf("got %q", messages)
	}
	if again, log := export(t, input, 4); !slices.Equal(again, got) || fmt.Sprint(log.Err()) != strings.Join(messages, "\n") {
		t.Errorf("four threads give %q and %q", again, log.Err())
	}
}

func TestSoundsAndMeshes(t *testing.T) {
	const pcm16 = 2
	clip := &struct {
		_    struct{} `asset:"AudioClip"`
		Name string   `asset:"m_Name"`
		Data []byte   `asset:"m_AudioData"`
	}{Name: "Horn", Data: audiotest.Bank(pcm16, audiotest.Sound{Channels: 1, Rate: 8000, Frames: 2, Data: []byte{1, 2, 3, 4}})}
	type part struct {
		First uint32 `asset:"firstByte"`
		Count uint32 `asset:"indexCount"`
		Strip int32  `asset:"isTriStrip"`
	}
	type vertex struct {
		X float32 `asset:"x"`
		Y float32 `asset:"y"`
		Z float32 `asset:"z"`
	}
	mesh := &struct {
		_        struct{} `asset:"Mesh"`
		Name     string   `asset:"m_Name"`
		Parts    []part   `asset:"m_SubMeshes"`
		Indices  []byte   `asset:"m_IndexBuffer"`
		Vertices []vertex `asset:"m_Vertices"`
	}{Name: "Sail", Parts: []part{{Count: 3}}, Indices: []byte{0, 0, 1, 0, 2, 0}, Vertices: []vertex{{}, {X: 1}, {Y: 1}}}
	input := folderOf(t, map[string][]byte{"level0": file(mt.Object{Class: classid.AudioClip, Value: clip}, mt.Object{Class: classid.Mesh, Value: mesh})})
	if got, log := export(t, input, 2); !slices.Equal(got, []string{"AudioClip/Horn.wav", "Mesh/Sail.glb"}) {
		t.Errorf("got %q and %v", got, log.Err())
	}
}

func TestSoundOfUnity2(t *testing.T) {
	clip := &struct {
		_    struct{} `asset:"AudioClip"`
		Name string   `asset:"m_Name"`
		Data []byte   `asset:"audio data"`
	}{Name: "Horn", Data: []byte("OggS and no more")}
	input := folderOf(t, map[string][]byte{"level0": file(mt.Object{Class: classid.AudioClip, Value: clip})})
	if got, log := export(t, input, 1); !slices.Equal(got, []string{"AudioClip/Horn.ogg"}) {
		t.Errorf("got %q and %v", got, log.Err())
	}
}

// The last block of the bundle is damaged, so reading it shows.
func TestOnlyTheNeededBlocksAreRead(t *testing.T) {
	const size = 512 << 10
	streamed := func(name string, height int32) mt.Object {
		stream := mt.Stream{Size: size, Path: "archive:/CAB-a/CAB-a.resS"}
		return mt.Object{Class: classid.Texture2D, Value: &mt.Texture{Name: name, Width: 512, Height: height, Format: gfxformat.R8, Stream: stream}}
	}
	var out bytes.Buffer
	err := bundle.Write(&out, []bundle.File{
		{Name: "CAB-a", Content: bytes.NewReader(file(streamed("TopLevel", 512), streamed("All", 1024)))},
		{Name: "CAB-a.resS", Content: bytes.NewReader(make([]byte, size))},
	}, bundle.WriteOptions{Compression: bundle.LZ4})
	clear(out.Bytes()[out.Len()-64:])
	got, _ := export(t, folderOf(t, map[string][]byte{"a.bundle": out.Bytes()}), 1)
	if err != nil || !slices.Equal(got, []string{"Texture2D/TopLevel.png", "error"}) {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestStreamThatFailsItsZipChecksumIsNotExported(t *testing.T) {
	texture := &mt.Texture{Name: "A", Width: 2, Height: 2, Format: gfxformat.R8, Stream: mt.Stream{Size: 4, Path: "level0.resS"}}
	app := bundletest.Zip(zip.Store, []bundletest.File{
		{Name: "level0", Data: file(mt.Object{Class: classid.Texture2D, Value: texture})}, {Name: "level0.resS", Data: []byte("grey")},
	})
	for pixels, want := range map[string]string{"grey": "Texture2D/A.png", "gray": "error"} {
		input := folderOf(t, map[string][]byte{"a.apk": bytes.Replace(app, []byte("grey"), []byte(pixels), 1)})
		if got, log := export(t, input, 1); !slices.Equal(got, []string{want}) {
			t.Errorf("%s: got %q and %v", pixels, got, log.Err())
		}
	}
}

func TestAStoppedExportLeavesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	o := Options{Output: filepath.Join(t.TempDir(), "out")}
	err := Run(ctx, io.Discard, folderOf(t, map[string][]byte{"level0": file(picture("A"))}), o, new(status.Log))
	if left := must(os.ReadDir(filepath.Dir(o.Output))); !errors.Is(err, context.Canceled) || len(left) > 0 {
		t.Errorf("got %v, and %v is left", err, left)
	}
}
