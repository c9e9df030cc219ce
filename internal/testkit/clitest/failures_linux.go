package clitest

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// Inputs maps the names of a job's files to paths under fixtures, or to "=" and
// their text. A .gz fixture is unpacked. A * in a name makes many links to one copy,
// so that the job takes a while.
type Inputs map[string]string

// Failures tries each command line, in a new folder that holds the inputs, with a
// full disk, a closed pipe, Ctrl-C, a read-only folder, and inputs that shrink. None
// may crash it, leave part of an output behind, or harm what was there.
func Failures(t *testing.T, inputs Inputs, lines ...string) {
	t.Helper()
	for _, line := range lines {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, inputs, line)
			r.learn()
			r.profile()
			if !maps.Equal(r.before, r.after) {
				r.fullDisk()
				r.readOnlyFolder()
			}
			if r.prints {
				r.fullStdout()
				r.closedPipe()
			}
			r.interrupt()
			r.shrinkInputs()
		})
	}
}

// profile fails if the job's spans are not balanced.
func (r *rig) profile() {
	got := r.command(r.words[0], append(r.words[1:], "--profile")...).run()
	if got.code != r.usual.code || !strings.Contains(got.messages, "US/CALL") {
		r.t.Errorf("--profile: %v", got)
	}
	r.clean()
}

func (r *rig) fullDisk() {
	// A limit on the size of files fails writes as a full disk does, and needs no root.
	limited := func() *process {
		return r.command("sh", append([]string{"-c", `ulimit -f 0 && exec "$@"`, "sh"}, r.words...)...)
	}
	r.expectRefusal("full disk", limited().run())
	r.job().run()
	if got := limited().run(); !maps.Equal(r.snapshot(), r.after) {
		r.t.Errorf("a full disk harmed earlier output: %v", got)
	}
	r.clean()
}

func (r *rig) readOnlyFolder() {
	p := r.job()
	if os.Geteuid() == 0 { // Root may write anywhere.
		const nobody = 65534
		p.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		r.check(os.Chmod(filepath.Dir(filepath.Dir(p.Path)), 0o755)) // made by Main
	}
	r.chmodFolders(0o555)
	defer r.chmodFolders(0o755)
	if err := p.Start(); err != nil {
		r.t.Log("cannot run as another user: ", err)
		return
	}
	r.expectRefusal("read-only folder", p.wait())
}

func (r *rig) fullStdout() {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	r.check(err)
	defer full.Close()
	p := r.job()
	p.Stdout = full
	if got := p.run(); got.code != 2 || strings.Count(got.messages, "no space left on device") != 1 {
		r.t.Errorf("full standard output: %v", got)
	}
	r.expectWhole("full standard output")
}

func (r *rig) closedPipe() {
	reader, writer, err := os.Pipe()
	r.check(err)
	defer writer.Close()
	r.check(reader.Close())
	p := r.job()
	p.Stdout = writer
	if got := p.run(); got.code != 141 || !r.isUsual(got.messages) {
		r.t.Errorf("closed pipe: %v", got)
	}
	r.expectWhole("closed pipe")
}

// The next two race with the job. What they demand holds whoever wins.

func (r *rig) interrupt() {
	p := r.startAndAwaitOutput()
	_ = p.Process.Signal(os.Interrupt)
	got := p.wait()
	if got.signal != syscall.SIGINT && got.code != r.usual.code || !r.isUsual(got.messages) {
		r.t.Errorf("Ctrl-C: %v", got)
	}
	r.expectWhole("Ctrl-C")
}

func (r *rig) shrinkInputs() {
	p := r.startAndAwaitOutput()
	for _, path := range r.inputs {
		r.check(os.Truncate(path, 0))
	}
	got := p.wait()
	crashed := got.code < 0 || got.code > 2 || strings.Contains(got.messages, "goroutine ")
	// A file that was cut before it was opened is merely damaged.
	wentOn := strings.Contains(got.messages, "shrank") && got.code != 2
	if crashed || wentOn || got.code != r.usual.code && got.messages == "" {
		r.t.Errorf("shrinking input: %v", got)
	}
	for name, content := range r.snapshot() {
		if _, input := r.before[name]; isAside(name) || !input && got.code == 0 && content != r.after[name] {
			r.t.Errorf("shrinking input: exit code %d, and %s is left or wrong", got.code, name)
		}
	}
}

func (r *rig) expectRefusal(what string, got outcome) {
	saysWhy := strings.Contains(got.messages, "cannot write ") || strings.Contains(got.messages, "disk")
	if got.code != 2 || !saysWhy || isAside(got.messages) {
		r.t.Errorf("%s: %v", what, got)
	}
	if left := r.snapshot(); !maps.Equal(left, r.before) {
		r.t.Errorf("%s: the folder changed to %.500s", what, fmt.Sprint(left))
	}
}

// expectWhole demands that each file is as it was, or as a whole run leaves it.
func (r *rig) expectWhole(what string) {
	left := r.snapshot()
	for _, names := range []snapshot{left, r.before} {
		for name := range names {
			if left[name] != r.before[name] && left[name] != r.after[name] || left[name] == "" {
				r.t.Errorf("%s: %s is partial or lost", what, name)
			}
		}
	}
	r.clean()
}

// isUsual reports whether a whole run prints these messages too.
func (r *rig) isUsual(messages string) bool { return strings.HasPrefix(r.usual.messages, messages) }

func isAside(text string) bool { return strings.Contains(text, ".assetlens-") }
