package browser_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"jev/internal/browser"
)

func TestAFailedStartIsExplainedByItsFatalLine(t *testing.T) {
	process, err := browser.NewProcess(browser.Options{Path: "sh"})
	if err != nil {
		t.Fatal(err)
	}
	process.Args = append(process.Args, "-c", `printf '[1:ERROR:a] noise\n[1:FATAL:b] the cause\n[2:ERROR:c] noise\n[2:ERROR:c] noise\n' >&2`)
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	<-process.Exited()
	process.Stop(0)
	if text := process.Explain(os.ErrClosed).Error(); !strings.Contains(text, "the cause") || strings.Contains(text, "noise") {
		t.Error(text)
	}
}

func TestTheBrowserInheritsNoSecret(t *testing.T) {
	t.Setenv("ANY_NAME", "tulip-4417")
	t.Setenv("DISPLAY", ":7")
	process, err := browser.NewProcess(browser.Options{Path: "env"})
	if err != nil {
		t.Fatal(err)
	}
	defer process.Stop(0)
	if seen, _ := process.Output(); strings.Contains(string(seen), "tulip") || !strings.Contains(string(seen), "DISPLAY=:7") {
		t.Errorf("it saw:\n%s", seen)
	}
}

func TestASnapComesLastAndGetsFoldersThatItCanReach(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("PATH", home)
	install := func(name, script string) string {
		path := filepath.Join(home, name)
		if err := os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
		return path
	}
	snap := install("chromium-browser", `exec /snap/bin/chromium "$@"`)
	if found, _ := browser.Find("", true); found != snap {
		t.Errorf("alone, it found %q", found)
	}
	if other := install("google-chrome", ""); must(browser.Find("", true)) != other {
		t.Error("the snap came first")
	}
	common := filepath.Join(home, "snap/chromium/common")
	for profile, want := range map[string]string{"": common, home + "/.local/jev": common, home + "/work": home + "/work"} {
		process := must(browser.NewProcess(browser.Options{Path: snap, Profile: profile}))
		if !strings.HasPrefix(process.Profile, want) || !strings.HasPrefix(process.Log, common) {
			t.Errorf("%q is kept in %s, and its log is %s", profile, process.Profile, process.Log)
		}
		process.Stop(0)
	}
}
