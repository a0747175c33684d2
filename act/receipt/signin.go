package receipt

import (
	"net/url"
	"slices"
	"strings"

	"jev/internal/fault"
	"jev/internal/pagejs"
	"jev/internal/text/lazy"
)

// maxSignInLinks is more than a page has that asks for nothing but an address.
const maxSignInLinks = 25

var (
	// Addresses are code, and so mostly English whatever the page's language.
	signInAddress  = lazy.Compile(`(?i)(log|sign)[-_]?(in|on)\b|\b(sso|oauth2?|saml2?|auth|authorize|authenticate|sessions?/new)/?($|[?&])`)
	signInPath     = lazy.Compile(`(?i)/(log|sign)[-_]?(in|on)(\.\w+|/)?$`)
	signOutAddress = lazy.Compile(`(?i)(log|sign)[-_]?(out|off)|/sessions?/?$`)
	titleBreak     = lazy.Compile(`\s[-–—|·]\s|:\s`)
	signInTitle    = words(`(log|sign).?(in|on)\b anmeld einloggen connexion se\sconnecter iniciar\sses entrar accedi inloggen aanmelden вход войти zaloguj giriş`,
		`ログイン サインイン 登录 登入 로그인`)
)

// SignedOut is the error for a sign-in page that came in place of another.
func SignedOut(what string) *fault.Error {
	return fault.New(fault.SignedOut, "%s", what).
		WithHint("sign in first: give a macro --sign-in MACRO, or keep a signed-in browser with --profile or --session")
}

// IsSignIn reports whether a page asks for a sign-in. Some ask for an address alone, and a password later or never.
func IsSignIn(page pagejs.PageKind, address string) bool {
	hasOnePassword := page.Passwords == 1 && !page.NewPassword && page.Fields <= 3
	return hasOnePassword || isNamedSignIn(page, address)
}

// IsSignInAddress reports whether an address is that of a sign-in page.
func IsSignInAddress(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	// Some sites name the page in the query or the fragment. A return address there is another page's.
	places := []string{parsed.Path, parsed.Fragment}
	for _, values := range parsed.Query() {
		places = append(places, slices.DeleteFunc(values, func(value string) bool { return strings.Contains(value, "/") })...)
	}
	return slices.ContainsFunc(places, signInAddress.MatchString)
}

func isNamedSignIn(page pagejs.PageKind, address string) bool {
	if page.Fields > 3 || page.Passwords > 1 {
		return false
	}
	isTitled, isAddressed := isSignInTitle(page.Title) || isSignInTitle(page.Heading), IsSignInAddress(address)
	switch {
	case page.Passwords == 1:
		return isTitled || isAddressed
	case page.Links > maxSignInLinks:
		return false
	}
	return isTitled && isAddressed || page.Fields > 0 && (isTitled || signInPath.MatchString(pathOf(address)))
}

// isSignInTitle wants the words at the start of a part of the title: an issue may well be about signing in.
func isSignInTitle(title string) bool {
	return slices.ContainsFunc(titleBreak.Split(title, -1), func(part string) bool {
		at := signInTitle.FindStringIndex(part)
		return at != nil && at[0] == 0 && len(strings.Fields(part)) <= 6
	})
}

// bouncedToSignIn is true of a write that the site answered with its sign-in page. Signing out,
// signing up and asking for a new password end there too, and are not lost.
func (f Facts) bouncedToSignIn() bool {
	for _, w := range f.Traffic.writes {
		asked, got := w.first().URL, w.last().URL
		if len(w.hops) == 1 || signOutAddress.MatchString(pathOf(asked)) || IsSignInAddress(asked) || IsSignInAddress(f.From) {
			continue
		}
		if !w.first().Top {
			if IsSignInAddress(got) {
				return true
			}
			continue
		}
		if leadsBackTo(got, f.From) && IsSignIn(f.Page, got) {
			return true
		}
		isGoodNews := func(s pagejs.Said) bool { return s.Style == "success" || s.Live != "" && f.toneOf(s.Text) == success }
		if isNamedSignIn(f.Page, got) && !f.FromSignIn && !slices.ContainsFunc(f.Said, isGoodNews) {
			return true
		}
	}
	return false
}

// leadsBackTo reports whether an address holds another's path as the place to return to.
func leadsBackTo(address, earlier string) bool {
	parsed, err := url.Parse(address)
	if err != nil || pathOf(earlier) == "/" {
		return false
	}
	for _, values := range parsed.Query() {
		if slices.ContainsFunc(values, func(value string) bool { return pathOf(value) == pathOf(earlier) }) {
			return true
		}
	}
	return false
}

// SamePage reports whether two addresses differ by no more than a closing slash.
func SamePage(a, b string) bool { return strings.TrimSuffix(a, "/") == strings.TrimSuffix(b, "/") }

// LeadsToSignIn is true of an address that is meant to end on a sign-in page.
func LeadsToSignIn(address string) bool {
	return IsSignInAddress(address) || signOutAddress.MatchString(pathOf(address))
}
