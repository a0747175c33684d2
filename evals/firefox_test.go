package evals

import (
	"testing"

	"jev/agent"
)

func TestWidgetCasesOnFirefox(t *testing.T) {
	// Firefox has no EditContext, which one more editor needs.
	names := []string{
		"drag-needs-hold", "drag-to-top-of-list", "editor-auto-indent", "editor-closes-brackets", "editor-long-content",
		"multiselect-already-chosen", "multiselect-needs-control", "multiselect-stays-open", "select-virtualised",
		"spinbutton-value-text", "upload-drop-zone-only", "upload-transparent-input",
	}
	// Only one of Firefox's windows has the focus, so the cases run in turn.
	report, err := Run(t.Context(), mustLoad(t, LoadOptions{Filter: names}, "pages"), Options{Browser: agent.Options{Browser: "firefox"}})
	if err != nil {
		t.Fatal(err)
	}
	wantAllPassed(t, report, len(names))
}
