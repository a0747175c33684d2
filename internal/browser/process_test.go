package browser_test

import (
	"os"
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
