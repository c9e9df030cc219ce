package offsetptr_test

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func runGo(t *testing.T, args ...string) (string, error) {
	t.Helper()
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("the go command is not on the path")
	}
	out, err := exec.Command("go", args...).CombinedOutput()
	return string(out), err
}

func TestVetRefusesCopies(t *testing.T) {
	out, err := runGo(t, "vet", "-copylocks", "./testdata/copies")
	if err == nil {
		t.Fatal("go vet passed")
	}
	source, err := os.ReadFile("testdata/copies/copies.go")
	if err != nil {
		t.Fatal(err)
	}
	for i, line := range strings.Split(string(source), "\n") {
		got, want := strings.Contains(out, fmt.Sprintf("copies.go:%d:", i+1)), strings.HasSuffix(line, "// refused")
		if got != want {
			t.Errorf("line %d: reported is %v for %s\n%s", i+1, got, line, out)
		}
	}
}

func TestAccessorsInline(t *testing.T) {
	out, err := runGo(t, "build", "-gcflags=-S", "./testdata/inline")
	if err != nil {
		t.Fatal(err, out)
	}
	// The assembly of each caller may call nothing but the runtime, for panics and stack growth.
	functions := regexp.MustCompile(`(?m)^github\S+/inline\.(\w+) STEXT.*\n(?:\t.*\n)*`).FindAllStringSubmatch(out, -1)
	if len(functions) != 8 {
		t.Fatalf("found %d of the 8 callers in:\n%s", len(functions), out)
	}
	for _, function := range functions {
		for _, call := range regexp.MustCompile(`\tCALL\t(.*)`).FindAllStringSubmatch(function[0], -1) {
			if !strings.HasPrefix(call[1], "runtime.") {
				t.Errorf("%s calls %s", function[1], call[1])
			}
		}
	}
}
