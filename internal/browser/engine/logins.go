package engine

import (
	"net/http"
	"regexp"
	"slices"
	"sync"

	"jev/internal/browser"
)

// Login answers an HTTP challenge.
type Login struct{ User, Password string }

// Logins are those of one context, by origin.
type Logins struct {
	mu       sync.Mutex
	byOrigin map[string]Login
	// answered lists the requests that were given one. A request that asks again has refused it.
	answered []string
}

// Set gives an origin its login.
func (l *Logins) Set(origin string, login Login) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byOrigin == nil {
		l.byOrigin = map[string]Login{}
	}
	l.byOrigin[origin] = login
}

// For returns the login for a challenged request, once.
func (l *Logins) For(request, origin string) (Login, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	login := l.byOrigin[origin]
	if login.User == "" || slices.Contains(l.answered, request) {
		return Login{}, false
	}
	l.answered = browser.KeepLatest(l.answered, request, maxJournal)
	return login, true
}

// AsksForPassword reports whether a response is one that a browser answers with its sign-in box.
// Other schemes, such as Bearer and Negotiate, come with a page that a person can use.
func AsksForPassword(status int, challenge string) bool {
	return status == http.StatusUnauthorized && passwordScheme.MatchString(challenge)
}

var passwordScheme = regexp.MustCompile(`(?im)(^|,) *(basic|digest|ntlm)( |,|$)`)
