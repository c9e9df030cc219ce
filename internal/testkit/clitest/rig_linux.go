package clitest

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

const manyLinks = 16

// rig is the folder that a job runs in, and what it does there when all goes well.
type rig struct {
	t      *testing.T
	words  []string
	dir    string
	inputs []string

	before, after snapshot
	usual         outcome
	prints        bool
}

// snapshot maps each path to a hash of its content, or to "folder".
type snapshot map[string]string

func newRig(t *testing.T, inputs Inputs, line string) *rig {
	// Unlike t.TempDir, this is open to another user. The name is a test too.
	dir, err := os.MkdirTemp("", "my файлы 資産 ")
	r := &rig{t: t, words: strings.Fields(line), dir: dir}
	r.check(err)
	t.Cleanup(func() { r.check(os.RemoveAll(dir)) })
	for name, source := range inputs {
		text, literal := strings.CutPrefix(source, "=")
		data := []byte(text)
		if !literal {
			data, err = os.ReadFile(filepath.Join(Root(t), "fixtures", source))
			r.check(err)
		}
		if !literal && strings.HasSuffix(source, ".gz") {
			unpacked, err := gzip.NewReader(bytes.NewReader(data))
			r.check(err)
			data, err = io.ReadAll(unpacked)
			r.check(err)
		}
		r.addInput(name, data)
	}
	return r
}

func (r *rig) addInput(name string, data []byte) {
	numbered := func(i int) string { return filepath.Join(r.dir, strings.ReplaceAll(name, "*", strconv.Itoa(i))) }
	r.check(os.MkdirAll(filepath.Dir(numbered(0)), 0o755))
	r.check(os.WriteFile(numbered(0), data, 0o644))
	r.inputs = append(r.inputs, numbered(0))
	for i := 1; i < manyLinks && strings.Contains(name, "*"); i++ {
		r.check(os.Link(numbered(0), numbered(i)))
	}
}

func (r *rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) learn() {
	r.before = r.snapshot()
	p := r.job()
	r.usual = p.run()
	if r.usual.code != 0 && r.usual.code != 1 {
		r.t.Fatalf("with nothing wrong: %v", r.usual)
	}
	r.after, r.prints = r.snapshot(), p.printed.Load()
	r.clean()
}

func (r *rig) snapshot() snapshot {
	s := snapshot{}
	r.check(filepath.WalkDir(r.dir, func(path string, entry fs.DirEntry, err error) error {
		name := strings.TrimPrefix(path, r.dir+"/")
		s[name] = "folder"
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		s[name] = fmt.Sprintf("%.6x", sha256.Sum256(data))
		return err
	}))
	return s
}

func (r *rig) clean() {
	for name := range r.snapshot() {
		if r.before[name] == "" {
			r.check(os.RemoveAll(filepath.Join(r.dir, name)))
		}
	}
}

func (r *rig) folders() (paths []string) {
	for name, content := range r.before {
		if content == "folder" {
			paths = append(paths, filepath.Join(r.dir, strings.TrimPrefix(name, r.dir)))
		}
	}
	return paths
}

func (r *rig) chmodFolders(mode fs.FileMode) {
	for _, path := range r.folders() {
		r.check(os.Chmod(path, mode))
	}
}

// startAndAwaitOutput returns as soon as the job has printed or made anything.
func (r *rig) startAndAwaitOutput() *process {
	entries := func() (count int) {
		for _, path := range r.folders() {
			list, _ := os.ReadDir(path)
			count += len(list)
		}
		return count
	}
	p, before := r.job(), entries()
	r.check(p.Start())
	for deadline := time.Now().Add(10 * time.Second); !p.printed.Load() && entries() == before && time.Now().Before(deadline); {
		time.Sleep(50 * time.Microsecond)
	}
	return p
}

type process struct {
	*exec.Cmd
	rig      *rig
	messages strings.Builder
	printed  atomic.Bool
}

type outcome struct {
	code     int // -1 after a signal
	signal   syscall.Signal
	messages string
}

func (o outcome) String() string {
	return fmt.Sprintf("exit code %d, %v, messages:\n%.2000s", o.code, o.signal, o.messages)
}

func (r *rig) job() *process { return r.command(r.words[0], r.words[1:]...) }

func (r *rig) command(program string, args ...string) *process {
	p := &process{Cmd: exec.Command(program, args...), rig: r}
	p.Dir, p.Stdout, p.Stderr = r.dir, p, &p.messages
	p.Env = []string{"PATH=" + os.Getenv("PATH"), noRaceSleep}
	return p
}

// Write takes the standard output.
func (p *process) Write(data []byte) (int, error) {
	p.printed.Store(true)
	return len(data), nil
}

func (p *process) run() outcome {
	p.rig.check(p.Start())
	return p.wait()
}

func (p *process) wait() outcome {
	_ = p.Wait() // The state below says how it ended.
	status := p.ProcessState.Sys().(syscall.WaitStatus)
	return outcome{status.ExitStatus(), status.Signal(), p.messages.String()}
}
