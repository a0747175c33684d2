package bidi

import (
	"context"

	"jev/internal/browser"
	"jev/internal/fault"
)

var _ interface {
	browser.Journal
	browser.Jar
	browser.Emulator
	browser.Authorizer
	browser.Downloader
	browser.Preloader
	browser.Clipboard
} = (*group)(nil)

func unsupported(what string) error {
	return fault.New(fault.Unsupported, "Firefox cannot %s", what).WithHint("use --browser chromium")
}

// call is for a command that may be the first to need the browser.
func (g *group) call(ctx context.Context, method string, params object, result any) error {
	if err := g.browser.started(ctx); err != nil {
		return err
	}
	return g.browser.conn.call(ctx, method, params, result)
}

func (t *tab) PDF(ctx context.Context) ([]byte, error) {
	var printed struct{ Data []byte }
	err := t.call(ctx, "browsingContext.print", object{"context": t.id, "background": true}, &printed)
	return printed.Data, err
}

// Preload implements browser.Preloader.
func (g *group) Preload(ctx context.Context, script string) error {
	params := object{"functionDeclaration": "() => {" + script + "\n}", "userContexts": []string{g.user}}
	return g.call(ctx, "script.addPreloadScript", params, nil)
}
