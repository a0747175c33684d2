package egress

import (
	"crypto/tls"
	"errors"
	"io"
	"net"
	"slices"
	"strings"
	"time"

	"jev/internal/fault"
)

const maxIncidents = 256

// Incident is a connection that was refused or that failed. The browser shows
// neither as an error of its own.
type Incident struct {
	// Host is host:port.
	Host string
	Err  *fault.Error

	at time.Time
}

// Incidents lists the latest incident of each host from that moment on, oldest first.
func (p *Proxy) Incidents(since time.Time) []Incident {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.incidents), func(i Incident) bool { return i.at.Before(since) })
}

func (p *Proxy) record(host string, err *fault.Error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	// One entry a host, so that a page which keeps retrying pushes no other out.
	p.incidents = slices.DeleteFunc(p.incidents, func(i Incident) bool { return i.Host == host })
	if len(p.incidents) == maxIncidents {
		p.incidents = p.incidents[1:]
	}
	p.incidents = append(p.incidents, Incident{host, err, time.Now()})
}

func explain(host string, err error) *fault.Error {
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return refusal
	}
	if refusal, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fault.New(fault.NavigationFailed, "the certificate of %s was refused: %v", host, refusal.Err).
			WithHint("check that --ca-cert names the authority that signed it, and that it is for this name and not expired")
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && (op.Op == "proxyconnect" || strings.HasPrefix(op.Op, "socks")) {
		return fault.New(fault.NavigationFailed, "your proxy did not connect to %s: %s", host, cause(op.Err)).
			WithHint("check HTTPS_PROXY, HTTP_PROXY and NO_PROXY")
	}
	return fault.New(fault.NavigationFailed, "%s could not be reached: %s", host, cause(err)).
		WithHint("check the address, and that the server is running")
}

func cause(err error) string {
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "the name was not found"
	}
	if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() {
		return "the connection timed out"
	}
	// Windows has other error numbers, but the same words.
	switch text := err.Error(); {
	case strings.Contains(text, "refused"):
		return "the connection was refused"
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), strings.Contains(text, "reset"), strings.Contains(text, "closed"):
		return "the connection was closed without an answer"
	default:
		return text
	}
}
