// Package textconv runs a job as git's text converter. Git aborts a whole
// "git log -p" when a converter exits with anything but 0, so troubles become
// lines of the text, and a file that is not fully shown ends with its checksum.
package textconv

import (
	"bufio"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
)

// Usage describes the flag that asks for this mode.
const Usage = "act as git's text converter for one file: write any trouble into the text, and exit 0"

// Run calls job, which writes the text of the one file in args to w. It fails only
// if there is not exactly one, or if w does.
func Run(w io.Writer, args []string, job func(status.Reporter) error) error {
	if len(args) != 1 {
		return status.Usagef("--textconv takes one file, as git gives it")
	}
	var log status.Log
	err := job(&log)
	if _, usage := errors.AsType[status.UsageError](err); usage {
		return err
	}
	troubles := log.Messages()
	if problems := log.Err(); problems != nil {
		troubles = append(troubles, strings.Split(problems.Error(), "\n")...)
	}
	if err != nil && !errors.Is(err, status.ErrReported) {
		troubles = append(troubles, err.Error())
	}
	if len(troubles) == 0 && err == nil {
		return nil
	}
	return writeTroubles(w, args[0], troubles)
}

func writeTroubles(w io.Writer, path string, troubles []string) error {
	// Git hands over a temporary file, whose name must not show as a change.
	unnamed := strings.NewReplacer(path+": is ", "the file is ", path+": ", "", path, "the file", filepath.Base(path)+": ", "")
	var text strings.Builder
	for _, trouble := range troubles {
		text.WriteString("<" + textfmt.Safe(unnamed.Replace(trouble)) + ">\n")
	}
	text.WriteString(summary(path))
	_, err := io.WriteString(w, text.String())
	return err
}

// summary stands for a whole file. A short one that is text, such as a Git LFS pointer, is shown too.
func summary(path string) string {
	const shortText = 1024
	file, err := os.Open(path)
	if err != nil {
		return "" // the job has said so
	}
	defer file.Close()
	in, crc := bufio.NewReader(file), crc32.NewIEEE()
	start, _ := in.Peek(shortText) // the copy meets any error again
	text := ""
	if len(start) > 0 && len(start) < shortText && utf8.Valid(start) && !strings.Contains(string(start), "\x00") {
		text = strings.TrimSuffix(textfmt.SafeLines(string(start)), "\n") + "\n"
	}
	size, err := io.Copy(crc, in)
	if err != nil {
		return "<the file cannot be read to its end>\n"
	}
	return text + fmt.Sprintf("<the whole file: %s, CRC %08x>\n", textfmt.Count(size, "byte"), crc.Sum32())
}
