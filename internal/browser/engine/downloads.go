package engine

import (
	"os"
	"slices"
	"sync"
	"time"

	"jev/internal/browser"
)

const (
	// DownloadBinding is called by the isolated world when a download link is followed.
	// No event tells of that until the site has answered.
	DownloadBinding = "jevExpectsDownload"
	linkWait        = 30 * time.Second
	// handoverWait is for a response to pass from the navigation to the browser's downloads.
	handoverWait = time.Second
	maxDownloads = 20
)

// DownloadList implements browser.Downloader.
type DownloadList struct {
	// MaxBytes is the most of one download. Cancel stops one that is running, where the engine can.
	MaxBytes int64
	Cancel   func(id string)

	mu   sync.Mutex
	list []browser.Download
	// expected is when the download that was last asked for must have begun.
	expected time.Time
}

// LinkFollowed takes a message to DownloadBinding: "asked", or anything else when the page cancelled the click.
func (d *DownloadList) LinkFollowed(message string) {
	if message == "asked" {
		d.expect(linkWait)
	} else {
		d.expect(0)
	}
}

// DocumentDropped notes that a navigation was answered and then given up, as one that turns into a download is.
func (d *DownloadList) DocumentDropped() { d.expect(handoverWait) }

func (d *DownloadList) expect(within time.Duration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.expected = time.Now().Add(within)
}

// DownloadBegan notes a download. Its path may come later.
func (d *DownloadList) DownloadBegan(id, name, path string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.expected = time.Time{}
	if len(d.list) == maxDownloads {
		d.Cancel(id)
		return
	}
	d.list = append(d.list, browser.Download{ID: id, Name: name, Path: path, Started: time.Now()})
}

// DownloadMoved notes the progress or the end of a download, and reports whether it is still wanted.
func (d *DownloadList) DownloadMoved(id string, state browser.DownloadState, bytes int64, path string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	i := slices.IndexFunc(d.list, func(known browser.Download) bool { return known.ID == id && known.State == browser.Running })
	if i < 0 {
		return false
	}
	download := &d.list[i]
	download.State, download.Bytes = state, bytes
	if path != "" {
		download.Path = path
	}
	if bytes > d.MaxBytes {
		download.State = browser.TooLarge
		d.Cancel(id)
	}
	return true
}

// Downloads implements browser.Downloader.
func (d *DownloadList) Downloads() (list []browser.Download, coming bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.list), time.Now().Before(d.expected)
}

// Release implements browser.Downloader.
func (d *DownloadList) Release(id string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	i := slices.IndexFunc(d.list, func(known browser.Download) bool { return known.ID == id })
	if i < 0 {
		return
	}
	if d.list[i].State == browser.Running {
		d.Cancel(id)
	}
	if d.list[i].Path != "" {
		_ = os.Remove(d.list[i].Path)
	}
	d.list = slices.Delete(d.list, i, i+1)
}
