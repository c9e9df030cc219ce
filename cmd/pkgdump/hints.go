package main

import (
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
	key := flags.String("key", "", "decrypt paks with this AES `KEY`, in hexadecimal or base64")
	return func() (hints sources.Hints, err error) {
		if *engine != "" {
			if hints.Release, err = wire.ParseRelease(*engine); err != nil {
				return hints, cli.Usagef("--engine: %v", err)
			}
		}
		if *key != "" {
			parsed, err := pak.ParseKey(*key)
			if err != nil {
				return hints, cli.Usagef("--key: %v", err)
			}
			hints.Pak = []pak.Option{pak.WithKey(parsed)}
		}
		if *mappings != "" {
			hints.Mappings, err = sources.ReadMappings(*mappings)
		}
		return hints, err
	}
}
