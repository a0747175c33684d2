package toolbox

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"jev/act/runner"
	"jev/act/tabs"
	"jev/internal/browser"
	"jev/observe"
)

const (
	maxLogLines = 100
	maxLogLine  = 500
	maxRequests = 500
)

func (t *Toolbox) listLogs(ctx context.Context, s *runner.Step) error {
	journal, err := tabs.Extra[browser.Journal](t.tabs, "logs")
	if err != nil {
		return err
	}
	if _, err := t.subject(ctx, s); err != nil {
		return err
	}
	var lines []string
	if s.Op.Kind == "network" {
		exchanges := journal.Exchanges()
		for _, x := range exchanges[max(0, len(exchanges)-maxRequests):] {
			outcome := cmp.Or(x.Failure, "pending")
			if x.Status != 0 {
				outcome = strconv.Itoa(x.Status)
			}
			lines = append(lines, fmt.Sprintf("%s %s %s %s", x.Method, outcome, x.Type, x.URL))
		}
	} else {
		for _, line := range journal.Console() {
			lines = append(lines, line.Level+" "+line.Text)
		}
	}
	s.Output = t.latestLines(s, lines)
	return nil
}

// latestLines filters only what it has redacted, so that guessing cannot spell a secret out.
func (t *Toolbox) latestLines(s *runner.Step, lines []string) string {
	redact, wanted, room := newRedactor(), observe.Fold(s.Op.Text), maxOutput
	var shown []string
	for i, line := range slices.Backward(lines) {
		if len(shown) == maxLogLines || room < maxLogLine {
			shown = append(shown, fmt.Sprintf("(%d earlier lines)", i+1))
			break
		}
		line = observe.Clip(observe.Printable(redact(t.Secrets.Scrub(line))), maxLogLine)
		if strings.Contains(observe.Fold(line), wanted) {
			shown, room = append(shown, line), room-len(line)
		}
	}
	slices.Reverse(shown)
	return cmp.Or(strings.Join(shown, "\n"), "(nothing)")
}

// credentialWords are in the names of the parameters, keys and headers that hold credentials.
const credentialWords = `auth|cookie|token|key|secret|passw|pwd|session|signature|credential|jwt|otp`

// newRedactor hides what looks like a credential, since a site's own tokens are not in the vault.
func newRedactor() func(string) string {
	const value = `[^\s"'&,;}#]+`
	patterns := []*regexp.Regexp{
		regexp.MustCompile(`(://)[^/\s@]+@`),
		regexp.MustCompile(`(?i)(\b(?:bearer|basic) )[\w.~+/=-]{8,}`),
		regexp.MustCompile(`(?i)((?:` + credentialWords + `)[\w-]*["']?\s*[=:]\s*)(?:"[^"]*"|'[^']*'|` + value + `)`),
		regexp.MustCompile(`(?i)([?&#](?:code|sig|sid|state|ticket|pass|pin)=)` + value),
		regexp.MustCompile(`()\beyJ[\w-]{8,}\.[\w.-]+`),
	}
	// A long run of letters and digits is a token, whatever it is called.
	long, digits := regexp.MustCompile(`[\w-]{24,}`), regexp.MustCompile(`\d+`)
	return func(line string) string {
		for _, pattern := range patterns {
			line = pattern.ReplaceAllString(line, "${1}"+observe.Hidden)
		}
		return long.ReplaceAllStringFunc(line, func(word string) string {
			if len(digits.FindAllString(word, 3)) == 3 {
				return observe.Hidden
			}
			return word
		})
	}
}
