package agent_test

import (
	"testing"

	"jev/agent"
	"jev/agent/agenttest"
	"jev/internal/testsite"
)

func TestAFormsFieldsAreForgottenWhenItsPageIsLeftLate(t *testing.T) {
	// No timer of the op starts this navigation, so the next op is already waiting when it comes.
	site := testsite.Serve(t, `<input aria-label="Note"><button onclick="window.due = Date.now() + 1500">Next</button>
		<script>setInterval(() => { if (Date.now() > window.due) { window.due = NaN; location = "/week" } }, 100)</script>`,
		"/week", `<button onclick="report('week')">Show</button>`)
	session, err := agent.Open(t.Context(), agent.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	result := session.Act(t.Context(), agent.Batch{URL: site.URL, Ops: agenttest.Ops(t, `[
		{"op": "fill_form", "fields": [{"name": "Note", "text": "oat milk"}]},
		{"op": "click", "name": "Next"}, {"op": "click", "name": "Show", "timeout_ms": 20000}]`)})
	if result.Error != nil {
		t.Fatal(result.Error)
	}
	site.WantReports(t, "week")
}
