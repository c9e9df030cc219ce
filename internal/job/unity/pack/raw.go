package pack

import (
	"bytes"
	"errors"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/unity/typesource"
	"github.com/assetlens/assetlens/pkg/assets"
)

// rawChange replaces all of an object's bytes. If the old ones decode, the new ones must too.
func (e *editor) rawChange(record jsonedit.Value, o *assets.Object) (c *change, err error) {
	raw := record.Get("raw")
	if data := record.Get("data"); data.Exists() && data.Kind() != jsonedit.Null {
		return nil, raw.Errorf("a record has either data or raw")
	}
	c = &change{bigEndian: o.File.BigEndian}
	if c.encoded, err = raw.Bytes(); err != nil {
		return nil, err
	}
	if stored, err := o.Bytes(); err != nil || bytes.Equal(stored, c.encoded) {
		return nil, err
	}
	why := o.Value().Walk(nil)
	isShort := errors.Is(why, typesource.ErrShortTree)
	if why != nil && !isShort {
		e.reporter.Warnf("%s does not decode, so its new bytes are not checked", o)
		return c, nil
	}
	if c.plan, err = o.Plan(); err != nil {
		return nil, err
	}
	c.stored = o.Value()
	if isShort {
		_, err = c.open(c.encoded).Size()
	} else {
		err = c.open(c.encoded).Walk(nil)
	}
	if err != nil {
		return nil, raw.Errorf("these are not the bytes of a %s: %w", o.TypeName(), cursor.Cause(err))
	}
	return c, nil
}
