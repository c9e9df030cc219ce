package profile

import (
	"bufio"
	"fmt"
	"io"
	"time"
)

// maxEvents bounds a trace's memory. Later spans still count in the table.
const maxEvents = 1 << 20

type event struct {
	phase         Phase
	lane          int
	start, length time.Duration
}

// WriteTrace writes the spans in the Trace Event format, which Perfetto draws.
func (r *Report) WriteTrace(w io.Writer, process string) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, `{"traceEvents":[{"ph":"M","pid":1,"name":"process_name","args":{"name":%q}}`, process)
	for _, e := range r.events {
		fmt.Fprintf(out, ",\n"+`{"ph":"X","pid":1,"tid":%d,"name":%q,"ts":%.3f,"dur":%.3f}`,
			e.lane+1, e.phase, e.start.Seconds()*1e6, e.length.Seconds()*1e6)
	}
	fmt.Fprintln(out, "]}")
	return out.Flush()
}
