package agent

import (
	"net/url"
	"slices"
	"strings"

	"jev/internal/fault"
	"jev/internal/origin"
	"jev/internal/placeholder"
)

// secretsIn lists the secrets that a text names.
func (s *Session) secretsIn(text string) []string {
	known := s.vault.Names()
	return slices.DeleteFunc(placeholder.Names(text), func(name string) bool { return !slices.Contains(known, name) })
}

// splitQuery cuts an address into what stands before its query, the query, and its fragment, with their marks.
func splitQuery(address string) (before, query, fragment string) {
	if i := strings.IndexByte(address, '#'); i >= 0 {
		address, fragment = address[:i], address[i:]
	}
	if i := strings.IndexByte(address, '?'); i >= 0 {
		address, query = address[:i], address[i:]
	}
	return address, query, fragment
}

// onlyInQuery reports whether an address names a secret nowhere but in its query.
func onlyInQuery(address, name string) bool {
	before, _, fragment := splitQuery(address)
	return !slices.Contains(placeholder.Names(before+fragment), name)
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
	before, query, fragment := splitQuery(address)
	named := s.secretsIn(query)
	query = placeholder.Expand(query, func(name string) (string, bool) {
		if !slices.Contains(named, name) {
			return "", false
		}
		value, refusal := s.vault.Reveal(name, origin.Of(before))
		if refusal != nil {
			err = refusal
		}
		return strings.ReplaceAll(url.QueryEscape(value), "+", "%20"), true
	})
	return before + query + fragment, err
}
