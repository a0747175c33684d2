// Package testsite serves pages to a real browser in tests, and collects what they report.
package testsite

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// Every page gets report(text), and show(text) for its status line.
const prelude = `<!doctype html><meta charset="utf-8"><script>
const report = (text) => navigator.sendBeacon("/report", text);
const show = (text) => document.body.append(Object.assign(document.createElement("p"), { role: "status", textContent: text }));
</script>`

// Site is a loopback server.
type Site struct {
	// URL ends with a slash. OtherURL reaches the same server as another site.
	URL, OtherURL string
	// Mux takes more handlers.
	Mux *http.ServeMux

	mu      sync.Mutex
	reports []string
}

// Serve serves one page at the root, and more as pairs of a path and its HTML.
// OTHER/ in a page stands for OtherURL. A query such as ?delay=300ms holds a reply back.
func Serve(t testing.TB, index string, more ...string) *Site {
	site := &Site{Mux: http.NewServeMux()}
	server := httptest.NewServer(site.Mux)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	site.URL, site.OtherURL = server.URL+"/", strings.Replace(server.URL, "127.0.0.1", "localhost", 1)+"/"
	for page := range slices.Chunk(append([]string{"/{$}", index}, more...), 2) {
		site.Mux.HandleFunc(page[0], func(w http.ResponseWriter, r *http.Request) {
			delay, _ := time.ParseDuration(r.URL.Query().Get("delay"))
			select {
			case <-time.After(delay):
			case <-r.Context().Done():
			}
			w.Header().Set("Content-Type", "text/html")
			_, _ = io.WriteString(w, prelude+strings.ReplaceAll(page[1], "OTHER/", site.OtherURL))
		})
	}
	site.Mux.HandleFunc("/report", func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		site.mu.Lock()
		defer site.mu.Unlock()
		site.reports = append(site.reports, string(body))
	})
	return site
}

// Reports returns what the pages have reported, sorted, since beacons may overtake one another.
func (s *Site) Reports() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(slices.Values(s.reports))
}

// WantReports fails unless the pages reported exactly these, in any order.
func (s *Site) WantReports(t testing.TB, want ...string) {
	t.Helper()
	Eventually(10*time.Second, func() bool { return len(s.Reports()) >= len(want) })
	// One that should not come gets a moment to.
	time.Sleep(50 * time.Millisecond)
	if got := s.Reports(); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("the page reported %q, want %q", got, want)
	}
}

// Eventually reports whether a state that has no event to wait for comes about within the limit.
func Eventually(limit time.Duration, holds func() bool) bool {
	for deadline := time.Now().Add(limit); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
