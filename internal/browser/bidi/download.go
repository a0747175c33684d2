package bidi

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"

	"jev/internal/browser"
)

// running is a download that has not ended. BiDi gives it no id, only its address.
type running struct{ id, url string }

// staging is the folder where Firefox puts each download.
func staging(process *browser.Process) string {
	return filepath.Join(filepath.Dir(process.Log), "downloads")
}

func (g *group) downloadBegan(e event) {
	id := rand.Text()
	g.running = append(g.running, running{id, e.URL})
	g.DownloadBegan(id, e.SuggestedFilename, "")
}

// downloadEnded is also where the size is judged: BiDi can neither follow a download nor stop it.
func (g *group) downloadEnded(e event) {
	var id string
	if i := slices.IndexFunc(g.running, func(r running) bool { return r.url == e.URL }); i >= 0 {
		id = g.running[i].id
		g.running = slices.Delete(g.running, i, i+1)
	}
	state, size := browser.Broken, int64(0)
	if info, err := os.Stat(e.Filepath); err == nil && e.Status == "complete" {
		state, size = browser.Complete, info.Size()
	}
	if !g.DownloadMoved(id, state, size, e.Filepath) {
		_ = os.Remove(e.Filepath)
	}
}
