package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// samplesPath lists command lines that, between them, print every kind of JSON record.
const samplesPath = "tools/api/samples.txt"

// openKeys hold a file's own values, whose keys are the game's and no promise of ours.
var openKeys = []string{"data", "properties", "defaults", "rows", "strings", "old", "new", "value", "script"}

// recordPromises runs the samples with the programs in dir, and returns a line for each key of each kind of record.
func recordPromises(dir string) ([]string, error) {
	samples, err := os.ReadFile(samplesPath)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var all []string
	for line := range strings.Lines(string(samples)) {
		title, command, isSample := strings.Cut(line, ": ")
		if !isSample || strings.HasPrefix(line, "#") {
			continue
		}
		keys, err := sampleKeys(dir, strings.Fields(title+" "+command))
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", samplesPath, strings.TrimSpace(line), err)
		}
		for _, key := range keys {
			all = append(all, "cmd/"+title+": JSON "+key)
		}
	}
	return all, err
}

func sampleKeys(dir string, words []string) (keys []string, err error) {
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, "$OUT", dir)
	}
	var messages bytes.Buffer
	command := exec.Command(filepath.Join(dir, words[0]), words[1:]...)
	// The user's own class databases must not change the records.
	command.Env, command.Stderr = append(os.Environ(), "XDG_CONFIG_HOME="+dir, "HOME="+dir, "AppData="+dir), &messages
	out, err := command.Output()
	if err != nil && command.ProcessState.ExitCode() != 1 {
		return nil, fmt.Errorf("%w\n%s", err, &messages)
	}
	if !slices.Contains(words, "--json") {
		return nil, nil // It only makes a file for a later sample.
	}
	for line := range bytes.Lines(out) {
		var record map[string]any
		if err := json.Unmarshal(line, &record); err != nil {
			return nil, err
		}
		kind, _ := record["kind"].(string)
		keys = appendKeys(keys, kind, record)
	}
	return keys, nil
}

func appendKeys(keys []string, path string, value any) []string {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			keys = appendKeys(keys, path+"[]", item)
		}
	case map[string]any:
		for key, member := range value {
			keys = append(keys, path+"."+key)
			// A key that repeats is a tree, which has no more to show.
			if !slices.Contains(openKeys, key) && !strings.Contains(path+"[", "."+key+"[") {
				keys = appendKeys(keys, path+"."+key, member)
			}
		}
	}
	return keys
}
