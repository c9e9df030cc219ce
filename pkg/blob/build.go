package blob

import (
	"cmp"
	"errors"
	"hash/maphash"
	"reflect"

	"github.com/assetlens/assetlens/internal/base/gotype"
	"github.com/assetlens/assetlens/internal/blobfmt"
)

// MaxSize is the size of the largest blob, which is how far a signed 32-bit offset reaches.
const MaxSize = blobfmt.MaxSize

// ErrTooLarge is the cause when a blob would be larger than [MaxSize].
var ErrTooLarge = blobfmt.ErrTooLarge

// Stats counts the bytes of a blob's data, without its header and type table.
type Stats struct {
	Plain   int64 // if equal data were not shared
	Reduced int64 // as stored
}

// Saved returns the bytes that sharing equal data saved.
func (s Stats) Saved() int64 { return s.Plain - s.Reduced }

// Option changes what [Build] does.
type Option func(*settings)

type settings struct {
	mode  blobfmt.Mode
	stats *Stats
}

// WithoutReduce stores equal data as often as it occurs. Two pointers then have
// one target in the blob exactly if they have one in the source.
func WithoutReduce() Option { return func(s *settings) { s.mode = blobfmt.Plain } }

// WithStats has [Build] fill in stats.
func WithStats(stats *Stats) Option { return func(s *settings) { s.stats = stats } }

// Build returns a blob of the source, laid out as View. Each field of a view
// takes the source's field of that name; other fields of the source are left out.
//
// Equal strings, slices and pointer targets are stored once, even if they hold
// pointers themselves. Shared pointers and cycles survive, except that a
// pointer into a slice or struct gets a copy of the part that it points to.
// The same source gives the same bytes on every machine of one byte order.
func Build[View, Source any](source *Source, options ...Option) ([]byte, error) {
	if source == nil {
		return nil, errors.New("the source of a blob is nil")
	}
	s := settings{mode: blobfmt.Reduce, stats: new(Stats)}
	for _, option := range options {
		option(&s)
	}
	return build(reflect.TypeFor[View](), reflect.ValueOf(source), s)
}

func build(viewType reflect.Type, source reflect.Value, s settings) ([]byte, error) {
	v, err := viewOf(viewType)
	if err != nil {
		return nil, err
	}
	described, err := gotype.Of(source.Type().Elem())
	if err != nil {
		return nil, err
	}
	rootPlan, err := v.plans.planFor(described, v.stored.Root)
	if err != nil {
		return nil, err
	}
	e := encoder{
		Builder: blobfmt.NewBuilder(v.stored, s.mode), plans: &v.plans,
		seen: map[run]int{}, maps: map[run][2]address{},
	}
	if rootPlan.transfers(map[*plan]bool{}) {
		e.read = &snapshots{seed: maphash.MakeSeed()}
	}
	root := e.root(run{rootPlan, addressOf(source), 1})
	if err := cmp.Or(e.err, e.checkListings()); err != nil {
		return nil, err
	}
	s.stats.Plain, s.stats.Reduced = e.Sizes()
	return e.Finish(root, blobfmt.AnyValue)
}
