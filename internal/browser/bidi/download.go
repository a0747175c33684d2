package bidi

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"time"

	"jev/internal/browser"
)

const (
	// downloadBinding is called by the isolated world when a download link is followed.
	downloadBinding = "jevExpectsDownload"
	// linkWait is for the site to answer a download link, of which no event tells until then.
	linkWait = 30 * time.Second
	// handoverWait is for a response to pass from the navigation to the browser's downloads.
	handoverWait = time.Second
	maxDownloads = 20
)

// download has only its address to be known by, since BiDi gives it no id.
type download struct {
	url string
	browser.Download
}

// staging is the folder where Firefox puts each download.
func staging(process *browser.Process) string {
	return filepath.Join(filepath.Dir(process.Log), "downloads")
}

// expectDownload with no time withdraws the expectation.
func (g *group) expectDownload(within time.Duration) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.expected = time.Now().Add(within)
}

func (g *group) downloadBegan(e event) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.expected = (time.Time{}); len(g.downloads) < maxDownloads {
		g.downloads = append(g.downloads, download{e.URL, browser.Download{ID: rand.Text(), Name: e.SuggestedFilename, Started: time.Now()}})
	}
}

// downloadEnded is also where the size is judged: BiDi can neither follow a download nor stop it.
func (g *group) downloadEnded(e event) {
	g.mu.Lock()
	defer g.mu.Unlock()
	i := slices.IndexFunc(g.downloads, func(d download) bool { return d.url == e.URL && d.State == browser.Running })
	if i < 0 {
		_ = os.Remove(e.Filepath)
		return
	}
	ended := &g.downloads[i]
	info, err := os.Stat(e.Filepath)
	if ended.Path, ended.State = e.Filepath, browser.Broken; err != nil || e.Status != "complete" {
		return
	}
	if ended.Bytes, ended.State = info.Size(), browser.Complete; ended.Bytes > g.browser.options.MaxDownload {
		ended.State = browser.TooLarge
	}
}

func (g *group) Downloads() (list []browser.Download, coming bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, d := range g.downloads {
		list = append(list, d.Download)
	}
	return list, time.Now().Before(g.expected)
}

// Release lets a running download go on; its file is removed when it ends, or with the browser.
func (g *group) Release(id string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if i := slices.IndexFunc(g.downloads, func(d download) bool { return d.ID == id }); i >= 0 {
		_ = os.Remove(g.downloads[i].Path)
		g.downloads = slices.Delete(g.downloads, i, i+1)
	}
}
