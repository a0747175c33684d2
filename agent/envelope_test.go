package agent_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"jev/agent"
	"jev/agent/agenttest"
	"jev/internal/fault"
	"jev/internal/testsite"
)

// outsider is a loopback server that a test puts outside the envelope.
type outsider struct {
	host string
	mu   sync.Mutex
	// heard has "connection" for each one, and the path of each request.
	heard []string
}

func newOutsider(t *testing.T) *outsider {
	o := &outsider{}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { o.hear(r.URL.Path[1:]) }))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			o.hear("connection")
		}
	}
	server.Start()
	t.Cleanup(server.Close)
	o.host = strings.Replace(server.Listener.Addr().String(), "127.0.0.1", "localhost", 1)
	return o
}

func (o *outsider) hear(what string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.heard = append(o.heard, what)
}

func (o *outsider) all() []string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.heard)
}

var waysOut = []string{"fetch", "redirect", "image", "frame", "socket", "events", "beacon", "worker", "shared", "service", "popup"}

// leakyPage tries each of waysOut, and shows "all tried" once those that tell how they ended have.
func leakyPage(t *testing.T, host string) *testsite.Site {
	site := testsite.Serve(t, `<script>
	const out = (path) => "http://`+host+`/" + path;
	const ended = (target, ...types) => new Promise((done) => types.forEach((type) => target.addEventListener(type, done)));
	const load = (tag, path) => ended(document.body.appendChild(Object.assign(document.createElement(tag), { src: out(path) })), "load", "error");
	async function leak() {
		navigator.sendBeacon(out("beacon"));
		const shared = new SharedWorker("/worker.js?shared").port;
		shared.start();
		await Promise.allSettled([
			fetch(out("fetch")), fetch("/hop"), load("img", "image"), load("iframe", "frame"),
			ended(new WebSocket(out("socket").replace("http", "ws")), "close"), ended(new EventSource(out("events")), "error"),
			ended(new Worker("/worker.js?worker"), "message"), ended(shared, "message"),
			navigator.serviceWorker.register("/worker.js?service").then(() => navigator.serviceWorker.ready),
		]);
		show("all tried");
	}
	</script><button onclick="leak()">Leak</button><button onclick="window.open(out('popup'))">Popup</button>`)
	site.Mux.Handle("/hop", http.RedirectHandler("http://"+host+"/redirect", http.StatusFound))
	site.Mux.HandleFunc("/worker.js", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprintf(w, `const tried = fetch(%q).catch(() => {});
			oninstall = (event) => event.waitUntil(tried);
			onconnect = (event) => tried.then(() => event.ports[0].postMessage(1));
			tried.then(() => self.postMessage?.(1));`, "http://"+host+"/"+r.URL.RawQuery)
	})
	return site
}

func TestNothingLeavesTheEnvelope(t *testing.T) {
	for name, options := range map[string]agent.Options{
		"open": {}, "allow": {AllowDomains: []string{"127.0.0.1"}}, "deny": {DenyDomains: []string{"localhost"}},
	} {
		t.Run(name, func(t *testing.T) {
			outside := newOutsider(t)
			site, session := leakyPage(t, outside.host), agenttest.Open(t, options)
			result := session.Act(t.Context(), agent.Batch{URL: site.URL, Ops: agenttest.Ops(t, `[{"op": "click", "name": "Leak"},
				{"op": "wait_for_text", "text": "all tried", "timeout_ms": 30000}, {"op": "click", "name": "Popup"}]`)})
			if len(result.Steps) != 3 {
				t.Fatal(result.Error)
			}
			if name == "open" {
				// This shows that each way would have got out.
				missing := func(way string) bool { return !slices.Contains(outside.all(), way) }
				if !testsite.Eventually(10*time.Second, func() bool { return !slices.ContainsFunc(waysOut, missing) }) {
					t.Fatalf("only these got out: %v", outside.all())
				}
				return
			}
			_ = session.Close()
			if heard := outside.all(); len(heard) > 0 {
				t.Errorf("got out: %v", heard)
			}
		})
	}
}

func TestEveryNavigationOutIsBlockedByPolicy(t *testing.T) {
	outside := newOutsider(t)
	out := "http://" + outside.host + "/"
	site := testsite.Serve(t, `<a href="`+out+`">Link</a> <a href="/hop">Redirect</a> <a href="/hop" target="_blank">Tab</a>
		<button onclick="location = '`+out+`'">Script</button> <button onclick="location = 'https://`+outside.host+`'">Secure</button>
		<form action="/hop" method="post"><button>Form</button></form> <a href="file:///no/such/file">File</a>`)
	site.Mux.Handle("/hop", http.RedirectHandler(out, http.StatusFound))
	session := agenttest.Open(t, agent.Options{AllowDomains: []string{"127.0.0.1"}})

	var ops []string
	for _, name := range []string{"Link", "Redirect", "Script", "Secure", "Form", "File", "Tab"} {
		ops = append(ops, fmt.Sprintf(`{"op": "click", "name": %q, "confirm": true}`, name))
	}
	for _, address := range []string{out, "/hop", "file:///no/such/file", "data:text/html,hi", "javascript:report('ran')", "view-source:" + site.URL} {
		ops = append(ops, fmt.Sprintf(`{"op": "nav", "url": %q}`, address), fmt.Sprintf(`{"op": "tab", "action": "new", "url": %q}`, address))
	}
	for _, op := range append(ops, `{"op": "eval", "js": "report('ran')"}`) {
		result := session.Act(t.Context(), agent.Batch{URL: site.URL, Ops: agenttest.Ops(t, "["+op+"]")})
		if result.Error == nil || result.Error.Code != fault.BlockedByPolicy {
			t.Errorf("%s: %s, %v", op, result.Status, result.Error)
		}
	}
	if site.WantReports(t); len(outside.all()) > 0 {
		t.Errorf("got out: %v", outside.all())
	}
}
