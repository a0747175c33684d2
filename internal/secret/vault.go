// Package secret holds the values that must never be shown: it hands each out
// only for its own origins, and scrubs them from text.
package secret

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"jev/internal/fault"
	"jev/internal/origin"
	"jev/internal/placeholder"
)

const (
	maxLearned = 512
	// A shorter value, such as one box of a code, would hide ordinary text.
	minLearnedLength = 3
	maxValueBytes    = 16 << 10
)

// Secret is a value that ops name as {{Name}}.
type Secret struct {
	Name, Value string
	// TOTP says that Value is a base32 seed or an otpauth:// address.
	TOTP bool
	// Origins are where it may be typed. A bare host means https.
	Origins []string
}

// Vault is safe for concurrent use.
type Vault struct {
	mu      sync.RWMutex
	secrets map[string]Secret
	known   map[string]bool
	// given is never forgotten. learned is a queue, oldest first.
	given, learned []trace
}

// NewVault returns an empty vault.
func NewVault() *Vault {
	return &Vault{secrets: map[string]Secret{}, known: map[string]bool{}}
}

// Add stores s in place of any secret of that name, whose value stays scrubbed.
func (v *Vault) Add(s Secret) error {
	if !placeholder.ValidName(s.Name) {
		return fault.New(fault.BadInput, "a secret's name is letters, digits, _, . and -, and starts with a letter").
			WithHint("write --secret NAME=ENV_VAR")
	}
	if strings.TrimSpace(s.Value) == "" || len(s.Value) > maxValueBytes {
		return fault.New(fault.BadInput, "the secret %s is empty or over %d bytes", s.Name, maxValueBytes).
			WithHint("check the variable that holds it")
	}
	origins, err := normalOrigins(s)
	if err != nil {
		return err
	}
	s.Origins = origins
	values := []string{s.Value}
	if s.TOTP {
		generator, err := parseTOTP(s)
		if err != nil {
			return err
		}
		values = append(values, generator.seed)
	}

	v.mu.Lock()
	defer v.mu.Unlock()
	v.secrets[s.Name] = s
	for _, value := range values {
		if !slices.ContainsFunc(v.given, func(t trace) bool { return t.value == value }) {
			v.given = append(v.given, traceOf(value))
		}
	}
	return nil
}

func normalOrigins(s Secret) ([]string, error) {
	var origins []string
	for _, given := range s.Origins {
		address := strings.TrimSpace(given)
		if !strings.Contains(address, "://") {
			address = "https://" + address
		}
		site := origin.Of(address)
		if site == "" || strings.Contains(site, "*") {
			return nil, fault.New(fault.BadInput, "%q is not an origin for the secret %s", given, s.Name).
				WithHint("name each origin in full, such as https://login.example.com")
		}
		origins = append(origins, site)
	}
	return origins, nil
}

// Names lists the secrets in order.
func (v *Vault) Names() []string {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return slices.Sorted(maps.Keys(v.secrets))
}

// Reveal returns the text to type on a site: the value, or the current TOTP code.
func (v *Vault) Reveal(name, site string) (string, error) {
	v.mu.RLock()
	s, ok := v.secrets[name]
	v.mu.RUnlock()
	if !ok {
		return "", fault.New(fault.BadInput, "there is no secret named %s", name).
			WithHint("give it with --secret %s=ENV_VAR", name)
	}
	if !slices.Contains(s.Origins, origin.Of(site)) {
		return "", fault.New(fault.BlockedByPolicy, "the secret %s may not be typed on %q: nothing was typed", name, site).
			WithHint("it is approved for [%s]; if you trust this origin, name it with --secret-origin", strings.Join(s.Origins, ", "))
	}
	if !s.TOTP {
		return s.Value, nil
	}
	generator, err := parseTOTP(s)
	if err != nil {
		return "", err
	}
	code, err := generator.code(time.Now())
	v.Learn(code)
	return code, err
}

// Learn scrubs the value of a secret field from now on. Only the latest values are kept.
func (v *Vault) Learn(value string) {
	if len(value) > maxValueBytes {
		value = value[:maxValueBytes]
	}
	v.mu.RLock()
	known := v.known[value]
	v.mu.RUnlock()
	if known || value == hidden || utf8.RuneCountInString(strings.Trim(value, maskCharacters)) < minLearnedLength {
		return
	}
	learned := traceOf(value)

	v.mu.Lock()
	defer v.mu.Unlock()
	if v.known[value] {
		return
	}
	if len(v.learned) == maxLearned {
		delete(v.known, v.learned[0].value)
		v.learned = v.learned[1:]
	}
	v.known[value] = true
	v.learned = append(v.learned, learned)
}

// maskCharacters are what pages put in a field to stand for a value.
const maskCharacters = " *•●·_-/"

// Empty reports whether there is nothing to scrub.
func (v *Vault) Empty() bool {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return len(v.given)+len(v.learned) == 0
}
