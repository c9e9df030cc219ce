package catalogtest

import (
	"crypto/md5"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"

	"github.com/assetlens/assetlens/internal/testkit/gamegen"
	"github.com/assetlens/assetlens/pkg/bundle"
)

// Remote is the load path of the game's downloaded bundles.
const Remote = "https://cdn.example.com/harbour/ServerData/"

// Settings is the settings.json of a Windows player whose own catalog has the given name.
func Settings(catalog string) []byte {
	return fmt.Appendf(nil, `{"m_buildTarget":"StandaloneWindows64","m_CatalogLocations":[`+
		`{"m_Keys":["AddressablesMainContentCatalogRemoteHash"],"m_InternalId":"%scatalog_1.0.hash"},`+
		`{"m_Keys":["AddressablesMainContentCatalog"],"m_InternalId":"{UnityEngine.AddressableAssets.Addressables.RuntimePath}/%s"}]}`, Remote, catalog)
}

// AssetBundle is a bundle's table of contents, with the bundles that it needs.
type AssetBundle struct {
	gamegen.AssetBundle
	Dependencies []string `asset:"m_Dependencies"`
}

// game writes bundles and collects their locations. It keeps the first failure.
type game struct {
	root      string
	locations []Location
	err       error
}

// WriteGame writes the folders aa and ServerData of a game's first or second release.
// In the second, the paints bundle has a new internal name, the tug bundle has one
// more address, and the ferry has one more label.
func WriteGame(root string, second bool) error {
	g, paintsName, ferryKeys := &game{root: root}, "CAB-paints1", []string{"Ferry", guid("Ferry"), "ships"}
	if second {
		paintsName, ferryKeys = "CAB-paints2", append(ferryKeys, "tutorial")
	}
	menu := &gamegen.File{Name: "CAB-menu"}
	menuAt := g.bundle(Local, "menu.bundle", menu, "", map[string]gamegen.Pointer{
		"Assets/Menu/Welcome.txt": menu.Add(2, gamegen.TextAsset{Name: "Welcome", Text: "Ahoy"}),
	})
	g.address([]string{"Greeting", guid("Greeting")}, "Assets/Menu/Welcome.txt", "UnityEngine.TextAsset", menuAt)

	paints := &gamegen.File{Name: paintsName}
	paintsAt := g.bundle(Remote, "paints.bundle", paints, "", map[string]gamegen.Pointer{
		"Assets/Paints/Rust.png": paints.Add(2, gamegen.Texture2D{Name: "Rust"}),
	})
	g.address([]string{"Paints/Rust", guid("Rust")}, "Assets/Paints/Rust.png", "UnityEngine.Texture2D", paintsAt)

	for _, keys := range [][]string{ferryKeys, {"Tug", guid("Tug"), "ships"}} {
		ship := &gamegen.File{Name: "CAB-" + strings.ToLower(keys[0])}
		hull := gamegen.GameObject{Name: keys[0] + "Hull", Components: []gamegen.Pointer{ship.External("archive:/"+paintsName+"/"+paintsName, 2)}}
		assets := map[string]gamegen.Pointer{"0": ship.Add(2, hull)}
		if second && keys[0] == "Tug" {
			assets["1"] = ship.Add(3, gamegen.TextAsset{Name: "Horn", Text: "Toot"})
		}
		at := g.bundle(Remote, strings.ToLower(keys[0])+".bundle", ship, paintsName, assets)
		g.address(keys, "0", "UnityEngine.GameObject", at, paintsAt)
		if len(assets) > 1 {
			g.address([]string{"Horn", guid("Horn")}, "1", "UnityEngine.TextAsset", at, paintsAt)
		}
	}
	remote := JSON(g.locations, JSONStyle{})
	return errors.Join(g.err,
		os.WriteFile(filepath.Join(root, "aa/settings.json"), Settings("catalog.bin"), 0o666),
		os.WriteFile(filepath.Join(root, "aa/catalog.bin"), Binary(g.locations, BinaryStyle{Version: 2}), 0o666),
		os.WriteFile(filepath.Join(root, "ServerData/catalog_1.0.json"), remote, 0o666),
		os.WriteFile(filepath.Join(root, "ServerData/catalog_1.0.hash"), []byte(guid(string(remote))), 0o666))
}

func guid(name string) string { return fmt.Sprintf("%x", md5.Sum([]byte(name))) }

func (g *game) address(keys []string, id, class string, needs ...int) {
	g.locations = append(g.locations, Location{Keys: keys, ID: id, Type: class, Needs: needs})
}

// bundle writes a file as a bundle, and returns the index of its location.
func (g *game) bundle(loadPath, name string, file *gamegen.File, needs string, assets map[string]gamegen.Pointer) int {
	contents := AssetBundle{gamegen.AssetBundle{Name: name, Container: map[string]gamegen.AssetInfo{}}, strings.Fields(strings.ToLower(needs))}
	for path, asset := range assets {
		contents.Container[path] = gamegen.AssetInfo{Asset: asset}
	}
	file.Add(1, contents)
	path := filepath.Join(g.root, map[string]string{Local: "aa/StandaloneWindows64", Remote: "ServerData"}[loadPath], name)
	g.err = errors.Join(g.err, gamegen.WriteBundle(path, bundle.Uncompressed, file))
	crc, size, err := Measure(path)
	g.err = errors.Join(g.err, err)
	g.locations = append(g.locations, Bundle(loadPath, name, Options{Hash: guid(fmt.Sprint(name, crc)), CRC: crc, Name: guid(name), Size: size}))
	return len(g.locations) - 1
}

// Measure returns the CRC and size of a bundle that has no padding, without the code that is under test.
func Measure(path string) (crc, size uint32, err error) {
	b, err := bundle.Open(path)
	if err != nil {
		return 0, 0, err
	}
	defer b.Close()
	sum := crc32.NewIEEE()
	for _, entry := range b.Entries() {
		if _, err := entry.WriteTo(sum); err != nil {
			return 0, 0, err
		}
	}
	stored, err := os.ReadFile(path)
	return sum.Sum32(), uint32(len(stored)), err
}

// WriteBundled writes a catalog inside a bundle, as catalog.bundle has it.
func WriteBundled(path string, catalog []byte) error {
	file := &gamegen.File{Name: "CAB-catalog", Stripped: true}
	file.Add(1, gamegen.AssetBundle{Name: "catalog.bundle"})
	file.Add(2, gamegen.TextAsset{Name: "catalog", Text: string(catalog)})
	return gamegen.WriteBundle(path, bundle.LZ4, file)
}

// WriteManifest writes an AssetBundleManifest in which each bundle depends on the one before.
func WriteManifest(path string, names ...string) error {
	manifest := gamegen.AssetBundleManifest{Name: "AssetBundleManifest", Names: map[int32]string{}, Infos: map[int32]gamegen.AssetBundleInfo{}}
	for i, name := range names {
		var info gamegen.AssetBundleInfo
		info.Hash.A = crc32.ChecksumIEEE([]byte(name))
		if i > 0 {
			info.Dependencies = []int32{int32(i - 1)}
		}
		manifest.Names[int32(i)], manifest.Infos[int32(i)] = name, info
	}
	file := &gamegen.File{Name: "CAB-manifest"}
	file.Add(1, gamegen.AssetBundle{})
	file.Add(2, manifest)
	return gamegen.WriteBundle(path, bundle.LZ4, file)
}

// WriteLarge writes a server's folder with the bundles of [Large], and the catalog that format makes of
// them. Each address is an object that points at a shared one. A later release changes one bundle in ten.
func WriteLarge(folder string, n, release int, format func([]Location) []byte) error {
	locations := Large(n)
	bundles, addresses := locations[:len(locations)-n], locations[len(locations)-n:]
	for i, b := range bundles {
		file, contents := &gamegen.File{Name: fmt.Sprint("CAB-", i)}, gamegen.AssetBundle{Container: map[string]gamegen.AssetInfo{}}
		file.Add(2, gamegen.TextAsset{Name: "notes", Text: fmt.Sprint(release * max(i%10-8, 0))})
		for j := 10 * (i - sharedBundles); j >= 0 && j < min(n, 10*(i-sharedBundles+1)); j++ {
			prop := gamegen.GameObject{Name: fmt.Sprint("Prop", j), Components: []gamegen.Pointer{file.External("archive:/CAB-0/CAB-0", 2)}}
			contents.Container[addresses[j].ID] = gamegen.AssetInfo{Asset: file.Add(int64(3+j), prop)}
		}
		file.Add(1, contents)
		path := filepath.Join(folder, b.Keys[0])
		err := gamegen.WriteBundle(path, bundle.LZ4, file)
		if err == nil {
			b.Options.CRC, b.Options.Size, err = Measure(path)
		}
		if err != nil {
			return err
		}
		b.Options.Hash = guid(fmt.Sprint(i, b.Options.CRC))
	}
	return os.WriteFile(filepath.Join(folder, "catalog"), format(locations), 0o666)
}

const sharedBundles = 3

// Large returns the locations of a game of n addresses. Every ten have a bundle,
// which needs three shared ones, and every hundred a label.
func Large(n int) []Location {
	var locations []Location
	for i := range sharedBundles + (n+9)/10 {
		hash := guid(fmt.Sprint("bundle", i))
		locations = append(locations, Bundle(Remote, fmt.Sprintf("group%d_assets_%s.bundle", i, hash), Options{hash, uint32(i + 1), hash, 1 << 20}))
	}
	for i := range n {
		path := fmt.Sprintf("Assets/Props/Set%d/Prop%d.prefab", i/50, i)
		locations = append(locations, Location{
			Keys: []string{path, guid(path), fmt.Sprint("level", i/100)}, ID: path, Type: "UnityEngine.GameObject", Needs: []int{sharedBundles + i/10, 0, 1, 2},
		})
	}
	return locations
}
