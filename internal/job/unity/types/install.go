// Package types installs a class database, and lists the sources of type trees
// that are set up. Installing is the only use of the network in this module.
package types

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/output"
	"github.com/assetlens/assetlens/internal/unity/tpk"
	"github.com/assetlens/assetlens/pkg/bundle"
)

// installedName differs from the names that databases are published under, so
// that one which the user put in the folder is never replaced.
const installedName = "installed.tpk"

// Source is where to download a class database.
type Source struct {
	URL    string
	SHA256 string // in hexadecimal; empty if the download is not to be verified
}

// Pinned returns the database that UABEANext ships, at a fixed commit. It reaches Unity 6000.5.0a7.
func Pinned() Source {
	return Source{
		URL:    "https://raw.githubusercontent.com/nesrak1/UABEANext/735e860fd3f4719fe80f00f873a45674087b6ffb/ReleaseFiles/classdata.tpk",
		SHA256: "dcea167eb5e8d17e7aa33c933a7332e10f88642f7e6e791b0cc2a6b7f44ec247",
	}
}

// Newest returns AssetRipper's latest build, as a third party relays it. It is
// rebuilt every week, so it has no fixed checksum.
func Newest() Source {
	return Source{URL: "https://nightly.link/AssetRipper/Tpk/workflows/type_tree_tpk/master/lzma_file.zip"}
}

// Install downloads a class database into folder, in place of the one installed
// before. Nothing is written unless all of it can be read.
func Install(ctx context.Context, folder string, from Source, r status.Reporter) error {
	return downloader{stall: limits.DownloadStall}.install(ctx, folder, from, r)
}

func (d downloader) install(ctx context.Context, folder string, from Source, r status.Reporter) error {
	address, err := from.parse()
	if err != nil {
		return err
	}
	r.Notef("downloading %s", address.Redacted())
	data, err := d.get(ctx, address, r)
	if err == nil {
		err = from.verify(data)
	}
	var database *tpk.Database
	if err == nil {
		data, database, err = readDatabase(data)
	}
	if err != nil {
		return fmt.Errorf("%s: %w\nNothing was changed. A class database that you get another way can be copied into %s", address.Redacted(), err, folder)
	}
	return store(folder, data, database, r)
}

func (s Source) parse() (*url.URL, error) {
	address, err := url.Parse(strings.TrimSpace(s.URL))
	if err != nil || address.Scheme != "https" && address.Scheme != "http" || address.Host == "" {
		return nil, status.Usagef("%q is not an http or https address", s.URL)
	}
	if s.SHA256 != "" && (len(s.SHA256) != 2*sha256.Size || strings.Trim(strings.ToLower(s.SHA256), "0123456789abcdef") != "") {
		return nil, status.Usagef("%q is not a SHA-256 of 64 hexadecimal digits", s.SHA256)
	}
	return address, nil
}

func (s Source) verify(data []byte) error {
	if got := fmt.Sprintf("%x", sha256.Sum256(data)); s.SHA256 != "" && !strings.EqualFold(got, s.SHA256) {
		return fmt.Errorf("the download has SHA-256 %s, not %s", got, s.SHA256)
	}
	return nil
}

// readDatabase returns the bytes of the database in a download, which may be a zip.
func readDatabase(data []byte) ([]byte, *tpk.Database, error) {
	kind := filekind.Identify(bytes.NewReader(data), int64(len(data)))
	if kind == filekind.Zip {
		var err error
		if data, err = unzip(data); err != nil {
			return nil, nil, err
		}
	} else if kind != filekind.TPK {
		return nil, nil, fmt.Errorf("the download is %s, not a class database", kind)
	}
	database, err := tpk.Read(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, nil, err
	}
	if len(database.Classes()) == 0 {
		return nil, nil, errors.New("the class database describes no class")
	}
	return data, database, database.Check()
}

func unzip(data []byte) ([]byte, error) {
	archive, err := bundle.NewBundle(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	for entry, err := range archive.Leaves() {
		if err != nil {
			return nil, err
		}
		if strings.EqualFold(path.Ext(entry.Name()), ".tpk") && entry.Size() <= limits.ClassDatabaseSize {
			var database bytes.Buffer
			_, err := entry.WriteTo(&database)
			return database.Bytes(), cursor.InFile(entry.Path(), err)
		}
	}
	return nil, errors.New("the download is a zip archive without a class database")
}

func store(folder string, data []byte, database *tpk.Database, r status.Reporter) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	target := filepath.Join(folder, installedName)
	old, _ := os.ReadFile(target) // there may be none, or a damaged one
	previous, _ := tpk.Read(bytes.NewReader(old), int64(len(old)))
	err := output.Write(target, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
	if err != nil {
		return err
	}
	entry := databaseEntry(target, database)
	r.Notef("installed %s: %s, Unity %s to %s", target, textfmt.Size(int64(len(data))), entry.Oldest, entry.Newest)
	if cmp.Or(previous, database).Newest > database.Newest {
		r.Warnf("it replaced a newer one, which reached Unity %s", previous.Newest)
	}
	return nil
}
