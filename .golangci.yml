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
    depguard:
      rules:
        rod:
          files: ["!**/internal/browser/cdp/**"]
          deny: [{ pkg: github.com/go-rod/rod, desc: only internal/browser/cdp speaks CDP }]
        cobra:
          files: ["!**/cmd/**"]
          deny: [{ pkg: github.com/spf13, desc: only cmd reads flags }]
        jsonschema:
          files: ["!**/internal/spec/**"]
          deny: [{ pkg: github.com/santhosh-tekuri/jsonschema, desc: validate through internal/spec }]
        sqlite:
          files: ["!**/macros/**", "!$test"]
          deny: [{ pkg: modernc.org/sqlite, desc: only macros opens a database }]
        openai:
          files: ["!**/providers/**"]
          deny: [{ pkg: github.com/sashabaranov/go-openai, desc: only providers talks to models }]
        mcp:
          files: ["!**/internal/mcp/**", "!$test"]
          deny: [{ pkg: github.com/modelcontextprotocol, desc: only internal/mcp speaks MCP }]
        temporal:
          files: ["!**/cmd/jev-fleet/**"]
          deny: [{ pkg: go.temporal.io, desc: Temporal stays out of the jev binary }]
        # The layers, from the top. Each imports only those below it.
        fronts:
          files: ["**/internal/mcp/**", "**/internal/batch/**", "**/internal/daemon/**", "**/evals/**", "!$test"]
          deny: [{ pkg: jev/cmd }]
        agent:
          files: ["**/agent/**", "!$test"]
          deny:
            [{ pkg: jev/cmd }, { pkg: jev/evals }, { pkg: jev/internal/mcp }, { pkg: jev/internal/batch }, { pkg: jev/internal/daemon }]
        macros:
          files: ["**/macros/**", "!$test"]
          list-mode: lax
          deny: &project [{ pkg: jev/, desc: "it is not below this package; see docs/architecture.md" }]
          allow: [jev/macros, jev/act, jev/assert, jev/observe, jev/internal/fault, jev/internal/placeholder, jev/internal/secret, jev/internal/spec]
        providers:
          files: ["**/providers/**", "!$test"]
          list-mode: lax
          deny: *project
          allow: [jev/providers, jev/act, jev/observe, jev/internal/fault, jev/internal/placeholder, jev/internal/spec]
        confirm:
          files: ["**/confirm/**", "!$test"]
          list-mode: lax
          deny: *project
          allow: [jev/act, jev/observe, jev/internal/egress, jev/internal/fault, jev/internal/placeholder, jev/internal/spec]
        act-and-assert:
          files: ["**/act/**", "**/assert/**", "!$test"]
          list-mode: lax
          deny: *project
          allow: [jev/observe, jev/internal/browser$, jev/internal/fault, jev/internal/placeholder, jev/internal/spec]
        observe:
          files: ["**/observe/**", "!$test"]
          list-mode: lax
          deny: *project
          allow: [jev/internal/browser$, jev/internal/fault, jev/internal/spec]
        foundations:
          files: ["**/internal/browser/**", "**/internal/egress/**", "**/internal/secret/**", "**/internal/spec/**", "!$test"]
          list-mode: lax
          deny: *project
          allow: [jev/internal/browser, jev/internal/fault, jev/internal/placeholder]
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
