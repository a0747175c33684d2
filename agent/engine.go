package agent

import (
	"context"

	"jev/internal/browser"
	"jev/internal/browser/bidi"
	"jev/internal/browser/cdp"
	"jev/internal/origin"
)

// startEngine is the only place that knows which engines there are.
func startEngine(ctx context.Context, choice string, options browser.Options) (browser.Browser, error) {
	if options.Endpoint != "" {
		return cdp.Attach(ctx, options)
	}
	var err error
	if options.Path, err = browser.Find(choice, options.Headed); err != nil {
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
	return origin.Complete(given), nil
}
