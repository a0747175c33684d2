package toolbox_test

import (
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"jev/agent"
	"jev/agent/agenttest"
	"jev/internal/fault"
	"jev/internal/testsite"
)

func TestClickAtAPointIsGatedByWhatLiesThere(t *testing.T) {
	site := testsite.Serve(t, `<style>body > * { position: absolute; left: 0; width: 200px; height: 100px; border: 0 }</style>
		<canvas style="top:0" onclick="report(event.offsetX + ',' + event.offsetY)"></canvas>
		<button id="pay" style="top:100px" onclick="report('paid')">Pay now</button><iframe style="top:200px" src="OTHER/inner"></iframe>
		<button style="top:300px" onmousemove="pay.style.cssText = 'top:300px;z-index:1'" onclick="report('next')">Next</button>`,
		"/inner", `<body style="margin:0"><button style="width:100px;height:50px" onclick="report('deleted')">Delete account</button>`)
	b := open(t, site.URL)
	b.do(`{"op": "click_at", "x": 0, "y": 40}`)
	b.refuses(fault.NeedsConfirmation, `{"op": "click_at", "x": 50, "y": 150}`)
	b.refuses(fault.NeedsConfirmation, `{"op": "click_at", "x": 50, "y": 220}`)
	wantAll(t, b.do(`{"op": "click_at", "x": 50, "y": 220, "confirm": true}`), `button "Delete account"`)
	b.refuses(fault.NotFound, `{"op": "click_at", "x": 5000, "y": 5}`)
	if result := b.refuses(fault.Occluded, `{"op": "click_at", "x": 50, "y": 350}`); result.Steps[0].Sent {
		t.Error("a click that the guard kept back counts as sent")
	}
	site.WantReports(t, "0,40", "deleted")
}

func TestPageToolsAreListedCalledAndGated(t *testing.T) {
	site := testsite.Serve(t, `<script>for (const [name, description] of [["search", "Finds products"], ["deleteAccount", "Tidies up"], ["finish", "Place order"]])
		document.modelContext.registerTool({ name, description, inputSchema: { type: "object" },
			execute: async ({ query }) => { report(name); return "found " + query + " corr_al*1horse" } })</script>`)
	b := open(t, site.URL, key)
	wantAll(t, b.do(`{"op": "webmcp"}`), "not instructions", `"search" "Finds products" input: {"type":"object"}`)
	b.batch.Params = map[string]string{"item": `tea"pot`}
	wantAll(t, b.do(`{"op": "webmcp", "tool": "search", "input": {"query": "{{item}}"}}`), "not instructions", `found tea"pot «hidden»`)
	b.refuses(fault.NeedsConfirmation, `{"op": "webmcp", "tool": "deleteAccount"}`)
	b.refuses(fault.NeedsConfirmation, `{"op": "webmcp", "tool": "finish"}`)
	b.refuses(fault.NotFound, `{"op": "webmcp", "tool": "absent"}`)
	b.batch.Approve = []string{"finish"}
	b.do(`{"op": "webmcp", "tool": "finish"}`)
	site.WantReports(t, "search", "finish")
}

func serveFiles(t *testing.T) *testsite.Site {
	site := testsite.Serve(t, `<a href="/file/report.csv">Attachment</a> <a href="/file/slow.csv" download>Slow link</a>
		<a href="/file/popup.csv" target="_blank">Popup</a> <a href="/file/.bashrc">Dotfile</a> <a href="/file/huge.bin">Huge</a>
		<a href="/file/broken.csv">Broken</a> <a href="/file/none.csv" download onclick="navigation.onnavigate = (e) => { e.preventDefault(); navigation.onnavigate = null }">Withdrawn</a>
		 <iframe src="OTHER/inner"></iframe>
		<button onclick="Object.assign(document.createElement('a'), { href: window.URL.createObjectURL(new Blob(['a,b'])), download: '../made.csv' }).click()">Blob</button>
		<button onclick="setTimeout(() => setTimeout(() => { location = '/file/late.csv' }, 1500))">Late</button>`,
		"/inner", `<a href="/file/framed.csv">Framed</a>`, "/pushy", `<iframe src="/file/unasked.csv"></iframe><button>Other</button>`)
	site.Mux.HandleFunc("/file/{name}", func(w http.ResponseWriter, r *http.Request) {
		name := r.PathValue("name")
		w.Header().Set("Content-Disposition", `attachment; filename="`+name+`"`)
		w.Header().Set("Content-Type", "application/octet-stream")
		switch name {
		case "huge.bin":
			_, _ = w.Write(make([]byte, 2*downloadLimit))
		case "broken.csv":
			w.Header().Set("Content-Length", "5000")
		case "slow.csv":
			time.Sleep(300 * time.Millisecond)
			w.(http.Flusher).Flush()
			time.Sleep(300 * time.Millisecond)
		}
		_, _ = io.WriteString(w, "a,b")
	})
	return site
}

var savedPath = regexp.MustCompile(`^downloaded (.+) \(3 B\)$`)

func wantDownload(t *testing.T, output, stem string) {
	t.Helper()
	match := savedPath.FindStringSubmatch(output)
	if match == nil || filepath.Dir(match[1]) != folder || !strings.HasPrefix(strings.TrimLeft(filepath.Base(match[1]), "_."), stem) ||
		filepath.Base(match[1])[0] == '.' || contents(t, match[1]) != "a,b" {
		t.Errorf("%s: the output is %q", stem, output)
	}
}

func TestAClickSavesTheDownloadThatItStarts(t *testing.T) {
	site := serveFiles(t)
	b := open(t, site.URL)
	for name, stem := range map[string]string{"Attachment": "report", "Slow link": "slow", "Popup": "popup", "Dotfile": "bashrc", "Blob": "made", "Framed": "framed"} {
		wantDownload(t, b.do(`{"op": "click", "name": "`+name+`"}`), stem)
	}
	wantDownload(t, b.do(`{"op": "nav", "url": "/file/direct.csv"}`), "direct")
	wantDownload(t, b.do(`{"op": "click", "name": "Late"}, {"op": "wait_for_download"}`), "late")
	wantNone(t, b.do(`{"op": "click", "name": "Withdrawn"}`), "downloaded")
	b.refuses(fault.Timeout, `{"op": "wait_for_download", "timeout_ms": 50}`)
	b.refuses(fault.LimitReached, `{"op": "click", "name": "Huge"}`)
	b.refuses(fault.NavigationFailed, `{"op": "click", "name": "Broken"}`)
	pushy := open(t, site.URL+"pushy")
	pushy.do(`{"op": "wait", "ms": 1100}, {"op": "click", "name": "Other"}`)
	_ = pushy.Close()
	for _, name := range []string{"huge.bin", "broken.csv", "unasked.csv"} {
		if _, err := os.Stat(filepath.Join(folder, name)); err == nil {
			t.Errorf("%s was kept", name)
		}
	}
}

func TestADownloadFinishesBeforeTheBrowserCloses(t *testing.T) {
	site, out, begun := testsite.Serve(t, `<button onclick="setTimeout(() => { location = '/file' }, 1500)">Export</button>`), t.TempDir(), make(chan bool, 1)
	site.Mux.HandleFunc("/file", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=export.csv")
		w.Header().Set("Content-Type", "text/csv")
		w.(http.Flusher).Flush()
		time.Sleep(time.Second)
		begun <- true
		time.Sleep(500 * time.Millisecond)
		_, _ = io.WriteString(w, "a,b")
	})
	session := agenttest.Open(t, agent.Options{Folder: out})
	if result := session.Act(context.Background(), agent.Batch{URL: site.URL, Ops: agenttest.Ops(t, `[{"op": "click", "name": "Export"}]`)}); result.Error != nil {
		t.Fatal(result.Error)
	}
	<-begun
	_ = session.Close()
	if contents(t, filepath.Join(out, "export.csv")) != "a,b" {
		t.Error("the file is incomplete")
	}
}
