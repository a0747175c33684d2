package egress

import (
	"bufio"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"jev/internal/fault"
)

func start(t *testing.T, rules Rules, upstream string) *Proxy {
	t.Helper()
	var via func(*url.URL) (*url.URL, error)
	if upstream != "" {
		via = func(*url.URL) (*url.URL, error) { return url.Parse(upstream) }
	}
	p, err := Start(rules, via)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.Close() })
	return p
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

type answer struct {
	status int
	header http.Header
	body   *bufio.Reader
	conn   net.Conn
}

// send writes a request as a browser would, byte for byte.
func send(t *testing.T, p *Proxy, line string, headers ...string) answer {
	t.Helper()
	return sendBare(t, p, line, append(headers, login(p.Password()))...)
}

func login(password string) string {
	return "Proxy-Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("jev:"+password))
}

func sendBare(t *testing.T, p *Proxy, line string, headers ...string) answer {
	t.Helper()
	conn, err := net.Dial("tcp", p.Addr())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	fmt.Fprintf(conn, "%s HTTP/1.1\r\n%s\r\n\r\n", line, strings.Join(append(headers, "Host: x"), "\r\n"))
	response, err := http.ReadResponse(bufio.NewReader(conn), nil) //nolint:bodyclose // Closed with conn.
	if err != nil {
		t.Fatal(err)
	}
	return answer{response.StatusCode, response.Header, bufio.NewReader(response.Body), conn}
}

func (a answer) line() string {
	line, _ := a.body.ReadString('\n')
	return strings.TrimSpace(line)
}

func TestRequestsAndAnswersPassUnchangedAndUnbuffered(t *testing.T) {
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Content-Type"] = nil
		w.Header().Set(ownAnswer, "1")
		w.Header().Set("Content-Length", "9999")
		fmt.Fprintln(w, r.RequestURI, r.Header)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	got := send(t, start(t, Rules{}, ""), "GET http://"+site+"/a|b%2F/../c?x=1;y=%zz", "X-Forwarded-For: me", "Proxy-Connection: keep-alive")
	if line := got.line(); line != "/a|b%2F/../c?x=1;y=%zz map[X-Forwarded-For:[me]]" {
		t.Errorf("the server saw %s", line)
	}
	if got.header.Get("Content-Type")+got.header.Get(ownAnswer) != "" {
		t.Errorf("headers %v", got.header)
	}
}

func TestRefusedHostsAreNeverReached(t *testing.T) {
	site := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("reached") })
	p := start(t, newRules(t, "localhost", ""), "")
	for _, line := range []string{"GET http://" + site + "/", "CONNECT " + site} {
		since := time.Now()
		got := send(t, p, line)
		incidents := p.Incidents(since)
		if got.status != 403 || got.header.Get(ownAnswer) != "1" || len(incidents) != 1 || incidents[0].Host != site || incidents[0].Err.Code != fault.BlockedByPolicy {
			t.Errorf("%s: %d, %+v", line, got.status, incidents)
		}
	}
	if late := p.Incidents(time.Now().Add(time.Second)); len(late) > 0 {
		t.Errorf("old incidents: %v", late)
	}
}

func TestAPostIsNeverSentTwice(t *testing.T) {
	var posts atomic.Int32
	site := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			posts.Add(1)
			panic(http.ErrAbortHandler)
		}
	})
	p := start(t, Rules{}, "")
	send(t, p, "GET http://"+site+"/")
	got := send(t, p, "POST http://"+site+"/", "Idempotency-Key: 1", "Content-Length: 0")
	if line := got.line(); got.status != 502 || posts.Load() != 1 || !strings.Contains(line, "closed without an answer") {
		t.Errorf("%d after %d posts: %s", got.status, posts.Load(), line)
	}
}

func TestFailuresHaveAPlainCause(t *testing.T) {
	closed := httptest.NewServer(nil)
	p := start(t, Rules{}, "")
	closed.Close()
	if got := send(t, p, "GET "+closed.URL+"/"); got.status != 502 || !strings.Contains(got.line(), "navigation_failed") {
		t.Errorf("status %d", got.status)
	}
	if got := p.Incidents(time.Time{})[0].Err.Message; !strings.HasSuffix(got, "the connection was refused") {
		t.Error(got)
	}
	if got := explain("a.example:80", &net.OpError{Err: &net.DNSError{IsNotFound: true}}); !strings.HasSuffix(got.Message, "the name was not found") {
		t.Error(got)
	}
}

func TestTunnelCarriesBothWaysUntilClose(t *testing.T) {
	site := serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTeapot) })
	p := start(t, Rules{}, "")
	tunnel := send(t, p, "CONNECT app.localhost"+site[strings.Index(site, ":"):])
	fmt.Fprint(tunnel.conn, "GET / HTTP/1.1\r\nHost: x\r\n\r\n")
	if line := tunnel.line(); !strings.Contains(line, "418") {
		t.Fatal(line)
	}
	p.Close()
	if _, err := io.ReadAll(tunnel.body); err != nil {
		t.Error(err)
	}
}

func TestTheUsersProxyIsUsedAfterTheRules(t *testing.T) {
	seen := make(chan string, 9)
	upstream := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		seen <- r.RequestURI + " " + r.Header.Get("Proxy-Authorization")
	})
	p := start(t, newRules(t, "", "denied.localhost"), "http://ann:pw@"+upstream)
	send(t, p, "CONNECT denied.localhost:443")
	for _, line := range []string{"GET http://site.localhost/a", "CONNECT site.localhost:443"} {
		if got := send(t, p, line); got.status != 200 {
			t.Fatalf("%s: %d", line, got.status)
		}
		if got := <-seen; got != strings.Fields(line)[1]+" Basic YW5uOnB3" {
			t.Errorf("the upstream saw %s", got)
		}
	}
}

func TestIncidentsAreBounded(t *testing.T) {
	p := start(t, Rules{}, "")
	for i := range 2 * maxIncidents {
		p.record(fmt.Sprint(i), ambiguous(""))
	}
	if got := len(p.Incidents(time.Time{})); got != maxIncidents {
		t.Errorf("%d incidents", got)
	}
}

func TestAClientWithoutThePasswordGetsNowhere(t *testing.T) {
	site := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the site was reached") })
	p, err := Start(Rules{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	for _, line := range []string{"GET http://" + site + "/", "CONNECT " + site} {
		for _, header := range []string{"Accept: */*", login(""), login("wrong")} {
			if got := sendBare(t, p, line, header); got.status != http.StatusProxyAuthRequired {
				t.Errorf("%s with %q got %d", line, header, got.status)
			}
		}
	}
}
