package act

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/net/idna"

	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/spec"
	"jev/observe"
)

const (
	iOSAgent     = "Mozilla/5.0 (%s 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1"
	androidAgent = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36"
)

// deviceNamed gives "desktop" nothing, which is the browser as it is.
func deviceNamed(name string) browser.Emulation {
	return map[string]browser.Emulation{
		"iphone":  {Width: 393, Height: 852, Density: 3, Mobile: true, UserAgent: fmt.Sprintf(iOSAgent, "iPhone; CPU iPhone OS")},
		"ipad":    {Width: 820, Height: 1180, Density: 2, Mobile: true, UserAgent: fmt.Sprintf(iOSAgent, "iPad; CPU OS")},
		"android": {Width: 412, Height: 915, Density: 2.625, Mobile: true, UserAgent: androidAgent},
	}[name]
}

var (
	viewportSize = spec.Type{Label: "WIDTHxHEIGHT", Schema: spec.Schema{"type": "string"}, Canonical: func(value any) (any, error) {
		_, _, err := parseViewport(value.(string))
		return value, err
	}}
	languageTag = spec.Type{
		Label: "string", Schema: spec.Schema{"type": "string", "pattern": `^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8}){0,3}$`},
		Canonical: func(value any) (any, error) { return strings.ReplaceAll(value.(string), "_", "-"), nil },
	}
	position = spec.Type{Label: "[latitude, longitude]", Schema: spec.Schema{"type": "array", "minItems": 2, "maxItems": 2, "prefixItems": []spec.Schema{
		{"type": "number", "minimum": -90, "maximum": 90}, {"type": "number", "minimum": -180, "maximum": 180},
	}}}
)

func parseViewport(text string) (width, height int, err error) {
	_, err = fmt.Sscan(strings.NewReplacer("x", " ", "X", " ", "×", " ").Replace(text), &width, &height)
	if err != nil || min(width, height) < 100 || max(width, height) > 4000 {
		return 0, 0, errors.New("write it like 1280x860, each from 100 to 4000")
	}
	return width, height, nil
}

// emulate changes what the op names, and keeps what earlier ones set.
func (s *step) emulate(ctx context.Context) error {
	emulator, err := extra[browser.Emulator](s.Context, "emulation")
	if err != nil {
		return err
	}
	if err := s.permit(ctx, Intent{}); err != nil {
		return err
	}
	e, op := s.Tools.emulation, s.Op
	if op.Device != "" {
		device := deviceNamed(op.Device)
		e.Width, e.Height, e.Density, e.Mobile, e.UserAgent = device.Width, device.Height, device.Density, device.Mobile, device.UserAgent
	}
	if width, height, err := parseViewport(op.Viewport); err == nil {
		e.Width, e.Height = width, height
	}
	e.Zoom, e.Locale, e.Scheme = cmp.Or(op.Zoom, e.Zoom), cmp.Or(op.Locale, e.Locale), cmp.Or(op.Scheme, e.Scheme)
	if op.Geo != nil {
		e.Geo = op.Geo
	}
	if op.Timezone != "" {
		if err := call(ctx, s.page.Top(), &e.Timezone, "timezoneNamed", op.Timezone); err != nil {
			return err
		}
		if e.Timezone == "" {
			return fault.New(fault.BadInput, "the browser knows no time zone %q", op.Timezone).WithHint("give an IANA name, such as Europe/Oslo")
		}
	}
	if err := within(ctx, answerWait, func(ctx context.Context) error { return emulator.Emulate(ctx, e) }); err != nil {
		return err
	}
	s.Tools.emulation, s.Sent = e, true
	// A page lays itself out anew when it is next drawn.
	return ignoreMovedOn(call(ctx, s.page.Top(), nil, "nextFrames", 2))
}

// webOrigin spells the origin of an http or https address as a browser does, and gives "" for any other.
func webOrigin(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" || strings.ContainsAny(parsed.Host, `*?\`) || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return ""
	}
	host, _ := idna.ToASCII(strings.ToLower(parsed.Host))
	return parsed.Scheme + "://" + strings.TrimSuffix(host, map[string]string{"http": ":80", "https": ":443"}[parsed.Scheme])
}

// credential passes the gate for the op's origin, and returns the op's text with its secrets filled in.
func (s *step) credential(ctx context.Context, name string, isSecret bool) (site browser.Authorizer, origin, text string, err error) {
	if site, err = extra[browser.Authorizer](s.Context, "headers and HTTP authentication"); err != nil {
		return nil, "", "", err
	}
	if origin = webOrigin(s.resolve(cmp.Or(s.Op.URL, "/"))); origin == "" {
		return nil, "", "", fault.New(fault.BadInput, "there is no site to send it to").WithHint(`give "url", or open the site first`)
	}
	intent := Intent{Origin: origin, URL: origin}
	if isSecret {
		intent.Field = &observe.Element{Role: "textbox", Name: name, Field: &observe.Field{Type: "password"}}
	}
	if text, err = s.Reveal(intent, s.Op.Text); err == nil {
		err = s.permit(ctx, intent)
	}
	return site, origin, text, err
}

func (s *step) setHeader(ctx context.Context) error {
	name := s.Op.Header
	// These say where a request goes and where it ends.
	if !httpguts.ValidHeaderFieldName(name) || regexp.MustCompile(`(?i)^(host|content-length|transfer-encoding|connection|upgrade|te|trailer|proxy-.*)$`).MatchString(name) {
		return fault.New(fault.BadInput, "%q is not a header that can be set", name).WithHint("give a name such as Authorization or X-Tenant")
	}
	site, origin, value, err := s.credential(ctx, name, regexp.MustCompile("(?i)"+credentialWords).MatchString(name))
	if err != nil {
		return err
	}
	if !httpguts.ValidHeaderFieldValue(value) {
		return fault.New(fault.BadInput, "the value of %s holds a line break or a control character", name).WithHint("give it on one line")
	}
	return s.send(ctx, func(ctx context.Context) error { return site.SetHeader(ctx, origin, name, value) })
}

func (s *step) setLogin(ctx context.Context) error {
	site, origin, password, err := s.credential(ctx, "password", true)
	if err != nil {
		return err
	}
	return s.send(ctx, func(ctx context.Context) error { return site.SetLogin(ctx, origin, s.Op.User, password) })
}
