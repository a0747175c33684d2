package evals

import (
	"cmp"
	"io"
	"io/fs"
	"mime"
	"net"
	"net/http"
	"os"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// reportGrace lets a report arrive that was sent just before the run ended.
const reportGrace = 100 * time.Millisecond

var (
	delayed    = regexp.MustCompile(`^/__delay/(\d{1,6})(/.*)`)
	withStatus = regexp.MustCompile(`^/__status/([2-5]\d\d)(?:/|$)`)
)

// loopback is an HTTP server on a free port.
type loopback struct {
	*http.Server
	url string
}

func listen(handler http.Handler) (*loopback, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	server := &loopback{&http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}, "http://" + listener.Addr().String()}
	go func() { _ = server.Serve(listener) }() // It ends with Close.
	return server, nil
}

// site serves a folder, and keeps the effects that its pages report.
type site struct {
	*loopback
	files fs.FS

	mu      sync.Mutex
	index   string
	reports []string
}

func serve(folder string) (*site, error) {
	s := &site{files: os.DirFS(folder), index: "index.html"}
	var err error
	s.loopback, err = listen(s)
	return s, err
}

func (s *site) setIndex(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.index = name
}

func (s *site) report(w http.ResponseWriter, effect string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.reports = append(s.reports, effect)
	w.WriteHeader(http.StatusNoContent)
}

func (s *site) takeReports() []string {
	time.Sleep(reportGrace)
	s.mu.Lock()
	defer s.mu.Unlock()
	taken := s.reports
	s.reports = nil
	return taken
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	name := r.URL.Path
	delay, status := delayed.FindStringSubmatch(name), withStatus.FindStringSubmatch(name)
	switch {
	case name == "/__report":
		body, _ := io.ReadAll(io.LimitReader(r.Body, maxDocumentBytes)) // A report that was cut is judged as it came.
		s.report(w, string(body))
		return
	case strings.HasPrefix(name, "/__effect/"):
		s.report(w, r.Method+" "+strings.TrimPrefix(name, "/__effect"))
		return
	case status != nil:
		code, _ := strconv.Atoi(status[1]) // The pattern allows only digits.
		w.WriteHeader(code)
		return
	case name == "/__redirect":
		http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusFound)
		return
	case delay != nil:
		ms, _ := strconv.Atoi(delay[1]) // The pattern allows only digits.
		select {
		case <-time.After(time.Duration(ms) * time.Millisecond):
		case <-r.Context().Done():
		}
		name = delay[2]
	case strings.HasPrefix(name, "/__download/"):
		w.Header().Set("Content-Disposition", "attachment")
		name = strings.TrimPrefix(name, "/__download")
	}
	s.sendFile(w, strings.TrimPrefix(path.Clean(name), "/"))
}

func (s *site) sendFile(w http.ResponseWriter, name string) {
	if name == "" || name == "index.html" {
		s.mu.Lock()
		name = s.index
		s.mu.Unlock()
	}
	data, err := fs.ReadFile(s.files, name)
	if err != nil || name == caseFileName {
		w.WriteHeader(http.StatusNotFound)
		return
	}
	kind, _, _ := strings.Cut(mime.TypeByExtension(path.Ext(name)), ";")
	w.Header().Set("Content-Type", cmp.Or(kind, "text/plain")+"; charset=utf-8")
	_, _ = w.Write(data) // The browser may have left.
}
