package main

import (
	"net/http"
	"regexp"
	"strings"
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

func TestATokenInAPathIsNotSaved(t *testing.T) {
	const token = "c3k2ab-9fceb02d0ae598e95dc970b74767f193"
	site := testsite.Serve(t, `<button onclick="report(location.pathname); fetch('', {method: 'POST'})">Go</button>`)
	site.Mux.HandleFunc("/reset/", func(w http.ResponseWriter, r *http.Request) {
		r.URL.Path = "/"
		site.Mux.ServeHTTP(w, r)
	})
	sh := newShell(t, "TOKEN=another token")
	printed := sh.run(0, "act", "--url", site.URL+"reset/42/"+token, "--save", "reset", "--ops",
		`[{"op": "click", "name": "Go"}, {"op": "nav", "url": "/reset/7/`+token+`#top"}, {"op": "click", "name": "Go"}]`)
	_, replayLine, _ := strings.Cut(printed, "replay it with")
	shown := replayLine + sh.run(0, "macro", "list") + sh.run(0, "macro", "export", "reset")
	wantText(t, shown, "--secret token=", "/reset/42/{{token}}", "/reset/7/{{token}}")
	shown += sh.run(0, "runs", "show", "last", "--json")
	if strings.Contains(shown, token) {
		t.Errorf("the token is in:\n%s", shown)
	}
	sh.run(0, "macro", "run", "reset", "--secret", "token=TOKEN")
	site.WantReports(t, "/reset/42/"+token, "/reset/7/"+token, "/reset/42/another%20token", "/reset/7/another%20token")
}

func TestARunThatCannotBeSavedIsKeptInAFile(t *testing.T) {
	site := testsite.Serve(t, `<input id="a" aria-label="Count"><input id="b" aria-label="Shelf"><input id="c" aria-label="Note">
		<button onclick="report(a.value + b.value + c.value)">Go</button>`)
	sh := newShell(t)
	printed := sh.run(1, "act", "--url", site.URL, "--save", "stock", "--param", "n=1", "--param", "note=old", "--ops", `[
		{"op": "type", "name": "Count", "text": "1"}, {"op": "type", "name": "Shelf", "text": "1"},
		{"op": "type", "name": "Note", "text": "old"}, {"op": "click", "name": "Go"}]`)
	sh.run(0, "macro", "import", regexp.MustCompile(`[^ ]+\.yaml`).FindString(printed))
	sh.run(0, "macro", "run", "stock", "--param", "note=new")
	site.WantReports(t, "11old", "11new")
}
