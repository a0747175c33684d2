// Package engine holds what every engine is built from, so that cdp and bidi only translate.
package engine

import (
	"slices"
	"sync"
	"time"

	"jev/internal/browser"
	"jev/internal/origin"
)

const (
	// MaxTabs bounds a storm of popups; those past it are closed at once.
	MaxTabs    = 30
	maxJournal = 500
	maxOrigins = 200
)

// Journal implements browser.Journal, and remembers the origins that a context has been to.
type Journal struct {
	mu       sync.Mutex
	console  []browser.LogLine
	trackers []*browser.Tracker
	origins  []string
}

// Follow takes a tab's exchanges into the journal, also once the tab is closed.
func (j *Journal) Follow(tracker *browser.Tracker) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if len(j.trackers) >= 2*MaxTabs {
		j.trackers = slices.DeleteFunc(j.trackers, func(t *browser.Tracker) bool { return t.State().Ended != nil })
	}
	j.trackers = append(j.trackers, tracker)
}

// Log notes a console message or an uncaught error.
func (j *Journal) Log(level, text string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.console = browser.KeepLatest(j.console, browser.LogLine{Level: level, Text: browser.Clip(text)}, maxJournal)
}

// Console implements browser.Journal.
func (j *Journal) Console() []browser.LogLine {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.console)
}

// Exchanges implements browser.Journal.
func (j *Journal) Exchanges() []browser.Exchange {
	j.mu.Lock()
	defer j.mu.Unlock()
	var list []browser.Exchange
	for _, tracker := range j.trackers {
		list = append(list, tracker.Exchanges(time.Time{})...)
	}
	slices.SortStableFunc(list, func(a, b browser.Exchange) int { return a.Started.Compare(b.Started) })
	return list
}

// Visited notes the origin of a top document.
func (j *Journal) Visited(address string) {
	site := origin.Of(address)
	j.mu.Lock()
	defer j.mu.Unlock()
	if site != "" && !slices.Contains(j.origins, site) {
		j.origins = browser.KeepLatest(j.origins, site, maxOrigins)
	}
}

// Origins lists those that were visited.
func (j *Journal) Origins() []string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.origins)
}
