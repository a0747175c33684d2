// Package origin spells the origin of an address, one way. Secrets, consent, headers and storage are scoped by it.
package origin

import (
	"net/url"
	"strings"

	"golang.org/x/net/idna"
)

// Of returns the origin of an http or https address as a browser writes
// it, and "" for any other address.
func Of(address string) string {
	u, err := url.Parse(authority(strings.TrimPrefix(strings.TrimSpace(address), "blob:")))
	if err != nil || u.Hostname() == "" {
		return ""
	}
	defaultPort, known := map[string]string{"http": "80", "https": "443"}[u.Scheme]
	if !known {
		return ""
	}
	host := strings.ToLower(u.Hostname())
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	} else if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		host = ascii
	}
	if port := u.Port(); port != "" && port != defaultPort {
		host += ":" + port
	}
	return u.Scheme + "://" + host
}

// authority cuts an address after its host, where a browser would: a backslash
// ends it too, and a path that Go cannot parse does not matter.
func authority(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	if end := strings.IndexAny(rest, `/\?#`); end >= 0 {
		rest = rest[:end]
	}
	return scheme + "://" + rest
}

// Complete gives a scheme to an address typed without one: http for a
// numeric or one-word host or one with a port, and https for the rest.
func Complete(address string) string {
	address = strings.TrimSpace(address)
	parsed, err := url.Parse("//" + address)
	if strings.Contains(address, "://") || err != nil || parsed.Host == "" || parsed.User != nil {
		return address
	}
	if host := parsed.Hostname(); parsed.Port() != "" || !strings.Contains(host, ".") || strings.Trim(host, "0123456789.") == "" {
		return "http://" + address
	}
	return "https://" + address
}
