package zen

import "io/fs"

// Open implements [fs.FS], for a volume whose directory could be read.
func (v *Volume) Open(name string) (fs.File, error) {
	d, err := v.Container().Directory()
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return d.Open(name)
}

// A Link lets [VolumeOf] see through a file system that embeds it. It adds nothing to that type's API.
type Link struct{ to *Volume }

// Link returns a link to the volume.
func (v *Volume) Link() Link { return Link{v} }

func (l Link) linked() *Volume { return l.to }

// VolumeOf returns the volume that a file system shows, or nil.
func VolumeOf(fsys fs.FS) *Volume {
	if link, ok := fsys.(interface{ linked() *Volume }); ok {
		return link.linked()
	}
	v, _ := fsys.(*Volume)
	return v
}
