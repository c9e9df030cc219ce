package extract

import (
	"fmt"
	"io"

	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unreal/sources"
	"github.com/assetlens/assetlens/pkg/pak"
)

func (o *Options) openPak(name string) (*source, error) {
	p, err := pak.Open(name, o.Pak...)
	if err != nil {
		return nil, sources.WithKeyHint(err)
	}
	s := &source{Closer: p, title: fmt.Sprintf("pak version %d, mounted at %s", p.Version, p.MountPoint)}
	for _, e := range p.Entries() {
		s.items = append(s.items, item{
			Name: e.Name, Size: e.Size, Method: e.Method, Encrypted: e.Encrypted,
			open:  func() (io.Reader, error) { return e.Open() },
			doubt: e.Verify,
		})
	}
	if !p.EncryptedIndex && len(o.Pak) > 0 {
		s.ready = func(c *cli.Context) error { return tryKey(c, name, p) }
	}
	return s, nil
}

// tryKey tests a key that no encrypted index has vouched for. With a wrong one,
// entries without compression would come out as noise, and often no hash would tell.
func tryKey(c *cli.Context, name string, p *pak.Pak) error {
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
		c.Warnf("%s: nothing in it can confirm the key; if the files are noise, the key is wrong", name)
	}
	return nil
}
