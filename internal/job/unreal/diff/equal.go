package diff

import (
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/unreal/search"
)

// skipEqual passes over two files that have the same hashes. The hashes say only
// what was written, so damage is found by reading both, which needs no decoding.
func (r *run) skipEqual(p pair, later func(func())) {
	later(r.outcome.Done)
	if !r.Verify {
		later(func() { r.unread++ })
		return
	}
	for _, in := range []*search.Input{p.before, p.after} {
		if p.other {
			r.contents(in.File, later)
		} else if s, ok := r.open(in, later); ok {
			s.close()
			later(func() { r.outcome.ReportDamage(s.opened) })
		}
	}
}

func (r *run) noteUnread() {
	if r.unread > 0 {
		r.reporter.Notef("took %s as equal by the containers' hashes, and did not look for damage to them%s", textfmt.Count(r.unread, "file"), r.VerifyAdvice)
	}
}
