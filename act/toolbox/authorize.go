package toolbox

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/http/httpguts"

	"jev/act"
	"jev/act/runner"
	"jev/act/tabs"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/origin"
	"jev/internal/text/lazy"
	"jev/observe"
)

// credential is text that the gate lets the session's requests to one origin carry.
type credential struct {
	site         browser.Authorizer
	permit       runner.Permit
	origin, text string
}

// permitCredential passes the gate for the op's origin, and fills in the secrets of the op's text.
func (t *Toolbox) permitCredential(ctx context.Context, s *runner.Step, name string, isSecret bool) (c credential, err error) {
	if c.site, err = tabs.Extra[browser.Authorizer](t.tabs, "headers and HTTP authentication"); err != nil {
		return c, err
	}
	c.origin = origin.Of(s.Resolve(cmp.Or(s.Op.URL, "/")))
	// The browser would take these for wildcards.
	if c.origin == "" || strings.ContainsAny(c.origin, "*?") {
		return c, fault.New(fault.BadInput, "there is no site to send it to").WithHint(`give "url", or open the site first`)
	}
	intent := act.Intent{Origin: c.origin, URL: c.origin}
	if s.Op.Cookie != "" {
		intent.Controls = []act.Control{{Role: "cookie", Name: "set cookie " + name}}
	}
	if isSecret {
		intent.Field = &observe.Element{Role: "textbox", Name: name, Field: &observe.Field{Type: "password"}}
	}
	if c.text, err = s.Reveal(intent); err != nil {
		return c, err
	}
	c.permit, err = s.Permit(ctx, intent)
	return c, err
}

// framingHeader says where a request goes, where it ends, or which part of an answer is meant. An answer
// that is read in parts would spell a secret out past the scrubbing.
var framingHeader = lazy.Compile(`(?i)^(host|content-length|transfer-encoding|connection|upgrade|te|trailer|range|proxy-.*)$`)

func checkHeaders(headers map[string]string) error {
	for name, value := range headers {
		if !httpguts.ValidHeaderFieldName(name) || framingHeader.MatchString(name) {
			return fault.New(fault.BadInput, "%q is not a header that can be set", name).WithHint("give a name such as Authorization or X-Tenant")
		}
		if !httpguts.ValidHeaderFieldValue(value) {
			return fault.New(fault.BadInput, "the value of %s holds a line break or a control character", name).WithHint("give it on one line")
		}
	}
	return nil
}

func (t *Toolbox) setHeader(ctx context.Context, s *runner.Step) error {
	name := s.Op.Header
	if err := checkHeaders(map[string]string{name: ""}); err != nil {
		return err
	}
	c, err := t.permitCredential(ctx, s, name, regexp.MustCompile("(?i)"+credentialWords).MatchString(name))
	if err != nil {
		return err
	}
	if err := checkHeaders(map[string]string{name: c.text}); err != nil {
		return err
	}
	return c.permit.Send(ctx, func(ctx context.Context, _ runner.Input) error { return c.site.SetHeader(ctx, c.origin, name, c.text) })
}

func (t *Toolbox) setLogin(ctx context.Context, s *runner.Step) error {
	c, err := t.permitCredential(ctx, s, "password", true)
	if err != nil {
		return err
	}
	return c.permit.Send(ctx, func(ctx context.Context, _ runner.Input) error {
		return c.site.SetLogin(ctx, c.origin, s.Op.User, c.text)
	})
}

func (t *Toolbox) setCookie(ctx context.Context, s *runner.Step) error {
	jar, err := tabs.Extra[browser.Jar](t.tabs, "cookies and storage")
	if err != nil {
		return err
	}
	name := s.Op.Cookie
	c, err := t.permitCredential(ctx, s, name, regexp.MustCompile("(?i)"+credentialWords).MatchString(name))
	if err != nil {
		return err
	}
	if !httpguts.ValidHeaderFieldName(name) || strings.Contains(c.text, ";") || !httpguts.ValidHeaderFieldValue(c.text) {
		return fault.New(fault.BadInput, "the cookie %q cannot have this name or value", name).
			WithHint("give one cookie, with no semicolon or line break")
	}
	site, _ := url.Parse(c.origin)
	cookie := browser.Cookie{Name: name, Value: c.text, Domain: site.Hostname(), Secure: site.Scheme == "https"}
	if c.text == "" {
		cookie.Expires = 1
	}
	return c.permit.Send(ctx, func(ctx context.Context, _ runner.Input) error { return jar.SetCookies(ctx, []browser.Cookie{cookie}) })
}
