package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/assetlens/assetlens/internal/base/status"
)

type metric int

const (
	wall metric = iota // milliseconds
	cpu                // milliseconds, user and system
	peak               // megabytes resident
	metrics
)

type sample [metrics]float64

type plan struct {
	rounds    int
	exitCodes []int
}

func (p plan) measure(commands []string, progress *status.Progress) ([][]sample, error) {
	samples := make([][]sample, len(commands))
	for round := range p.rounds + 1 {
		// Each takes its turn to go first, since a run leaves the disk busy for the next.
		for turn := range commands {
			i := (round + turn) % len(commands)
			s, err := p.runOnce(commands[i])
			if err != nil {
				return nil, fmt.Errorf("%s: %w", commands[i], err)
			}
			if round > 0 {
				samples[i] = append(samples[i], s)
			}
		}
		progress.Add(1)
	}
	return samples, nil
}

func (p plan) runOnce(line string) (sample, error) {
	out, err := os.MkdirTemp("", "bench")
	if err != nil {
		return sample{}, err
	}
	defer os.RemoveAll(out) //nolint:errcheck // It is in the system's temporary folder.
	words, err := split(line)
	if err != nil {
		return sample{}, err
	}
	for i := range words {
		words[i] = strings.ReplaceAll(words[i], "{out}", out)
	}
	command := exec.Command(words[0], words[1:]...)
	if n := len(words); n > 2 && words[n-2] == ">" {
		results, err := os.Create(words[n-1])
		if err != nil {
			return sample{}, err
		}
		defer results.Close()
		command.Args, command.Stdout = words[:n-2], results
	}
	return p.time(command)
}

func (p plan) time(command *exec.Cmd) (sample, error) {
	var messages bytes.Buffer
	command.Stderr = &messages
	started := time.Now()
	err := command.Run()
	elapsed, state := time.Since(started), command.ProcessState
	if err != nil && (state == nil || !slices.Contains(p.exitCodes, state.ExitCode())) {
		return sample{}, fmt.Errorf("%w\n%.500s", err, &messages)
	}
	return sample{
		wall: elapsed.Seconds() * 1e3,
		cpu:  (state.UserTime() + state.SystemTime()).Seconds() * 1e3,
		peak: float64(peakBytes(state)) / 1e6,
	}, nil
}

// split knows quotes but no backslashes, which belong to paths on Windows.
func split(line string) ([]string, error) {
	var (
		words []string
		quote rune
	)
	between := true
	for _, r := range line {
		if quote == 0 && unicode.IsSpace(r) {
			between = true
			continue
		}
		if between {
			words, between = append(words, ""), false
		}
		switch {
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case r == quote:
			quote = 0
		default:
			words[len(words)-1] += string(r)
		}
	}
	if quote != 0 || len(words) == 0 {
		return nil, errors.New("the command line is empty, or has a quote that is not closed")
	}
	return words, nil
}
