version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - forbidigo
    - gochecknoinits
    - gocognit
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    gocognit:
      min-complexity: 30
    misspell:
      ignore-rules: [calle, importe, ordre, transfert, adresse, adres, definitivamente]
    forbidigo:
      forbid:
        - pattern: ^os\.(Getenv|LookupEnv|Exit)$
          msg: only cmd reads the environment or exits
    # Its patterns match absolute paths; ${config-path} keeps the folders above the checkout out of it.
    depguard:
      rules:
        rod:
          files: ["!${config-path}/internal/browser/cdp/**"]
          deny: [{ pkg: github.com/go-rod/rod, desc: only internal/browser/cdp speaks CDP }]
        cobra:
          files: ["!${config-path}/cmd/**"]
          deny: [{ pkg: github.com/spf13, desc: only cmd reads flags }]
        jsonschema:
          files: ["!${config-path}/internal/spec/**"]
          deny: [{ pkg: github.com/santhosh-tekuri/jsonschema, desc: validate through internal/spec }]
        sqlite:
          files: ["!${config-path}/internal/sqlite/**", "!$test"]
          deny: [{ pkg: modernc.org/sqlite, desc: open a database through internal/sqlite }]
        openai:
          files: ["!${config-path}/providers/**"]
          deny: [{ pkg: github.com/sashabaranov/go-openai, desc: only providers talks to models }]
        mcp:
          files: ["!${config-path}/cmd/internal/mcp/**", "!$test"]
          deny: [{ pkg: github.com/modelcontextprotocol, desc: only cmd/internal/mcp speaks MCP }]
        temporal:
          files: ["!${config-path}/cmd/jev-fleet/**", "!${config-path}/cmd/internal/fleet/**"]
          deny: [{ pkg: go.temporal.io, desc: Temporal stays out of the jev binary }]
        # The layers, from the top. Each imports only those below it.
        fronts:
          files: ["${config-path}/evals/**", "!$test"]
          deny: [{ pkg: jev/cmd }]
        agent:
          files: ["${config-path}/agent/**", "!$test"]
          deny: [{ pkg: jev/cmd }, { pkg: jev/evals }]
        macros:
          files: ["${config-path}/macros/**", "!$test"]
          list-mode: lax
          deny: &project [{ pkg: jev/, desc: "it is not below this package; see docs/architecture.md" }]
          allow: [jev/macros, jev/act$, jev/assert, jev/observe, jev/internal/]
        providers:
          files: ["${config-path}/providers/**", "!$test"]
          list-mode: lax
          deny: *project
          allow: [jev/providers, jev/act$, jev/observe, jev/internal/]
        confirm:
          files: ["${config-path}/confirm/**", "!$test"]
          list-mode: lax
          deny: *project
          allow: [jev/confirm, jev/act$, jev/observe, jev/internal/]
        executors:
          files: ["${config-path}/act/*/**", "!$test"]
          list-mode: lax
          deny: *project
          allow: [jev/act, jev/assert, jev/observe, jev/internal/]
        ops-and-checks:
          files: ["${config-path}/act/*.go", "${config-path}/assert/**", "!$test"]
          list-mode: lax
          deny: *project
          allow: [jev/assert, jev/observe, jev/internal/]
        observe:
          files: ["${config-path}/observe/**", "!$test"]
          list-mode: lax
          deny: *project
          allow: [jev/internal/]
        foundations:
          files: ["${config-path}/internal/**"]
          list-mode: lax
          deny: *project
          allow: [jev/internal/]
        engines:
          files: ["!${config-path}/internal/browser/**", "!${config-path}/agent/**", "!${config-path}/cmd/**", "!$test"]
          deny:
            - { pkg: jev/internal/browser/cdp, desc: use the seam in internal/browser }
            - { pkg: jev/internal/browser/bidi, desc: use the seam in internal/browser }
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: (^cmd/|_test\.go$)
        linters: [forbidigo]
    paths: [node_modules]

formatters:
  enable: [gofmt]

run:
  allow-serial-runners: true
