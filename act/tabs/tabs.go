// Package tabs follows the tabs of one browser context: which is current, and what happened beside it.
package tabs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/pagejs"
	"jev/observe"
)

const maxNotes = 10

// Hooks are the session's part in following tabs.
type Hooks struct {
	// LoadFailure gives a better cause for a page that did not load, or nil.
	LoadFailure func(url string, since time.Time) error
	// OnRead gets each snapshot before anything else does, and marks its secret fields.
	OnRead func(*observe.Snapshot)
}

// Set is the tabs of one context. It is not safe for concurrent use.
type Set struct {
	context browser.Context
	hooks   Hooks

	current *observe.Page
	pages   map[string]*observe.Page
	notes   []string
	// lastOpened is the ID of the tab that Open last made.
	lastOpened string
}

// New follows a context.
func New(context browser.Context, hooks Hooks) *Set {
	return &Set{context: context, hooks: hooks, pages: map[string]*observe.Page{}}
}

// Page returns the current tab: the newest that a page opened, its opener once
// it has closed, or a new one when none is left.
func (s *Set) Page(ctx context.Context) (*observe.Page, error) {
	if lender, lent := s.context.(browser.Lender); lent {
		if err := lender.AwaitTurn(ctx); err != nil {
			return nil, err
		}
	}
	tabs, known := s.context.Tabs(), s.pages
	s.pages = make(map[string]*observe.Page, len(tabs))
	for _, tab := range tabs {
		if page := known[tab.ID()]; page != nil {
			s.pages[tab.ID()] = page
			continue
		}
		s.use(tab)
		if state := tab.Tracker().State(); state.Opener != "" {
			s.Note("NEW TAB opened: " + cmp.Or(state.Destination, state.URL))
		}
	}
	if s.current != nil && s.pages[s.current.Tab.ID()] == nil {
		state := s.current.Tab.Tracker().State()
		s.Note(fmt.Sprintf("%v; what it held is lost: %s", state.Ended, state.URL))
		s.current = s.pages[state.Opener]
		if s.current == nil && len(tabs) > 0 {
			s.current = s.pages[tabs[len(tabs)-1].ID()]
		}
	}
	if s.current == nil {
		return s.Open(ctx)
	}
	return s.current, nil
}

func (s *Set) use(tab browser.View) {
	s.current = &observe.Page{Tab: tab}
	s.pages[tab.ID()] = s.current
}

// Open makes a blank tab the current one.
func (s *Set) Open(ctx context.Context) (*observe.Page, error) {
	tab, err := s.context.NewTab(ctx)
	if err != nil {
		return nil, err
	}
	s.use(tab)
	s.lastOpened = tab.ID()
	return s.current, nil
}

// Current returns the tab that Page last gave, or nil.
func (s *Set) Current() *observe.Page { return s.current }

// Switch makes a tab the current one.
func (s *Set) Switch(page *observe.Page) { s.current = page }

// ByID returns a tab that Page has seen, or nil.
func (s *Set) ByID(id string) *observe.Page { return s.pages[id] }

// Seen returns the tabs as Page last saw them, with any that have closed since.
func (s *Set) Seen() []*observe.Page { return slices.Collect(maps.Values(s.pages)) }

// List returns the open tabs, oldest first.
func (s *Set) List() []browser.View {
	var views []browser.View
	for _, tab := range s.context.Tabs() {
		views = append(views, tab)
	}
	return views
}

// IndexOf returns the place in List of the tab whose id starts so, or -1.
func (s *Set) IndexOf(id string) int {
	id = strings.ToLower(strings.TrimPrefix(id, "#"))
	return slices.IndexFunc(s.List(), func(tab browser.View) bool { return strings.HasPrefix(strings.ToLower(tab.ID()), id) })
}

// HasUnseen reports whether a tab has opened since Page was last called.
func (s *Set) HasUnseen() bool {
	return slices.ContainsFunc(s.List(), func(tab browser.View) bool { return s.pages[tab.ID()] == nil })
}

// Intercept shows a rule the requests of all the tabs.
func (s *Set) Intercept(ctx context.Context, rule browser.Rule) (remove func(), err error) {
	return s.context.Intercept(ctx, rule)
}

// Close closes the tabs.
func (s *Set) Close(ctx context.Context) error { return s.context.Close(ctx) }

// Extra returns an optional interface of the set's context, or says that the engine lacks it.
func Extra[T any](s *Set, what string) (T, error) { return ExtraOf[T](s.context, what) }

// ExtraOf is Extra for a tab or a frame.
func ExtraOf[T any](of any, what string) (T, error) {
	ability, has := of.(T)
	if !has {
		return ability, fault.New(fault.Unsupported, "this browser's engine does not offer %s", what).WithHint("use Chromium")
	}
	return ability, nil
}

// Announce tells the owner of a lent tab what was last done in it.
func (s *Set) Announce(text string) {
	if lender, lent := s.context.(browser.Lender); lent {
		lender.Announce(text)
	}
}

// Note adds a line to the next observation.
func (s *Set) Note(note string) { s.notes = append(s.notes[max(0, len(s.notes)-maxNotes):], note) }

// TakeNotes returns what has happened beside the page since it was last called.
func (s *Set) TakeNotes() []string {
	if s.current != nil {
		for _, alert := range s.current.Tab.Tracker().TakeAlerts() {
			s.Note("alert (accepted): " + alert)
		}
	}
	notes := s.notes
	s.notes = nil
	return notes
}

// Read returns a snapshot of the current tab. Explain turns its error into a fault.
func (s *Set) Read(ctx context.Context, query observe.Query) (snap *observe.Snapshot, err error) {
	for {
		page, err := s.Page(ctx)
		if err != nil {
			return nil, err
		}
		err = AwaitStage(ctx, page, browser.Committed, NavigationWait)
		if err == nil || errors.Is(err, browser.ErrDialog) {
			err = browser.Within(ctx, browser.AnswerWait, func(ctx context.Context) error {
				snap, err = page.Read(ctx, query)
				return err
			})
		}
		if err == nil {
			s.hooks.OnRead(snap)
		}
		if !errors.Is(err, browser.ErrClosed) {
			return snap, err
		}
	}
}

// Address is the current tab's, as its events have told it.
func (s *Set) Address() string {
	if s.current == nil {
		return ""
	}
	return s.current.Tab.Tracker().State().URL
}

// Location returns the current tab's address and title without walking the page.
func (s *Set) Location(ctx context.Context) (url, title string) {
	if s.current == nil {
		return "", ""
	}
	state := s.current.Tab.Tracker().State()
	if last := s.current.Last(); last != nil && last.URL == state.URL {
		title = last.Title
	}
	if state.Stage != browser.Navigating {
		title = cmp.Or(TitleOf(ctx, s.current.Tab), title)
	}
	return state.URL, title
}

// TitleOf returns "" for a tab that does not answer at once.
func TitleOf(ctx context.Context, tab browser.View) string {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	title, _ := pagejs.In(tab.Top()).Title(ctx)
	return title
}
