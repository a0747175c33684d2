package bidi

import (
	"encoding/json"

	"jev/internal/browser"
)

const reportBinding = "jevReport"

// report passes on what a person does. It must run before the tracker forgets a dialog.
func (t *tab) report(name string, e event) {
	if e.Channel == reportBinding {
		t.browser.options.Report(t, []byte(e.Data.text()))
	} else if dialog := t.tracker.State().Dialog; name == "userPromptClosed" && dialog != nil {
		payload, _ := json.Marshal(object{"kind": "dialog", "state": e.Accepted, "text": e.UserText, "question": dialog.Message})
		t.browser.options.Report(t, payload)
	}
}

// joinWatched adds a tab that a person opened to the group that is being watched.
func (b *firefox) joinWatched(id string) {
	var watched *group
	b.mu.Lock()
	for _, other := range b.byContext {
		watched = other.group
	}
	b.mu.Unlock()
	if watched != nil {
		_, _ = watched.add(id, browser.State{URL: "about:blank", Stage: browser.Loaded})
	}
}
