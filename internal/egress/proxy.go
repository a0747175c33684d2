package egress

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"jev/internal/fault"
)

// ownAnswer marks a page that the proxy wrote in place of the server's.
const ownAnswer = "Jev-Egress"

// Proxy is the HTTP proxy on loopback through which a browser makes every connection.
type Proxy struct {
	rules    Rules
	upstream func(*url.URL) (*url.URL, error)
	address  string
	password string
	server   *http.Server
	forward  *httputil.ReverseProxy
	pools    pools
	stop     context.CancelFunc
	trust    atomic.Pointer[trust]

	mu        sync.Mutex
	incidents []Incident
}

// Start listens on a free port. upstream, which may be nil, names the user's own proxy for an address.
func Start(rules Rules, upstream func(*url.URL) (*url.URL, error)) (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fault.New(fault.BrowserUnavailable, "cannot listen on loopback: %v", err).
			WithHint("jev needs one local port, to judge the browser's connections")
	}
	if upstream == nil {
		upstream = func(*url.URL) (*url.URL, error) { return nil, nil }
	}
	ctx, stop := context.WithCancel(context.Background())
	quiet := log.New(io.Discard, "", 0)
	p := &Proxy{rules: rules, upstream: upstream, address: listener.Addr().String(), pools: newPools(upstream), stop: stop}
	p.password = rand.Text()
	p.forward = &httputil.ReverseProxy{
		Rewrite:        p.keepAsSent,
		Transport:      p.pools,
		FlushInterval:  -1,
		ErrorLog:       quiet,
		ErrorHandler:   p.fail,
		ModifyResponse: screenResponse,
	}
	p.server = &http.Server{
		Handler:     http.HandlerFunc(p.serve),
		ErrorLog:    quiet,
		BaseContext: func(net.Listener) context.Context { return ctx },
		// Chromium's longest address is 2 MB.
		MaxHeaderBytes: 4 << 20,
	}
	go p.server.Serve(listener) //nolint:errcheck // It ends only with Close.
	return p, nil
}

// Addr is the proxy's host:port.
func (p *Proxy) Addr() string { return p.address }

// Password is what a client must give, under any name. Every local user can reach the port.
func (p *Proxy) Password() string { return p.password }

func (p *Proxy) admits(r *http.Request) bool {
	login := http.Request{Header: http.Header{"Authorization": r.Header["Proxy-Authorization"]}}
	_, password, _ := login.BasicAuth()
	return subtle.ConstantTimeCompare([]byte(password), []byte(p.password)) == 1
}

// screenResponse keeps a server from speaking as the proxy.
func screenResponse(r *http.Response) error {
	r.Header.Del(ownAnswer)
	if r.StatusCode == http.StatusProxyAuthRequired {
		return &net.OpError{Op: "proxyconnect", Net: "tcp", Err: errors.New("it answered 407 Proxy Authentication Required")}
	}
	return nil
}

// Close ends every connection.
func (p *Proxy) Close() error {
	p.stop()
	defer p.pools.reused.CloseIdleConnections()
	return p.server.Close()
}

func target(r *http.Request) (host, port string) {
	return r.URL.Hostname(), cmp.Or(r.URL.Port(), "80")
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodConnect && r.URL.Scheme != "http" {
		http.Error(w, "this is jev's proxy, not a site", http.StatusBadRequest)
		return
	}
	if !p.admits(r) {
		w.Header().Set("Proxy-Authenticate", `Basic realm="jev"`)
		w.WriteHeader(http.StatusProxyAuthRequired)
		return
	}
	if r.Method == http.MethodGet && r.URL.Host == p.address {
		// An engine asks this to learn that its browser really uses the proxy.
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.WriteHeader(http.StatusNoContent)
		return
	}
	if refusal := p.rules.checkHost(target(r)); refusal != nil {
		p.fail(w, r, refusal)
		return
	}
	if r.Method == http.MethodConnect {
		p.tunnel(w, r)
		return
	}
	// Without these, net/http would add headers that the server did not send.
	w.Header()["Content-Type"], w.Header()["Date"] = nil, nil
	p.forward.ServeHTTP(w, r)
}

// keepAsSent undoes the tidying that ReverseProxy does for a server of one's own.
func (p *Proxy) keepAsSent(r *httputil.ProxyRequest) {
	r.Out.URL.RawQuery = r.In.URL.RawQuery
	// net/url would escape characters such as | that browsers leave alone. A
	// request to another proxy needs the whole address, so there it has to.
	if raw := r.In.URL.RawPath; raw != "" && !strings.HasPrefix(raw, "//") {
		if via, _ := p.upstream(r.In.URL); via == nil {
			r.Out.URL.Opaque = raw
		}
	}
	for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
		if values, ok := r.In.Header[name]; ok {
			r.Out.Header[name] = values
		}
	}
}

func (p *Proxy) fail(w http.ResponseWriter, r *http.Request, err error) {
	if r.Context().Err() != nil {
		// The browser gave the request up; that is no incident.
		panic(http.ErrAbortHandler)
	}
	host := net.JoinHostPort(target(r))
	failure := explain(host, err)
	p.record(host, failure)
	status := http.StatusBadGateway
	if failure.Code == fault.BlockedByPolicy {
		status = http.StatusForbidden
	}
	w.Header().Set(ownAnswer, "1")
	w.Header().Set("Cache-Control", "no-store")
	http.Error(w, fmt.Sprintf("jev: %v\n%s", failure, failure.Hint), status)
}

func (p *Proxy) tunnel(w http.ResponseWriter, r *http.Request) {
	address := net.JoinHostPort(target(r))
	server, err := p.dialTunnel(r.Context(), address)
	if err != nil {
		p.fail(w, r, err)
		return
	}
	defer server.Close()
	client, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	if _, err := io.WriteString(client, "HTTP/1.1 200 Connection established\r\n\r\n"); err != nil {
		return
	}
	early := io.LimitReader(buffered, int64(buffered.Reader.Buffered()))
	reading := bufferedConn{client, bufio.NewReader(io.MultiReader(early, client))}
	client = reading
	if p.trust.Load() != nil && beginsTLS(reading) {
		client, server, err = p.vouch(r.Context(), address, client, server)
		if err != nil {
			return
		}
	}
	// Browsers do not half-close, so the tunnel is over when either side ends.
	ended := make(chan error, 2)
	pipe := func(to io.Writer, from io.Reader) {
		_, err := io.Copy(to, from)
		ended <- err
	}
	go pipe(server, client)
	go pipe(client, server)
	select {
	case <-ended:
	case <-r.Context().Done():
	}
}

// pools sends a request that may change something on a connection of its own.
// On a reused one, net/http may send it twice, or lose it to a server that just hung up.
type pools struct{ reused, fresh *http.Transport }

func newPools(upstream func(*url.URL) (*url.URL, error)) pools {
	reused := &http.Transport{
		Proxy:               func(r *http.Request) (*url.URL, error) { return upstream(r.URL) },
		DialContext:         dial,
		DisableCompression:  true,
		MaxIdleConnsPerHost: 16,
		IdleConnTimeout:     time.Minute,
	}
	fresh := reused.Clone()
	fresh.DisableKeepAlives = true
	return pools{reused, fresh}
}

func (p pools) RoundTrip(r *http.Request) (*http.Response, error) {
	switch r.Method {
	case http.MethodGet, http.MethodHead, http.MethodOptions:
		return p.reused.RoundTrip(r)
	}
	return p.fresh.RoundTrip(r)
}
