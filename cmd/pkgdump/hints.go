package main

import (
	"strings"
	"unicode"

	"github.com/spf13/pflag"

	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unreal/sources"
	"github.com/assetlens/assetlens/internal/unreal/wire"
	"github.com/assetlens/assetlens/pkg/pak"
)

// hintFlags declares the flags that tell what a file does not say itself. Call the result once they are parsed.
func hintFlags(flags *pflag.FlagSet) func() (sources.Hints, error) {
	engine := flags.String("engine", "", "read packages that store no version as this `RELEASE`, such as 4.27 or UE5_3")
	mappings := flags.String("usmap", "", "decode unversioned properties with the mappings in this `FILE`")
	keys := flags.StringArray("key", nil, "decrypt with this AES `KEY`, in hexadecimal or base64; may be repeated")
	return func() (hints sources.Hints, err error) {
		if *engine != "" {
			if hints.Release, err = wire.ParseRelease(*engine); err != nil {
				return hints, cli.Usagef("--engine: %v", err)
			}
		}
		if hints.Keys, err = parseKeys(*keys); err != nil {
			return hints, cli.Usagef("--key: %v", err)
		}
		if *mappings != "" {
			hints.Mappings, err = sources.ReadMappings(*mappings)
		}
		return hints, err
	}
}

// parseKeys takes one key in each value, or several between commas, semicolons or spaces.
func parseKeys(values []string) (keys []pak.Key, err error) {
	for _, value := range values {
		// One key may have spaces between its groups of digits.
		if key, err := pak.ParseKey(value); err == nil {
			keys = append(keys, key)
			continue
		}
		for _, text := range strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) }) {
			key, err := pak.ParseKey(text)
			if err != nil {
				return nil, err
			}
			keys = append(keys, key)
		}
	}
	return keys, nil
}
