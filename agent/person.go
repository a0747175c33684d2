package agent

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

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
}

// RecordPerson opens a window and notes what a person does in it, until they close it or ctx ends.
func RecordPerson(ctx context.Context, options Options, d Demonstration) (macros.Draft, error) {
	if err := macros.CheckName(d.Name); err != nil {
		return macros.Draft{}, err
	}
	if options.Tab != "" {
		return macros.Draft{}, fault.New(fault.Unsupported, "a person can be recorded only in a new tab").
			WithHint("leave out --tab")
	}
	w := &witness{arrived: make(chan struct{}, 1), leaving: map[string]bool{}}
	options.Headed, options.report = true, w.queue
	s, err := Open(context.WithoutCancel(ctx), options)
	if err != nil {
		return macros.Draft{}, err
	}
	defer s.Close()
	if d.URL == "" && options.Lent() {
		// A lent tab's page is loaded again, as a replay will load it.
		d.URL = s.tabs.List()[0].Tracker().State().URL
	}
	s.recording, w.job = &recording{}, s.newJob(d.Inputs)
	url, err := w.begin(d.URL, nil, d.Checks)
	if err == nil {
		err = w.open(ctx, url)
	}
	if err != nil {
		return macros.Draft{}, s.scrubError(err)
	}
	if d.OnReady != nil {
		d.OnReady()
	}
	w.watch(ctx)
	s.recording.Checks = d.Checks
	return s.draft(d.Name, d.Goal)
}

// gesture is one report of observe/js/witness.js.
type gesture struct {
	tab     browser.Tab
	Kind    string
	Top     bool
	Reading json.RawMessage
	Ref, To int

	Text, Button, Question string
	Values                 []string
	State                  bool
}

// witness turns gestures into the steps of a recording.
type witness struct {
	*job
	mu      sync.Mutex
	pending []gesture
	arrived chan struct{}

	// tabs are all that have been seen, and current is the one that a replay would be in.
	tabs    []string
	current string
	// leaving marks the tabs whose next document was asked for by the page, and so by a step.
	leaving map[string]bool
	// shown counts the steps that OnStep has had. The last one may still grow.
	shown int
}

// queue is called by the engine, which must not be kept waiting.
func (w *witness) queue(tab browser.Tab, payload []byte) {
	g := gesture{tab: tab}
	if json.Unmarshal(payload, &g) != nil {
		return
	}
	w.mu.Lock()
	w.pending = append(w.pending, g)
	w.mu.Unlock()
	select {
	case w.arrived <- struct{}{}:
	default:
	}
}

func (w *witness) watch(ctx context.Context) {
	for open := true; open; {
		select {
		case <-w.arrived:
		case <-ctx.Done():
		case <-time.After(50 * time.Millisecond):
		}
		w.equipPopups(ctx)
		open = ctx.Err() == nil && len(w.session.tabs.List()) > 0
		w.mu.Lock()
		gestures := w.pending
		w.pending = nil
		w.mu.Unlock()
		for _, g := range gestures {
			w.take(context.WithoutCancel(ctx), g)
		}
		w.show(open)
	}
	// Only whole values are secrets; each on the way there would hide ordinary words.
	for _, step := range w.session.recording.Steps {
		if step.IntoSecret {
			w.session.vault.Learn(step.Op.Text)
		}
	}
}

// equipPopups calls into each tab that has not reported yet. Chromium runs no
// script of ours for a popup's first document, and a call installs it.
func (w *witness) equipPopups(ctx context.Context) {
	for _, tab := range w.session.tabs.List() {
		if !slices.Contains(w.tabs, tab.ID()) && strings.HasPrefix(tab.Tracker().State().URL, "http") {
			tabs.TitleOf(ctx, tab)
		}
	}
}

func (w *witness) show(growing bool) {
	steps := w.session.recording.Steps
	for ; w.OnStep != nil && w.shown < len(steps); w.shown++ {
		step := Step{Op: steps[w.shown].Op.Op, OK: true, Sent: true}
		if growing && w.shown == len(steps)-1 && step.Op == "type" {
			return
		}
		if el := steps[w.shown].Element; el != nil {
			step.Role, step.Name = el.Role, w.session.vault.Scrub(el.Name)
		}
		w.OnStep(step)
	}
}

func (w *witness) take(ctx context.Context, g gesture) {
	switch g.Kind {
	case "leave":
		w.leaving[g.tab.ID()] = true
	case "arrive":
		w.arrive(g)
	default:
		step := draft.Performed{Op: g.op(), Question: g.Question}
		if g.Reading != nil {
			page, found, err := (&observe.Page{Tab: g.tab}).Witnessed(ctx, g.Reading, g.Top, g.Ref, g.To)
			if err != nil || found[0] == nil || g.Kind == "drag" && found[1] == nil {
				return
			}
			step.Page, step.Element, step.To = page, found[0], found[1]
			step.IntoSecret = g.Kind == "type" && w.session.browser.gate.SecretField(step.Element)
		}
		if !w.merge(step) {
			w.add(g.tab, step)
		}
	}
}

func (g gesture) op() act.Op {
	op := act.Op{Op: g.Kind, Button: g.Button}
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
func (w *witness) arrive(g gesture) {
	id, byPerson := g.tab.ID(), g.State && !w.leaving[g.tab.ID()]
	w.leaving[id] = false
	switch known := slices.Contains(w.tabs, id); {
	case known && byPerson:
		w.add(g.tab, draft.Performed{Op: act.Op{Op: "nav", URL: g.Text}})
	case !known:
		if w.tabs != nil && g.tab.Tracker().State().Opener == "" {
			w.session.recording.add(draft.Performed{Op: act.Op{Op: "tab", Action: "new", URL: g.Text}})
		}
		w.tabs, w.current = append(w.tabs, id), id
	}
}

func (w *witness) add(tab browser.Tab, step draft.Performed) {
	r := w.session.recording
	if tab.ID() != w.current {
		if index := w.session.tabs.IndexOf(tab.ID()); index >= 0 {
			r.add(draft.Performed{Op: act.Op{Op: "tab", Action: "switch", Index: &index}})
		}
		w.current = tab.ID()
	}
	if step.Op.Accept != nil && !*step.Op.Accept {
		step.Question = ""
	}
	w.askForPaths(step.Op)
	step.Op = w.namingSecrets(step.Op)
	r.add(step)
}

// merge folds a gesture into the step before, where the two are one thing to a person.
func (w *witness) merge(step draft.Performed) bool {
	r, op := w.session.recording, step.Op
	if len(r.Steps) == 0 {
		return step.Element == nil && op.Op != "keys" && op.Op != "dialog"
	}
	last := &r.Steps[len(r.Steps)-1]
	sameField := last.Op.Op == op.Op && sameControl(*last, step)
	switch {
	case op.Op == "type" && (step.Element == nil || sameField && !last.Op.Submit):
		last.Op.Text = op.Text
		last.Op = w.namingSecrets(last.Op)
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
			w.askForPaths(op)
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
func (w *witness) askForPaths(op act.Op) {
	params := w.session.recording.Params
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
