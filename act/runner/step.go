package runner

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"jev/act"
	"jev/act/tabs"
	"jev/internal/browser"
	"jev/internal/origin"
	"jev/internal/pagejs"
	"jev/observe"
)

// Step is one op in progress. It can look at the page; only a Permit can send it input.
type Step struct {
	Op     act.Op
	DryRun bool
	Outcome

	Tabs *tabs.Set
	// Page is the tab that the op is on, and Before is its state when the op came to it.
	Page    *observe.Page
	Before  browser.State
	Started time.Time

	runner     *Runner
	supervisor Supervisor
	evidence   evidence
	// origin is that of the frame that the input is for.
	origin string
	// typed is the field that has taken the op's text.
	typed *setField
	// held is what the node that the op last settled at held then.
	settled pagejs.Node
	held    *string
	// readBack is set once the form has been, submits when the input is a form's own way to send it,
	// and pressesKeys when it is keys, which say themselves what they change.
	readBack, submits, pressesKeys bool
}

// Follow moves the step to the current tab.
func (s *Step) Follow(ctx context.Context) error {
	page, err := s.Tabs.Page(ctx)
	if err == nil && page != s.Page {
		s.Page, s.Before = page, page.Tab.Tracker().State()
	}
	return err
}

// Limit is the time that the op may wait: its own, or the usual.
func (s *Step) Limit(usual time.Duration) time.Duration {
	return cmp.Or(time.Duration(s.Op.TimeoutMS)*time.Millisecond, usual)
}

// Tracker is that of the op's tab.
func (s *Step) Tracker() *browser.Tracker { return s.Page.Tab.Tracker() }

// Top is the scripts of the tab's top frame.
func (s *Step) Top() pagejs.Frame { return pagejs.In(s.Page.Tab.Top()) }

// Node is an element as its frame's scripts know it. For nil it is the top frame, with no element.
func (s *Step) Node(el *observe.Element) pagejs.Node {
	if el == nil {
		return s.Top().Node(0)
	}
	frame, ref := observe.Node(el)
	return pagejs.In(frame.Frame).Node(ref)
}

// Resolve completes a path against the current page, and an address typed without its scheme.
func (s *Step) Resolve(address string) string {
	base, err := url.Parse(s.Before.URL)
	if err == nil && base.Host != "" && strings.IndexAny(address, "/?#") == 0 {
		if resolved, err := base.Parse(address); err == nil {
			return resolved.String()
		}
	}
	return origin.Complete(address)
}

// Reveal returns the op's text with its params and secrets filled in.
func (s *Step) Reveal(intent act.Intent) (string, error) {
	return s.supervisor.Reveal(intent, s.Op.Text)
}

// RevealAddress returns an address with the secrets filled in.
func (s *Step) RevealAddress(address string) (string, error) {
	return s.supervisor.RevealAddress(address)
}

// Hide returns a page, and the op's text to look for on it, with secrets hidden.
func (s *Step) Hide(snap *observe.Snapshot) (*observe.Snapshot, string) {
	return s.supervisor.Hide(snap, s.Op.Text)
}

// IsSecret tells whether revealed text must reach no frame but its field's.
func (s *Step) IsSecret(text string) bool { return s.supervisor.IsSecret(text) }

// KeepSecret hides a value from now on.
func (s *Step) KeepSecret(value string) { s.supervisor.KeepSecret(value) }

// AssumeFocus notes where the focus will be, for the keys that a dry run judges after this op.
func (s *Step) AssumeFocus(el *observe.Element) { s.runner.dryFocus = el }

// AssumedFocus is where a dry run would have the focus. In a real run it is nil.
func (s *Step) AssumedFocus() *observe.Element {
	if !s.DryRun {
		return nil
	}
	return s.runner.dryFocus
}

// LastMessages returns what the last input made the page say, without any message that holds a secret.
func (s *Step) LastMessages(ctx context.Context) []observe.Message {
	return slices.DeleteFunc(s.runner.LastMessages(ctx), func(m observe.Message) bool { return s.IsSecret(m.Text) })
}

// TextOf returns the text that an element shows. For a term or a row's header it is the value beside it.
func TextOf(ctx context.Context, el *observe.Element) (string, error) {
	frame, ref := observe.Node(el)
	return pagejs.In(frame.Frame).Node(ref).ShownText(ctx)
}
