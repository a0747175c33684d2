package history

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"jev/agent"
)

func report() agent.Report { return agent.Report{What: "invite", Picture: []byte("picture")} }

func TestOldAndLargeRunsGoAndOtherFilesStay(t *testing.T) {
	h := History{Home: t.TempDir(), Days: 7}
	h.Keep("macro", report)
	put := func(name string, size int64) string {
		path := filepath.Join(h.folder(), name)
		if os.WriteFile(path, nil, 0o600) != nil || os.Truncate(path, size) != nil {
			t.Fatal("cannot write", path)
		}
		return path
	}
	daysAgo := func(days int) string { return time.Now().UTC().AddDate(0, 0, -days).Format(idLayout) + "-aaaa.json" }
	stays := map[string]bool{put(daysAgo(1), 10): true, put(daysAgo(8), 10): false, put("notes.json", 10): true}
	h.Keep("macro", report)
	stays[put(daysAgo(2), maxBytes/2)], stays[put(daysAgo(3), maxBytes/2)] = true, false
	h.Keep("macro", report)
	for path, want := range stays {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s should stay: %v", filepath.Base(path), want)
		}
	}
	if runs := h.List(0); len(runs) != 3 {
		t.Errorf("%d runs are listed, want the 3 that are whole", len(runs))
	}
	if last, err := h.Load("last"); err != nil || last.What != "invite" || string(last.Picture) != "picture" {
		t.Errorf("got %+v, %v", last, err)
	}
}

func TestNoReportIsMadeWhereNoneCanBeKept(t *testing.T) {
	for _, h := range []History{{Home: t.TempDir()}, {Home: os.DevNull, Days: 1}} {
		h.Keep("ops", func() agent.Report {
			t.Errorf("%+v asked for a report", h)
			return agent.Report{}
		})
	}
}
