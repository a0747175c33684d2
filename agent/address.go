package agent

import (
	"slices"
	"strings"

	"jev/internal/fault"
	"jev/internal/origin"
	"jev/internal/placeholder"
	"jev/internal/text/lazy"
)

// secretsIn lists the secrets that a text names.
func (s *Session) secretsIn(text string) []string {
	known := s.vault.Names()
	return slices.DeleteFunc(placeholder.Names(text), func(name string) bool { return !slices.Contains(known, name) })
}

// sitePart matches the start of an address that says which site it is on.
var sitePart = lazy.Compile(`^\s*(?:[\w+.-]+:)?[/\\]{2,}[^/\\?#]*|^[^/\\?#]*`)

// splitSite cuts an address before its path.
func splitSite(address string) (site, rest string) {
	site = sitePart.FindString(address)
	return site, address[len(site):]
}

// onlyAfterSite reports whether an address names a secret nowhere but in its path, query or fragment.
func onlyAfterSite(address, name string) bool {
	site, _ := splitSite(address)
	return !slices.Contains(placeholder.Names(site), name)
}

// withPage completes an address that is relative to the open page and names a secret.
// Resolving it in the usual way would escape the braces in its path and fragment.
func (s *Session) withPage(address string) string {
	page, _, _ := strings.Cut(s.tabs.Address(), "#")
	if site, _ := splitSite(address); site != "" || origin.Of(page) == "" || len(s.secretsIn(address)) == 0 {
		return address
	}
	switch address[0] {
	case '/':
		page = origin.Of(page)
	case '?':
		page, _, _ = strings.Cut(page, "?")
	}
	// The page chose its own address, which must not name a secret.
	return strings.ReplaceAll(page, "{", "%7B") + address
}

// checkSecretsAreWritten refuses an address in which a param, and not the caller, names a secret.
func (s *Session) checkSecretsAreWritten(written, filled string) error {
	for _, name := range s.secretsIn(filled) {
		if !slices.Contains(placeholder.Names(written), name) {
			return fault.New(fault.BadInput, "a param in the address names the secret %s", name).
				WithHint("a param is plain text; write {{%s}} in the address itself", name)
		}
	}
	return nil
}

// RevealAddress implements runner.Supervisor.
func (o *operation) RevealAddress(address string) (revealed string, err error) {
	s := o.session
	if err := s.checkSecretsAreWritten(o.op.URL, address); err != nil {
		return "", err
	}
	site, rest := splitSite(address)
	named := s.secretsIn(rest)
	rest = placeholder.Expand(rest, func(name string) (string, bool) {
		if !slices.Contains(named, name) {
			return "", false
		}
		value, refusal := s.vault.Reveal(name, origin.Of(site))
		if refusal != nil {
			err = refusal
		}
		return placeholder.ForAddress(value), true
	})
	return site + rest, err
}
