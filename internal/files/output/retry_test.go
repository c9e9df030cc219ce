package output

import (
	"errors"
	"testing"
)

func TestRetryWhile(t *testing.T) {
	locked, broken := errors.New("locked"), errors.New("broken")
	for _, results := range [][]error{{locked, locked, nil}, {locked, broken}, {nil}} {
		calls := 0
		err := retryWhile(func(err error) bool { return errors.Is(err, locked) }, func() error {
			calls++
			return results[calls-1]
		})
		if calls != len(results) || !errors.Is(err, results[calls-1]) {
			t.Errorf("%v: got %v after %d calls", results, err, calls)
		}
	}
}
