// Package egress judges every connection that a page makes: by its host name,
// and then by the address that the name leads to.
package egress

import (
	"cmp"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"jev/internal/fault"
)

// Rules say which hosts pages may reach. The zero value allows every host
// that is not always refused.
type Rules struct{ allow, deny []domain }

// domain covers a host and its subdomains, on one port or, if port is empty, on all.
type domain struct{ host, port string }

const anyHost = "*"

// NewRules reads lists of domains. An entry may be a pasted address, start
// with "*.", end in a port, or hold several domains with commas or semicolons between.
func NewRules(allow, deny []string) (Rules, error) {
	allowed, err := parseDomains(allow)
	if err != nil {
		return Rules{}, err
	}
	denied, err := parseDomains(deny)
	return Rules{allowed, denied}, err
}

func parseDomains(entries []string) ([]domain, error) {
	var domains []domain
	for _, entry := range entries {
		texts := strings.FieldsFunc(entry, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) })
		if len(texts) == 0 {
			// An unset shell variable must not open the envelope.
			texts = []string{entry}
		}
		for _, text := range texts {
			d, ok := parseDomain(text)
			if !ok {
				return nil, fault.New(fault.BadInput, "%q is not a domain", text).
					WithHint("write example.com, which covers its subdomains, or 127.0.0.1:8080; a rule has no path")
			}
			domains = append(domains, d)
		}
	}
	return domains, nil
}

func parseDomain(text string) (domain, bool) {
	if _, rest, found := strings.Cut(text, "://"); found {
		text = rest
	}
	text = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSuffix(text, "/"), "*."), ".")
	if text == anyHost {
		return domain{host: anyHost}, true
	}
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		host = strings.Trim(text, "[]")
	} else if port = canonicalPort(port); port == "" {
		return domain{}, false
	}
	host, ok := canonicalHost(host)
	return domain{host, port}, ok
}

// canonicalPort returns "" for what is no port.
func canonicalPort(port string) string {
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil {
		return ""
	}
	return strconv.FormatUint(number, 10)
}

// Restricts reports whether there is an allow or a deny list.
func (r Rules) Restricts() bool { return len(r.allow)+len(r.deny) > 0 }

// CheckURL returns a blocked_by_policy fault unless a page may be opened at raw.
func (r Rules) CheckURL(raw string) error {
	if page, _, _ := strings.Cut(raw, "#"); page == "about:blank" || page == "about:srcdoc" {
		return nil
	}
	scheme, rest, _ := strings.Cut(strings.TrimPrefix(raw, "blob:"), ":")
	defaultPort, isWeb := map[string]string{"http": "80", "https": "443"}[strings.ToLower(scheme)]
	if !isWeb {
		return fault.New(fault.BlockedByPolicy, "only http and https pages may be opened, not %.40q", scheme).
			WithHint("start the address with https:// or http://; serve a local file from a local web server")
	}
	authority, hasSlashes := strings.CutPrefix(rest, "//")
	if end := strings.IndexAny(authority, "/?#"); end >= 0 {
		authority = authority[:end]
	}
	if strings.Contains(authority, "@") {
		return fault.New(fault.BlockedByPolicy, "the address has a user name before its host, which can disguise the host").
			WithHint("leave out everything up to the @")
	}
	u, err := url.Parse("http://" + authority)
	if err != nil || !hasSlashes || strings.Contains(authority, "%") {
		return ambiguous(authority)
	}
	if refusal := r.checkHost(u.Hostname(), cmp.Or(u.Port(), defaultPort)); refusal != nil {
		return refusal
	}
	return nil
}

func (r Rules) checkHost(spelling, port string) *fault.Error {
	host, ok := canonicalHost(spelling)
	if port = canonicalPort(port); !ok || port == "" {
		return ambiguous(spelling)
	}
	covers := func(d domain) bool {
		return (d.port == "" || d.port == port) && (d.host == anyHost || d.host == host || strings.HasSuffix(host, "."+d.host))
	}
	switch {
	case refusedHost(host):
		return alwaysRefused(host)
	case slices.ContainsFunc(r.deny, covers):
		return fault.New(fault.BlockedByPolicy, "%s is a denied domain", net.JoinHostPort(host, port)).
			WithHint("if the task needs it, take it out of --deny-domain")
	case len(r.allow) > 0 && !slices.ContainsFunc(r.allow, covers):
		return fault.New(fault.BlockedByPolicy, "%s is outside the allowed domains", net.JoinHostPort(host, port)).
			WithHint("if the task needs it, add --allow-domain %s", host)
	}
	return nil
}

func ambiguous(host string) *fault.Error {
	return fault.New(fault.BlockedByPolicy, "%.100q is not a plain spelling of a host and port", host).
		WithHint("write a name such as example.com, or an address such as 127.0.0.1 or [::1]")
}

func alwaysRefused(host string) *fault.Error {
	return fault.New(fault.BlockedByPolicy, "%s is a link-local, cloud-metadata, multicast or unspecified address", host).
		WithHint("no setting allows these; for a server on this machine use localhost")
}
