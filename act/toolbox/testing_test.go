package toolbox_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"jev/agent"
	"jev/agent/agenttest"
	"jev/assert"
	"jev/internal/testsite"
)

// TestTestersOps runs on both engines, each of which is started once.
func TestTestersOps(t *testing.T) {
	trials := map[string]func(b *tab, isFirefox bool){
		"route": tryRoutes, "fetch": tryFetch, "setup": trySetup, "clipboard": tryClipboard, "baseline": tryBaseline, "speed": trySpeed,
	}
	firefox, err := agent.Launch(t.Context(), agent.Options{Browser: "firefox", Folder: folder, AllowJS: true})
	if err != nil {
		t.Fatal(err)
	}
	defer firefox.Close()
	for engine, b := range map[string]*agent.Browser{"chromium": shared, "firefox": firefox} {
		for name, try := range trials {
			t.Run(engine+"/"+name, func(t *testing.T) {
				session, err := b.Open(t.Context())
				if err != nil {
					t.Fatal(err)
				}
				defer session.Close()
				try(&tab{Session: session, t: t}, b == firefox)
			})
		}
	}
}

// echoSite answers /echo with what it was sent.
func echoSite(t *testing.T, page string) *testsite.Site {
	site := testsite.Serve(t, page)
	site.Mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s|%s|%s|%s", r.Method, r.Header.Get("Cookie"), r.Header.Get("X-Tenant"), body)
	})
	return site
}

func tryRoutes(b *tab, isFirefox bool) {
	site := echoSite(b.t, `<p>Shop`)
	ask := func(url, want string) {
		b.t.Helper()
		b.wantJS(`fetch("`+url+`", {method: "PUT"}).then(async (r) => r.status + " " + await r.text(), () => "failed")`, quote(want))
	}
	b.do(goTo(site.URL) + `, {"op": "route", "url": "/echo*", "status": 202, "text": "busy"}, {"op": "route", "url": "*?ad", "action": "block"}`)
	ask("/echo", "202 busy")
	ask(site.OtherURL+"echo", "202 busy")
	ask("/echo?ad", "failed")
	b.do(`{"op": "route", "url": "/echo*", "action": "remove"}`)
	ask("/echo", "200 PUT|||")
	change := `{"op": "route", "url": "/echo", "action": "change", "headers": {"X-Tenant": "north"}}`
	if isFirefox {
		b.refuses("unsupported", change)
	} else {
		b.do(change)
		ask("/echo", "200 PUT||north|")
	}
	b.do(`{"op": "route", "url": "/app.js", "text": "window.ran = true"}`)
	b.wantJS(`new Promise((done) => document.head.append(Object.assign(document.createElement("script"),
		{src: "/app.js", onload: () => done("ran"), onerror: () => done("refused")})))`, `"refused"`)
	b.refuses("bad_input", `{"op": "route", "url": "echo"}`)
	b.batch.Untrusted = true
	b.refuses("needs_confirmation", `{"op": "route", "url": "/echo", "text": "Saved"}`)
}

func tryFetch(b *tab, _ bool) {
	site := echoSite(b.t, `<script>document.cookie = "user=kim"</script>`)
	site.Mux.Handle("/away", http.RedirectHandler(site.OtherURL+"report", http.StatusFound))
	wantAll(b.t, b.do(goTo(site.URL)+`, {"op": "fetch", "url": "/echo"}`), "200", "GET|user=kim")
	b.refuses("needs_confirmation", `{"op": "fetch", "url": "/report", "method": "POST", "text": "unapproved"}`)
	b.refuses("blocked_by_policy", `{"op": "fetch", "url": "`+site.OtherURL+`report"}`)
	b.refuses("navigation_failed", `{"op": "fetch", "url": "/away"}`)
	b.refuses("refused", `{"op": "fetch", "url": "/missing"}`)
	b.batch.Approve = []string{"DELETE /echo"}
	saved := b.do(`{"op": "fetch", "url": "/echo", "method": "DELETE", "text": "å", "path": "answer.txt"}`)
	wantAll(b.t, contents(b.t, saved), "DELETE|user=kim||å")
	site.WantReports(b.t)
}

func trySetup(b *tab, _ bool) {
	site := echoSite(b.t, `<script>window.seen = window.early + " " + document.cookie</script>`)
	b.batch.URL = site.URL
	b.batch.Setup = agenttest.Ops(b.t, `[{"op": "init_script", "js": "window.early = 1"}, {"op": "cookie", "name": "consent", "value": "yes"}]`)
	b.wantJS("seen", `"1 consent=yes"`)
	b.do(`{"op": "cookie", "cookie": "consent"}, {"op": "emulate", "network": "offline"}`)
	b.refuses("navigation_failed", `{"op": "fetch", "url": "/echo"}`)
	wantAll(b.t, b.do(`{"op": "emulate", "network": "online"}, {"op": "fetch", "url": "/echo"}`), "GET|||")
}

func tryClipboard(b *tab, _ bool) {
	site := testsite.Serve(b.t, `<button onclick="navigator.clipboard.writeText('link-1')">Share</button> <input id="old" aria-label="Old" value="link-2">
		<button onclick="old.select(); document.execCommand('copy')">Legacy</button> <input id="into" aria-label="Into">`)
	b.refuses("not_found", goTo(site.URL)+`, {"op": "clipboard"}`)
	b.do(`{"op": "clipboard", "text": "given"}`)
	b.wantJS("navigator.clipboard.readText()", `"given"`)
	wantAll(b.t, b.do(`{"op": "click", "name": "Share"}, {"op": "clipboard"}`), "link-1")
	b.do(`{"op": "reload"}, {"op": "click", "name": "Legacy"}, {"op": "reload"}, {"op": "paste", "name": "Into"}`)
	b.wantJS("into.value", `"link-2"`)
}

func tryBaseline(b *tab, isFirefox bool) {
	site := testsite.Serve(b.t, `<p id="total">Total 40`)
	name := fmt.Sprint("cart-", isFirefox)
	b.do(goTo(site.URL) + `, {"op": "screenshot", "path": "` + name + `.png"}`)
	holds := func(check assert.Check) bool {
		check.Type = "screenshot_matches"
		return b.Act(b.t.Context(), agent.Batch{Checks: []assert.Check{check}}).Error == nil
	}
	if !holds(assert.Check{Baseline: name + ".png"}) {
		b.t.Error("the same page does not match")
	}
	b.do(`{"op": "eval", "js": "total.textContent = 'Total 41'"}`)
	if !holds(assert.Check{Baseline: name + ".png", Tolerance: 1}) || !holds(assert.Check{Baseline: name + ".png", Not: true}) {
		b.t.Error("one digit is no difference, or more than one percent")
	}
	wantAll(b.t, contents(b.t, filepath.Join(folder, name+".diff.png")), "PNG")
	b.refuses("not_found", `{"op": "screenshot", "baseline": "none.png"}`)
}

func trySpeed(b *tab, isFirefox bool) {
	site := testsite.Serve(b.t, `<h1>Slow</h1>`)
	var vitals map[string]*float64
	output := b.do(goTo(site.URL+"?delay=200ms") + `, {"op": "wait", "ms": 300}, {"op": "vitals"}`)
	if json.Unmarshal([]byte(output), &vitals) != nil || vitals["fcp_ms"] == nil || *vitals["ttfb_ms"] < 200 {
		b.t.Errorf("the vitals are %s", output)
	}
	if isFirefox {
		b.refuses("unsupported", `{"op": "perf_trace", "action": "start"}`)
		b.refuses("unsupported", `{"op": "emulate", "network": "4g"}`)
		return
	}
	b.do(`{"op": "emulate", "network": "slow-4g"}`)
	b.wantJS(`(async (start) => (await fetch("/none"), performance.now() - start > 500))(performance.now())`, "true")
	b.batch.Secrets = []agent.Secret{{Name: "pw", Value: "tulip-4417", Origins: []string{site.URL}}}
	trace := contents(b.t, b.do(`{"op": "perf_trace", "action": "start"}, {"op": "eval", "js": "fetch('/echo?q=tulip' + '-4417').then(() => 1)"},
		{"op": "perf_trace", "action": "stop"}`))
	if !json.Valid([]byte(trace)) {
		b.t.Error("the trace is not JSON")
	}
	wantAll(b.t, trace, `"traceEvents"`, "ResourceSendRequest", "/echo?q=")
	wantNone(b.t, trace, "tulip-4417")
}

func TestAHARAndAVideoHoldNoSecret(t *testing.T) {
	// Text that is drawn at all is drawn in red.
	site := testsite.Serve(t, `<form action="/hop"><input type="password" name="word" aria-label="Password"><button>Go</button></form>`,
		"/next", `<body style="background: blue"><p style="color: red; font: bold 120px sans-serif">tulip-4417</p>`)
	site.Mux.HandleFunc("/hop", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Echo", r.FormValue("word"))
		w.Header().Set("X-Auth", "short")
		http.Redirect(w, r, "/next?q="+r.FormValue("word"), http.StatusFound)
	})
	out := t.TempDir()
	options := agent.Options{HAR: out + "/run.har", Video: out + "/run.webm", Width: 640, Height: 480}
	session, err := agent.Open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	b := &tab{session, t, agent.Batch{URL: site.URL, Inputs: agent.Inputs{Secrets: []agent.Secret{{Name: "pw", Value: "tulip-4417"}}}}}
	b.do(`{"op": "type", "name": "Password", "text": "{{pw}}", "submit": true}`)
	b.refuses("blocked_by_policy", `{"op": "init_script", "js": "1"}`)
	b.refuses("blocked_by_policy", `{"op": "route", "url": "*", "text": "<script>", "headers": {"content-type": "text/html"}}`)
	if err := session.Close(); err != nil {
		t.Fatal(err)
	}
	har := contents(t, options.HAR)
	wantAll(t, har, `"status": 302`, `"redirectURL": "/next?q=`, "X-Echo", "User-Agent")
	wantNone(t, har, "tulip", "short")
	pixels, err := exec.Command("ffmpeg", "-v", "error", "-i", options.Video, "-s", "160x120", "-f", "rawvideo", "-pix_fmt", "rgb24", "-").Output()
	var red, blue int
	for pixel := range slices.Chunk(pixels, 3) {
		if pixel[0] > 180 && pixel[2] < 80 {
			red++
		} else if pixel[2] > 180 && pixel[0] < 80 {
			blue++
		}
	}
	if err != nil || red > 0 || blue == 0 {
		t.Errorf("the video has %d pixels of the secret and %d of its page: %v", red, blue, err)
	}
}
