package toolbox

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"golang.org/x/net/http/httpguts"

	"jev/act"
	"jev/act/runner"
	"jev/act/tabs"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/origin"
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
	if isSecret {
		intent.Field = &observe.Element{Role: "textbox", Name: name, Field: &observe.Field{Type: "password"}}
	}
	if c.text, err = s.Reveal(intent); err != nil {
		return c, err
	}
	c.permit, err = s.Permit(ctx, intent)
	return c, err
}

func (t *Toolbox) setHeader(ctx context.Context, s *runner.Step) error {
	name := s.Op.Header
	// These say where a request goes and where it ends.
	framing := regexp.MustCompile(`(?i)^(host|content-length|transfer-encoding|connection|upgrade|te|trailer|proxy-.*)$`)
	if !httpguts.ValidHeaderFieldName(name) || framing.MatchString(name) {
		return fault.New(fault.BadInput, "%q is not a header that can be set", name).WithHint("give a name such as Authorization or X-Tenant")
	}
	c, err := t.permitCredential(ctx, s, name, regexp.MustCompile("(?i)"+credentialWords).MatchString(name))
	if err != nil {
		return err
	}
	if !httpguts.ValidHeaderFieldValue(c.text) {
		return fault.New(fault.BadInput, "the value of %s holds a line break or a control character", name).WithHint("give it on one line")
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
