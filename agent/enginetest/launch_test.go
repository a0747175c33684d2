package enginetest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"jev/agent"
	"jev/agent/agenttest"
	"jev/internal/browser"
	"jev/internal/testsite"
)

func TestTheWholeChromiumStartsUnderALongTemporaryFolder(t *testing.T) {
	temp := filepath.Join(t.TempDir(), strings.Repeat("long", 20))
	if err := os.Mkdir(temp, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", temp)
	// The headless shell makes no socket.
	whole, err := browser.Find("", true)
	if err != nil {
		t.Fatal(err)
	}
	site := testsite.Serve(t, `<button onclick="report('pressed')">Go</button>`)
	session := agenttest.Open(t, agent.Options{Browser: whole})
	if result := session.Act(t.Context(), agent.Batch{URL: site.URL, Ops: agenttest.Ops(t, `[{"op": "click", "name": "Go"}]`)}); result.Error != nil {
		t.Fatal(result.Error)
	}
	site.WantReports(t, "pressed")
}
