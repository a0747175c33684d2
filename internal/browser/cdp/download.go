package cdp

import (
	"net/url"
	"os"
	"path/filepath"

	"github.com/go-rod/rod/lib/proto"

	"jev/internal/browser"
	"jev/internal/browser/engine"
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

type downloadEvent struct {
	FrameID, GUID, SuggestedFilename, State string
	TotalBytes, ReceivedBytes               float64
}

// downloadBegan gives a download to the group of its frame. Any other is the user's own.
func (b *chromium) downloadBegan(event *engine.Event) {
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
	var path string
	if folder := g.staging(); folder != "" {
		path = filepath.Join(folder, began.GUID)
	}
	g.DownloadBegan(began.GUID, began.SuggestedFilename, path)
}

func (b *chromium) downloadMoved(event *engine.Event) {
	moved := decode[downloadEvent](event)
	b.mu.Lock()
	g := b.downloads[moved.GUID]
	if moved.State != "inProgress" {
		delete(b.downloads, moved.GUID)
	}
	b.mu.Unlock()
	if g != nil {
		state := map[string]browser.DownloadState{"completed": browser.Complete, "canceled": browser.Broken}[moved.State]
		g.DownloadMoved(moved.GUID, state, int64(max(moved.TotalBytes, moved.ReceivedBytes)), "")
	}
}

func (g *group) cancelDownload(id string) {
	g.browser.post("", proto.BrowserCancelDownload{GUID: id, BrowserContextID: g.id})
}
