package act

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"jev/internal/browser"
	"jev/internal/fault"
	"jev/observe"
)

// Runner performs ops on the tabs of one browser context. It is not safe for concurrent use.
type Runner struct {
	Context browser.Context
	// LoadFailure, if set, gives a better cause for a page that did not load, or nil.
	LoadFailure func(url string, since time.Time) error
	Tools       Tools

	current *observe.Page
	pages   map[string]*observe.Page
	notes   []string
	// lastInput is when the last op that sent something began.
	lastInput time.Time
	// dryFocus is what a dry run would have given the focus.
	dryFocus *observe.Element
}

// Page returns the current tab: the newest that a page opened, its opener once
// it has closed, or a new one when none is left.
func (r *Runner) Page(ctx context.Context) (*observe.Page, error) {
	tabs := r.Context.Tabs()
	known := r.pages
	r.pages = make(map[string]*observe.Page, len(tabs))
	for _, tab := range tabs {
		if r.pages[tab.ID()] = known[tab.ID()]; known[tab.ID()] != nil {
			continue
		}
		r.use(tab)
		if state := tab.Tracker().State(); state.Opener != "" {
			r.Note("NEW TAB opened: " + cmp.Or(state.Destination, state.URL))
		}
	}
	if r.current != nil && r.pages[r.current.Tab.ID()] == nil {
		state := r.current.Tab.Tracker().State()
		r.Note(fmt.Sprintf("%v; what it held is lost: %s", state.Ended, state.URL))
		if r.current = r.pages[state.Opener]; r.current == nil && len(tabs) > 0 {
			r.current = r.pages[tabs[len(tabs)-1].ID()]
		}
	}
	if r.current == nil {
		return r.newTab(ctx)
	}
	return r.current, nil
}

func (r *Runner) use(tab browser.Tab) {
	r.current = &observe.Page{Tab: tab}
	r.pages[tab.ID()] = r.current
}

func (r *Runner) newTab(ctx context.Context) (*observe.Page, error) {
	tab, err := r.Context.NewTab(ctx)
	if err != nil {
		return nil, err
	}
	r.use(tab)
	return r.current, nil
}

// Note adds a line to the next observation.
func (r *Runner) Note(note string) { r.notes = append(r.notes[max(0, len(r.notes)-10):], note) }

// TakeNotes returns what has happened beside the page since it was last called.
func (r *Runner) TakeNotes() []string {
	if r.current != nil {
		for _, alert := range r.current.Tab.Tracker().TakeAlerts() {
			r.Note("alert (accepted): " + alert)
		}
	}
	notes := r.notes
	r.notes = nil
	return notes
}

// Read returns a snapshot of the current tab. Its error is a fault.
func (r *Runner) Read(ctx context.Context, query observe.Query) (*observe.Snapshot, error) {
	snap, err := r.read(ctx, query)
	if err != nil {
		return nil, r.explain(ctx, r.current, err)
	}
	return snap, nil
}

func (r *Runner) read(ctx context.Context, query observe.Query) (snap *observe.Snapshot, err error) {
	for {
		page, err := r.Page(ctx)
		if err != nil {
			return nil, err
		}
		if err = awaitStage(ctx, page, browser.Committed, navigationWait); err == nil || errors.Is(err, browser.ErrDialog) {
			err = within(ctx, answerWait, func(ctx context.Context) error {
				snap, err = page.Read(ctx, query)
				return err
			})
		}
		if !errors.Is(err, browser.ErrClosed) {
			return snap, err
		}
	}
}

// Location returns the current tab's address and title without walking the page.
func (r *Runner) Location(ctx context.Context) (url, title string) {
	if r.current == nil {
		return "", ""
	}
	state := r.current.Tab.Tracker().State()
	if last := r.current.Last(); last != nil && last.URL == state.URL {
		title = last.Title
	}
	if state.Stage != browser.Navigating {
		_ = within(ctx, time.Second, func(ctx context.Context) error { return r.current.Top().Call(ctx, &title, "title") })
	}
	return state.URL, title
}

func (s *step) manageTabs(ctx context.Context) error {
	action := cmp.Or(s.Op.Action, "list")
	if action == "new" {
		return s.openTab(ctx)
	}
	if err := s.permit(ctx, Intent{Effect: Reads}); err != nil {
		return err
	}
	if action != "list" {
		page, err := s.chosenTab(action == "close")
		if err != nil {
			return err
		}
		if action == "switch" {
			s.current = page
		} else if err := page.Tab.Close(ctx); err != nil {
			return err
		}
	}
	return s.listTabs(ctx)
}

func (s *step) openTab(ctx context.Context) error {
	address := s.resolve(cmp.Or(s.Op.URL, "about:blank"))
	if err := s.permit(ctx, Intent{URL: address}); err != nil {
		return err
	}
	if _, err := s.newTab(ctx); err != nil {
		return err
	}
	if err := errors.Join(s.follow(ctx), s.load(ctx, address)); err != nil {
		return err
	}
	return s.listTabs(ctx)
}

func (s *step) chosenTab(orCurrent bool) (*observe.Page, error) {
	tabs := s.Context.Tabs()
	index := -1
	switch id := strings.ToLower(strings.TrimPrefix(s.Op.TargetID, "#")); {
	case id != "":
		index = slices.IndexFunc(tabs, func(tab browser.Tab) bool { return strings.HasPrefix(strings.ToLower(tab.ID()), id) })
	case s.Op.Index != nil && *s.Op.Index >= 0:
		index = *s.Op.Index
	case orCurrent:
		return s.current, nil
	}
	if index < 0 || index >= len(tabs) || s.pages[tabs[index].ID()] == nil {
		return nil, fault.New(fault.NotFound, "no such tab among %d", len(tabs)).WithHint(`give an index or a target_id from {"op": "tab"}`)
	}
	return s.pages[tabs[index].ID()], nil
}

func (s *step) listTabs(ctx context.Context) error {
	if err := s.follow(ctx); err != nil {
		return err
	}
	var lines []string
	for i, tab := range s.Context.Tabs() {
		mark, title := " ", ""
		if tab.ID() == s.current.Tab.ID() {
			mark = "*"
		}
		_ = within(ctx, time.Second, func(ctx context.Context) error { return tab.Top().Call(ctx, &title, "title") })
		lines = append(lines, fmt.Sprintf("  [%d] %s #%.8s  %s  %q", i, mark, tab.ID(), tab.Tracker().State().URL, title))
	}
	s.Output = strings.Join(lines, "\n")
	return nil
}

// Address is the current tab's, as its events have told it.
func (r *Runner) Address() string {
	if r.current == nil {
		return ""
	}
	return r.current.Tab.Tracker().State().URL
}
