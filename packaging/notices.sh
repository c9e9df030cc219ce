#!/bin/sh
# Gathers the licences of Go and of the linked modules in bin/NOTICES.txt, since
# they ask to travel with the programs.
set -eu
modules() {
	echo "Go $(go env GOROOT)"
	for os in linux darwin windows; do
		GOOS=$os go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/...
	done
}
mkdir -p bin
modules | sort -u | while read -r name dir; do
	printf '\n==== %s\n\n' "$name"
	find "$dir" -maxdepth 1 -type f \( -iname '*LICEN[CS]E*' -o -iname 'COPYING*' -o -iname 'NOTICE*' \) -exec cat {} + | grep ''
done >bin/NOTICES.txt
