package cdp

import (
	"encoding/json"

	"github.com/go-rod/rod/lib/proto"

	"jev/internal/browser/engine"
)

// reportBinding is the function that js/record/recorder.js looks for. Only the isolated world has it.
var reportBinding = proto.RuntimeAddBinding{Name: "jevReport", ExecutionContextName: worldName}

// report passes on what a person did in the tab.
func (t *tab) report(event *engine.Event) {
	switch event.Method {
	case "Runtime.bindingCalled":
		if called := decode[proto.RuntimeBindingCalled](event); called.Name == reportBinding.Name {
			t.browser.options.Report(t, []byte(called.Payload))
		}
	case "Page.javascriptDialogClosed":
		// This comes before the tracker forgets the dialog, and alerts were never there.
		if dialog := t.tracker.State().Dialog; dialog != nil {
			answer := decode[proto.PageJavascriptDialogClosed](event)
			payload, _ := json.Marshal(map[string]any{"kind": "dialog", "state": answer.Result, "text": answer.UserInput, "question": dialog.Message})
			t.browser.options.Report(t, payload)
		}
	}
}

// joinWatched adds a tab that a person opened to the group that is being watched. The caller holds b.mu.
func (b *chromium) joinWatched(t *tab) {
	for _, other := range b.byTarget {
		if g := other.group.Load(); g != nil {
			go func() { _ = g.add(t) }()
			return
		}
	}
}
