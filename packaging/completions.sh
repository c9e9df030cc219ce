#!/bin/sh
# Writes every program's completion scripts to bin/completions, for the archives.
set -eu
out=bin/completions
rm -rf $out
mkdir -p $out/bash $out/zsh $out/fish $out/powershell
for program in binary2text webextract pkgdump; do
	go build -o bin/ ./cmd/$program
	bin/$program --completion bash >$out/bash/$program
	bin/$program --completion zsh >$out/zsh/_$program
	bin/$program --completion fish >$out/fish/$program.fish
	bin/$program --completion powershell >$out/powershell/$program.ps1
done
