package main

import (
	"bytes"
	"io"
	"os"
	"regexp"

	"jev/internal/fault"
)

var traceStart = regexp.MustCompile(`(?is)^\s*<!doctype html>.*<title>jev`)

// checkTracePath refuses a path that cannot be written, or that holds anything but an earlier trace.
func checkTracePath(path string) error {
	info, missing := os.Stat(path)
	if missing == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return unwritableTrace(fault.BadInput, err)
	}
	start, _ := io.ReadAll(io.LimitReader(file, 1024))
	file.Close()
	if missing != nil {
		return os.Remove(path)
	}
	if len(bytes.TrimSpace(start)) > 0 && !traceStart.Match(start) {
		return fault.New(fault.BadInput, "%s exists and is not a trace, so it was left as it is", path).WithHint("give it another name")
	}
	return nil
}

func unwritableTrace(code string, err error) error {
	return fault.New(code, "the trace cannot be written: %v", err).WithHint("give a path in a folder that exists and has room")
}

func saveTrace(path string, trace []byte) error {
	if err := checkTracePath(path); err != nil {
		return err
	}
	if err := os.WriteFile(path, trace, 0o600); err != nil {
		return unwritableTrace(fault.StorageError, err)
	}
	return nil
}

// writeTrace reports whether it did. What was done on the page stands either way.
func (a *app) writeTrace(path string, trace []byte) bool {
	err := saveTrace(path, trace)
	if err != nil {
		printLines(a.stderr, err.Error())
	}
	return err == nil
}
