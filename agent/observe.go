package agent

import (
	"context"
	"regexp"
	"time"

	"jev/observe"
)

// shellWait is how long an application's empty shell gets to fill.
const shellWait = 3 * time.Second

// Look says what to observe, and how.
type Look struct {
	// URL, if set, is opened first.
	URL string
	// Full prints the whole table even when a delta would do.
	Full bool
	// Budget is about how many tokens to print. The default is 4,000; a negative one prints everything.
	Budget int
	NoText bool
	// Brief lets a first look at a huge page pass over rows that the budget would not show. Page then lacks them too.
	Brief bool
	// MaxOptions, MaxElements and MaxText cap a select's options, the rows, and the characters of text.
	MaxOptions, MaxElements, MaxText int
}

// Observation is a page as the caller may see it, with secrets hidden.
type Observation struct {
	// Text is the table, or its delta from the last observation of the same page.
	Text string
	// View is how Text was printed.
	View observe.View
	Page *observe.Snapshot
}

// Observe reads the current page. Its error is an *Error.
func (s *Session) Observe(ctx context.Context, look Look) (Observation, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var wait time.Duration
	if look.URL != "" {
		j := s.newJob(Inputs{})
		j.byModel = true
		if err := j.open(ctx, look.URL); err != nil {
			return Observation{}, s.scrubError(err)
		}
		wait, look.Full = shellWait, true
	}
	if look.Full {
		s.shown = nil
	}
	isFirst := s.shown == nil
	query := observe.Query{Brief: look.Brief && isFirst && look.Budget >= 0 && look.Budget <= observe.DefaultBudget}
	snap, err := s.lookUntil(ctx, query, wait, isDrawn)
	if err != nil {
		return Observation{}, s.scrubError(err)
	}
	s.observations++
	view := observe.View{
		Budget: max(0, look.Budget), Number: s.observations, NoText: look.NoText,
		MaxOptions: look.MaxOptions, MaxElements: look.MaxElements, MaxText: look.MaxText,
	}
	if look.Budget == 0 {
		view.Budget = observe.DefaultBudget
	}
	previous := s.shown
	s.shown, s.refDocument = snap, snap.Document
	return Observation{Text: snap.Delta(previous, view), View: view, Page: snap}, nil
}

var saysLoading = regexp.MustCompile(`(?i)loading|please wait|laden|lädt|chargement|cargando|読み込み|加载|(\.\.\.|…)$`)

// isDrawn is false for a page that is empty, or has no controls and says that it is loading.
func isDrawn(snap *observe.Snapshot) bool {
	if snap.Loading || len(snap.Elements) > 0 || snap.URL == "about:blank" {
		return !snap.Loading
	}
	return len(snap.Text) > 3 || len(snap.Text) > 0 && !saysLoading.MatchString(snap.PageText())
}
