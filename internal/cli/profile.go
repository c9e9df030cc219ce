package cli

import (
	"fmt"
	"io"
	"os"
	"runtime/pprof"
	"strconv"
	"strings"
	"time"

	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/files/output"
	"github.com/assetlens/assetlens/internal/job/table"
)

// cpuProfileVariable names a file for "go tool pprof", for those who tune the code.
const cpuProfileVariable = "ASSETLENS_CPUPROFILE"

func profiled(o *common, c *Context, run Run) error {
	path := os.Getenv(cpuProfileVariable)
	if path == "" {
		return timed(o, c, run)
	}
	return output.Write(path, func(w io.Writer) error {
		if err := pprof.StartCPUProfile(w); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
		return timed(o, c, run)
	})
}

func timed(o *common, c *Context, run Run) error {
	if !o.profile && o.trace == "" {
		return run(c)
	}
	// The trace is created first, so that a bad path fails before the work is done.
	trace, err := createTrace(o.trace)
	if err != nil {
		return err
	}
	defer trace.Discard()
	recorder := profile.Start(o.trace != "")
	err = run(c)
	_ = c.Stdout.Flush() // Its time belongs in the table; its error is seen later.
	report, unbalanced := recorder.Stop()
	if err != nil {
		return err
	}
	if unbalanced != nil {
		return unbalanced
	}
	if o.profile {
		c.console.print(phaseTable(report))
	}
	if err := report.WriteTrace(trace, c.console.program); err != nil {
		return err
	}
	return trace.Commit()
}

func createTrace(path string) (*output.File, error) {
	if path == "" {
		return output.NewStream("", io.Discard), nil
	}
	// One who forgets the flag's value gives it the first input.
	if err := input.RefuseAsset(path, "--profile-trace"); err != nil {
		return nil, err
	}
	return output.Create(path)
}

func phaseTable(report *profile.Report) string {
	phases := table.New("PHASE", ">SHARE", ">MS", ">CALLS", ">US/CALL")
	for _, row := range report.Rows {
		phases.Add(row.Phase.String(),
			fmt.Sprintf("%.1f%%", 100*float64(row.Time)/float64(max(report.Total, 1))),
			milliseconds(row.Time),
			strconv.Itoa(row.Calls),
			fmt.Sprintf("%.1f", row.Time.Seconds()*1e6/float64(row.Calls)))
	}
	var text strings.Builder
	_ = phases.Write(&text) // A Builder does not fail.
	fmt.Fprintf(&text, "%s ms over all threads, in %s ms elapsed; %s ms of timer cost deducted\n",
		milliseconds(report.Total), milliseconds(report.Wall), milliseconds(report.Overhead))
	return text.String()
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.2f", d.Seconds()*1e3) }
