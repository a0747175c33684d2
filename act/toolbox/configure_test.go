package toolbox_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"jev/agent"
	"jev/agent/agenttest"
	"jev/internal/fault"
	"jev/internal/testsite"
)

const sessionCookie = "c00kie-value-of-the-session"

// serveAccount shows at its root what the browser has kept of a visit to /sign-in.
func serveAccount(t *testing.T) *testsite.Site {
	site := testsite.Serve(t, `<body><script>fetch("/who").then((r) => r.text()).then((who) => show(who + " with " + (localStorage.token ? "a token" : "nothing")))</script>`)
	site.Mux.HandleFunc("/sign-in", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: sessionCookie, HttpOnly: true})
		fmt.Fprint(w, `<!doctype html><script>localStorage.token = "stored-value"</script>Signed in`)
	})
	site.Mux.HandleFunc("/who", func(w http.ResponseWriter, r *http.Request) {
		cookie, _ := r.Cookie("sid")
		fmt.Fprint(w, map[bool]string{true: "Kim", false: "Nobody"}[cookie != nil && cookie.Value == sessionCookie])
	})
	return site
}

func (b *tab) wantAccount(url, want string) {
	b.t.Helper()
	wantAll(b.t, b.do(`{"op": "nav", "url": "`+url+`"}, {"op": "wait_for_text", "text": "with"}, {"op": "read"}`), want)
}

func TestStorageIsSavedLoadedAndCleared(t *testing.T) {
	site := serveAccount(t)
	first := open(t, site.URL+"sign-in")
	listed := first.do(`{"op": "nav", "url": "` + site.OtherURL + `"}, {"op": "storage"}`)
	wantAll(t, listed, "cookie 127.0.0.1/ sid (session)", " token (12 bytes)")
	wantNone(t, listed, sessionCookie, "stored-value")
	path := first.do(`{"op": "storage", "action": "save"}`)
	wantAll(t, strings.Join(strings.Fields(contents(t, path)), ""),
		`{"cookies":[{"name":"sid","value":"`+sessionCookie+`","domain":"127.0.0.1","path":"/","expires":-1,"httpOnly":true,"secure":false,"sameSite":"Lax"}],`+
			`"origins":[{"origin":"`+strings.TrimSuffix(site.URL, "/")+`","localStorage":[{"name":"token","value":"stored-value"}]}]}`)
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the file is %v, %v", info, err)
	}

	second, load := open(t, ""), `{"op": "storage", "action": "load", "path": `+quote(path)+`}`
	second.wantAccount(site.URL, "Nobody with nothing")
	second.batch.Untrusted = true
	second.refuses(fault.BlockedByPolicy, load)
	second.refuses(fault.NeedsConfirmation, `{"op": "storage", "action": "save"}`)
	second.refuses(fault.NeedsConfirmation, `{"op": "storage", "action": "clear"}`)
	second.batch.Files = []string{path}
	second.do(load)
	second.wantAccount(site.URL, "Kim with a token")
	if tabs := second.do(`{"op": "tab"}`); strings.Contains(tabs, "[1]") {
		t.Errorf("a spare tab shows: %s", tabs)
	}
	second.do(`{"op": "storage", "action": "clear", "confirm": true}`)
	second.wantAccount(site.URL, "Nobody with nothing")
	first.wantAccount(site.URL, "Kim with a token")

	state, err := first.StorageState(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	(&tab{Session: agenttest.Open(t, agent.Options{StorageState: state}), t: t}).wantAccount(site.URL, "Kim with a token")
}

func TestABadStorageStateIsRefusedAndNotQuoted(t *testing.T) {
	b, path := open(t, ""), filepath.Join(t.TempDir(), "state.json")
	for _, state := range []string{"", "[]", "{}", `{"cookies": [{"value": 7654321}]}`, `{"cookies": [{"name": "a", "value": "7654321"}]}`, `{"origins": [{"origin": "file:///7654321"}]}`} {
		if err := os.WriteFile(path, []byte(state), 0o600); err != nil {
			t.Fatal(err)
		}
		wantNone(t, quote(b.refuses(fault.BadInput, `{"op": "storage", "action": "load", "path": `+quote(path)+`}`)), "7654321")
	}
}

func TestEmulationHoldsInFramesAndNewTabs(t *testing.T) {
	const tell = `<script>report([location.pathname, navigator.language, 1.5.toLocaleString(), Intl.DateTimeFormat().resolvedOptions().timeZone,
		matchMedia("(prefers-color-scheme: dark)").matches].join(" "))</script>`
	site := testsite.Serve(t, tell+`<a href="/popup" target="_blank">Open</a><iframe src="OTHER/inner"></iframe>`, "/inner", tell, "/popup", tell)
	b := open(t, site.URL)
	b.batch.Setup = agenttest.Ops(t, `[{"op": "emulate", "viewport": "1000x700", "locale": "de_DE", "timezone": "Asia/Tokyo", "scheme": "dark", "geo": [59.9, 10.7]}]`)
	b.do(`{"op": "click", "name": "Open"}`)
	site.WantReports(t, "/ de-DE 1,5 Asia/Tokyo true", "/inner de-DE 1,5 Asia/Tokyo true", "/popup de-DE 1,5 Asia/Tokyo true")
	b.wantJS(`new Promise((r, fail) => navigator.geolocation.getCurrentPosition((p) => r([p.coords.latitude, innerWidth]), fail))`, "[59.9,1000]")
	b.refuses(fault.BadInput, `{"op": "emulate", "timezone": "Mars/Base"}`)
	b.do(`{"op": "emulate", "zoom": 200}`)
	b.wantJS(`[innerWidth, devicePixelRatio, navigator.language]`, `[500,2,"de-DE"]`)
}

func TestClicksLandOnAnEmulatedPhone(t *testing.T) {
	const button = `<button style="margin:500px 0 0 250px" onclick="report(innerWidth + ' ' + /iPhone/.test(navigator.userAgent))">Go</button>`
	site := testsite.Serve(t, `<meta name="viewport" content="width=device-width">`+button, "/wide", button)
	b := open(t, "")
	b.do(`{"op": "emulate", "device": "iphone"}, {"op": "nav", "url": "` + site.URL + `"}, {"op": "click", "name": "Go"},
		{"op": "nav", "url": "/wide"}, {"op": "click", "name": "Go"}, {"op": "emulate", "device": "desktop", "viewport": "900x700"}, {"op": "click", "name": "Go"}`)
	site.WantReports(t, "393 true", "980 true", "900 false")
}

func TestHeadersAndLoginsGoOnlyToTheirOrigin(t *testing.T) {
	site := testsite.Serve(t, `<img src="OTHER/guarded"><img src="/away">`)
	var strays, attempts atomic.Int32
	site.Mux.Handle("/away", http.RedirectHandler(site.OtherURL+"guarded", http.StatusFound))
	site.Mux.HandleFunc("/guarded", func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		if strings.HasPrefix(r.Host, "localhost") && user+r.Header.Get("X-Api-Key") != "" {
			strays.Add(1)
		}
		if attempts.Add(1); user != "kim" || password != key.Value {
			w.Header().Set("WWW-Authenticate", `Basic realm="x"`)
			http.Error(w, "Who is it?", http.StatusUnauthorized)
			return
		}
		fmt.Fprintf(w, "Hello %s, key ok: %v, %s", user, r.Header.Get("X-Api-Key") == "k "+key.Value, password)
	})
	b := open(t, site.URL+"guarded", key)
	b.batch.Setup = agenttest.Ops(t, `[{"op": "auth", "user": "kim", "password": "{{KEY}}"}, {"op": "header", "header": "X-Api-Key", "value": "k {{KEY}}"}]`)
	wantAll(t, b.do(`{"op": "read"}`), "Hello kim, key ok: true, «hidden»")
	b.do(`{"op": "nav", "url": "/"}`)
	b.try(`{"op": "nav", "url": "/away"}`)
	b.refuses(fault.BlockedByPolicy, `{"op": "header", "header": "X-Note", "text": "{{KEY}}", "url": "`+site.OtherURL+`"}`)
	b.refuses(fault.BadInput, `{"op": "header", "header": "X-Note", "text": "a\r\nB: c", "url": "`+site.URL+`"}`)
	b.refuses(fault.BadInput, `{"op": "header", "header": "Host", "text": "a"}`)
	if strays.Load() > 0 || attempts.Load() < 4 {
		t.Errorf("%d of %d requests took credentials to another origin", strays.Load(), attempts.Load())
	}

	attempts.Store(0)
	wrong := open(t, site.URL+"guarded")
	wrong.batch.Setup = agenttest.Ops(t, `[{"op": "auth", "user": "kim", "text": "mistaken"}]`)
	if wrong.try(`{"op": "read"}`); attempts.Load() != 2 {
		t.Errorf("a wrong password made %d requests, want the challenge and one try", attempts.Load())
	}
}
