// Package agent is the one door to a page. Every op, whether it comes from a
// decider, a macro, the command line or MCP, passes through a Session.
//
// Only the names in docs/api.txt are promised; the rest are for jev's other packages.
package agent

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"os"
	"sync/atomic"
	"time"

	"jev/act/input"
	"jev/act/runner"
	"jev/act/tabs"
	"jev/act/toolbox"
	"jev/confirm"
	"jev/internal/browser"
	"jev/internal/egress"
	"jev/internal/fault"
	"jev/internal/pagejs"
	"jev/internal/secret"
)

// Options say which browser to use, and what it may do.
type Options struct {
	// Browser is a path, "chromium" or "firefox". The default is the first Chromium-family browser found.
	Browser string
	Headed  bool
	// Profile is a folder that keeps sign-ins. With none, the profile is thrown away.
	Profile string
	// CDPURL attaches to a running browser; "auto" finds the user's own. Tab hands over one of its tabs by title, URL or id.
	CDPURL, Tab string
	// Sandbox forces Chromium's sandbox on or off. By default it is off only for root.
	Sandbox *bool
	// Width and Height are those of the window. The default is 1280 by 860.
	Width, Height int
	// Folder gets screenshots, PDFs and downloads. The default is the current folder.
	Folder string
	// Replace holds globs on the names in Folder that a new file may replace. Any other name that is taken gets a number.
	Replace []string
	// MaxDownload is the most bytes of one download. The default is 500 MB.
	MaxDownload int64
	// HAR and Video name files that get the requests and the pages of all sessions, when the browser is closed.
	HAR, Video string
	// StorageState signs each new session in. It is what Session.StorageState, the storage op or Playwright saved.
	StorageState []byte

	// AllowDomains, if any, are the only ones reached. A domain covers its subdomains, and DenyDomains wins.
	AllowDomains, DenyDomains []string
	// Proxy gives the upstream proxy for a URL, or nil.
	Proxy func(*url.URL) (*url.URL, error)
	// CACert holds authorities to trust beside the system's, in PEM or DER. IgnoreHTTPSErrors trusts any certificate.
	CACert            []byte
	IgnoreHTTPSErrors bool

	// Consent, if set, is asked each time before a page of an origin is opened, read or used.
	Consent func(ctx context.Context, origin string) bool

	AllowJS, ReadOnly, NoUploads bool
	// GateWords adds to the gate's words; see docs/security.md.
	GateWords []byte
	// GatePatterns are regular expressions on a control's name that replace the gate's own judgement of presses.
	GatePatterns []string

	report func(browser.Tab, []byte)
	// capture is set by a Pool, whose files outlast each of its browsers.
	capture *toolbox.Capture
}

// Browser is one running browser, which sessions can share. It is safe for concurrent use.
type Browser struct {
	engine  browser.Browser
	proxy   *egress.Proxy
	gate    *confirm.Gate
	options Options
	// ownCapture is the capture, unless that is a Pool's.
	ownCapture atomic.Pointer[toolbox.Capture]
}

// Launch starts a browser, or attaches to one. A browser that fails to come up is reported by the first call that needs it.
func Launch(ctx context.Context, options Options) (*Browser, error) {
	rules, err := egress.NewRules(options.AllowDomains, options.DenyDomains)
	if err != nil {
		return nil, err
	}
	if err := options.checkLent(); err != nil {
		return nil, err
	}
	if options.Tab != "" && options.StorageState != nil {
		return nil, fault.New(fault.BadInput, "a storage state would replace the sign-ins of the browser that the tab is in").
			WithHint("leave out --tab or --storage-state")
	}
	if options.CDPURL, err = endpointOf(options.CDPURL); err != nil {
		return nil, err
	}
	b := &Browser{options: options}
	var capture *toolbox.Capture
	if options.capture == nil {
		if capture, err = toolbox.NewCapture(options.HAR, options.Video); err != nil {
			return nil, err
		}
	}
	if b.proxy, err = egress.Start(rules, options.Proxy); err != nil {
		return nil, fault.From(err, fault.BrowserUnavailable)
	}
	proxyKey, err := b.trustAuthorities()
	if err != nil {
		return nil, errors.Join(err, b.proxy.Close())
	}
	b.engine, err = b.startEngine(ctx, browser.Options{
		Headed: options.Headed, Profile: options.Profile, Endpoint: options.CDPURL, Proxy: b.proxyFor(rules),
		ProxyPassword: b.proxy.Password(), ProxyKey: proxyKey, AnyCertificate: options.IgnoreHTTPSErrors,
		NoSandbox: !*cmp.Or(options.Sandbox, new(os.Geteuid() != 0)),
		Width:     cmp.Or(options.Width, 1280), Height: cmp.Or(options.Height, 860), Scripts: pagejs.Scripts(), Report: options.report,
		MaxDownload: cmp.Or(options.MaxDownload, defaultMaxDownload), KeepHeaders: options.HAR != "",
	})
	if err != nil {
		return nil, errors.Join(err, b.proxy.Close())
	}
	// The gate is built while the browser starts.
	b.gate, err = confirm.New(confirm.Options{
		Rules: rules, AllowJS: options.AllowJS, ReadOnly: options.ReadOnly, NoUploads: options.NoUploads,
		ExtraWords: options.GateWords, Patterns: options.GatePatterns,
	})
	if err == nil && options.CDPURL != "" && rules.Restricts() {
		err = checkAttachedEnvelope(options)
	}
	if err != nil {
		return nil, errors.Join(err, b.Close())
	}
	b.options.capture = cmp.Or(capture, options.capture)
	b.ownCapture.Store(capture)
	return b, nil
}

// trustAuthorities has the proxy check certificates, if the user has authorities of their own.
func (b *Browser) trustAuthorities() (proxyKey string, err error) {
	switch {
	case b.options.CACert == nil || b.options.IgnoreHTTPSErrors:
		return "", nil
	case b.options.CDPURL != "":
		return "", fault.New(fault.Unsupported, "a browser that jev did not start keeps its own list of authorities").
			WithHint("add the certificate in that browser's settings, and leave out --ca-cert")
	}
	return b.proxy.Trust(b.options.CACert)
}

// proxyFor leaves an attached browser's connections alone unless domains are restricted.
func (b *Browser) proxyFor(rules egress.Rules) string {
	if b.options.CDPURL != "" && !rules.Restricts() {
		return ""
	}
	return b.proxy.Addr()
}

// checkAttachedEnvelope refuses to promise what cannot be enforced: in an
// attached browser, only a context of our own on this machine can use our proxy.
func checkAttachedEnvelope(options Options) error {
	endpoint, err := url.Parse(options.CDPURL)
	if err == nil && options.Tab == "" && (endpoint.Hostname() == "localhost" || endpoint.Hostname() == "127.0.0.1" || endpoint.Hostname() == "::1") {
		return nil
	}
	return fault.New(fault.Unsupported, "domain rules cannot be enforced in a remote browser, or in a tab that was handed over").
		WithHint("let jev start the browser, with --profile to keep sign-ins")
}

// Open starts a browser with one session, which closes the browser with itself.
func Open(ctx context.Context, options Options) (*Session, error) {
	b, err := Launch(ctx, options)
	if err != nil {
		return nil, err
	}
	s, err := b.OpenShared(ctx)
	if err != nil {
		return nil, errors.Join(err, b.Close())
	}
	s.ownsBrowser = true
	return s, nil
}

// Open starts a session with cookies and storage of its own.
func (b *Browser) Open(ctx context.Context) (*Session, error) { return b.open(ctx, true) }

// OpenShared starts a session that has its own tabs, and shares the profile's sign-ins.
func (b *Browser) OpenShared(ctx context.Context) (*Session, error) {
	restricted := len(b.options.AllowDomains)+len(b.options.DenyDomains) > 0
	// A saved sign-in must not replace the user's own in an attached browser.
	return b.open(ctx, b.options.CDPURL != "" && (restricted || b.options.StorageState != nil))
}

func (b *Browser) open(ctx context.Context, isolated bool) (*Session, error) {
	// The work has been given the lent tab's sign-ins, and there are no others.
	isolated = isolated && !b.options.Lent()
	group, err := b.engine.Context(ctx, isolated)
	if err != nil {
		return nil, fault.From(err, fault.BrowserUnavailable)
	}
	if adopter, ok := group.(browser.Adopter); ok && (b.options.Tab != "" || b.options.Lent()) && !isolated {
		if _, err := adopter.Adopt(ctx, b.options.Tab); err != nil {
			return nil, fault.From(err, fault.BrowserError)
		}
	}
	s := &Session{browser: b, vault: secret.NewVault(), secretOrigins: map[string][]string{}}
	s.hold.gate = b.gate
	s.tabs = tabs.New(group, tabs.Hooks{LoadFailure: b.loadFailure, OnRead: s.learnSecrets})
	s.toolbox = toolbox.New(s.tabs, toolbox.Options{
		Folder: b.options.Folder, Replace: b.options.Replace, Secrets: s.vault, Capture: b.options.capture,
	})
	s.runner = runner.New(s.tabs, s.toolbox.Executors(input.Executors()))
	return s.signedIn(ctx)
}

// loadFailure is what the proxy knows about an address that did not load.
func (b *Browser) loadFailure(address string, since time.Time) error {
	parsed, _ := url.Parse(address)
	for _, incident := range b.proxy.Incidents(since) {
		if parsed != nil && (&url.URL{Host: incident.Host}).Hostname() == parsed.Hostname() {
			return incident.Err
		}
	}
	return nil
}

// Version names the browser.
func (b *Browser) Version(ctx context.Context) (string, error) { return b.engine.Version(ctx) }

// Close ends a browser that Launch started, and leaves an attached one running.
func (b *Browser) Close() error {
	return errors.Join(b.engine.Close(), b.proxy.Close(), b.ownCapture.Swap(nil).Finish())
}
