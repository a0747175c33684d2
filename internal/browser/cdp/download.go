package cdp

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	rod "github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"

	"jev/internal/browser"
)

const (
	// downloadBinding is called by the isolated world when a download link is followed.
	// No event tells of that until the site has answered.
	downloadBinding = "jevExpectsDownload"
	linkWait        = 30 * time.Second
	// handoverWait is for a response to pass from the navigation to the browser's downloads.
	handoverWait = time.Second
	maxDownloads = 20
)

// staging is the folder where the browser puts each download, under its id. A guest
// has none: the setting would take the user's own downloads too.
func (g *group) staging() string {
	switch {
	case g.isGuest():
		return ""
	case g.browser.process == nil:
		return filepath.Join(os.TempDir(), "jev-downloads-"+url.PathEscape(string(g.id)))
	}
	return filepath.Join(filepath.Dir(g.browser.process.Log), "downloads-"+string(g.id))
}

func (g *group) downloadBehavior() proto.Request {
	request := proto.BrowserSetDownloadBehavior{Behavior: "default", BrowserContextID: g.id, EventsEnabled: true}
	if folder := g.staging(); folder != "" {
		request.Behavior, request.DownloadPath = "allowAndName", folder
	}
	return request
}

// expectDownload with no time withdraws the expectation.
func (g *group) expectDownload(within time.Duration) {
	g.extras.mu.Lock()
	defer g.extras.mu.Unlock()
	g.extras.expected = time.Now().Add(within)
}

type downloadEvent struct {
	FrameID, GUID, SuggestedFilename, State string
	TotalBytes, ReceivedBytes               float64
}

// downloadBegan gives a download to the group of its frame. Any other is the user's own.
func (b *chromium) downloadBegan(event *rod.Event) {
	began := decode[downloadEvent](event)
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, t := range b.byTarget {
		_, holdsFrame := t.world(worldKey{frame: began.FrameID})
		if g := t.group.Load(); g != nil && (holdsFrame || t.id == began.FrameID) {
			b.downloads[began.GUID] = g
			g.addDownload(began)
			return
		}
	}
	if b.process != nil {
		b.post("", proto.BrowserCancelDownload{GUID: began.GUID})
	}
}

func (g *group) addDownload(began downloadEvent) {
	download := &browser.Download{ID: began.GUID, Name: began.SuggestedFilename, Started: time.Now()}
	if folder := g.staging(); folder != "" {
		download.Path = filepath.Join(folder, began.GUID)
	}
	x := &g.extras
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.expected = (time.Time{}); len(x.downloads) < maxDownloads {
		x.downloads = append(x.downloads, download)
	} else {
		g.cancelDownload(download.ID)
	}
}

func (b *chromium) downloadMoved(event *rod.Event) {
	moved := decode[downloadEvent](event)
	b.mu.Lock()
	g := b.downloads[moved.GUID]
	if moved.State != "inProgress" {
		delete(b.downloads, moved.GUID)
	}
	b.mu.Unlock()
	if g == nil {
		return
	}
	g.extras.mu.Lock()
	defer g.extras.mu.Unlock()
	for _, download := range g.extras.downloads {
		if download.ID != moved.GUID || download.State != browser.Running {
			continue
		}
		switch download.Bytes = int64(max(moved.TotalBytes, moved.ReceivedBytes)); {
		case download.Bytes > b.options.MaxDownload:
			download.State = browser.TooLarge
			g.cancelDownload(download.ID)
		case moved.State == "completed":
			download.State = browser.Complete
		case moved.State == "canceled":
			download.State = browser.Broken
		}
	}
}

func (g *group) cancelDownload(id string) {
	g.browser.post("", proto.BrowserCancelDownload{GUID: id, BrowserContextID: g.id})
}

func (g *group) Downloads() (list []browser.Download, coming bool) {
	x := &g.extras
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, download := range x.downloads {
		list = append(list, *download)
	}
	return list, time.Now().Before(x.expected)
}

func (g *group) Release(id string) {
	g.extras.mu.Lock()
	defer g.extras.mu.Unlock()
	g.extras.downloads = slices.DeleteFunc(g.extras.downloads, func(download *browser.Download) bool {
		if download.ID != id {
			return false
		}
		if download.State == browser.Running {
			g.cancelDownload(id)
		}
		if download.Path != "" {
			_ = os.Remove(download.Path)
		}
		return true
	})
}
