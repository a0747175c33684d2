package browser

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"
)

// Stage is how far a tab's document has loaded.
type Stage int

// The stages, in order.
const (
	// Navigating means that the next document is asked for and not yet there.
	Navigating Stage = iota
	Committed
	Parsed
	Loaded
)

// State is what an engine's events have told about a tab.
type State struct {
	URL    string
	Opener string
	Stage  Stage
	// Navigations counts the attempts to load a document, and Destination is where the last one went.
	Navigations int
	Destination string
	// Failure is the network error of the last attempt, and Intercepted is
	// set when jev's proxy answered it in the site's place.
	Failure     string
	Intercepted bool
	// Challenged is set when the last attempt ended on a demand for HTTP authentication.
	Challenged bool
	// Posted is set when the document answers a POST, which a reload would send again.
	Posted bool
	// Popups counts the windows that the page asked to open.
	Popups int
	// Dialog is an open confirm or prompt. Engines accept alert and beforeunload themselves.
	Dialog *Dialog
	// Ended is ErrClosed or ErrCrashed once the tab is of no more use.
	Ended error
}

// Dialog is a native dialog.
type Dialog struct {
	Kind, Message, Default string
	// URL is that of the frame that opened it.
	URL string
}

// Request is something that is being loaded.
type Request struct {
	Started time.Time
	// Renders is set for scripts, styles and child frames: the page is not itself without them.
	Renders bool
	// Writes is set for beacons and any method but GET.
	Writes bool
}

// Bounds for a page that never stops asking or alerting.
const (
	maxRequests = 1000
	maxAlerts   = 10
)

// Tracker holds a tab's State. The engine writes it; everything else waits on it.
type Tracker struct {
	mu       sync.Mutex
	state    State
	requests map[string]Request
	alerts   []string
	// said keeps the latest alerts for receipts, whoever has taken them.
	said    []timedAlert
	traffic traffic
	changed chan struct{}
	// usable is cancelled while a dialog is open and after the tab has ended.
	usable context.Context
	block  context.CancelCauseFunc
}

// NewTracker starts from a state.
func NewTracker(state State) *Tracker {
	t := &Tracker{state: state, requests: map[string]Request{}, changed: make(chan struct{})}
	t.traffic.latest = map[string]*Exchange{}
	t.usable, t.block = context.WithCancelCause(context.Background())
	return t
}

// State returns the state now.
func (t *Tracker) State() State {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.state
}

// Update changes the state, and wakes whoever waits.
func (t *Tracker) Update(change func(*State)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(&t.state)
	if t.usable.Err() != nil {
		t.usable, t.block = context.WithCancelCause(context.Background())
	}
	if t.state.Ended != nil {
		t.block(t.state.Ended)
	} else if t.state.Dialog != nil {
		t.block(ErrDialog)
	}
	close(t.changed)
	t.changed = make(chan struct{})
}

// Finish notes why the tab is of no more use. The first cause stands.
func (t *Tracker) Finish(cause error) {
	t.Update(func(state *State) {
		if state.Ended == nil {
			state.Ended = cause
		}
	})
}

// Answering notes that the dialog is closed once answer returns, unless the next one is open already.
func (t *Tracker) Answering(answer func() error) error {
	answered := t.State().Dialog
	err := answer()
	t.Update(func(state *State) {
		if state.Dialog == answered {
			state.Dialog = nil
		}
	})
	return err
}

// Begin notes a request.
func (t *Tracker) Begin(id string, request Request) {
	t.Update(func(*State) {
		if len(t.requests) >= maxRequests {
			clear(t.requests)
		}
		t.requests[id] = request
	})
}

// End notes that a request is over.
func (t *Tracker) End(id string) { t.Update(func(*State) { delete(t.requests, id) }) }

// Commit notes a new top document, whose arrival ends the old one's requests.
func (t *Tracker) Commit(url string, stage Stage) {
	t.Update(func(state *State) {
		state.URL, state.Stage = url, stage
		clear(t.requests)
		t.traffic.abandon()
	})
}

// Requests lists those in flight.
func (t *Tracker) Requests() []Request {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Collect(maps.Values(t.requests))
}

// Alert notes the message of an alert that the engine accepted.
func (t *Tracker) Alert(message string) {
	t.Update(func(*State) {
		t.said = KeepLatest(t.said, timedAlert{time.Now(), message}, maxAlerts)
		if len(t.alerts) < maxAlerts {
			t.alerts = append(t.alerts, message)
		}
	})
}

type timedAlert struct {
	at      time.Time
	message string
}

// AlertsSince returns the messages of the alerts from a moment on.
func (t *Tracker) AlertsSince(since time.Time) (messages []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, alert := range t.said {
		if !alert.at.Before(since) {
			messages = append(messages, alert.message)
		}
	}
	return messages
}

// TakeAlerts returns the alerts since it was last called.
func (t *Tracker) TakeAlerts() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	alerts := t.alerts
	t.alerts = nil
	return alerts
}

// Await returns nil once ready holds. It gives up when ctx ends, a dialog opens or the tab ends.
func (t *Tracker) Await(ctx context.Context, ready func(State) bool) error {
	for {
		t.mu.Lock()
		state, changed, blocked := t.state, t.changed, context.Cause(t.usable)
		t.mu.Unlock()
		if ready(state) {
			return nil
		}
		if blocked != nil {
			return blocked
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Race runs call, cutting it short when a dialog opens or the tab ends:
// the browser would not answer it until then, or ever.
func (t *Tracker) Race(ctx context.Context, call func(context.Context) error) error {
	t.mu.Lock()
	usable := t.usable
	t.mu.Unlock()
	if err := context.Cause(usable); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(usable, cancel)()
	err := call(ctx)
	if blocked := context.Cause(usable); err != nil && blocked != nil {
		return blocked
	}
	return err
}
