package archive

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/assetlens/assetlens/internal/base/gotype"
	"github.com/assetlens/assetlens/internal/unreal/govalue"
	"github.com/assetlens/assetlens/internal/unreal/search"
)

// ErrNotFound is the cause when a package is not on a [Loader]'s search path,
// or does not have an object, and when [Value.Lookup] finds no value.
var ErrNotFound = search.ErrNotFound

// A Loader turns the objects of packages into Go values, and links them. It
// opens a package when something needs it, and loads each object once. It is
// safe for concurrent use, but must not be called from a Serialize method.
type Loader struct {
	mutex      sync.Mutex
	options    []Option
	path       search.Path
	types      *govalue.Types
	classes    map[string]*gotype.Type // by lower-case name, without a package
	registered map[reflect.Type]bool
	packages   map[string]*linkedPackage // by lower-case name
	natives    map[string]*Opaque        // by lower-case path
	mismatches []error

	// The objects that the Load under way has made, in the order in which they are filled.
	made []pending
}

// NewLoader returns a loader with an empty search path. [WithEngine] and
// [WithMappings] apply to each package that it opens.
func NewLoader(options ...Option) *Loader {
	group, _ := gotype.Of(reflect.TypeFor[Group]())
	s, _ := settingsOf(options) // opening a package reports the error
	return &Loader{
		path:    search.Path{Mappings: s.mappings},
		options: options, types: newTypes(), classes: map[string]*gotype.Type{"package": group},
		registered: map[reflect.Type]bool{}, packages: map[string]*linkedPackage{}, natives: map[string]*Opaque{},
	}
}

// AddPath adds a folder with all below it, a pak, an IoStore container or one package to
// the search path. What was added first is found first.
//
// Before UE4 a package is found by the name of its file. Since then the Content
// folder of a project is /Game, the engine's is /Engine, and a plugin's has the
// plugin's name; files outside any Content folder count as /Game.
func (l *Loader) AddPath(name string) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	skipped, err := l.path.Add(name, "")
	return errors.Join(append(skipped, err)...)
}

// AddFS is [Loader.AddPath] for a file system, such as a pak that was opened
// with its key. A mount such as /Game or /MyPlugin says what its top stands for;
// with an empty one, folder names decide.
func (l *Loader) AddFS(fsys fs.FS, mount string) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.path.AddFS(fsys, mount)
}

// Register makes objects of the prototype's class load into its Go type, and
// those of the other classes named, such as subclasses or a former name. The
// types that its fields point to are registered too, so this is needed only for
// objects behind a [Ref]. An object of any other class loads as an [Opaque].
func (l *Loader) Register(prototype Object, otherClasses ...string) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.register(reflect.TypeOf(prototype), otherClasses...)
}

func (l *Loader) register(pointer reflect.Type, otherClasses ...string) error {
	t, err := describeObject(pointer)
	if err != nil || pointer == reflect.TypeFor[*Opaque]() {
		return err
	}
	for _, class := range slices.Concat([]string{govalue.ClassName(t)}, otherClasses) {
		key := strings.ToLower(class[strings.LastIndexByte(class, '.')+1:])
		if other := l.classes[key]; other != nil && other.Go != t.Go {
			return fmt.Errorf("class %s cannot load into both %s and %s", class, other.Go, t.Go)
		}
		l.classes[key] = t
	}
	return l.registerReachable(t)
}

func (l *Loader) registerReachable(t *gotype.Type) (err error) {
	if t == nil || l.registered[t.Go] {
		return nil
	}
	l.registered[t.Go] = true
	defer func() { l.registered[t.Go] = err == nil }()
	if t.Kind == reflect.Pointer && t.Go.Implements(reflect.TypeFor[Object]()) {
		return l.register(t.Go)
	}
	for _, f := range t.Fields {
		err = errors.Join(err, l.registerReachable(f.Type))
	}
	return errors.Join(err, l.registerReachable(t.Elem))
}

// Load returns the object with a path, such as Armory.Blades.Sabre or
// /Game/Items/Sword.Sword, after loading all that it refers to. T is a pointer
// to its Go type, which is thereby registered, or [Object] for any.
//
// Properties fill fields by name. A field that the data lacks keeps its
// default, and a property without a field is passed over. A reference that does
// not resolve is an error, after which the loader is as it was before.
func Load[T Object](l *Loader, path string) (T, error) {
	var none T
	o, err := l.load(path, reflect.TypeFor[T]())
	if err != nil {
		return none, err
	}
	return o.(T), nil
}

func (l *Loader) load(path string, want reflect.Type) (Object, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	var classes []string
	if want.Kind() != reflect.Interface {
		if err := l.register(want); err != nil {
			return nil, err
		}
		for class, t := range l.classes {
			if t.Go == want.Elem() {
				classes = append(classes, class)
			}
		}
		slices.Sort(classes)
	}
	noted := len(l.mismatches)
	o, err := l.find(path, classes)
	if err == nil && !reflect.TypeOf(o).AssignableTo(want) {
		err = wrongType(o, want)
	}
	for i := 0; i < len(l.made) && err == nil; i++ {
		err = l.made[i].fill()
	}
	if err != nil {
		l.mismatches = l.mismatches[:noted]
		for _, p := range l.made {
			delete(p.in.objects, p.export)
		}
	}
	l.made = nil
	return o, err
}

// find prefers an object of one of the classes, since objects of different classes can share a path.
func (l *Loader) find(objectPath string, classes []string) (Object, error) {
	name, inside, _ := strings.Cut(strings.ReplaceAll(objectPath, ":", "."), ".")
	p, err := l.open(name)
	if err != nil {
		return nil, err
	}
	if inside == "" && !strings.HasPrefix(name, "/") {
		return p.group, nil
	}
	if inside == "" {
		inside = path.Base(name) // an asset is named after its package
	}
	for _, class := range append(classes, "") {
		if export, _ := p.directory.Find(class, inside); export >= 0 {
			return p.export(export, 0)
		}
	}
	return nil, p.source.Wrap(fmt.Errorf("object %s was %w", inside, ErrNotFound))
}

func wrongType(o Object, want reflect.Type) error {
	if opaque, ok := o.(*Opaque); ok {
		return fmt.Errorf("%s is of class %s, which was not registered as %s when the object was first reached", opaque.Path(), opaque.Class, want)
	}
	return fmt.Errorf("%s is a %T, not a %s", o.identity().Path(), o, want)
}

// Mismatches returns an error for each stored value so far that did not suit
// its field, such as text for a number. Those fields kept their defaults.
func (l *Loader) Mismatches() []error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.Clone(l.mismatches)
}

// Close releases the files. Loaded objects stay valid, except for the Export of an [Opaque].
func (l *Loader) Close() (err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, p := range l.packages {
		err = errors.Join(err, p.Close())
	}
	err = errors.Join(err, l.path.Close())
	l.packages = map[string]*linkedPackage{}
	return err
}
