package cdp

import (
	"context"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"jev/internal/browser"
	"jev/internal/browser/engine"
)

var _ interface {
	browser.Journal
	browser.Jar
	browser.Emulator
	browser.Authorizer
	browser.Downloader
	browser.Preloader
	browser.Clipboard
	browser.Lender
} = (*group)(nil)

// isGuest reports whether the group shares its profile with tabs that are the user's own.
func (g *group) isGuest() bool { return g.browser.process == nil && g.id == "" }

// equip gives a new session what its group has set. The requests leave before
// any that follow, and a tab is of use even if one of them is refused.
func (t *tab) equip(session string) {
	g := t.group.Load()
	if g == nil {
		return
	}
	g.acceptDownloads.Do(func() { t.browser.post("", g.downloadBehavior()) })
	requests := []proto.Request{
		proto.RuntimeAddBinding{Name: engine.DownloadBinding, ExecutionContextName: worldName},
		proto.RuntimeAddBinding{Name: engine.CopyBinding, ExecutionContextName: worldName},
	}
	if t.browser.options.AnyCertificate && t.browser.process == nil {
		requests = append(requests, proto.SecuritySetIgnoreCertificateErrors{Ignore: true})
	}
	if emulation := g.emulation.Load(); emulation != nil {
		requests = append(requests, emulating(*emulation, session == t.session)...)
	}
	if interception := g.interception(); interception != nil {
		requests = append(requests, interception)
	}
	for _, request := range requests {
		t.browser.post(session, request)
	}
}

// Preload implements browser.Preloader.
func (g *group) Preload(ctx context.Context, script string) error {
	request := proto.PageAddScriptToEvaluateOnNewDocument{Source: script}
	g.mu.Lock()
	g.preloads = append(g.preloads, request)
	g.mu.Unlock()
	return g.tellSessions(ctx, func(bool) []proto.Request { return []proto.Request{request} })
}

// preloads returns the scripts that a new session gets after our own.
func (t *tab) preloads() []proto.Request {
	g := t.group.Load()
	if g == nil {
		return nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.preloads)
}

func (t *tab) PDF(ctx context.Context) ([]byte, error) {
	var printed proto.PagePrintToPDFResult
	// A tagged PDF would also hold text that is not painted.
	request := command{"Page.printToPDF", map[string]any{"printBackground": true, "preferCSSPageSize": true, "generateTaggedPDF": false}}
	err := t.call(ctx, t.session, request, &printed)
	return printed.Data, err
}
