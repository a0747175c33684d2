package agent

import (
	"context"

	"jev/internal/browser"
	"jev/internal/browser/bidi"
	"jev/internal/browser/cdp"
	"jev/internal/browser/relay"
	"jev/internal/fault"
	"jev/internal/origin"
)

// startEngine is the only place that knows which engines there are.
func (b *Browser) startEngine(ctx context.Context, options browser.Options) (browser.Browser, error) {
	if b.options.Lent() {
		loan, err := relay.Dial(options.Endpoint)
		if err != nil {
			return nil, err
		}
		b.options.CDPURL, options.Lent = loan.Address, true
		return cdp.AttachOver(ctx, loan, options)
	}
	if options.Endpoint != "" {
		return cdp.Attach(ctx, options)
	}
	var err error
	if options.Path, err = browser.Find(b.options.Browser, options.Headed); err != nil {
		return nil, err
	}
	if browser.IsFirefox(options.Path) {
		return bidi.Launch(ctx, options)
	}
	return cdp.Launch(ctx, options)
}

// endpointOf completes the address of a running browser, or finds it.
func endpointOf(given string) (string, error) {
	if given == "auto" {
		return cdp.FindEndpoint()
	}
	if relay.IsAddress(given) {
		return given, nil
	}
	return origin.Complete(given), nil
}

// Lent reports whether the browser is one tab that a person lends. It serves one session at a time, with their sign-ins.
func (o Options) Lent() bool { return relay.IsAddress(o.CDPURL) }

// checkLent refuses what cannot be enforced in a lent tab.
func (o Options) checkLent() error {
	if !o.Lent() {
		return nil
	}
	var setting string
	switch {
	case len(o.AllowDomains)+len(o.DenyDomains) > 0:
		setting = "domain rules"
	case o.StorageState != nil:
		setting = "a storage state"
	case o.IgnoreHTTPSErrors:
		setting = "--ignore-https-errors"
	default:
		return nil
	}
	return fault.New(fault.Unsupported, "%s cannot be applied to a lent tab", setting).
		WithHint("leave that out, or let jev start the browser, with --profile to keep sign-ins")
}
