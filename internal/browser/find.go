package browser

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"jev/internal/fault"
)

// Find returns the program to start for a choice: a path, "firefox", or "" or
// "chromium" for the first of that family. The headless shell starts in half
// the time, so it comes first unless a window is wanted. A snap comes last.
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
	var found []string
	for _, candidate := range candidates {
		path, err := exec.LookPath(candidate)
		if err != nil {
			continue
		}
		if snapOf(path) == "" {
			return path, nil
		}
		found = append(found, path)
	}
	if len(found) > 0 {
		return found[0], nil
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
		// This is %LOCALAPPDATA%, where an installer puts a browser for one user.
		local, _ := os.UserCacheDir()
		for _, app := range []string{`Google\Chrome\Application\chrome`, `Microsoft\Edge\Application\msedge`, `BraveSoftware\Brave-Browser\Application\brave`} {
			names = append(names, `C:\Program Files\`+app, `C:\Program Files (x86)\`+app, filepath.Join(local, app))
		}
	}
	return names
}

// EverydayProfiles lists the folders where this user's Chromium-family browsers keep their data, if they have been run.
func EverydayProfiles() []string {
	base, _ := os.UserConfigDir()
	home, _ := os.UserHomeDir()
	names := []string{"google-chrome", "google-chrome-beta", "google-chrome-unstable", "chromium", "microsoft-edge"}
	switch runtime.GOOS {
	case "darwin":
		names = []string{"Google/Chrome", "Google/Chrome Beta", "Google/Chrome Canary", "Chromium", "Microsoft Edge"}
	case "windows":
		base, _ = os.UserCacheDir()
		names = []string{"Google/Chrome", "Google/Chrome Beta", "Google/Chrome SxS", "Chromium", "Microsoft/Edge"}
	}
	var folders []string
	for _, name := range append(names, "BraveSoftware/Brave-Browser") {
		if runtime.GOOS == "windows" {
			name += "/User Data"
		}
		folders = append(folders, filepath.Join(base, name))
	}
	folders = append(folders, filepath.Join(home, "snap/chromium/common/chromium"))
	return slices.DeleteFunc(folders, func(folder string) bool {
		_, err := os.Stat(folder)
		return err != nil
	})
}
