package toolbox_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"jev/agent"
	"jev/internal/browser"
	"jev/internal/testsite"
)

func TestADownloadTakesTheNameThatIsAskedFor(t *testing.T) {
	site := testsite.Serve(t, `<a href="data:text/csv,rows" download="export-4417.csv">Export</a>`)
	output := open(t, site.URL).do(`{"op": "click", "name": "Export"}, {"op": "wait_for_download", "path": "nightly.csv"}`)
	wantAll(t, output, "nightly.csv")
	left, _ := filepath.Glob(filepath.Join(folder, "export-4417*"))
	if contents(t, filepath.Join(folder, "nightly.csv")) != "rows" || left != nil {
		t.Errorf("the folder also has %v", left)
	}
}

func TestAStorageStateKeepsPartitionsAndNamesWhatItLeavesOut(t *testing.T) {
	site := testsite.Serve(t, `<p>Home`)
	b := open(t, site.URL)
	b.wantJS(`new Promise((done) => {
		document.cookie = "chip=1; Secure; SameSite=None; Partitioned";
		indexedDB.open("app").onsuccess = () => done(1);
	})`, "1")
	path, note, _ := strings.Cut(b.do(`{"op": "storage", "action": "save"}`), "\n")
	wantAll(t, note, "IndexedDB")
	again := open(t, site.URL).do(`{"op": "storage", "action": "load", "path": ` + quote(path) + `}, {"op": "storage", "action": "save"}`)
	wantAll(t, contents(t, again), `"partitionKey": "http://`, `"_crHasCrossSiteAncestor": false`)
}

// TestSites shares each browser among its trials. The whole Chromium has a PDF viewer and a sign-in box.
func TestSites(t *testing.T) {
	page := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "<p>Served over ", r.Proto) })
	intranet := httptest.NewUnstartedServer(page)
	intranet.EnableHTTP2 = true
	intranet.StartTLS()
	defer intranet.Close()
	whole, err := browser.Find("chromium", true)
	if err != nil {
		t.Fatal(err)
	}
	for _, program := range []string{whole, "firefox"} {
		t.Run(filepath.Base(program), func(t *testing.T) {
			session, err := agent.Open(t.Context(), agent.Options{Browser: program, Folder: t.TempDir(), CACert: intranet.Certificate().Raw})
			if err != nil {
				t.Fatal(err)
			}
			defer session.Close()
			b := &tab{Session: session, t: t}
			wantAll(t, b.do(goTo(intranet.URL)+`, {"op": "read"}`), "HTTP/2")
			misnamed := b.refuses("navigation_failed", goTo(strings.Replace(intranet.URL, "127.0.0.1", "localhost", 1)))
			wantAll(t, misnamed.Error.Message, "certificate", "not localhost")
			tryChallenges(b)
			tryMarkupRoots(b)
			tryPDF(b)
		})
	}
	wantAll(t, open(t, "").refuses("navigation_failed", goTo(intranet.URL)).Error.Hint, "--ca-cert")
}

func goTo(url string) string { return `{"op": "nav", "url": ` + quote(url) + `}` }

func tryChallenges(b *tab) {
	site := testsite.Serve(b.t, "")
	site.Mux.HandleFunc("/ask/{scheme}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("WWW-Authenticate", r.PathValue("scheme")+` realm="desk"`)
		http.Error(w, "Sign in below", http.StatusUnauthorized)
	})
	refusal := b.refuses("navigation_failed", goTo(site.URL+"ask/Basic")).Error
	wantAll(b.t, refusal.Message+refusal.Hint, "401", `"op": "auth"`)
	wantAll(b.t, b.do(goTo(site.URL+"ask/Bearer")+`, {"op": "read"}`), "Sign in below")
}

func tryMarkupRoots(b *tab) {
	root := func(inside string) string {
		return `<template shadowrootmode="closed">` + inside + `<slot></slot></template>`
	}
	host := `<p style="height: 90px">` + root(`<span>`+root(`<button onclick="report('pressed')">Inner</button>`)+`Text</span>`) + `<b>Light</b></p>`
	large := strings.Repeat("<i></i>", 1000) + `<x-card>` + root("") + `<b>Card</b></x-card>` + host
	site := testsite.Serve(b.t, host, "/large", large)
	for _, path := range []string{"", "large"} {
		b.do(goTo(site.URL+path) + `, {"op": "click", "name": "Inner"}`)
	}
	site.WantReports(b.t, "pressed", "pressed")
}

func tryPDF(b *tab) {
	site := testsite.Serve(b.t, `<a href="/bill.pdf">Bill</a>`)
	site.Mux.HandleFunc("/bill.pdf", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "%PDF-1.4\n") })
	wantAll(b.t, b.do(goTo(site.URL)+`, {"op": "click", "name": "Bill"}, {"op": "wait_for_download"}`), "bill.pdf")
}
