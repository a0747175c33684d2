package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"jev/act"
	"jev/act/tabs"
	"jev/assert"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/macros"
	"jev/macros/draft"
	"jev/observe"
)

// Demonstration is a path that a person will show in a visible browser.
type Demonstration struct {
	Name, Goal, URL string
	// Checks are saved for replays; they are not run now.
	Checks []assert.Check
	// Params and Secrets become placeholders where the person types their values.
	Inputs
	// OnReady, if set, is called once the page is open.
	OnReady func()
	// OnWarning, if set, is told at once of what the person did and the macro will lack.
	OnWarning func(string)
}

// RecordPerson opens a window and notes what a person does in it, until they close it or ctx ends.
// Like [Session.StopRecording], it may return a macro beside an error.
func RecordPerson(ctx context.Context, options Options, d Demonstration) (macros.Draft, error) {
	if err := macros.CheckName(d.Name); err != nil {
		return macros.Draft{}, err
	}
	if options.Tab != "" {
		return macros.Draft{}, fault.New(fault.Unsupported, "a person can be recorded only in a new tab").
			WithHint("leave out --tab")
	}
	p := &personRecorder{arrived: make(chan struct{}, 1), leaving: map[string]bool{}, onWarning: d.OnWarning}
	options.Headed, options.report = true, p.queue
	s, err := Open(context.WithoutCancel(ctx), options)
	if err != nil {
		return macros.Draft{}, err
	}
	defer s.Close()
	if d.URL == "" && options.Lent() {
		// A lent tab's page is loaded again, as a replay will load it.
		d.URL = s.tabs.List()[0].Tracker().State().URL
	}
	s.recording, p.job = &recording{}, s.newJob(d.Inputs)
	url, err := p.begin(d.URL, nil, d.Checks)
	if err == nil {
		err = p.open(ctx, url)
	}
	if err != nil {
		return macros.Draft{}, s.scrubError(err)
	}
	if d.OnReady != nil {
		d.OnReady()
	}
	p.watch(ctx)
	s.recording.Checks = d.Checks
	made, err := s.draft(d.Name, d.Goal)
	made.Warnings = append(p.warnings, made.Warnings...)
	return made, err
}

// gesture is one report of js/record/recorder.js.
type gesture struct {
	tab     browser.Tab
	Kind    string
	Top     bool
	Reading json.RawMessage
	Ref, To int

	Text, Button, Question string
	Values, Modifiers      []string
	State                  bool
}

// personRecorder turns gestures into the steps of a recording.
type personRecorder struct {
	*job
	mu      sync.Mutex
	pending []gesture
	arrived chan struct{}

	// tabs are all that have been seen, and current is the one that a replay would be in.
	tabs    []string
	current string
	// leaving marks the tabs whose next document was asked for by the page, and so by a step.
	leaving map[string]bool
	// shown counts the steps that OnStep has had.
	shown int
	// letters counts the characters in a row that were pressed outside any field.
	letters   int
	warnings  []string
	onWarning func(string)
}

// queue is called by the engine, which must not be kept waiting.
func (p *personRecorder) queue(tab browser.Tab, payload []byte) {
	g := gesture{tab: tab}
	if json.Unmarshal(payload, &g) != nil {
		return
	}
	p.mu.Lock()
	p.pending = append(p.pending, g)
	p.mu.Unlock()
	select {
	case p.arrived <- struct{}{}:
	default:
	}
}

func (p *personRecorder) watch(ctx context.Context) {
	for open := true; open; {
		select {
		case <-p.arrived:
		case <-ctx.Done():
		case <-time.After(50 * time.Millisecond):
		}
		p.equipPopups(ctx)
		open = ctx.Err() == nil && len(p.session.tabs.List()) > 0
		p.mu.Lock()
		gestures := p.pending
		p.pending = nil
		p.mu.Unlock()
		for _, g := range gestures {
			p.take(context.WithoutCancel(ctx), g)
		}
		p.show()
	}
	// Only whole values are secrets; each on the way there would hide ordinary words.
	for _, step := range p.session.recording.Steps {
		if step.IntoSecret {
			p.session.vault.Learn(step.Op.Text)
		}
	}
}

// equipPopups calls into each tab that has not reported yet. Chromium runs no
// script of ours for a popup's first document, and a call installs it.
func (p *personRecorder) equipPopups(ctx context.Context) {
	for _, tab := range p.session.tabs.List() {
		if !slices.Contains(p.tabs, tab.ID()) && strings.HasPrefix(tab.Tracker().State().URL, "http") {
			tabs.TitleOf(ctx, tab)
		}
	}
}

func (p *personRecorder) show() {
	steps := p.session.recording.Steps
	p.shown = min(p.shown, len(steps))
	for ; p.OnStep != nil && p.shown < len(steps); p.shown++ {
		step := Step{Op: steps[p.shown].Op.Op, OK: true, Sent: true}
		if el := steps[p.shown].Element; el != nil {
			step.Role, step.Name = el.Role, p.session.vault.Scrub(el.Name)
		}
		p.OnStep(step)
	}
}

func (p *personRecorder) take(ctx context.Context, g gesture) {
	switch g.Kind {
	case "leave":
		p.leaving[g.tab.ID()] = true
	case "arrive":
		p.arrive(g)
	case "unrecorded":
		p.cannotRecord(g.Text)
	default:
		if p.isStrayText(g) {
			return
		}
		step := draft.Performed{Op: g.op(), Question: g.Question}
		if g.Reading != nil {
			page, found, err := (&observe.Page{Tab: g.tab}).Reported(ctx, g.Reading, g.Top, g.Ref, g.To)
			if err != nil || found[0] == nil || g.Kind == "drag" && found[1] == nil {
				p.cannotRecord("a " + g.Kind + " whose target jev cannot name")
				return
			}
			step.Page, step.Element, step.To = page, found[0], found[1]
			step.IntoSecret = g.Kind == "type" && p.session.browser.gate.SecretField(step.Element)
		}
		if !p.merge(step) {
			p.add(g.tab, step)
		}
	}
}

func (p *personRecorder) cannotRecord(what string) {
	warning := fmt.Sprintf("not recorded after step %d: %s", len(p.session.recording.Steps), observe.Clip(what, maxMessage))
	if slices.Contains(p.warnings, warning) {
		return
	}
	p.warnings = append(p.warnings, warning)
	if p.onWarning != nil {
		p.onWarning(warning)
	}
}

// isStrayText tells text from shortcuts such as "g" then "i". It may be a password whose field had lost the focus, so none is kept.
func (p *personRecorder) isStrayText(g gesture) bool {
	const longestShortcut = 2
	if g.Kind != "keys" || utf8.RuneCountInString(g.Text) > 1 {
		p.letters = 0
		return false
	}
	p.letters++
	if r := p.session.recording; p.letters == longestShortcut+1 {
		// A letter whose target had no name made no step.
		for range longestShortcut {
			if last := len(r.Steps) - 1; last >= 0 && r.Steps[last].Op.Op == "keys" {
				r.Steps = r.Steps[:last]
			}
		}
		p.cannotRecord("text that was typed outside any field")
	}
	return p.letters > longestShortcut
}

func (g gesture) op() act.Op {
	op := act.Op{Op: g.Kind, Button: g.Button}
	if len(g.Modifiers) > 0 {
		op.Modifiers = g.Modifiers
	}
	switch g.Kind {
	case "type":
		op.Text = g.Text
	case "keys":
		op.Keys = []string{g.Text}
	case "toggle":
		op.State = &g.State
	case "dialog":
		if op.Accept = &g.State; g.State {
			op.Text = g.Text
		}
	case "drag":
		op.To = &observe.Target{}
	case "upload":
		op.Paths = g.Values
	case "select":
		if op.Values = g.Values; len(g.Values) == 1 {
			op.Value, op.Values = g.Values[0], nil
		}
	}
	return op
}

// arrive records a document that the person asked for: by the address bar, the back button or a new tab.
func (p *personRecorder) arrive(g gesture) {
	id, byPerson := g.tab.ID(), g.State && !p.leaving[g.tab.ID()]
	p.leaving[id] = false
	switch known := slices.Contains(p.tabs, id); {
	case known && byPerson:
		p.add(g.tab, draft.Performed{Op: act.Op{Op: "nav", URL: g.Text}})
	case !known:
		if p.tabs != nil && g.tab.Tracker().State().Opener == "" {
			p.session.recording.add(draft.Performed{Op: act.Op{Op: "tab", Action: "new", URL: g.Text}})
		}
		p.tabs, p.current = append(p.tabs, id), id
	}
}

func (p *personRecorder) add(tab browser.Tab, step draft.Performed) {
	r := p.session.recording
	if tab.ID() != p.current {
		if index := p.session.tabs.IndexOf(tab.ID()); index >= 0 {
			r.add(draft.Performed{Op: act.Op{Op: "tab", Action: "switch", Index: &index}})
		}
		p.current = tab.ID()
	}
	if step.Op.Accept != nil && !*step.Op.Accept {
		step.Question = ""
	}
	p.askForPaths(step.Op)
	step.Op = p.namingSecrets(step.Op)
	r.add(step)
}

// merge folds a gesture into the step before, where the two are one thing to a person.
func (p *personRecorder) merge(step draft.Performed) bool {
	r, op := p.session.recording, step.Op
	if len(r.Steps) == 0 {
		return step.Element == nil && op.Op != "keys" && op.Op != "dialog"
	}
	last := &r.Steps[len(r.Steps)-1]
	sameField := last.Op.Op == op.Op && sameControl(*last, step)
	switch {
	case op.Op == "type" && (step.Element == nil || sameField && !last.Op.Submit):
		last.Op.Text = op.Text
		last.Op = p.namingSecrets(last.Op)
	case op.Op == "select" && sameField:
		last.Op = op
	case op.Op == "keys" && op.Keys[0] == "Enter" && last.Op.Op == "type" && !last.Op.Submit && (step.Element == nil || sameControl(*last, step)):
		last.Op.Submit = true
	case op.Op == "dblclick":
		if n := len(r.Steps); n > 1 && last.Op.Op == "click" && sameControl(r.Steps[n-2], *last) {
			r.Steps = r.Steps[:n-1]
			r.Steps[n-2].Op.Op = "dblclick"
		}
	case op.Op == "upload" && (step.Element == nil || last.Op.Op == "click" && sameControl(*last, step)):
		// The input is hidden, and the button that was pressed opened its chooser.
		if last.Op.Op == "click" {
			p.askForPaths(op)
			last.Op = op
		}
	default:
		return false
	}
	return true
}

func sameControl(a, b draft.Performed) bool {
	return a.Element != nil && b.Element != nil && a.Page.Document == b.Page.Document &&
		a.Element.Role == b.Element.Role && a.Element.Name == b.Element.Name && a.Element.Context == b.Element.Context &&
		(a.Element.Ref == b.Element.Ref || a.Element.Context != "")
}

// askForPaths makes a param of each uploaded file, since a page learns only its name.
func (p *personRecorder) askForPaths(op act.Op) {
	params := p.session.recording.Params
	for i, name := range op.Paths {
		param := "file"
		for n := 2; params[param] != "" && filepath.Base(params[param]) != name; n++ {
			param = "file_" + strconv.Itoa(n)
		}
		if params[param] == "" {
			params[param] = name
		}
		op.Paths[i] = "{{" + param + "}}"
	}
}
