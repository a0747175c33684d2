package egress

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"net"
	"time"

	"jev/internal/fault"
)

// trust checks servers' certificates in the browser's place. No browser takes an authority on its command
// line: Chromium's list of keys also accepts a forged chain that merely includes the authority's certificate.
type trust struct {
	roots *x509.CertPool
	// own is what the browser is shown for every site.
	own tls.Certificate
}

// Trust has the proxy check each server against the system's authorities and these, in PEM or DER.
// It returns the hash of the key that the browser must then accept from the proxy.
func (p *Proxy) Trust(authorities []byte) (keyHash string, err error) {
	roots, err := x509.SystemCertPool()
	if err != nil {
		return "", err
	}
	if single, err := x509.ParseCertificate(authorities); err == nil {
		roots.AddCert(single)
	} else if !roots.AppendCertsFromPEM(authorities) {
		return "", fault.New(fault.BadInput, "the file of --ca-cert holds no certificate").
			WithHint("give the authority's certificate in PEM (-----BEGIN CERTIFICATE-----) or DER, and not a key")
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return "", err
	}
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: "jev's proxy"},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(1, 0, 0),
	}
	own, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return "", err
	}
	p.trust.Store(&trust{roots, tls.Certificate{Certificate: [][]byte{own}, PrivateKey: key}})
	public, err := x509.MarshalPKIXPublicKey(key.Public())
	hash := sha256.Sum256(public)
	return base64.StdEncoding.EncodeToString(hash[:]), err
}

// vouch shakes hands with both ends of a tunnel, and with the browser only once the server has passed.
// The ends agree on one protocol, so what they then say is still copied unread.
func (p *Proxy) vouch(ctx context.Context, address string, client, server net.Conn) (toClient, toServer net.Conn, err error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	trust := p.trust.Load()
	host, _, _ := net.SplitHostPort(address)
	var outer *tls.Conn
	inner := tls.Server(client, &tls.Config{GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		outer = tls.Client(server, &tls.Config{ServerName: host, RootCAs: trust.roots, NextProtos: hello.SupportedProtos})
		if err := outer.HandshakeContext(ctx); err != nil {
			p.record(address, explain(address, err))
			return nil, err
		}
		config := &tls.Config{Certificates: []tls.Certificate{trust.own}, SessionTicketsDisabled: true}
		if agreed := outer.ConnectionState().NegotiatedProtocol; agreed != "" {
			config.NextProtos = []string{agreed}
		}
		return config, nil
	}})
	err = inner.HandshakeContext(ctx)
	return inner, outer, err
}

// beginsTLS tells an https tunnel from that of a plain WebSocket.
func beginsTLS(client bufferedConn) bool {
	const handshakeRecord = 22
	first, err := client.reader.Peek(1)
	return err == nil && first[0] == handshakeRecord
}
