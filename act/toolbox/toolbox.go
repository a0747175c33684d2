// Package toolbox performs the ops that read a page, save from it, or set the browser up.
package toolbox

import (
	"context"
	"fmt"
	"maps"
	"time"

	"jev/act/runner"
	"jev/act/tabs"
	"jev/internal/browser"
	"jev/internal/origin"
	"jev/internal/pagejs"
	"jev/observe"
)

// maxOutput is about the most characters that one op returns.
const maxOutput = 20_000

// Options are what the toolbox needs from the session.
type Options struct {
	// Folder gets every file that an op writes.
	Folder string
	// Replace holds globs on the names that a new file may take from an old one.
	Replace []string
	Secrets Secrets
	// Capture is nil unless a HAR file or a video is wanted.
	Capture *Capture
}

// Toolbox is what its ops keep between them, for one session.
type Toolbox struct {
	Options
	tabs *tabs.Set

	// shownRefs is the document whose refs an op last put in its output.
	shownRefs string
	emulation browser.Emulation
	// askedAt is when the first op began that may start a download, and lastSaved what the latest one saved.
	askedAt       time.Time
	lastSaved     []savedDownload
	routes        routes
	ownsClipboard bool
	// profiled is the tab whose performance is being traced.
	profiled  browser.Profiler
	exchanges map[exchangeKey]browser.Exchange
}

// New returns the toolbox of a set of tabs.
func New(set *tabs.Set, options Options) *Toolbox {
	return &Toolbox{Options: options, tabs: set, exchanges: map[exchangeKey]browser.Exchange{}}
}

// Executors returns those of the toolbox's ops beside the given ones. Each also saves the downloads that it starts.
func (t *Toolbox) Executors(others runner.Executors) runner.Executors {
	all := runner.Executors{
		"read": t.readMarkdown, "table": t.readTables, "find": t.findOnPage, "logs": t.listLogs,
		"screenshot": t.screenshot, "pdf": t.printPDF, "wait_for_download": t.waitForDownload,
		"storage": t.manageStorage, "emulate": t.emulate, "header": t.setHeader, "auth": t.setLogin,
		"webmcp": t.usePageTools, "route": t.route, "fetch": t.fetch, "cookie": t.setCookie, "init_script": t.addInitScript,
		"clipboard": t.useClipboard, "paste": t.paste, "vitals": t.readVitals, "perf_trace": t.tracePerformance,
	}
	maps.Copy(all, others)
	for name, execute := range all {
		all[name] = func(ctx context.Context, s *runner.Step) error {
			err := t.withDownloads(ctx, s, execute)
			if s.Sent || err == nil {
				t.announce(s)
			}
			return err
		}
	}
	return all
}

// Secrets are the values that no output may hold.
type Secrets interface {
	observe.Scrubber
	Learn(value string)
	Empty() bool
}

// TakeShownRefs returns the document whose refs an op has shown since it was last called, or "".
func (t *Toolbox) TakeShownRefs() (document string) {
	document, t.shownRefs = t.shownRefs, ""
	return document
}

// readWithSecrets returns a snapshot whose secret fields are marked and learned.
func (t *Toolbox) readWithSecrets(ctx context.Context) (*observe.Snapshot, error) {
	snap, err := t.tabs.Read(ctx, observe.Query{})
	if err != nil {
		return nil, err
	}
	if snap.Prompt != nil {
		return nil, browser.ErrDialog
	}
	return snap, nil
}

// subject begins an op that reads the page, or the part of it that its target names.
func (t *Toolbox) subject(ctx context.Context, s *runner.Step) (*observe.Snapshot, error) {
	// Typing changes no attribute, so the last snapshot may lack a secret field's value.
	snap, err := t.readWithSecrets(ctx)
	if err == nil {
		err = s.Follow(ctx)
	}
	if err == nil && s.Op.HasTarget() {
		_, err = s.Locate(ctx, pagejs.Need{})
		snap = s.Snapshot
	}
	if err != nil {
		return nil, err
	}
	return snap, s.MayRead(ctx, origin.Of(snap.URL))
}

// forgetContainer leaves a target that is no control as the op named it. Its own
// name is often its text, and a macro that held that would not find it again.
func forgetContainer(s *runner.Step) {
	if s.Element != nil && s.Element.Incidental {
		s.Snapshot, s.Element = nil, nil
	}
}

// announce words an op for a person, to whom a ref means nothing.
func (t *Toolbox) announce(s *runner.Step) {
	text := s.Op.Op
	if el := s.Element; el != nil {
		text = fmt.Sprintf("%s %s %q", text, el.Role, t.Secrets.Scrub(el.Name))
	}
	t.tabs.Announce(text)
}
