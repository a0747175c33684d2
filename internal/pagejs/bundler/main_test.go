package main

import (
	"bytes"
	"os"
	"testing"
)

func TestBundlesAreCurrent(t *testing.T) {
	files, err := build("..")
	if err != nil || len(files) == 0 {
		t.Fatalf("%d bundles: %v", len(files), err)
	}
	for _, file := range files {
		if committed, err := os.ReadFile(file.Path); err != nil || !bytes.Equal(committed, file.Contents) {
			t.Errorf("%s is out of date; run `go generate ./internal/pagejs` (%v)", file.Path, err)
		}
	}
}
