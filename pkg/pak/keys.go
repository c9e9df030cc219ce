package pak

import (
	"errors"
	"io"
	"path"
	"slices"
	"strings"
)

// unlock reads the index, and picks the key that fits the pak.
func (p *Pak) unlock() error {
	if len(p.keys) == 0 {
		return p.readIndex()
	}
	if p.EncryptedIndex {
		return p.readIndexWithEachKey()
	}
	if err := p.readIndex(); err != nil {
		return err
	}
	for _, p.cipher = range p.keys {
		if len(p.keys) > 1 && p.keyFitsEntries() {
			break
		}
	}
	return nil
}

func (p *Pak) readIndexWithEachKey() (failure error) {
	for _, p.cipher = range slices.Backward(p.keys) {
		p.entries, p.deleted = nil, nil
		err := p.readIndex()
		if err == nil {
			return nil
		}
		if failure == nil || errors.Is(failure, ErrWrongKey) {
			failure = err // real damage says more than another key's failure
		}
	}
	return failure
}

// keyFitsEntries reports whether an encrypted entry shows the key in use to be right.
func (p *Pak) keyFitsEntries() bool {
	tries := 8 // some entries could be damaged
	for _, e := range p.entries {
		if !e.Encrypted || e.Size == 0 {
			continue
		}
		fits, telling := e.confirmsKey()
		if telling {
			tries--
		}
		if fits || tries == 0 {
			return fits
		}
	}
	return false
}

// confirmsKey decompresses the entry, looks for a package's magic number, or compares
// its hash. The entry is not telling if none of those depends on the key.
func (e *Entry) confirmsKey() (fits, telling bool) {
	const packageMagic, largestHashed = "\xC1\x83\x2A\x9E", 1 << 20
	r, err := e.open()
	if err != nil {
		return false, false
	}
	start := make([]byte, min(e.Size, int64(len(packageMagic))))
	_, err = io.ReadFull(r, start)
	switch extension := strings.ToLower(path.Ext(e.Name)); {
	case e.Method != "":
		return err == nil, true
	case extension == ".uasset" || extension == ".umap":
		return string(start) == packageMagic, true
	case e.Size > largestHashed:
		return false, false
	}
	want, err := e.storedHash()
	if matches, _ := hashes(io.NewSectionReader(e.pak.r, e.pak.footer.dataOffset(&e.record), e.StoredSize), want); matches || err != nil {
		return false, false
	}
	return e.Verify() == nil, true
}
