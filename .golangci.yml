version: "2"

linters:
  default: standard
  enable:
    - bidichk
    - copyloopvar
    - durationcheck
    - gocheckcompilerdirectives
    - gochecknoinits
    - nilnesserr
    - nolintlint
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
  exclusions:
    rules:
      # Code that writes a file checks its Close by hand; elsewhere the error has no use.
      - linters: [errcheck]
        text: 'Error return value of `.*\.Close` is not checked'

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
