package draft

import (
	"cmp"
	"net/url"
	"strings"
	"unicode"

	"jev/internal/placeholder"
	"jev/internal/text/lazy"
)

var (
	queryPair = lazy.Compile(`[?&#;][^?&#;=]+=[^&#]+`)
	userInfo  = lazy.Compile(`^(\w+://)[^/?#@]*@`)
	// A value under one of credentialNames is a credential. Under one of vagueNames it may as well be PROJ-12.
	credentialNames = lazy.Compile(`(?i)(token|secret|passw(or)?d|api[-_]?key|signature|credential)$|^(pwd?|jwt|sig|otp)$`)
	vagueNames      = lazy.Compile(`(?i)(key|auth\w*|code|ticket|session\w*|sessid|sid|pass|hash)$`)
	// idNames name what a page is about, however random the value looks.
	idNames     = lazy.Compile(`(?i)(id|ids)$`)
	randomValue = lazy.Compile(`^[\w.~+/=-]{24,}$`)
)

// looksLikeToken reports whether a value in an address would let its reader in.
func looksLikeToken(name, value string) bool {
	const shortestToken, shortestVague = 4, 12
	hasDigit := strings.ContainsFunc(value, unicode.IsDigit)
	switch {
	case credentialNames.MatchString(name):
		return len(value) >= shortestToken && value != "true" && value != "false"
	case vagueNames.MatchString(name):
		return len(value) >= shortestVague && hasDigit
	case idNames.MatchString(name) || strings.HasPrefix(value, "/"):
		return false
	}
	return randomValue.MatchString(value) && changesOfKind(value) > len(value)/3
}

// changesOfKind counts where digits, capitals and small letters follow each other, which in words they seldom do.
func changesOfKind(text string) int {
	changes, before := 0, ' '
	for _, r := range text {
		if unicode.IsDigit(r) != unicode.IsDigit(before) || unicode.IsUpper(r) != unicode.IsUpper(before) {
			changes++
		}
		before = r
	}
	return changes
}

// hideTokens makes a secret of each token in the start URL or in an address that a step opens.
func (r *recorder) hideTokens() {
	r.URL = r.withoutTokens(r.URL)
	for i := range r.Steps {
		r.Steps[i].Op.URL = r.withoutTokens(r.Steps[i].Op.URL)
	}
}

func (r *recorder) withoutTokens(address string) string {
	if bare := userInfo.ReplaceAllString(address, "$1"); bare != address {
		r.warn("the user and password in an address are not saved; give them to a replay with an auth op")
		address = bare
	}
	return queryPair.ReplaceAllStringFunc(address, func(pair string) string {
		key, escaped, _ := strings.Cut(pair, "=")
		value, _ := url.QueryUnescape(escaped)
		value = cmp.Or(value, escaped)
		if len(placeholder.Names(escaped)) > 0 || !looksLikeToken(key[1:], value) {
			return pair
		}
		if len(newKnownValues(r.Params).whole(value)) > 0 {
			return pair
		}
		names := newKnownValues(r.hidden).whole(value)
		if len(names) == 0 {
			names = []string{nameAfter(key[1:], "token", r.taken)}
			r.hidden[names[0]] = value
			r.warn("%q in an address looks like a token, so its value is not saved; replay with --secret %s=ENV_VAR", key[1:], names[0])
		}
		return key + "=" + placeholderOf(names[0])
	})
}
