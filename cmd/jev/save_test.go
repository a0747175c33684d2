package main

import (
	"testing"

	"jev/internal/testsite"
)

func TestTheReplayLineHoldsWhatTheRunNeeded(t *testing.T) {
	site := testsite.Serve(t, `<button onclick="confirm('Delete this note?') && report('deleted')">Delete note</button>`)
	sh := newShell(t)
	output := sh.run(0, "act", "--url", site.URL, "--save", "tidy", "--profile", "mine",
		"--ops", `[{"op": "click", "name": "Delete note", "confirm": true}, {"op": "dialog"}]`)
	wantText(t, output, "jev macro run tidy --approve 'Delete note' --profile mine\n")
	sh.run(0, "macro", "run", "tidy", "--approve", "Delete note", "--profile", "mine")
	site.WantReports(t, "deleted", "deleted")
}
