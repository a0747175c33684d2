package enginetest

import (
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"jev/agent"
	"jev/internal/fault"
	"jev/internal/testsite"
)

func history(t *testing.T, e *engine) {
	site := testsite.Serve(t, `<a href="/hop">Next</a> <a href="#part">Part</a> <button onclick="history.pushState(0, '', '/pushed')">Push</button>`,
		"/next", `<form action="/posted?delay=200ms" method="post"><input aria-label="Search"></form>`, "/posted", `<script>report("posted")</script>`)
	site.Mux.Handle("/hop", http.RedirectHandler("/next", http.StatusFound))
	e.wantError(t, site.URL, `{"op": "back"}`, fault.NavigationFailed)
	for _, move := range [][2]string{
		{`{"op": "click", "name": "Part"}`, "#part"}, {`{"op": "back"}`, ""}, {`{"op": "click", "name": "Push"}`, "pushed"}, {`{"op": "back"}`, ""},
		{`{"op": "click", "name": "Next"}`, "next"}, {`{"op": "back"}`, ""}, {`{"op": "forward"}`, "next"}, {`{"op": "reload"}`, "next"},
		{`{"op": "type", "name": "Search", "text": "x", "submit": true, "confirm": true}`, "posted?delay=200ms"},
	} {
		e.wantURL(t, move[0], site.URL+move[1])
	}
	e.wantError(t, "", `{"op": "forward"}`, fault.NavigationFailed)
	e.wantError(t, "", `{"op": "reload"}`, fault.NeedsConfirmation)
	e.do(t, "", `{"op": "reload", "confirm": true}`)
	site.WantReports(t, "posted", "posted")
}

func loads(t *testing.T, e *engine) {
	site := testsite.Serve(t, `<a href="/nothing">Nothing</a> <a href="/file">File</a> <a href="mailto:kim@example.org">Mail</a>
		<button onclick="report('still here')">Stay</button>`, "/slow", `Slow`)
	site.Mux.HandleFunc("/nothing", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	site.Mux.HandleFunc("/file", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=a.txt")
		_, _ = w.Write([]byte("text"))
	})
	untrusted := httptest.NewUnstartedServer(http.NotFoundHandler())
	untrusted.StartTLS()
	e.wantError(t, "", `{"op": "nav", "url": "`+untrusted.URL+`"}`, fault.NavigationFailed)
	untrusted.Close()
	e.wantError(t, "", `{"op": "nav", "url": "`+untrusted.URL+`"}`, fault.NavigationFailed)
	e.wantError(t, site.URL, `{"op": "nav", "url": "/slow?delay=1m", "timeout_ms": 500}`, fault.Timeout)
	e.try(t, "", `{"op": "click", "name": "Mail"}`)
	e.wantURL(t, `{"op": "click", "name": "Nothing"}, {"op": "click", "name": "File"}, {"op": "click", "name": "Stay"}`, site.URL)
	site.WantReports(t, "still here")
}

func tabs(t *testing.T, e *engine) {
	site := testsite.Serve(t, `<a href="/link" target="_blank">Link</a> <button onclick="window.open('/popup')">Popup</button>
		<label>Note <input onfocus="report('focus')"></label>`,
		"/link", `Link`, "/popup", `<button onclick="requestAnimationFrame(() => window.close())">Done</button>`)
	e.do(t, site.URL, `{"op": "wait_for_load"}`)
	e.wantURL(t, `{"op": "click", "name": "Link"}`, site.URL+"link")
	e.wantURL(t, `{"op": "tab", "action": "close"}`, site.URL)
	e.wantURL(t, `{"op": "click", "name": "Popup"}`, site.URL+"popup")
	e.wantURL(t, `{"op": "click", "name": "Done"}, {"op": "wait_for_ref", "name": "Note"}`, site.URL)
	e.wantURL(t, `{"op": "tab", "action": "new", "url": "/link"}`, site.URL+"link")
	e.wantValue(t, "[document.hasFocus(), innerWidth, innerHeight]", "[true,900,700]")
	e.do(t, "", `{"op": "tab", "action": "switch", "index": 0}, {"op": "type", "name": "Note", "text": "x"}`)
	site.WantReports(t, "focus")
	e.do(t, "", `{"op": "tab", "action": "close"}, {"op": "tab", "action": "close"}`)
	e.wantURL(t, `{"op": "nav", "url": "`+site.URL+`"}`, site.URL)
}

func contexts(t *testing.T, e *engine) {
	site := testsite.Serve(t, `<script>report(location.search + document.cookie.includes("seen") + localStorage.length); document.cookie = "seen=1"; localStorage.seen = 1</script>`)
	e.do(t, site.URL+"?first", `{"op": "nav", "url": "?again"}`)
	own, err := e.browser.Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if _, err := own.Observe(t.Context(), agent.Look{URL: site.URL + "?isolated"}); err != nil {
		t.Error(err)
	}
	if err := own.Close(); err != nil {
		t.Error(err)
	}
	site.WantReports(t, "?firstfalse0", "?againtrue1", "?isolatedfalse0")
}

func envelope(t *testing.T, e *engine) {
	var heard atomic.Int32
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ConnState = func(net.Conn, http.ConnState) { heard.Add(1) }
	server.Start()
	defer server.Close()
	stun, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer stun.Close()
	go func() {
		if _, _, err := stun.ReadFrom(make([]byte, 1)); err == nil {
			heard.Add(1)
		}
	}()
	out := strings.Replace(server.URL, "127.0.0.1", outside, 1)
	site := testsite.Serve(t, `<link rel="preconnect" href="`+out+`"><a href="/hop">Redirect</a> <a href="`+out+`" target="_blank">Tab</a><script>
		const ended = (target, type) => new Promise((done) => target.addEventListener(type, done));
		async function call() {
			const peer = new RTCPeerConnection({ iceServers: [{ urls: "stun:`+stun.LocalAddr().String()+`" }] });
			peer.createDataChannel("");
			await peer.setLocalDescription();
			await Promise.race([ended(peer, "icecandidate"), new Promise((done) => setTimeout(done, 500))]);
		}
		navigator.sendBeacon("`+out+`");
		Promise.allSettled([
			fetch("`+out+`"), fetch("/hop"), call(), ended(new WebSocket("`+out+`".replace("http", "ws")), "close"),
			ended(new Worker(URL.createObjectURL(new Blob(["fetch('`+out+`').catch(() => {}).then(() => postMessage(1))"]))), "message"),
		]).then(() => show("all tried " + isSecureContext));</script>`)
	site.Mux.Handle("/hop", http.RedirectHandler(out, http.StatusFound))
	e.do(t, site.URL, `{"op": "wait_for_text", "text": "all tried true", "timeout_ms": 30000}`)
	e.wantError(t, "", `{"op": "click", "name": "Redirect"}`, fault.BlockedByPolicy)
	e.wantError(t, site.URL, `{"op": "click", "name": "Tab"}`, fault.BlockedByPolicy)
	if heard.Load() > 0 {
		t.Error("something got out")
	}
}
