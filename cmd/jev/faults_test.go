package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"jev/internal/testsite"
)

// watched is a jev process with a temporary folder of its own, by which its browser's processes are known.
type watched struct {
	*shell
	temp string
}

func newWatched(t *testing.T) watched {
	if runtime.GOOS != "linux" {
		t.Skip("it finds processes through /proc")
	}
	// With a long path, Chromium's own temporary files would go elsewhere.
	temp, err := os.MkdirTemp("", "jev")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(temp) })
	return watched{newShell(t, "TMPDIR="+temp), temp}
}

// browserProcesses maps the ids of the live processes that descend from this jev's browser to their command lines.
func (w watched) browserProcesses() map[int]string {
	lines, groups := map[int]string{}, map[int]string{}
	leaders := map[string]bool{}
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range stats {
		stat, _ := os.ReadFile(path)
		line, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "cmdline"))
		fields := strings.Fields(string(stat[strings.LastIndex(string(stat), ")")+1:]))
		if pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path))); len(fields) > 2 && len(line) > 0 {
			lines[pid], groups[pid] = string(line), fields[2]
			if strconv.Itoa(pid) == fields[2] && strings.Contains(string(line), "--user-data-dir="+w.temp+"/") {
				leaders[fields[2]] = true
			}
		}
	}
	for pid := range lines {
		if !leaders[groups[pid]] {
			delete(lines, pid)
		}
	}
	return lines
}

func (w watched) wantNoBrowser() {
	w.t.Helper()
	if !testsite.Eventually(20*time.Second, func() bool { return len(w.browserProcesses()) == 0 }) {
		w.t.Fatalf("left running: %v", w.browserProcesses())
	}
}

func (w watched) wantNothingLeft() {
	w.t.Helper()
	w.wantNoBrowser()
	if left, _ := os.ReadDir(w.temp); len(left) > 0 {
		w.t.Errorf("left in the temporary folder: %v", left)
	}
}

// startClicking returns once the click has reached a page that then keeps the op waiting.
func (w watched) startClicking() (*exec.Cmd, *strings.Builder, *testsite.Site) {
	site := testsite.Serve(w.t, `<form action="/next" onsubmit="report('sent')"><input type="hidden" name="delay" value="1m"><button>Go</button>`, "/next", "")
	command, output := w.command("act", "--url", site.URL, "--ops", clickGo), &strings.Builder{}
	command.Stdout, command.Stderr = output, output
	if err := command.Start(); err != nil {
		w.t.Fatal(err)
	}
	testsite.Eventually(time.Minute, func() bool { return site.Reports() != nil })
	return command, output, site
}

func (w watched) kill(matches func(commandLine string) bool) {
	for pid, line := range w.browserProcesses() {
		if process, err := os.FindProcess(pid); err == nil && matches(line) {
			_ = process.Kill()
		}
	}
}

const clickGo = `[{"op": "click", "name": "Go"}]`

func TestASignalLeavesNoBrowser(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
		w := newWatched(t)
		command, output, site := w.startClicking()
		if len(w.browserProcesses()) == 0 {
			t.Fatal("the browser's processes were not found")
		}
		_ = command.Process.Signal(signal)
		_ = command.Wait()
		site.WantReports(t, "sent")
		if signal == syscall.SIGKILL {
			w.wantNoBrowser()
			continue
		}
		wantText(t, output.String(), "canceled", "the input was sent")
		w.wantNothingLeft()
	}
}

func TestTheBrowserIsKilledDuringAnOp(t *testing.T) {
	t.Parallel()
	w := newWatched(t)
	command, output, site := w.startClicking()
	w.kill(func(string) bool { return true })
	if _ = command.Wait(); command.ProcessState.ExitCode() != 1 {
		t.Errorf("exit %d", command.ProcessState.ExitCode())
	}
	wantText(t, output.String(), "browser_error", "crashed", "the input was sent")
	site.WantReports(t, "sent")
	w.wantNothingLeft()
}

func TestASessionOutlivesItsRendererAndItsBrowser(t *testing.T) {
	t.Parallel()
	w := newWatched(t)
	site := testsite.Serve(t, blocking("for (;;);"))
	defer w.command("session", "close", "s").Run() //nolint:errcheck // It may be closed already.
	go func() {
		for site.Reports() == nil && t.Context().Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
		w.kill(func(line string) bool { return strings.Contains(line, "--type=renderer") })
	}()
	wantText(t, w.run(1, "act", "--session", "s", "--url", site.URL, "--ops", clickGo), "crashed", "the input was sent")
	wantText(t, w.run(0, "observe", "--session", "s", "--url", site.URL), "lost", "btn    Go")
	w.kill(func(string) bool { return true })
	wantText(t, w.run(1, "observe", "--session", "s"), "crashed")
	wantText(t, w.run(0, "observe", "--session", "s", "--url", site.URL), "btn    Go")
	w.run(0, "session", "close", "s")
	site.WantReports(t, "go")
	w.wantNoBrowser()
}

// blocking is a page whose button reports and waits for the answer, since a beacon cannot always leave a blocked page.
func blocking(script string) string {
	return `<button onclick="const x = new XMLHttpRequest(); x.open('POST', '/report', false); x.send('go'); ` + script + `">Go</button>`
}

func TestHostilePagesAndServers(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		page, ops string
		exit      int
		says      []string
	}{
		"a script that never ends": {page: blocking("for (;;);"), exit: 1, says: []string{"timeout", "script was stopped", "the input was sent"}},
		"a storm of alerts":        {page: blocking("for (;;) alert('again')"), exit: 1, says: []string{"timeout", "the input was sent"}},
		"a storm of confirms": {
			page: blocking("for (;;) confirm('again')"),
			ops:  `[{"op": "click", "name": "Go"}, {"op": "dialog", "confirm": true}, {"op": "click", "name": "Go"}]`, exit: 1, says: []string{"dialog_open", "nothing was sent"},
		},
		"a server that hangs": {
			page: `<a href="/hang" onclick="report('go')">Go</a>`, ops: `[{"op": "click", "name": "Go", "timeout_ms": 1000}]`,
			exit: 1, says: []string{"timeout", "did not load", "the input was sent"},
		},
		"a server that resets":         {page: `<a href="/reset" onclick="report('go')">Go</a>`, exit: 1, says: []string{"navigation_failed", "the input was sent"}},
		"a server that redirects ever": {page: `<a href="/loop" onclick="report('go')">Go</a>`, exit: 1, says: []string{"navigation_failed", "REDIRECTS"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, site := newWatched(t), testsite.Serve(t, c.page)
			site.Mux.HandleFunc("/hang", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
			site.Mux.HandleFunc("/reset", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
			site.Mux.Handle("/loop", http.RedirectHandler("/loop", http.StatusFound))
			if c.ops == "" {
				c.ops = clickGo
			}
			wantText(t, w.run(c.exit, "act", "--url", site.URL, "--ops", c.ops), c.says...)
			site.WantReports(t, "go")
			w.wantNothingLeft()
		})
	}
}

// It runs alone, since opening so many tabs beside pages that spin can take longer than a page may.
func TestAStormOfPopups(t *testing.T) {
	w, site := newWatched(t), testsite.Serve(t, `<button onclick="report('go'); for (let i = 0; i < 32; i++) window.open()">Go</button>`)
	wantText(t, w.run(0, "act", "--url", site.URL, "--ops", clickGo), "done")
	site.WantReports(t, "go")
	w.wantNothingLeft()
}

func TestAFullDisk(t *testing.T) {
	t.Parallel()
	w, site := newWatched(t), testsite.Serve(t, `<button onclick="report('go')">Go</button>`)
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer full.Close()
	command, said := w.command("act", "--url", site.URL, "--ops", clickGo, "--json", "--trace", "/dev/full"), &strings.Builder{}
	command.Stdout, command.Stderr = full, said
	if command.Run() == nil {
		t.Error("it exited with 0 although its result was lost")
	}
	wantText(t, said.String(), `+ click button "Go"`, "no space left")
	site.WantReports(t, "go")
	w.wantNothingLeft()
}

func TestEachKindOfMistakeHasItsExitCodeAndANextStep(t *testing.T) {
	t.Parallel()
	site := testsite.Serve(t, "<p>Hello")
	sh := newShell(t)
	wantText(t, newShell(t, "JEV_BROWSER=/no/such/browser").run(5, "observe", "--url", site.URL), "no browser found", "hint: install")
	wantText(t, newShell(t, "JEV_BROWSER=false").run(5, "observe", "--url", site.URL), "did not start", "hint: run jev doctor")
	wantText(t, newShell(t, "JEV_BROWSER=/no/such/browser").run(5, "doctor"), "X  browser", "ok decider", "ok policy")
	wantText(t, sh.run(5, "doctor", "--provider", "typesafe"), "ok browser", "X  decider", "TYPESAFE_API_KEY")
	wantText(t, sh.run(2, "doctor", "--allow-domain", "example.org/path"), "ok browser", "X  policy")
	wantText(t, sh.run(2, "act", "--url", site.URL, "--ops", `[{"op": "click"`), "not valid JSON", "hint:")
	wantText(t, sh.run(2, "act", "--url", site.URL, "--ops", `[{"op": "type", "ref": 1, "text": "{{who}}"}]`), "nothing fills {{who}}")
	wantText(t, sh.run(2, "act", "--url", site.URL, "--ops", `[{"op": "type", "ref": 1, "text": "{{pw}}"}]`), "and give --secret pw=")
	wantText(t, sh.run(2, "run", "--goal", "x", "--nope"), "jev run has no flag --nope", "hint: see jev run --help")
	wantText(t, sh.run(1, "observe", "--url", "file:///etc/hosts"), "blocked_by_policy")
	wantText(t, sh.run(1, "assert", "--url", site.URL, "--checks", `[{"type": "js", "expr": "1"}]`), "blocked_by_policy", "--allow-js")

	gone := httptest.NewServer(nil)
	gone.Close()
	wantText(t, sh.run(1, "observe", "--url", gone.URL), "navigation_failed", "refused", "hint:")
}
