package extract

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/unreal/outcome"
	pakjob "github.com/assetlens/assetlens/internal/job/unreal/pak"
	"github.com/assetlens/assetlens/internal/job/unreal/sources"
	"github.com/assetlens/assetlens/internal/unreal/search"
	"github.com/assetlens/assetlens/pkg/pak"
)

func (o *Options) openContainer(name string) (*source, error) {
	on := o.NewPath()
	c, err := on.OpenContainer(name)
	if err != nil {
		return nil, errors.Join(outcome.WithKeyHint(err), on.Close())
	}
	s := &source{title: c.Format() + ", mounted at " + c.MountPoint(), items: make([]item, 0, c.Len())}
	s.close = func() error { return errors.Join(c.Close(), on.Close()) }
	from := &origin{name, c}
	for i := range c.Len() {
		if !c.Entry(i).Deleted {
			s.items = append(s.items, from.item(i))
		}
	}
	s.advise = func(r status.Reporter) { r.Notef("%s: %s", name, s.title) }
	if p := from.pak(); p != nil {
		o.describePak(s, name, p)
	}
	return s, nil
}

func (o *Options) describePak(s *source, name string, p *pak.Pak) {
	hasPackages := slices.ContainsFunc(s.items, item.isPackage)
	if utoc := sources.IoStoreBeside(name); utoc != "" && !hasPackages {
		s.note = fmt.Sprintf("%s holds no packages; they are in the IoStore container %s", name, utoc)
	}
	if !p.EncryptedIndex && len(o.Keys) > 0 {
		s.ready = func(r status.Reporter) error { return cursor.InFile(name, tryKey(r, name, p)) }
	}
	s.advise = func(r status.Reporter) {
		r.Notef("%s: %s; to make a mod of it: pkgdump pak DIR -o Mod_P.pak %s", name, s.title, pakjob.Flags(p.WriteOptions()))
		if hasPackages {
			pakjob.WarnOfIoStore(r, name)
		}
	}
}

// openGame opens the containers in a folder as one. Each file has its path from the top of the game.
func (o *Options) openGame(folder string) (*source, error) {
	set := sources.Find([]string{folder}, o.Hints)
	s := &source{close: set.Close, title: textfmt.Count(len(set.Containers), "container") + ", mounted at ../../../"}
	var paks []*origin
	var from *origin
	for e, err := range set.Entries() {
		if err != nil {
			s.unopened = append(s.unopened, outcome.WithKeyHint(err))
			continue
		}
		if from == nil || from.Container != e.Container {
			from = &origin{e.ContainerName, e.Container}
			paks = append(paks, from)
		}
		it := from.item(e.Index)
		it.Name = strings.TrimPrefix(e.GamePath, "/")
		s.items = append(s.items, it)
	}
	if len(set.Containers) == 0 {
		return nil, errors.Join(cmp.Or(errors.Join(s.unopened...), errors.New(folder+": holds no paks or IoStore containers")), set.Close())
	}
	paks = slices.DeleteFunc(paks, func(c *origin) bool { return c.pak() == nil })
	s.ready = func(r status.Reporter) error { return o.tryKeys(r, paks) }
	s.advise = func(r status.Reporter) { adviseOnGame(r, s, folder, paks) }
	return s, nil
}

func (o *Options) tryKeys(r status.Reporter, paks []*origin) error {
	for _, c := range paks {
		if c.pak().EncryptedIndex || len(o.Keys) == 0 {
			continue
		}
		if err := tryKey(r, c.name, c.pak()); err != nil {
			return cursor.InFile(c.name, err)
		}
	}
	return nil
}

// adviseOnGame names the oldest version among the paks, since a mod's may be newer than the game can read.
func adviseOnGame(r status.Reporter, s *source, folder string, paks []*origin) {
	if len(paks) == 0 {
		r.Notef("%s: %s", folder, s.title)
		return
	}
	oldest := slices.MinFunc(paks, func(a, b *origin) int { return a.pak().Version - b.pak().Version })
	options := oldest.pak().WriteOptions()
	options.MountPoint = "../../../"
	r.Notef("%s: %s; to make a mod of it: pkgdump pak DIR -o Mod_P.pak %s", folder, s.title, pakjob.Flags(options))
	pakjob.WarnOfIoStore(r, oldest.name)
}

// An origin is the container that items come from.
type origin struct {
	name string
	search.Container
}

func (c *origin) item(i int) item {
	e := c.Entry(i)
	return item{Name: e.Name, Size: e.Size, Method: e.Method, Encrypted: e.Encrypted, from: c, entry: i}
}

// pak returns nil for an IoStore container.
func (c *origin) pak() *pak.Pak {
	if p, ok := c.Container.(*search.Pak); ok {
		return p.Archive
	}
	return nil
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
