package secret

import (
	"net/url"
	"strings"

	"golang.org/x/net/idna"
)

// Origin returns the origin of an http or https address as a browser writes
// it, and "" for any other address.
func Origin(address string) string {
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
