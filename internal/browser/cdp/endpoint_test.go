package cdp

import (
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"jev/internal/browser"
	"jev/internal/fault"
)

func TestAFailedAttachGivesTheCauseAndNotTheToken(t *testing.T) {
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, "token "+r.FormValue("token")+" has expired", http.StatusUnauthorized)
	}))
	host := service.Listener.Addr().String()
	attach := func(want string) {
		for _, scheme := range []string{"http://", "ws://"} {
			_, err := Attach(t.Context(), browser.Options{Endpoint: scheme + host + "/?token=tulip-4417"})
			if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "tulip") {
				t.Errorf("%s: %v", scheme, err)
			}
		}
	}
	attach("has expired")
	service.Close()
	attach("connection refused")
}

func TestTheEverydayBrowserIsFoundAndItsProfileLeftAlone(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", home)
	profile := filepath.Join(home, "google-chrome")
	running := httptest.NewServer(http.NotFoundHandler())
	_, port, _ := net.SplitHostPort(running.Listener.Addr().String())
	if err := errors.Join(os.MkdirAll(profile+"/Default", 0o700),
		os.WriteFile(profile+"/DevToolsActivePort", []byte(port+"\n/devtools/browser/x"), 0o600)); err != nil {
		t.Fatal(err)
	}
	if found, err := FindEndpoint(); found != "ws://127.0.0.1:"+port+"/devtools/browser/x" {
		t.Errorf("found %q, %v", found, err)
	}
	running.Close()
	if found, err := FindEndpoint(); !fault.Is(err, fault.BrowserUnavailable) {
		t.Errorf("after its end, found %q, %v", found, err)
	}
	for _, folder := range []string{profile, profile + "/Default"} {
		if _, err := Launch(t.Context(), browser.Options{Path: "true", Profile: folder}); !fault.Is(err, fault.BadInput) {
			t.Errorf("%s: %v", folder, err)
		}
	}
}
