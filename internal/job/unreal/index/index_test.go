package index

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/job/index"
	"github.com/assetlens/assetlens/internal/job/report"
	"github.com/assetlens/assetlens/internal/testkit/clitest"
	"github.com/assetlens/assetlens/internal/testkit/dbtest"
	"github.com/assetlens/assetlens/internal/testkit/paktest"
	"github.com/assetlens/assetlens/internal/testkit/upktest"
	"github.com/assetlens/assetlens/internal/testkit/zentest"
)

type files = map[string][]byte

const (
	brokenQuery    = "SELECT serialized_file, property_path, target_file FROM view_dangling_refs"
	unreachedQuery = "SELECT package FROM view_unreached ORDER BY 1"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func folderOf(t testing.TB, all files) string {
	folder := t.TempDir()
	upktest.WriteFiles(t, folder, all)
	return folder
}

func harbour(t testing.TB, engine upktest.Engine) files {
	return upktest.ProjectFiles(t, engine, upktest.Harbour()...)
}

func pakOf(all files) []byte {
	p := paktest.Pak{Version: 11, MountPoint: "../../../Harbour/"}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		p.Files = append(p.Files, paktest.File{Name: name, Data: all[name], Method: "Zlib", Deleted: all[name] == nil})
	}
	return p.Bytes()
}

// messages is a Reporter that keeps all that a user would read.
type messages struct {
	status.Log
	text strings.Builder
}

func (m *messages) Notef(format string, args ...any) { fmt.Fprintf(&m.text, format+"\n", args...) }
func (m *messages) Warnf(format string, args ...any) { m.Notef(format, args...) }

func update(t testing.TB, source, path string, o Options) (index.Outcome, *messages) {
	t.Helper()
	var said messages
	outcome, err := Run(t.Context(), source, path, o, &said)
	check(t, err)
	return outcome, &said
}

func indexOf(t testing.TB, source string, roots ...string) string {
	t.Helper()
	patterns, err := CompileRoots(source, roots)
	check(t, err)
	path := filepath.Join(t.TempDir(), "project.db")
	_, said := update(t, source, path, Options{Roots: patterns})
	check(t, said.Err())
	return path
}

func bytesOnDisk(t *testing.T, source string) (size int64) {
	check(t, filepath.Walk(source, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return err
	}))
	return size
}

// pageOf returns the data that a report shows.
func pageOf(t *testing.T, source string) (page report.Build) {
	path := filepath.Join(t.TempDir(), "report.html")
	check(t, Report(t.Context(), source, path, "", Options{}, new(status.Log)))
	markup, err := os.ReadFile(path)
	check(t, err)
	packed := regexp.MustCompile(`text/plain">([^<]*)`).FindSubmatch(markup)[1]
	data, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(packed)))
	check(t, err)
	check(t, json.NewDecoder(data).Decode(&page))
	return page
}

func why(t *testing.T, path, name string) string {
	var out strings.Builder
	check(t, Why(t.Context(), &out, path, Question{Name: name}, new(status.Log)))
	_, chains, _ := strings.Cut(out.String(), "\n")
	return chains
}

func TestEveryFormOfAProjectGivesTheSameAnswers(t *testing.T) {
	cooked := harbour(t, upktest.UE4Cooked)
	for name, source := range map[string]string{
		"editor": folderOf(t, harbour(t, upktest.UE4)),
		"cooked": folderOf(t, cooked),
		"pak":    filepath.Join(folderOf(t, files{"a.pak": pakOf(cooked)}), "a.pak"),
		"Paks":   folderOf(t, files{"Content/Paks/a.pak": pakOf(cooked)}),
	} {
		t.Run(name, func(t *testing.T) {
			db := indexOf(t, source)
			expectHarbour(t, db)
			bulk := map[bool]int{true: upktest.TextureSide * upktest.TextureSide}[name != "editor"]
			dbtest.Expect(t, db, "SELECT bulk_size, size > bulk_size FROM package_view WHERE package = '/Game/Art/T_Oak'", fmt.Sprint(bulk, "|1"))
			for _, page := range []report.Build{pageOf(t, source), pageOf(t, db)} {
				var onDisk int64
				for _, c := range page.Containers {
					onDisk += c.Size
				}
				if want := bytesOnDisk(t, source); onDisk != want || len(page.Thumbnails) != 2 || page.Duplicates[0].Thumbnail == 0 || page.Totals.Packages != 10 {
					t.Errorf("%d bytes, want %d; %d thumbnails %q; %+v", onDisk, want, len(page.Thumbnails), page.NoThumbnails, page.Totals)
				}
			}
		})
	}
}

func expectHarbour(t *testing.T, db string) {
	dbtest.Expect(t, db, brokenQuery, "/Game/UI/Menu|hard|/Game/UI/Font", "/Game/Props/Door|soft|/Game/Sounds/Creak")
	dbtest.Expect(t, db, unreachedQuery, "/Game/Art/Old/T_Wood", "/Game/UI/Menu")
	dbtest.Expect(t, db, "SELECT * FROM view_unchecked_mounts", "/Engine|1|1")
	dbtest.Expect(t, db, "SELECT package, target, users FROM view_redirectors", "/Game/Props/OldDoor|/Game/Props/Door|1")
	dbtest.Expect(t, db, "SELECT type, copies, in_files LIKE '%T_Hint%' FROM view_duplicates", "Texture2D|2|0")
	dbtest.Expect(t, db, "SELECT count FROM view_breakdown_by_type WHERE type = 'Texture2D'", "3")
	dbtest.Expect(t, db, `SELECT packages, byte_size = (SELECT sum(size) FROM package_view WHERE package LIKE '/Game/Art/%')
		FROM view_breakdown_by_folder WHERE folder = '/Game/Art'`, "3|1")
	const want = `  from the map /Game/Maps/Harbour
    World /Game/Maps/Harbour
    external actor -> Actor /Game/__ExternalActors__/Maps/Harbour/0/A1/7XK2
    hard -> StaticMesh /Cargo/Crate
`
	for _, name := range []string{"crate", "/Cargo/Crate", "/Cargo/Crate.Crate", "/Script/Engine.StaticMesh'/Cargo/Crate.Crate'", "Crate.uasset"} {
		if got := why(t, db, name); got != want {
			t.Errorf("why %s:\n%s", name, got)
		}
	}
}

func TestIoStore(t *testing.T) {
	paks := filepath.Join(clitest.Root(t), "fixtures", "iostore", "Paks")
	db := indexOf(t, paks, "Lantern")
	dbtest.Expect(t, db, "SELECT sum(size) FROM containers", fmt.Sprint(bytesOnDisk(t, paks)))
	dbtest.Expect(t, db, "SELECT package, class, bulk_size, container LIKE 'mods/%' FROM package_view ORDER BY 1",
		"/Game/Pier/Beacon|Lamp|600|0", "/Game/Quay/Lantern|Lamp|0|1", "/Game/Quay/Torch|Lamp|0|0")
	dbtest.Expect(t, db, unreachedQuery, "/Game/Quay/Torch")
	if got := why(t, db, "Beacon"); !strings.HasSuffix(got, "Lamp /Game/Quay/Lantern\n    hard -> Lamp /Game/Pier/Beacon\n") {
		t.Errorf("why:\n%s", got)
	}
	dbtest.Expect(t, indexOf(t, filepath.Join(paks, "Quay.utoc")), "SELECT target, status FROM package_refs", "/Game/Pier/Beacon|unchecked")

	broken := t.TempDir()
	check(t, zentest.SampleGlobal(505).Write(filepath.Join(broken, "global.utoc")))
	check(t, zentest.Of(505, zentest.Lamp("/Game/Lamp", 1, "/Game/Gone.Gone")).Write(filepath.Join(broken, "a.utoc")))
	dbtest.Expect(t, indexOf(t, broken), brokenQuery, "/Game/Lamp|hard|/Game/Gone")
}

func TestAPatchReplacesAndDeletes(t *testing.T) {
	patch := upktest.Asset{Name: "/Game/UI/Menu", Class: "WidgetBlueprint"}.Files(t, upktest.UE4Cooked)
	patch["Content/Art/T_Oak.uasset"] = nil
	db := indexOf(t, folderOf(t, files{"a.pak": pakOf(harbour(t, upktest.UE4Cooked)), "a_P.pak": pakOf(patch)}))
	dbtest.Expect(t, db, brokenQuery, "/Game/Art/M_Oak|hard|/Game/Art/T_Oak", "/Game/Props/Door|soft|/Game/Sounds/Creak")
}

func TestRoots(t *testing.T) {
	folder := folderOf(t, harbour(t, upktest.UE4))
	dbtest.Expect(t, indexOf(t, folder, "*.umap", "/game/ui"), unreachedQuery, "/Game/Art/Old/T_Wood")
	for _, root := range []string{"Menu", `.\Content\UI`, "Content/UI/", filepath.Join(folder, "Content", "UI", "Menu.uasset")} {
		dbtest.Expect(t, indexOf(t, folder, root), "SELECT count(*) FROM view_unreached", "8")
	}
	dbtest.Expect(t, indexOf(t, filepath.Join(folder, "Content", "Art")), unreachedQuery)
}

func TestPartOfAProjectMissesOnlyWhatTheWholeLacks(t *testing.T) {
	folder := folderOf(t, harbour(t, upktest.UE4))
	for _, part := range []string{"Content/Props", "Content/Props/Door.uasset"} {
		dbtest.Expect(t, indexOf(t, filepath.Join(folder, part)), brokenQuery, "/Game/Props/Door|soft|/Game/Sounds/Creak")
	}
	expectHarbour(t, indexOf(t, filepath.Join(folder, "Harbour.uproject")))
}

func TestBuildsInsideAProjectAreOnlyCounted(t *testing.T) {
	cooked := harbour(t, upktest.UE4Cooked)
	all := files{"Game/Releases/1.0/a.pak": pakOf(cooked), "Game/Saved/cut.pak": make([]byte, 9)}
	for name, data := range harbour(t, upktest.UE4) {
		all["Game/"+name] = data
	}
	for name, data := range cooked {
		all["Game/Build/Harbour/"+name], all["Game/Saved/Cooked/Harbour/"+name] = data, data
	}
	folder := folderOf(t, all)
	db := indexOf(t, folder)
	expectHarbour(t, db)
	dbtest.Expect(t, db, "SELECT sum(size) FROM containers", fmt.Sprint(bytesOnDisk(t, folder)))
}

func TestTwoProjectsGetAWarning(t *testing.T) {
	all := files{}
	for name, data := range harbour(t, upktest.UE4) {
		all["One/"+name], all["Two/"+name] = data, data
	}
	_, said := update(t, folderOf(t, all), filepath.Join(t.TempDir(), "a.db"), Options{})
	if !strings.Contains(said.text.String(), "10 packages whose name another has too, starting with Two/") {
		t.Error(said.text.String())
	}
}

func TestDuplicates(t *testing.T) {
	same := upktest.Pixels(1)
	for _, c := range []struct {
		name string
		a, b upktest.Asset
		want string
	}{
		{"a copy", upktest.Asset{Class: "Material", Hard: []string{"/Game/X"}}, upktest.Asset{Hard: []string{"/Game/X"}}, "1"},
		{"another import", upktest.Asset{Class: "Material", Hard: []string{"/Game/X"}}, upktest.Asset{Hard: []string{"/Game/Y"}}, "0"},
		{"another soft path", upktest.Asset{Class: "Material", Soft: []string{"/Game/X"}}, upktest.Asset{Soft: []string{"/Game/Y"}}, "0"},
		{"a sound imported twice", upktest.Asset{Class: "SoundWave", Bulk: same}, upktest.Asset{Bulk: same, Value: 1}, "1"},
		{"a mesh imported twice", upktest.Asset{Class: "StaticMesh", Bulk: same}, upktest.Asset{Bulk: same, Value: 1}, "1"},
		{"another material", upktest.Asset{Class: "StaticMesh", Bulk: same}, upktest.Asset{Bulk: same, Hard: []string{"/Game/Y"}}, "0"},
		{"maps on one landscape", upktest.Asset{Class: "World", Bulk: same}, upktest.Asset{Bulk: same, Value: 1}, "0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.a.Name, c.b.Name, c.b.Class = "/Game/A", "/Game/Copies/B", c.a.Class
			db := indexOf(t, folderOf(t, upktest.ProjectFiles(t, upktest.UE4Cooked, c.a, c.b)))
			dbtest.Expect(t, db, "SELECT count(*) FROM view_duplicates", c.want)
		})
	}
}

func contentOf(t *testing.T, db string) []string {
	return slices.Concat(
		dbtest.Rows(t, db, "SELECT package, class, size, users FROM package_view ORDER BY 1"),
		dbtest.Rows(t, db, "SELECT * FROM package_refs ORDER BY 1, 2"),
		dbtest.Rows(t, db, "SELECT serialized_file, hash FROM object_view ORDER BY 1"),
		dbtest.Rows(t, db, unreachedQuery))
}

func TestAnUpdateReadsWhatChanged(t *testing.T) {
	folder := folderOf(t, harbour(t, upktest.UE4))
	db := filepath.Join(folder, "project.db")
	update(t, folder, db, Options{})
	dbtest.Execute(t, db, "CREATE TABLE mine (x); INSERT INTO mine VALUES (7)")
	if got, _ := update(t, folder, db, Options{}); got.Read != 0 {
		t.Errorf("with no change: %v", got)
	}
	actor := upktest.Asset{Name: "/Game/__ExternalActors__/Maps/Harbour/1/B2/9QQ", Class: "Actor", Hard: []string{"/Game/UI/Menu"}}
	upktest.WriteFiles(t, folder, actor.Files(t, upktest.UE4))
	check(t, os.Remove(filepath.Join(folder, "Content/Art/T_Oak.uasset")))
	if got, _ := update(t, folder, db, Options{}); got != (index.Outcome{Read: 2, Kept: 9, Dropped: 1}) {
		t.Errorf("want the actor and its map read: %v", got)
	}
	dbtest.Expect(t, db, "SELECT * FROM mine", "7")
	dbtest.Expect(t, db, unreachedQuery, "/Game/Art/Old/T_Wood")
	if got, want := contentOf(t, db), contentOf(t, indexOf(t, filepath.Join(folder, "Harbour.uproject"))); !slices.Equal(got, slices.DeleteFunc(want, isDatabaseRow)) {
		t.Errorf("updated: %q\nfresh: %q", got, want)
	}
}

func isDatabaseRow(row string) bool { return strings.HasPrefix(row, "project.db|") }

func TestADamagedPackageIsNotAMissingOne(t *testing.T) {
	all := harbour(t, upktest.UE4)
	all["Content/Art/T_Oak.uasset"] = all["Content/Art/T_Oak.uasset"][:50]
	db := filepath.Join(t.TempDir(), "a.db")
	if _, said := update(t, folderOf(t, all), db, Options{}); !strings.Contains(fmt.Sprint(said.Err()), "T_Oak.uasset") {
		t.Errorf("problems: %v", said.Err())
	}
	dbtest.Expect(t, db, "SELECT status FROM package_refs WHERE target = '/Game/Art/T_Oak'", "found")
	dbtest.Expect(t, db, "SELECT class, size FROM package_view WHERE package = '/Game/Art/T_Oak'", "Unreadable|50")
}

func TestPackagesFromBeforeUE4(t *testing.T) {
	level, rocks := upktest.New("Mine", upktest.UE1), upktest.New("Rocks", upktest.UE1)
	level.Export("Level", 0, "MyLevel", upktest.Object("Wall", level.Import("Sound", "Rocks.Fall")), upktest.Object("Sky", level.Import("Texture", "Gone.Sky")))
	rocks.Export("Thing", rocks.Export("Package", 0, "Group"), "Fall")
	folder := t.TempDir()
	level.Write(t, folder)
	rocks.Write(t, folder)
	db := indexOf(t, folder)
	dbtest.Expect(t, db, brokenQuery, "Mine|hard|Gone")
	dbtest.Expect(t, db, "SELECT sum(size) FROM objects", fmt.Sprint(bytesOnDisk(t, folder)))
	if got := why(t, db, "Fall"); got != "  from the map Mine\n    Package Mine\n    hard -> Package Rocks\n    holds -> Thing Rocks.Fall\n" {
		t.Errorf("why:\n%s", got)
	}
}

func TestTheFrozenIndexStillHolds(t *testing.T) {
	folder := filepath.Join(clitest.Root(t), "fixtures", "project", "Harbour")
	old := dbtest.Frozen(t, "unreal2.db.gz", func() string { return indexOf(t, folderOf(t, harbour(t, upktest.UE4))) })
	current := indexOf(t, folder)
	dbtest.ExpectColumnsKept(t, old, current)
	expectHarbour(t, old)
	dbtest.Execute(t, old, "CREATE VIEW mine AS SELECT count(*) FROM view_unreached")
	update(t, folder, old, Options{})
	dbtest.Expect(t, old, "SELECT * FROM mine", "2")
	if !slices.Equal(contentOf(t, old), contentOf(t, current)) {
		t.Error("updating the frozen index gives other content than a fresh one")
	}
}

func TestTheManualsQueriesAndColumns(t *testing.T) {
	const page = "docs/unreal/index.md"
	db := indexOf(t, folderOf(t, harbour(t, upktest.UE4)))
	for _, sql := range clitest.Blocks(t, page, "sql") {
		if len(dbtest.Rows(t, db, sql)) == 0 {
			t.Errorf("no rows from:\n%s", sql)
		}
	}
	text := clitest.Page(t, page) + clitest.Page(t, "docs/unity/index.md")
	for _, column := range dbtest.Rows(t, db, dbtest.ColumnsQuery) {
		if parts := strings.Split(column, "|"); !strings.Contains(text, "`"+parts[0]+"`") || !strings.Contains(text, "`"+parts[2]+"`") {
			t.Errorf("the manual lacks %s.%s", parts[0], parts[2])
		}
	}
}

func BenchmarkIndex(b *testing.B) {
	for _, packages := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint("packages=", packages), func(b *testing.B) {
			folder := b.TempDir()
			for asset := range upktest.Large(packages) {
				upktest.WriteFiles(b, folder, asset.Files(b, upktest.UE4))
			}
			for b.Loop() {
				indexOf(b, folder)
			}
		})
	}
}
