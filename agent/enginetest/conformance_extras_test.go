package enginetest

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"jev/internal/testsite"
)

func (e *engine) wantFile(t *testing.T, name, start string) {
	t.Helper()
	if data, err := os.ReadFile(filepath.Join(e.folder, name)); !strings.HasPrefix(string(data), start) {
		t.Errorf("%s holds %.20q (%v), want %q", name, data, err, start)
	}
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func downloads(t *testing.T, e *engine) {
	site := testsite.Serve(t, `<a href="/sent">Sent</a> <a href="/sent" target="_blank">Tab</a> <a href="/linked?delay=300ms" download="linked.html">Linked</a>`, "/linked", "")
	count := 0
	site.Mux.HandleFunc("/sent", func(w http.ResponseWriter, _ *http.Request) {
		count++
		w.Header().Set("Content-Disposition", fmt.Sprintf("attachment; filename=sent%d.csv", count))
		fmt.Fprint(w, "a,b")
	})
	e.do(t, site.URL, `{"op": "click", "name": "Sent"}, {"op": "click", "name": "Linked"}, {"op": "click", "name": "Tab"}, {"op": "wait_for_download"}`)
	e.wantURL(t, `{"op": "pdf", "path": "page.pdf"}`, site.URL)
	for name, start := range map[string]string{"sent1.csv": "a,b", "sent2.csv": "a,b", "linked.html": "<!doctype", "page.pdf": "%PDF"} {
		e.wantFile(t, name, start)
	}
}

func journal(t *testing.T, e *engine) {
	site := testsite.Serve(t, `<button onclick="console.warn('careful', 3); fetch('/locked', { method: 'PUT' }).then((r) => report(r.status)); missing()">Go</button>`)
	site.Mux.HandleFunc("/locked", func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "right-horse" {
			w.Header().Set("WWW-Authenticate", `Basic realm="jev"`)
			http.Error(w, "locked", http.StatusUnauthorized)
		}
	})
	e.do(t, site.URL, `{"op": "auth", "user": "kim", "text": "wrong-horse", "confirm": true}, {"op": "click", "name": "Go", "expect": "refusal"},
		{"op": "auth", "user": "kim", "text": "right-horse", "confirm": true}, {"op": "click", "name": "Go"}`)
	site.WantReports(t, "401", "200")
	wantParts(t, e.do(t, "", `{"op": "logs", "kind": "console"}`), "warning", "careful 3", "missing is not defined")
	wantParts(t, e.do(t, "", `{"op": "logs", "kind": "network", "text": "PUT"}`), site.URL+"locked", "401", "200", "fetch")
}

func storage(t *testing.T, e *engine) {
	site := testsite.Serve(t, `<script>report(document.cookie + " " + localStorage.cart)</script>`)
	e.do(t, site.URL, `{"op": "storage", "action": "clear", "confirm": true}, {"op": "eval", "js": "document.cookie = 'who=kim'; localStorage.cart = 'tea'"},
		{"op": "storage", "action": "save", "path": "state.json", "confirm": true}, {"op": "storage", "action": "clear", "confirm": true}`)
	e.wantValue(t, "[document.cookie, localStorage.length]", `["",0]`)
	e.do(t, "", `{"op": "storage", "action": "load", "path": "`+filepath.ToSlash(filepath.Join(e.folder, "state.json"))+`", "confirm": true}, {"op": "reload"}`)
	if reports := site.Reports(); len(reports) > 2 {
		t.Errorf("the site was visited more than twice: %q", reports)
	}
	e.wantValue(t, "[document.cookie, localStorage.cart]", `["who=kim","tea"]`)
}

func emulation(t *testing.T, e *engine) {
	site := testsite.Serve(t, `<button onclick="report('hit')">Go</button>`)
	e.do(t, site.URL, `{"op": "emulate", "viewport": "600x400", "zoom": 200, "locale": "de-DE", "timezone": "Asia/Tokyo"}, {"op": "reload"}, {"op": "click", "name": "Go"}`)
	e.wantValue(t, "[innerWidth, devicePixelRatio, navigator.language, new Date(0).getHours()]", `[300,2,"de-DE",9]`)
	e.do(t, "", `{"op": "emulate", "viewport": "900x700", "zoom": 100}`)
	site.WantReports(t, "hit")
}
