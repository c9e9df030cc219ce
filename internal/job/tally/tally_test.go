package tally

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/status"
)

func TestManyProblemsOfOneFileAreCounted(t *testing.T) {
	var log status.Log
	tally := New(&log)
	for i := range maxShown + 3 {
		tally.Damaged("a", fmt.Errorf("a: object %d", i))
		tally.Damaged("a", errors.New("a: object 0"))
	}
	tally.Damaged("b", errors.New("b: object 0"))
	tally.Done()
	if err := tally.Finish(nil); err != nil || tally.Clean() {
		t.Errorf("Finish = %v, Clean = %v", err, tally.Clean())
	}
	lines := strings.Split(log.Err().Error(), "\n")
	if got := strings.Join(lines[maxShown-1:], "|"); got != "a: object 9|a: and 3 more problems|b: object 0" {
		t.Errorf("the messages end with %q", got)
	}
}

func TestARunThatDidNothingFails(t *testing.T) {
	empty := errors.New("no input")
	tally := New(new(status.Log))
	if err := tally.Finish(empty); !errors.Is(err, empty) {
		t.Errorf("with no input: %v", err)
	}
	tally.Unreadable(errors.New("cut short"))
	if err := tally.Finish(empty); !errors.Is(err, status.ErrReported) {
		t.Errorf("with an unreadable input: %v", err)
	}
}
