package cli_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	ossignal "os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/assetlens/assetlens/internal/files/input"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// startToy runs the steps in an empty folder, which must be empty again afterwards.
func startToy(t *testing.T, stdout, stderr io.Writer, env string, steps ...string) *exec.Cmd {
	t.Helper()
	toy := exec.Command("toy", append([]string{"report"}, steps...)...)
	toy.Dir, toy.Stdout, toy.Stderr = t.TempDir(), stdout, stderr
	toy.Env = []string{env, "GORACE=atexit_sleep_ms=0"}
	must(t, toy.Start())
	t.Cleanup(func() {
		_ = toy.Process.Kill()
		if left, err := os.ReadDir(toy.Dir); err != nil || len(left) > 0 {
			t.Errorf("left behind: %v, %v", left, err)
		}
	})
	return toy
}

func pipe(t *testing.T) (r, w *os.File) {
	r, w, err := os.Pipe()
	must(t, err)
	t.Cleanup(func() { _, _ = r.Close(), w.Close() })
	return r, w
}

func TestSignalsEndQuietlyAndLeaveNothing(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		// Under nohup a child would inherit that the signal is ignored, unless we catch it.
		if ossignal.Ignored(signal) {
			ossignal.Notify(make(chan os.Signal, 1), signal)
		}
		r, w := pipe(t)
		var messages strings.Builder
		toy := startToy(t, w, &messages, "", "drafts", "stall")
		_, err := bufio.NewReader(r).ReadString('\n')
		must(t, err)
		must(t, toy.Process.Signal(signal))
		if err := toy.Wait(); toy.ProcessState.Sys().(syscall.WaitStatus).Signal() != signal || messages.Len() > 0 {
			t.Errorf("%v: got %v, %q", signal, err, &messages)
		}
	}
}

func TestClosedPipeEndsQuietly(t *testing.T) {
	r, w := pipe(t)
	var messages strings.Builder
	toy := startToy(t, w, &messages, "", "drafts", "flood")
	must(t, r.Close())
	if err := toy.Wait(); toy.ProcessState.ExitCode() != 141 || messages.Len() > 0 {
		t.Errorf("got %v, %q", err, &messages)
	}
}

func TestFullDiskOnStandardOutput(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	must(t, err)
	defer full.Close()
	var messages strings.Builder
	toy := startToy(t, full, &messages, "", "colour")
	const want = "toy: cannot write standard output: no space left on device\n"
	if err := toy.Wait(); toy.ProcessState.ExitCode() != 2 || messages.String() != want {
		t.Errorf("got %v, %q", err, &messages)
	}
}

func terminal(t *testing.T) (screen *bufio.Reader, device *os.File) {
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		t.Skip("no terminals here: ", err)
	}
	must(t, unix.IoctlSetPointerInt(int(master.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(master.Fd()), unix.TIOCGPTN)
	must(t, err)
	device, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	must(t, err)
	t.Cleanup(func() { _ = master.Close() })
	return bufio.NewReader(master), device
}

func TestColourOnATerminal(t *testing.T) {
	for env, want := range map[string]string{"": "\x1b[32madded\x1b[0m\r\n", "NO_COLOR=1": "added\r\n", "TERM=dumb": "added\r\n"} {
		screen, device := terminal(t)
		toy := startToy(t, device, device, env, "colour")
		must(t, device.Close())
		if got, _ := screen.ReadString('\n'); toy.Wait() != nil || got != want {
			t.Errorf("%s: got %q, want %q", env, got, want)
		}
	}
}

func TestProgressIsDrawnAndErased(t *testing.T) {
	screen, device := terminal(t)
	toy := startToy(t, device, device, "", "stall")
	must(t, device.Close())
	if got, _ := screen.ReadString('%'); got != "stalled\r\n\rStalling [======                  ]  25%" {
		t.Errorf("got %q", got)
	}
	must(t, toy.Process.Signal(syscall.SIGTERM))
	if rest, _ := io.ReadAll(screen); toy.Wait() == nil || !strings.HasSuffix(string(rest), "     \r") {
		t.Errorf("the line stays: %q", rest)
	}
}

func TestShrinkingInputEndsTheRun(t *testing.T) {
	path := filepath.Join(t.TempDir(), "input")
	must(t, os.WriteFile(path, make([]byte, 4<<20), 0o666))
	var messages strings.Builder
	toy := startToy(t, nil, &messages, "INPUT="+path, "drafts", "shrink", "note")
	want := "toy: " + path + ": " + input.ErrShrank.Error() + "\n"
	if err := toy.Wait(); toy.ProcessState.ExitCode() != 2 || messages.String() != want {
		t.Errorf("got %v, %q", err, &messages)
	}
}
