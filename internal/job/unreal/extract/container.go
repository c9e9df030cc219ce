package extract

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/job/unreal/outcome"
	"github.com/assetlens/assetlens/internal/job/unreal/sources"
	"github.com/assetlens/assetlens/internal/unreal/search"
	"github.com/assetlens/assetlens/pkg/pak"
)

func (o *Options) openContainer(name string) (*source, error) {
	c, err := (&search.Path{Keys: o.Keys}).OpenContainer(name)
	if err != nil {
		return nil, outcome.WithKeyHint(err)
	}
	s := &source{Closer: c, title: c.Format() + ", mounted at " + c.MountPoint()}
	for i := range c.Len() {
		if e := c.Entry(i); !e.Deleted {
			s.items = append(s.items, item{
				Name: e.Name, Size: e.Size, Method: e.Method, Encrypted: e.Encrypted,
				open:   func() (io.Reader, error) { return c.Open(i) },
				verify: func() error { return c.Verify(i) },
			})
		}
	}
	p, isPak := c.(*search.Pak)
	if !isPak {
		return s, nil
	}
	if utoc := sources.IoStoreBeside(name); utoc != "" && !slices.ContainsFunc(s.items, item.isPackage) {
		s.note = fmt.Sprintf("%s holds no packages; they are in the IoStore container %s", name, utoc)
	}
	if !p.Archive.EncryptedIndex && len(o.Keys) > 0 {
		s.ready = func(r status.Reporter) error { return cursor.InFile(name, tryKey(r, name, p.Archive)) }
	}
	return s, nil
}

func (i item) isPackage() bool { return strings.EqualFold(path.Ext(i.Name), ".uasset") }

// tryKey tests a key that no encrypted index has confirmed. With a wrong one,
// entries without compression would come out as noise, and often no hash would tell.
func tryKey(reporter status.Reporter, name string, p *pak.Pak) error {
	const tries = 4 // one entry could be damaged
	var failures []error
	var encrypted bool
	for _, e := range p.Entries() {
		encrypted = encrypted || e.Encrypted
		if !e.Encrypted || e.Method == "" || e.Size == 0 {
			continue
		}
		r, err := e.Open()
		if err != nil {
			continue
		}
		if _, err = r.Read(make([]byte, 1)); err == nil {
			return nil
		}
		failures = append(failures, err)
		if len(failures) == tries {
			break
		}
	}
	if len(failures) > 0 {
		return failures[0]
	}
	if encrypted {
		reporter.Warnf("%s: nothing in it can confirm the key; if the files are noise, the key is wrong", name)
	}
	return nil
}
