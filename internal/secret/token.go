package secret

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"jev/internal/text/lazy"
)

var (
	queryPair = lazy.Compile(`[?&#;][^?&#;=]+=[^&#]+`)
	// A value under one of credentialNames is a credential. Under one of vagueNames it may as well be PROJ-12.
	credentialNames = lazy.Compile(`(?i)(token|secret|passw(or)?d|api[-_]?key|signature|credential)$|^(pwd?|jwt|sig|otp)$`)
	vagueNames      = lazy.Compile(`(?i)(key|auth\w*|code|ticket|session\w*|sessid|sid|pass|hash)$`)
	// typedNames are credentials in a form, though in a query they may be anything.
	typedNames = lazy.Compile(`(?i)\b(pass(code|phrase|wort)?|pin|totp|2fa|cvv|cvc|card.?number|(one.time|verification|security) code)\b`)
	// idNames name what a page is about, however random the value looks.
	idNames     = lazy.Compile(`(?i)(id|ids)$`)
	randomValue = lazy.Compile(`^[\w.~+/=-]{24,}$`)

	// path also finds a route in a fragment, and a path that stands alone in a message.
	path = lazy.Compile(`(?://[^/?#\s]*)?(?:/[\w.~+=:%{}@-]*)+`)
	// After one of doorNames, a code lets its reader in, even if it is shaped like an id.
	// Most plurals are left out: /invitations/ID is the sender's page about one.
	doorNames = lazy.Compile(`(?i)(^|[-_.])((password)?resets?(password)?|recover|recovery|magic(link)?|verify|verification|` +
		`confirm|confirmation|activate|activation|invite|invitation|accept|join|unlock|unsubscribe|` +
		`login|sign-?in|token|secret|signed|share|shared|otp)($|[-_.])|^s$`)
	plainWord  = lazy.Compile(`^[a-z]{3,}$`)
	wordInName = lazy.Compile(`[A-Z](?:[a-z]{3,}|[aeiou][a-z])|^[a-z]{4,}|20\d\d`)
	notASCII   = lazy.Compile(`[^[:ascii:]]`)
	uuid       = lazy.Compile(`(?i)^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$`)
	hexCode    = lazy.Compile(`(?i)^[\da-f]{16,}$`)
	signed     = lazy.Compile(`^eyJ[\w=-]{16,}`)
)

// IsCredentialName reports whether a key, a placeholder or a field of this name is likely to hold a secret.
func IsCredentialName(name string) bool {
	return credentialNames.MatchString(strings.TrimRight(name, " :*")) || typedNames.MatchString(name)
}

// ReplaceTokens replaces each value in an address that looks as if it would let its reader in.
// The name is the value's key in a query, and "token" in a path.
func ReplaceTokens(address string, with func(name, value string) (replacement string, ok bool)) string {
	address = queryPair.ReplaceAllStringFunc(address, func(pair string) string {
		key, escaped, _ := strings.Cut(pair, "=")
		value, _ := url.QueryUnescape(escaped)
		value = cmp.Or(value, escaped)
		if strings.Contains(escaped, "{{") || !isQueryToken(key[1:], value) {
			return pair
		}
		if replacement, ok := with(key[1:], value); ok {
			return key + "=" + replacement
		}
		return pair
	})
	return replacePathTokens(address, with)
}

// HoldsToken reports whether ReplaceTokens would find a value in the address.
func HoldsToken(address string) bool {
	return ReplaceTokens(address, func(_, _ string) (string, bool) { return "", true }) != address
}

// HidePathTokens hides the tokens in each address or path of a text.
func HidePathTokens(text string) string {
	return replacePathTokens(text, func(_, _ string) (string, bool) { return hidden, true })
}

func replacePathTokens(text string, with func(name, value string) (string, bool)) string {
	return path.ReplaceAllStringFunc(text, func(found string) string {
		segments := strings.Split(found, "/")
		first := 1
		if strings.HasPrefix(found, "//") {
			first = 3
		}
		replaced := slices.Clone(segments)
		for i := first; i < len(segments); i++ {
			value, err := url.PathUnescape(segments[i])
			if err != nil || strings.Contains(value, "{{") || !isPathToken(segments[first:i], value) {
				continue
			}
			if replacement, ok := with("token", value); ok {
				replaced[i] = replacement
			}
		}
		return strings.Join(replaced, "/")
	})
}

func isQueryToken(name, value string) bool {
	const shortestToken, shortestVague = 4, 12
	switch {
	case credentialNames.MatchString(name):
		return len(value) >= shortestToken && value != "true" && value != "false"
	case vagueNames.MatchString(name):
		return len(value) >= shortestVague && strings.ContainsFunc(value, unicode.IsDigit)
	case idNames.MatchString(name) || strings.HasPrefix(value, "/"):
		return false
	}
	return randomValue.MatchString(value) && changesOfKind(value) > len(value)/3
}

// isPathToken judges a segment by those before it, since it has no key. Anywhere, a long run
// of random letters in both cases is a token: numbers, UUIDs, hashes and slugs have none.
func isPathToken(before []string, segment string) bool {
	const shortestAtDoor, shortestElsewhere = 10, 24
	parts := strings.FieldsFunc(segment, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if !followsDoor(before) {
		random := randomValue.MatchString(segment) && hasBothCases(segment) && slices.ContainsFunc(parts, isRandom)
		return signed.MatchString(segment) || random && len(segment) >= shortestElsewhere
	}
	// In base64, a dash is one more letter.
	if hasBothCases(segment) {
		parts = append(parts, strings.Join(parts, ""))
	}
	isCode := func(part string) bool { return isRandom(part) || hexCode.MatchString(part) }
	return uuid.MatchString(segment) || len(segment) >= shortestAtDoor && slices.ContainsFunc(parts, isCode)
}

// followsDoor is true after /reset, and after /reset/USER-ID, but not after /reset/commit.
func followsDoor(before []string) bool {
	for _, segment := range slices.Backward(before[max(0, len(before)-2):]) {
		if doorNames.MatchString(segment) {
			return true
		}
		if plainWord.MatchString(segment) {
			return false
		}
	}
	return false
}

// isRandom tells a code from words that are run together, whose small letters come in long runs.
func isRandom(part string) bool {
	const shortest = 8
	inWords := len(strings.Join(wordInName.FindAllString(part, -1), ""))
	return len(part) >= shortest && !notASCII.MatchString(part) && changesOfKind(part) > len(part)/4 && inWords < len(part)*2/3
}

func hasBothCases(text string) bool {
	return strings.ContainsFunc(text, unicode.IsUpper) && strings.ContainsFunc(text, unicode.IsLower)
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
