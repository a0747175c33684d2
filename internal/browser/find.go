package browser

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"jev/internal/fault"
)

// Find returns the program to start for a choice: a path, "firefox", or "" or
// "chromium" for the first of that family. The headless shell starts in half
// the time, so it comes first unless a window is wanted.
func Find(choice string, headed bool) (string, error) {
	candidates, wanted := []string{choice}, choice
	install := "Chromium or Chrome (on Debian: apt-get install chromium)"
	switch strings.ToLower(choice) {
	case "", "chromium":
		candidates, wanted = chromiums(), "Chromium, Chrome, Edge or Brave"
		if !headed {
			candidates = append([]string{"chromium-headless-shell", "chrome-headless-shell"}, candidates...)
		}
	case "firefox":
		install = "Firefox (on Debian: apt-get install firefox-esr)"
		candidates = []string{
			"firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox",
			`C:\Program Files\Mozilla Firefox\firefox.exe`,
		}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fault.New(fault.BrowserUnavailable, "no browser found: looked for %s", wanted).
		WithHint("install %s, or set JEV_BROWSER to its path", install)
}

// IsFirefox reports whether a program that Find returned is Firefox.
func IsFirefox(path string) bool {
	return strings.Contains(strings.ToLower(filepath.Base(path)), "firefox")
}

func chromiums() []string {
	names := []string{"chromium", "chromium-browser", "google-chrome-stable", "google-chrome", "chrome", "microsoft-edge", "brave-browser"}
	switch runtime.GOOS {
	case "darwin":
		for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"} {
			names = append(names, "/Applications/"+app+".app/Contents/MacOS/"+app)
		}
	case "windows":
		for _, app := range []string{`Google\Chrome\Application\chrome`, `Microsoft\Edge\Application\msedge`, `BraveSoftware\Brave-Browser\Application\brave`} {
			names = append(names, `C:\Program Files\`+app, `C:\Program Files (x86)\`+app)
		}
	}
	return names
}
