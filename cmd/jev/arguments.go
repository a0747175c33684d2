package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"jev/assert"
	"jev/internal/fault"
	"jev/internal/spec"
)

// readArgument returns a flag's JSON: inline, @file, or - for standard input.
func (a *app) readArgument(argument string) ([]byte, error) {
	if path, isFile := strings.CutPrefix(argument, "@"); isFile {
		return readFile(path)
	}
	if argument == "-" {
		return readText(a.stdin, "standard input")
	}
	return []byte(argument), nil
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fault.New(fault.BadInput, "%v", err).WithHint("check the path")
	}
	defer file.Close()
	return readText(file, path)
}

func readText(reader io.Reader, name string) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(reader, unicode.BOMOverride(transform.Nop)), spec.MaxBytes+1))
	if err != nil {
		return nil, fault.New(fault.BadInput, "%s cannot be read: %v", name, err).WithHint("check the path")
	}
	if len(text) > spec.MaxBytes {
		return nil, fault.New(fault.BadInput, "%s is over the limit of %d MiB", name, spec.MaxBytes>>20).WithHint("split it")
	}
	return text, nil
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
	return assert.Decode(data)
}

func existingPaths(given []string) ([]string, error) {
	var paths []string
	for _, path := range given {
		absolute, err := filepath.Abs(path)
		if err == nil {
			_, err = os.Stat(absolute)
		}
		if err != nil {
			return nil, fault.New(fault.BadInput, "%v", err).WithHint("check the path")
		}
		paths = append(paths, absolute)
	}
	return paths, nil
}
