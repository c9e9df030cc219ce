package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// programPromises builds the programs, and reads their help and their JSON.
func programPromises() ([]string, error) {
	dir, err := os.MkdirTemp("", "api")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // It is in the system's temporary folder.
	if _, err := run("go", "build", "-o", dir, "./cmd/..."); err != nil {
		return nil, err
	}
	programs, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	all, err := recordPromises(dir)
	if err != nil {
		return nil, err
	}
	for _, program := range programs {
		lines, err := helpPromises(filepath.Join(dir, program.Name()))
		if err != nil {
			return nil, err
		}
		all = append(all, lines...)
	}
	return all, nil
}

func helpPromises(program string, subcommand ...string) ([]string, error) {
	help, err := run(program, append(subcommand, "--help")...)
	if err != nil {
		return nil, err
	}
	title := strings.TrimSpace("cmd/" + strings.TrimSuffix(filepath.Base(program), ".exe") + " " + strings.Join(subcommand, ""))
	lines, flags := []string{title}, terms(help, "Flags")
	if subcommand == nil {
		flags = append(flags, terms(help, "Common flags")...)
	}
	for _, term := range flags {
		lines = append(lines, flagPromises(title, term)...)
	}
	for _, name := range terms(help, "Commands") {
		more, err := helpPromises(program, name)
		if err != nil {
			return nil, err
		}
		lines = append(lines, more...)
	}
	return lines, nil
}

// terms returns the left column of the section of help with the given heading.
func terms(help, heading string) []string {
	var found []string
	for section := range strings.SplitSeq(help, "\n\n") {
		first, rows, _ := strings.Cut(section, "\n")
		if !strings.HasPrefix(first, heading) || !strings.HasSuffix(first, ":") {
			continue
		}
		for row := range strings.Lines(rows) {
			if term, _, _ := strings.Cut(strings.TrimPrefix(row, "  "), "  "); term != "" {
				found = append(found, term)
			}
		}
	}
	return found
}

// flagPromises splits "-o, --output FILE" into a line for each spelling.
func flagPromises(title, term string) []string {
	var lines []string
	words, value := strings.Fields(term), ""
	if last := len(words) - 1; !strings.HasPrefix(words[last], "-") {
		words, value = words[:last], " VALUE"
	}
	for _, word := range words {
		lines = append(lines, title+": "+strings.TrimSuffix(word, ",")+value)
	}
	return lines
}

func run(program string, args ...string) (string, error) {
	var messages bytes.Buffer
	command := exec.Command(program, args...)
	command.Stderr = &messages
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", command, err, &messages)
	}
	return string(out), nil
}
