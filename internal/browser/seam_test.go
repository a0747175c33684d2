package browser_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"

	"jev/internal/browser"
	"jev/internal/browser/bidi"
	"jev/internal/browser/cdp"
	"jev/internal/egress"
	"jev/internal/pagejs"
	"jev/internal/testsite"
)

const patience = 30 * time.Second

// page is a tab in a context of its own.
type page struct {
	browser.Tab
	*testing.T
	context   browser.Context
	isFirefox bool
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (p page) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p page) open(url string) {
	p.Helper()
	p.check(p.Navigate(p.Context(), url))
	p.await(func(state browser.State) bool { return state.Stage == browser.Loaded && state.URL == url })
}

func (p page) await(ready func(browser.State) bool) {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.Context(), patience)
	defer cancel()
	if err := p.Tracker().Await(ctx, ready); err != nil {
		p.Fatalf("%v at %+v with %+v", err, p.Tracker().State(), p.Tracker().Exchanges(time.Time{}))
	}
}

func (p page) eval(script string) string {
	p.Helper()
	value, err := p.Top().Eval(p.Context(), script)
	p.check(err)
	return string(value)
}

func TestTheSeam(t *testing.T) {
	launchers := map[string]func(context.Context, browser.Options) (browser.Browser, error){"chromium": cdp.Launch, "firefox": bidi.Launch}
	trials := map[string]func(page){"traffic": traffic, "rules": rules, "input": input}
	for name, launch := range launchers {
		proxy := must(egress.Start(egress.Rules{}, nil))
		b := must(launch(t.Context(), browser.Options{
			Path: must(browser.Find(name, false)), Proxy: proxy.Addr(), ProxyPassword: proxy.Password(),
			NoSandbox: true, Width: 800, Height: 600, Scripts: pagejs.Scripts(),
		}))
		for trial, run := range trials {
			t.Run(name+"/"+trial, func(t *testing.T) {
				tabs := must(b.Context(t.Context(), true))
				defer tabs.Close(t.Context())
				run(page{must(tabs.NewTab(t.Context())), t, tabs, name == "firefox"})
			})
		}
		_, _ = b.Close(), proxy.Close()
	}
}

func traffic(p page) {
	site := testsite.Serve(p.T, `<form method="post" action="/hop"></form>`, "/next", "Next", "/slow", "")
	site.Mux.Handle("/hop", http.RedirectHandler("/next", http.StatusSeeOther))
	site.Mux.HandleFunc("/socket", func(w http.ResponseWriter, r *http.Request) {
		conn := must(websocket.Accept(w, r, nil))
		defer func() { _ = conn.CloseNow() }()
		kind, message, _ := conn.Read(r.Context())
		_ = conn.Write(r.Context(), kind, message)
	})
	p.open(site.URL)
	mark := time.Now()
	p.eval(`(async () => {
		await (await fetch("/missing", { method: "PUT" })).text();
		const worker = new Worker(URL.createObjectURL(new Blob(["fetch(origin + '/next', { method: 'PATCH' }).then((r) => r.text()).then(postMessage)"])));
		await new Promise((done) => worker.onmessage = done);
		const socket = new WebSocket("ws://" + location.host + "/socket");
		socket.onopen = () => socket.send("ping");
		await new Promise((done) => socket.onmessage = done);
		report("sent");
		fetch("/slow?delay=1m");
	})()`)
	p.await(func(browser.State) bool {
		list := p.Tracker().Exchanges(mark)
		return slices.ContainsFunc(list, func(x browser.Exchange) bool { return x.Kind == browser.Beacon && !x.Pending() }) &&
			slices.ContainsFunc(list, func(x browser.Exchange) bool { return strings.Contains(x.URL, "slow") && x.Pending() })
	})
	p.eval(`setTimeout(() => document.forms[0].submit())`)
	p.await(func(state browser.State) bool { return state.Stage == browser.Loaded && state.URL == site.URL+"next" })
	var got []string
	for _, x := range p.Tracker().Exchanges(mark) {
		if x.Kind != browser.Other {
			got = append(got, fmt.Sprintln(x.Method, strings.TrimPrefix(x.URL, site.URL), x.Kind, x.Top, x.Hop, x.Status, x.Answered.IsZero()))
		}
		if strings.Contains(x.URL, "slow") && x.Pending() {
			p.Error("a request of the page that was left is still pending")
		}
	}
	want := []string{
		fmt.Sprintln("GET next", browser.Document, true, 1, 200, false),
		fmt.Sprintln("GET slow?delay=1m", browser.Fetch, false, 0, 0, true),
		fmt.Sprintln("PATCH next", browser.Fetch, false, 0, 200, false),
		fmt.Sprintln("POST hop", browser.Document, true, 0, 303, false),
		fmt.Sprintln("POST report", browser.Beacon, false, 0, 200, false),
		fmt.Sprintln("PUT missing", browser.Fetch, false, 0, 404, false),
	}
	slices.Sort(got)
	if !slices.Equal(got, want) {
		p.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if frames := p.Tracker().SocketFrames(mark); !p.isFirefox && (len(frames) != 2 || !frames[0].Sent || frames[1].Sent) {
		p.Errorf("the socket's frames are %v", frames)
	}
}

func rules(p page) {
	site := testsite.Serve(p.T, `<form method="post" action="/item"><input name="_method" value="delete"></form><iframe src="OTHER/frame"></iframe>`,
		"/frame", `<script>fetch("/item", { method: "DELETE" }).catch(() => report("frame"))</script>`)
	site.Mux.HandleFunc("/item", func(_ http.ResponseWriter, r *http.Request) { p.Errorf("%s reached the site", r.Method) })
	site.Mux.HandleFunc("/worker.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprint(w, `onactivate = () => clients.claim(); onfetch = (event) => event.respondWith(fetch(event.request))`)
	})
	var mu sync.Mutex
	var seen []string
	remove, err := p.context.Intercept(p.Context(), browser.Rule{Decide: func(r browser.Outgoing) browser.Verdict {
		if strings.HasSuffix(r.URL, "/mocked") {
			return browser.Verdict{Answer: &browser.Answer{Status: 201, Body: []byte("made up")}}
		}
		if !strings.HasSuffix(r.URL, "/item") {
			return browser.Verdict{}
		}
		mu.Lock()
		defer mu.Unlock()
		seen = append(seen, fmt.Sprintf("%s %v %s %s", r.Method, r.Top, r.Header.Get("X-Note"), r.Body))
		return browser.Verdict{Block: true}
	}})
	p.check(err)
	p.open(site.URL)
	site.WantReports(p.T, "frame")
	const mocked = `fetch("/mocked").then(async (r) => r.status + await r.text())`
	if got := p.eval(mocked); got != `"201made up"` {
		p.Errorf("the answer was %s", got)
	}
	p.eval(`fetch("/item", { method: "POST", headers: { "X-Note": "hi" }, body: "text" }).catch(() => {})`)
	before := p.Tracker().State().Navigations
	p.eval(`window.same = true; setTimeout(() => document.forms[0].submit())`)
	p.await(func(state browser.State) bool { return state.Navigations > before && state.Stage == browser.Loaded })
	if state := p.Tracker().State(); p.eval("window.same") != "true" || state.URL != site.URL || state.Failure != "" {
		p.Errorf("the page did not stay: %+v", state)
	}
	p.eval(`navigator.serviceWorker && new Promise((done) => {
		navigator.serviceWorker.oncontrollerchange = () => done();
		navigator.serviceWorker.register("/worker.js");
	})`)
	p.eval(`fetch("/item", { method: "DELETE", headers: { "X-Note": "worker" } }).catch(() => {})`)
	mu.Lock()
	if want := []string{"DELETE false  ", "POST false hi text", "POST true  _method=delete", "DELETE false worker "}; !slices.Equal(seen, want) {
		p.Errorf("the rule saw %q, want %q", seen, want)
	}
	mu.Unlock()
	remove()
	if got := p.eval(mocked); !strings.HasPrefix(got, `"404`) {
		p.Errorf("with the rule removed, the answer was %s", got)
	}
}

func input(p page) {
	site := testsite.Serve(p.T, `<style>body { margin: 0 } body > * { display: block; height: 100px; width: 300px; margin: 0; box-sizing: border-box }</style>
		<div onclick="report('click ' + event.shiftKey + event.altKey)"></div>
		<div draggable="true" ondragstart="event.dataTransfer.setData('text/plain', 'card'); zone.style.pointerEvents = ''">Card</div>
		<div id="zone" style="pointer-events: none" ondragover="event.preventDefault()" ondrop="event.preventDefault();
			const [file] = event.dataTransfer.files; file ? file.text().then(report) : report(event.dataTransfer.getData('text/plain'))"></div>
		<textarea id="editor" onpaste="event.preventDefault(); report(event.clipboardData.getData('text/plain'))"></textarea>
		<textarea id="plain"></textarea>`)
	p.open(site.URL)
	ctx, row := p.Context(), func(n float64) browser.Point { return browser.Point{X: 20, Y: n*100 + 10} }
	p.check(p.Click(ctx, row(0), "left", 1, "Shift", "Alt"))
	p.check(p.Click(ctx, row(0), "left", 1))
	grip := must(p.Grab(ctx, row(1)))
	p.check(grip.Move(ctx, row(1.1), row(1.2), row(1.5)))
	if got := p.eval("zone.style.pointerEvents"); got != `""` {
		p.Errorf("in the middle of the drag the zone has %s", got)
	}
	p.check(grip.Move(ctx, row(2), row(2.1)))
	p.check(grip.Release(ctx))
	path := filepath.Join(p.TempDir(), "note.txt")
	p.check(os.WriteFile(path, []byte("dropped"), 0o600))
	p.check(p.DropFiles(ctx, row(2), []string{path}))
	for n := range 2 {
		p.check(p.Click(ctx, row(3+float64(n)), "left", 1))
		p.check(p.Paste(ctx, "a:\n  b: {"))
	}
	site.WantReports(p.T, "click truetrue", "click falsefalse", "card", "dropped", "a:\n  b: {")
	if got := p.eval("[editor.value, plain.value]"); got != `["","a:\n  b: {"]` {
		p.Errorf("the fields hold %s", got)
	}
}
