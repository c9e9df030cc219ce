package report

import (
	"bytes"
	"context"
	"fmt"
	"html"
	"math/rand/v2"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/assetlens/assetlens/internal/media/texture"
)

const hostile = `</script><img src=x onerror="document.title='ran'">`

func smallBuild() *Build {
	b := &Build{
		Title:      hostile,
		Command:    "binary2text",
		Containers: []Container{{"props/" + hostile, "bundle", 3000, ""}, {"ui.bundle", "bundle", 500, ""}, {"catalog.json", "other", 9, ""}},
		Types:      []string{"Texture2D", "Mesh"},
		Duplicates: []Duplicate{{"wood", "Texture2D", "a, b", 2, 1024, 1024, 0}},
		Dangling:   []Dangling{{"crate", "Material", "ui.bundle", "m_Shader", "Shader 5 in CAB-1f", "missing file"}},
		Problems:   []Problem{{"cut.bundle", hostile}},
		Totals:     Totals{Duplicates: 3, Wasted: 2048, Dangling: 1, Problems: 1},
	}
	b.Objects.Add(0, 0, 6000, -9023202112035587373, hostile)
	b.Objects.Add(0, 1, 3000, 2, "Ärmel (1)")
	b.Objects.Add(0, 0, 2000, 3, "wood")
	b.Objects.Add(1, 0, 1000, 4, "icon")
	return b
}

func largeBuild(objects int) *Build {
	b, r := &Build{Title: "large", Types: []string{"Texture2D", "Mesh", "GameObject"}}, rand.New(rand.NewPCG(1, 2))
	for i := range objects / 20 {
		b.Containers = append(b.Containers, Container{fmt.Sprintf("props/%d.bundle", i), "bundle", 1000, ""})
	}
	for i := range objects {
		b.Objects.Add(r.Int32N(int32(len(b.Containers))), r.Int32N(3), int64(1e8/(i+100)), r.Int64(), fmt.Sprint("thing_", i))
	}
	return b
}

func pageOf(t testing.TB, b *Build) []byte {
	var page bytes.Buffer
	if err := Write(&page, b); err != nil {
		t.Fatal(err)
	}
	return page.Bytes()
}

func TestPageHasNoNamesOrLinksInItsMarkup(t *testing.T) {
	if found := regexp.MustCompile(`onerror|https?:|src=|href=|url\(|innerHTML`).Find(pageOf(t, smallBuild())); found != nil {
		t.Errorf("the page contains %s", found)
	}
}

// driver is added to a page. Its steps act as a user would, and say what they see.
const driver = `<script>
const said = [], say = (...words) => said.push(words.join(" "));
const all = selector => [...document.querySelectorAll(selector)];
const texts = selector => all(selector).map(element => element.textContent).join("|");
const press = (selector, words) => all(selector).find(element => (element.ariaLabel ?? element.textContent).includes(words)).click();
const search = async words => {
  byID("search").value = words;
  byID("search").dispatchEvent(new Event("input"));
  await new Promise(done => setTimeout(done, 300));
};
started.then(async () => { %s }).catch(say).then(() => document.body.replaceChildren(element("pre", "", said.join("\n"))));
</script>`

func browse(t *testing.T, b *Build, steps string) string { return browseAt(t, 1280, b, steps) }

// browseAt runs steps on the page in headless Chromium, in a window of a width.
func browseAt(t *testing.T, width int, b *Build, steps string) string {
	var browser string
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "chrome"} {
		if path, err := exec.LookPath(name); err == nil && browser == "" {
			browser = path
		}
	}
	if browser == "" || testing.Short() {
		t.Skip("no Chromium is on the PATH, or -short is set")
	}
	path := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(path, fmt.Appendf(pageOf(t, b), driver, steps), 0o600); err != nil {
		t.Fatal(err)
	}
	args := strings.Fields(`--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
		--disable-component-update --disable-sync --virtual-time-budget=20000 --dump-dom`)
	args = append(args, fmt.Sprintf("--window-size=%d,900", width))
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, browser, append(args, "--user-data-dir="+t.TempDir(), address.String())...)
	command.Stderr = &stderr
	dom, err := command.Output()
	match := regexp.MustCompile(`(?s)<body><pre>(.*)</pre>`).FindSubmatch(dom)
	if match == nil {
		t.Fatalf("the page did not finish: %v\n%.2000s", err, stderr.Bytes())
	}
	return html.UnescapeString(string(match[1]))
}

func TestPageInABrowser(t *testing.T) {
	t.Parallel()
	got := browse(t, smallBuild(), `
		say(texts("h1"), texts("dd"));
		const area = tile => tile.offsetWidth * tile.offsetHeight, [props, ui] = all("#map > button");
		say("area", Math.round(area(props) / area(ui)), texts("tbody tr:first-child td"));
		press("#map > button", "props/");
		press("#map > button", "Texture2D");
		say(texts("#trail > *"), texts("tbody td:first-child"));
		dispatchEvent(new KeyboardEvent("keydown", {key: "Escape"}));
		say(texts("#trail b"));
		await search("äRMEL mesh (");
		say(texts("#trail > *"), texts("#tabs span"));
		await search("nothing");
		say(all(".tile").length, texts("#shown"));
		await search("");
		press("#grouping button", "By type");
		say(texts(".group b"));
		for (const tab of ["Duplicates", "Dangling", "Problems"]) {
			press("#tabs button", tab);
			say(texts("tbody td"), texts("#shown"));
		}
		say("images", all("img").length, document.title === "ran");`)
	want := strings.ReplaceAll(`NAME 3.4 KiB|11.7 KiB|3|4|2.0 KiB|1|1
area 11 NAME|Texture2D|props/NAME|-9023202112035587373|5.9 KiB
Whole build|props/NAME|Texture2D|7.8 KiB in 2 objects NAME|wood
props/NAME
Matches|2.9 KiB in 1 object 1|0|0|0|0
0 None.
Texture2D|Mesh
wood|Texture2D|a, b|2|1.0 KiB|1.0 KiB Showing 1 of 1. The page leaves out 2 more; binary2text index has them all.
crate|Material|ui.bundle|m_Shader|Shader 5 in CAB-1f|missing file Showing 1 of 1.
cut.bundle|NAME Showing 1 of 1.
images 0 false`, "NAME", hostile)
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

// What keeps the page quick is that it draws little, however much it holds.
func TestLargePageStaysSmallOnScreen(t *testing.T) {
	t.Parallel()
	got := browse(t, largeBuild(100_000), `
		const small = () => all("*").length < 5000;
		say(small(), texts("#tabs span"));
		let zooms = 0;
		for (; all("#map > button").length > 0 && state.trail.at(-1).levels.length > 0; zooms++) all("#map > button").at(-1).click();
		say(small(), zooms <= 6, / bundles up to /.test(texts("#trail")));
		await search("thing_99999");
		say(texts("tbody td:first-child"));`)
	if want := "true 100,000|0|0|5,000\ntrue true true\nthing_99999"; got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestPackagesThumbnailsAndFurtherTables(t *testing.T) {
	t.Parallel()
	image, err := Shrink(texture.Surface{Format: texture.R8, Width: 448, Height: 224, Data: make([]byte, 448*224)})
	if err != nil {
		t.Fatal(err)
	}
	unused := Table{Title: "Unused", Note: hostile, Figure: true, Columns: []Column{{"Name", ""}, {"Uses", Size}, {"Unknown", Size}, {"Size", Bar}}}
	unused.Add([]string{hostile, "3072", "", "2048"})
	b := &Build{
		Totals: Totals{Packages: 3}, Packages: true, Sizes: "Sizes are uncompressed.", Types: []string{"Texture2D"}, Tables: []Table{unused, {Title: "Empty"}},
		Containers: []Container{{"a.pak", "pak", 100, ""}},
		Duplicates: []Duplicate{{Name: "T_Oak", Thumbnail: 1}}, Thumbnails: []Thumbnail{{image, "448 wide", []int{0, 2}}},
	}
	for i, name := range []string{"/Game/Art/Wood/T_Oak", "/Game/Art/Wood/T_Ash", "/Game/Art/T_Copy"} {
		b.Containers = append(b.Containers, Container{"a.pak" + name, "entry", 0, name})
		b.Objects.Add(int32(i+1), 0, int64(3-i)<<10, 0, filepath.Base(name))
	}
	got := browse(t, b, `
		say(texts("dt"), texts("dd"), texts("#sizes"));
		say(all("#map > button").map(tile => tile.ariaLabel).join("|"), texts("th"));
		const [image] = all("#pictures img");
		await new Promise(done => image.complete ? done() : image.onload = image.onerror = done);
		say(texts("#pictures button > *"), image.naturalWidth, image.naturalHeight, all("tbody img").length);
		press("#map > button", "Wood");
		say(texts("#trail > *"), texts("tbody td:first-child"));
		await search("ash");
		say(byID("gallery").hidden);
		await search("");
		press("#tabs button", "Duplicates");
		say(all("tbody img").length, texts("#tabs button"));
		press("#tabs button", "Unused");
		say(texts("#note"), texts("tbody td"));`)
	want := strings.ReplaceAll(`On disk|Uncompressed|Files|Packages|Wasted on duplicates|Broken references|Unused 100 B|6.0 KiB|1|3|0 B|0|2.0 KiB Sizes are uncompressed.
/Game/Art/Wood, 5.0 KiB|T_Copy, 1.0 KiB Name|Class|Package|Size
|T_Oak|3.0 KiB × 2|448 wide 112 56 2
Everything|/Game/Art/Wood|5.0 KiB in 2 assets T_Oak|T_Ash
true
1 Largest assets3|Duplicates1|Broken references0|Files on disk1|Unused1
NAME NAME|3.0 KiB||2.0 KiB`, "NAME", hostile)
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestLargeFoldersAreOpened(t *testing.T) {
	t.Parallel()
	b := &Build{Packages: true, Types: []string{"Texture2D"}, Containers: []Container{{"a.pak", "pak", 1_234_567, ""}}}
	for i, name := range []string{"/Game/Art/Wood/T_Oak", "/Game/Art/Wood/T_Ash", "/Game/Art/T_Iron", "/Game/UI/T_Logo", "/Mod/T_Sky"} {
		b.Containers = append(b.Containers, Container{"a.pak" + name, "entry", 0, name})
		b.Objects.Add(int32(i+1), 0, 1024, 0, filepath.Base(name))
	}
	got := browse(t, b, `
		say(byID("totals").firstChild.title, texts(".group b"));
		press(".leaf", "T_Oak");
		say(texts("#trail > *"));`)
	if want := "1,234,567 bytes /Game|Art|Wood|UI|/Mod\nEverything|/Game|Art|Wood|2.0 KiB in 2 assets"; got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestALongCellLeavesRoomForNamesAndSizes(t *testing.T) {
	t.Parallel()
	b := smallBuild()
	b.Duplicates[0] = Duplicate{Name: "T_Smoke_SubUV", Type: "Texture2D", Containers: strings.Repeat("Content/Effects/Smoke.uasset, ", 40)}
	for _, width := range []int{1280, 500} {
		got := browseAt(t, width, b, `
			press("#tabs button", "Duplicates");
			const lines = cell => { const range = new Range(); range.selectNodeContents(cell); return range.getClientRects().length; };
			say(all("tbody td").slice(0, 2).map(lines).join(), all("td.bar")[0].getBoundingClientRect().right <= innerWidth);`)
		if want := "1,1 true"; got != want {
			t.Errorf("%d pixels wide: got %s, want %s", width, got, want)
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	for _, objects := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint("objects=", objects), func(b *testing.B) {
			build := largeBuild(objects)
			for b.Loop() {
				b.ReportMetric(float64(len(pageOf(b, build))), "page-bytes")
			}
		})
	}
}
