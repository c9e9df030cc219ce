# "goreleaser release --snapshot --clean" tries a release into dist/.
version: 2
project_name: assetlens

before:
  hooks:
    - sh packaging/completions.sh
    - sh packaging/notices.sh

builds:
  - &program
    id: binary2text
    main: ./cmd/binary2text
    binary: binary2text
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X {{ .ModulePath }}/internal/cli.release=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *program
    id: webextract
    main: ./cmd/webextract
    binary: webextract
  - <<: *program
    id: pkgdump
    main: ./cmd/pkgdump
    binary: pkgdump
  # Scripts written for Unity's tool call it by this name. The usual disks of macOS
  # and Windows ignore case, so there it is the same file, and a second would clash.
  - <<: *program
    id: unity-name
    main: ./cmd/webextract
    binary: WebExtract
    goos: [linux]

archives:
  - name_template: "assetlens_{{ .Version }}_{{ if eq .Os \"darwin\" }}macos{{ else }}{{ .Os }}{{ end }}_{{ .Arch }}"
    wrap_in_directory: true
    allow_different_binary_count: true
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README*
      - docs
      - { src: bin/NOTICES.txt, strip_parent: true }
      - { src: bin/completions, dst: completions }
      # The second pattern matches nothing.
      - src: "packaging/{{ if eq .Os \"windows\" }}*.cmd{{ else }}*.none{{ end }}"
        strip_parent: true

checksum:
  name_template: checksums.txt

release:
  draft: true
