package main

import (
	"strings"

	"jev/act"
	"jev/assert"
	"jev/cmd/internal/cli"
	"jev/macros"
)

// readArgument returns a flag's JSON or YAML: inline, @file, or - for standard input.
func (a *app) readArgument(argument string) ([]byte, error) {
	if path, isFile := strings.CutPrefix(argument, "@"); isFile {
		return cli.ReadFile(path)
	}
	if argument == "-" {
		return cli.ReadText(a.stdin, "standard input")
	}
	return []byte(argument), nil
}

// readChecks returns none for an empty argument.
func (a *app) readChecks(argument string) ([]assert.Check, error) {
	if argument == "" {
		return nil, nil
	}
	data, err := a.readArgument(argument)
	if err != nil {
		return nil, err
	}
	return macros.DecodeChecks(data)
}

// readOps returns none for an empty argument.
func (a *app) readOps(argument string) ([]act.Op, error) {
	if argument == "" {
		return nil, nil
	}
	data, err := a.readArgument(argument)
	if err != nil {
		return nil, err
	}
	return macros.DecodeOps(data)
}
