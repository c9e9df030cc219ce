// Package filekind tells what a file holds from its content, and words the
// refusal of a file of the wrong kind.
package filekind

import (
	"errors"
	"fmt"

	"github.com/assetlens/assetlens/internal/base/status"
)

// Kind is what a file holds, judged by its content.
type Kind int

// The kinds that [Identify] tells apart.
const (
	Unknown Kind = iota
	Empty
	Bundle  // UnityFS, UnityWeb or UnityRaw, perhaps compressed whole or behind junk
	WebData // a WebGL build's data, perhaps compressed
	Zip     // also .apk, .aab, .ipa and .obb
	Serialized
	Blob
	UnrealPackage
	Pak
	Utoc
	Usmap
	TPK
	Assembly
	YAML
	LFSPointer
	GzipData // gzip around something that is not a container
	ZstdData // likewise; opening the file has already unwrapped one layer
)

// IsContainer reports whether package bundle opens files of this kind.
func (k Kind) IsContainer() bool { return k == Bundle || k == WebData || k == Zip }

// String returns the kind as a noun with its article.
func (k Kind) String() string { return descriptions[k].noun }

var descriptions = [...]struct{ noun, advice string }{
	Unknown:       {"a file of an unknown kind", ""},
	Empty:         {"an empty file", ""},
	Bundle:        {"a Unity bundle", "dump it with binary2text or extract it with webextract"},
	WebData:       {"Unity WebGL data", "dump it with binary2text or extract it with webextract"},
	Zip:           {"a zip archive", "dump the Unity data in it with binary2text or extract it with webextract"},
	Serialized:    {"a Unity serialized file", "dump it with binary2text"},
	Blob:          {"an assetlens blob", "dump it with binary2text"},
	UnrealPackage: {"an Unreal package", "dump it with pkgdump"},
	Pak:           {"an Unreal pak", "extract it with pkgdump extract"},
	Utoc:          {"an Unreal IoStore container", "dump it with pkgdump or extract it with pkgdump extract"},
	Usmap:         {"an Unreal mappings file", "give it to pkgdump with --usmap"},
	TPK:           {"a Unity class database", "give it to binary2text with --types"},
	Assembly:      {"a .NET assembly", "give its folder to binary2text with --managed"},
	YAML:          {"a Unity YAML asset", "it is text already, so open it in an editor"},
	LFSPointer:    {"a Git LFS pointer", "fetch the real file with git lfs pull"},
	GzipData:      {"gzip data that holds no Unity container", "decompress it first"},
	ZstdData:      {"zstd data that holds no Unity container", "decompress it first"},
}

// ErrWrongKind matches every error from [Kind.Refusal].
var ErrWrongKind = errors.New("wrong kind of file")

// Refusal returns the error for a file of this kind that was given where
// another was wanted, such as "a Unity bundle". It calls the file what it is,
// and its advice names the tool for it. The caller adds the file's name.
func (k Kind) Refusal(wanted string) error {
	if k.needsPreparing() {
		return refusal{k, wanted}
	}
	return status.Advise(refusal{k, wanted}, descriptions[k].advice)
}

// needsPreparing reports whether the advice is about the file and not about our
// commands, so that it suits an embedder too.
func (k Kind) needsPreparing() bool {
	return k == YAML || k == LFSPointer || k == GzipData || k == ZstdData
}

type refusal struct {
	kind   Kind
	wanted string
}

func (r refusal) Error() string {
	switch r.kind {
	case Unknown:
		return fmt.Sprintf("is not %s, or is encrypted", r.wanted)
	case Empty:
		return fmt.Sprintf("is an empty file, not %s", r.wanted)
	}
	if r.kind.needsPreparing() {
		return fmt.Sprintf("is %s, not %s; %s", r.kind, r.wanted, descriptions[r.kind].advice)
	}
	return fmt.Sprintf("is %s, not %s", r.kind, r.wanted)
}

func (r refusal) Is(target error) bool { return target == ErrWrongKind }

// Refused returns the kind of file that err, from [Kind.Refusal], is about.
func Refused(err error) (kind Kind, ok bool) {
	r, ok := errors.AsType[refusal](err)
	return r.kind, ok
}
