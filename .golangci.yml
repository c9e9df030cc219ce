version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - funlen
    - gocognit
    - gocritic
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
  settings:
    errcheck:
      exclude-functions:
        # Output goes through writers that keep their first error for Flush or Commit.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    gocritic:
      enabled-checks: [initClause]
    funlen:
      lines: 60
      statements: 45
    gocognit:
      min-complexity: 20
  exclusions:
    rules:
      - linters: [errcheck]
        source: "defer .*\\.Close\\(\\)"
      - linters: [funlen]
        path: _test\.go
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
