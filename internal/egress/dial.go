package egress

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"syscall"
	"time"

	"golang.org/x/net/proxy"
)

const dialTimeout = 30 * time.Second

// checkDialled runs after a name is resolved and before the connection is
// made, so a name that changes its answer gains nothing.
func checkDialled(_, address string, _ syscall.RawConn) error {
	target, err := netip.ParseAddrPort(address)
	if err != nil {
		return ambiguous(address)
	}
	if refusedAddress(target.Addr()) {
		return alwaysRefused(target.Addr().String())
	}
	return nil
}

func dial(ctx context.Context, network, address string) (net.Conn, error) {
	// Browsers keep *.localhost on this machine (RFC 6761); resolvers may not.
	if host, port, err := net.SplitHostPort(address); err == nil && strings.HasSuffix(strings.TrimSuffix(host, "."), ".localhost") {
		address = net.JoinHostPort("localhost", port)
	}
	dialer := net.Dialer{Timeout: dialTimeout, Control: checkDialled}
	return dialer.DialContext(ctx, network, address)
}

// dialTunnel connects to address, through the user's proxy if one applies.
func (p *Proxy) dialTunnel(ctx context.Context, address string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	via, err := p.upstream(&url.URL{Scheme: "https", Host: address})
	switch {
	case err != nil:
		return nil, err
	case via == nil:
		return dial(ctx, "tcp", address)
	case via.Scheme == "http" || via.Scheme == "https":
		conn, err := connectThrough(ctx, via, address)
		if err != nil {
			return nil, &net.OpError{Op: "proxyconnect", Net: "tcp", Err: err}
		}
		return conn, nil
	}
	socks, err := proxy.FromURL(via, proxy.Direct)
	if err != nil {
		return nil, err
	}
	return socks.(proxy.ContextDialer).DialContext(ctx, "tcp", address)
}

func connectThrough(ctx context.Context, via *url.URL, address string) (net.Conn, error) {
	conn, err := dial(ctx, "tcp", net.JoinHostPort(via.Hostname(), cmp.Or(via.Port(), via.Scheme)))
	if err != nil {
		return nil, err
	}
	if via.Scheme == "https" {
		conn = tls.Client(conn, &tls.Config{ServerName: via.Hostname()})
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()

	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if via.User != nil {
		password, _ := via.User.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(via.User.Username()+":"+password)))
	}
	if err := request.Write(conn); err != nil {
		conn.Close()
		return nil, err
	}
	reader := bufio.NewReader(conn)
	response, err := http.ReadResponse(reader, request) //nolint:bodyclose // The body is the tunnel.
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("it answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return bufferedConn{conn, reader}, nil
}

// bufferedConn keeps the bytes that were read along with a header.
type bufferedConn struct {
	net.Conn
	reader *bufio.Reader
}

func (c bufferedConn) Read(p []byte) (int, error) { return c.reader.Read(p) }
