package check

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/pkg/bundle"
)

func TestOnlyFaultsOfTheInputAreDamage(t *testing.T) {
	for _, cause := range []error{syscall.ENOSPC, bundle.ErrEncrypted} {
		c := &checker{player: &player{}}
		c.problems.add(damage(fmt.Errorf("a.apk/base.apk: %w", cause)))
		report := c.finish()
		var log status.Log
		report.Tell(&log, Fails)
		if len(report.Problems) > 0 || log.Clean() || !strings.HasPrefix(report.Summary(false), "No verdict.") {
			t.Errorf("%v: %s", cause, report.Summary(false))
		}
	}
}
