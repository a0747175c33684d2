package bidi_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"jev/internal/browser"
	"jev/internal/browser/bidi"
	"jev/internal/fault"
)

func TestFirefoxThatMissesOurProxyDoesNotStart(t *testing.T) {
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	// This stands for the proxy that an administrator's policy puts in the place of ours.
	other := httptest.NewServer(http.NotFoundHandler())
	defer other.Close()
	path, err := browser.Find("firefox", false)
	if err != nil {
		t.Fatal(err)
	}
	firefox, err := bidi.Launch(t.Context(), browser.Options{Path: path, Proxy: other.Listener.Addr().String(), Width: 800, Height: 600})
	if err != nil {
		t.Fatal(err)
	}
	defer firefox.Close()
	if _, err := firefox.Context(t.Context(), true); !fault.Is(err, fault.Unsupported) {
		t.Errorf("got %v, want unsupported", err)
	}
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
