package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"jev/internal/browser"
	"jev/internal/browser/cdp"
	"jev/internal/browser/engine"
	"jev/internal/browser/relay"
	"jev/internal/testsite"
)

// ownBrowser is a person's Chromium with the extension loaded. The test is that person, over a debugging port.
type ownBrowser struct {
	t       *testing.T
	conn    *engine.Conn
	process *browser.Process
	// popup is the session of the extension's popup, which stays open in a tab behind the others.
	popup string
}

func startOwnBrowser(t *testing.T, sh *shell) *ownBrowser {
	path, err := browser.Find("chromium", true)
	check(t, err)
	process, err := browser.NewProcess(browser.Options{Path: path})
	check(t, err)
	t.Cleanup(func() { process.Stop(0) })
	sh.run(0, "extension", "install", "--profile", process.Profile)
	process.Env = append(process.Env, asJev+"=1", "XDG_CONFIG_HOME="+t.TempDir())
	process.Args = append(process.Args, "--headless", "--no-sandbox", "--no-first-run", "--remote-debugging-port=0",
		"--disable-background-networking", "--disable-component-update", "--disable-gpu",
		"--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup",
		"--user-data-dir="+process.Profile, "--load-extension="+filepath.Join(sh.dir, "extension"), "about:blank")
	check(t, process.Start())
	testsite.Eventually(time.Minute, func() bool { return cdp.Announced(process.Profile) != "" })
	socket, _, err := websocket.Dial(t.Context(), cdp.Announced(process.Profile), nil) //nolint:bodyclose // The library owns the body.
	check(t, err)
	b := &ownBrowser{t: t, process: process, conn: engine.NewConn(engine.WebSocket(socket), func(r engine.Refusal) error { return r })}
	go func() { _ = b.conn.Serve(func(*engine.Event) {}) }()
	_, b.popup = b.open("about:blank")
	testsite.Eventually(time.Minute, func() bool {
		b.call(b.popup, "Page.navigate", map[string]any{"url": "chrome-extension://" + relay.ExtensionID() + "/popup.html"}, nil)
		return testsite.Eventually(2*time.Second, func() bool { return strings.Contains(b.shown(), "No tab is lent") })
	})
	return b
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (b *ownBrowser) call(session, method string, params map[string]any, result any) {
	b.t.Helper()
	check(b.t, b.conn.Start(b.t.Context(), session, method, params)(result))
}

func (b *ownBrowser) open(url string) (target, session string) {
	var made struct{ TargetID, SessionID string }
	b.call("", "Target.createTarget", map[string]any{"url": "about:blank"}, &made)
	b.call("", "Target.attachToTarget", map[string]any{"targetId": made.TargetID, "flatten": true}, &made)
	b.call(made.SessionID, "Page.navigate", map[string]any{"url": url}, nil)
	testsite.Eventually(time.Minute, func() bool { return b.eval(made.SessionID, "document.readyState") == "complete" })
	return made.TargetID, made.SessionID
}

func (b *ownBrowser) eval(session, script string) string {
	var reply struct{ Result struct{ Value any } }
	params := map[string]any{"expression": script, "awaitPromise": true, "returnByValue": true}
	_ = b.conn.Start(b.t.Context(), session, "Runtime.evaluate", params)(&reply)
	return fmt.Sprint(reply.Result.Value)
}

func (b *ownBrowser) shown() string { return b.eval(b.popup, "document.body.innerText") }

func (b *ownBrowser) press(button, until string) {
	b.t.Helper()
	b.eval(b.popup, button+".click()")
	if !testsite.Eventually(30*time.Second, func() bool { return strings.Contains(b.shown(), until) }) {
		b.t.Fatalf("after %s the popup shows: %s", button, b.shown())
	}
}

// lend returns once a command can find the tab.
func (b *ownBrowser) lend(sh *shell, target string) {
	offers := func() int {
		entries, _ := os.ReadDir(filepath.Join(sh.dir, "lent"))
		return len(entries)
	}
	before := offers()
	// A tab that is between two pages is refused, and a person would press again.
	isLent := testsite.Eventually(time.Minute, func() bool {
		b.call("", "Target.activateTarget", map[string]any{"targetId": target}, nil)
		b.eval(b.popup, "lend.click()")
		return testsite.Eventually(5*time.Second, func() bool { return strings.Contains(b.shown(), "A tab is lent") })
	})
	if !isLent {
		b.t.Fatalf("after lend the popup shows: %s", b.shown())
	}
	testsite.Eventually(30*time.Second, func() bool { return offers() > before })
}

func TestALentTab(t *testing.T) {
	site := testsite.Serve(t, `<title>Desk</title><label>Note <input id="note"></label>
		<button style="position: fixed; inset: 400px auto auto 0; width: 99px" onclick="report('saved ' + note.value + ' as ' + document.cookie)">Keep</button>
		<a href="/plan" target="_blank">Plan</a> <a href="/file" download>File</a> <iframe src="OTHER/frame"></iframe>
		<input type="file" aria-label="Receipt" onchange="files[0].text().then(report)"><button onclick="report('waiting')">Wait</button>`,
		"/plan", `<button onclick="report('popup')">Accept plan</button>`, "/frame", `<button onclick="report('frame')">Framed</button>`,
		"/in", `<script>document.cookie = "user=kim"; location = "/"</script>`, "/file", "",
		"/bank", `<title>Bank</title><script>document.cookie = "bank=tulip-4417"</script>`)
	sh := newShell(t, "XDG_CONFIG_HOME="+t.TempDir())
	wantText(t, sh.run(5, "observe", "--my-tab"), "no tab is lent")
	own := startOwnBrowser(t, sh)
	_, bank := own.open(site.OtherURL + "bank")
	desk, deskSession := own.open(site.URL + "in")
	testsite.Eventually(time.Minute, func() bool { return own.eval(deskSession, "document.title") == "Desk" })
	own.lend(sh, desk)
	act := func(exit int, ops string) string {
		t.Helper()
		return sh.run(exit, "act", "--my-tab", "--json", "--ops", "["+ops+"]")
	}

	check(t, os.WriteFile(filepath.Join(sh.dir, "receipt.txt"), []byte("two coffees"), 0o600))
	wantText(t, act(0, `{"op": "type", "name": "Note", "text": "hello"}, {"op": "click", "name": "Keep"}, {"op": "click", "name": "Framed"},
		{"op": "upload", "name": "Receipt", "path": "receipt.txt"}, {"op": "screenshot"},
		{"op": "click", "name": "Plan"}, {"op": "click", "name": "Accept plan"}`), `"done"`)
	reports := []string{"saved hello as user=kim", "frame", "two coffees", "popup"}
	site.WantReports(t, reports...)
	wantText(t, own.shown(), `click button "Accept plan"`)

	// Nothing reaches the other tab, and a page finds nothing to connect to.
	if tabs := act(0, `{"op": "tab", "action": "list"}`); strings.Contains(tabs, "Bank") || !strings.Contains(tabs, "Desk") {
		t.Errorf("the tabs are %s", tabs)
	}
	wantText(t, act(1, `{"op": "storage"}`), "unsupported", "a lent tab")
	wantText(t, sh.run(1, "observe", "--my-tab", "--allow-domain", "127.0.0.1"), "cannot be applied")
	wantText(t, own.eval(bank, `typeof chrome.runtime`), "undefined")
	wantText(t, own.eval(bank, `fetch("chrome-extension://`+relay.ExtensionID()+`/popup.html").then(() => "read", () => "refused")`), "refused")
	tryAskingForMore(t, sh)

	act(0, `{"op": "get", "name": "Note", "as": "note"}, {"op": "if", "checks": [{"type": "value_is", "value": "{{note}}", "equals": "hello"}],
		"then": [{"op": "click", "name": "Framed"}]}`)
	reports = append(reports, "frame")

	// The person is recorded, and the macro runs over rows in the same tab.
	recorder := sh.command("macro", "record", "keep", "--my-tab", "--param", "note=first")
	told := startAndAwait(t, recorder, "recording")
	own.eval(deskSession, "note.focus()")
	own.call(deskSession, "Input.insertText", map[string]any{"text": "first"}, nil)
	for _, phase := range []string{"mousePressed", "mouseReleased"} {
		own.call(deskSession, "Input.dispatchMouseEvent", map[string]any{"type": phase, "x": 20, "y": 410, "button": "left", "clickCount": 1}, nil)
	}
	told("Keep")
	check(t, cmp.Or(recorder.Process.Signal(os.Interrupt), recorder.Wait()))
	check(t, os.WriteFile(filepath.Join(sh.dir, "rows.csv"), []byte("note\nsecond\nthird\n"), 0o600))
	sh.run(0, "macro", "run", "keep", "--my-tab", "--rows", "rows.csv", "--out", "out.csv")
	reports = append(reports, "saved first as user=kim", "saved second as user=kim", "saved third as user=kim")
	site.WantReports(t, reports...)

	wantText(t, sh.run(0, "eval", "pages", "--my-tab", "--jobs", "1", "--filter", "iframe-*", "--filter", "popup-*", "--filter", "upload-*"), "popup-new-tab")

	own.press("pause", "paused")
	wantText(t, act(5, `{"op": "click", "name": "Keep"}`), "paused")
	own.press("pause", "A tab is lent")

	losses := []struct {
		message string
		cause   func()
	}{
		{"taken back", func() {
			wantText(t, sh.run(5, "observe", "--my-tab"), "another jev")
			own.press("takeBack", "You took the tab back")
		}},
		{"extensions may not touch", func() { own.call(deskSession, "Page.navigate", map[string]any{"url": "chrome://version"}, nil) }},
		{"was closed", func() { own.call("", "Target.closeTarget", map[string]any{"targetId": desk}, nil) }},
		{"has quit", func() { own.process.Stop(0) }},
	}
	own.call(deskSession, "Page.navigate", map[string]any{"url": site.URL}, nil)
	for i, loss := range losses {
		if i > 0 {
			desk, deskSession = own.open(site.URL)
			own.lend(sh, desk)
		}
		waiting := sh.command("act", "--my-tab", "--ops", `[{"op": "click", "name": "Wait"}, {"op": "wait_for_text", "text": "never", "timeout_ms": 60000}]`)
		var printed bytes.Buffer
		waiting.Stdout, waiting.Stderr = &printed, &printed
		check(t, waiting.Start())
		reports = append(reports, "waiting")
		site.WantReports(t, reports...)
		loss.cause()
		_ = waiting.Wait()
		wantText(t, printed.String(), loss.message)
	}
}

// tryAskingForMore sends the extension what jev itself never would.
func tryAskingForMore(t *testing.T, sh *shell) {
	loan, err := relay.Dial(relay.Address(filepath.Join(sh.dir, "lent"), "desk"))
	check(t, err)
	conn := engine.NewConn(loan, func(r engine.Refusal) error { return r })
	defer conn.Close()
	attached := make(chan string, 1)
	go func() {
		_ = conn.Serve(func(event *engine.Event) {
			var params struct{ SessionID string }
			if json.Unmarshal(event.Params, &params) == nil && event.Method == "Target.attachedToTarget" {
				attached <- params.SessionID
			}
		})
	}()
	check(t, conn.Start(t.Context(), "", "Target.attachToTarget", map[string]any{})(nil))
	session := <-attached
	for _, method := range []string{"Storage.getCookies", "Network.getAllCookies", "Target.createTarget", "Page.navigate"} {
		err := conn.Start(t.Context(), session, method, map[string]any{"url": "chrome://version"})(nil)
		wantText(t, fmt.Sprint(err), "a lent tab")
	}
	long := strings.Repeat("é<", 600_000)
	var echoed struct{ Result struct{ Value string } }
	check(t, conn.Start(t.Context(), session, "Runtime.evaluate", map[string]any{"expression": "'" + long + "'"})(&echoed))
	if echoed.Result.Value != long {
		t.Error("a command of over a megabyte did not arrive whole")
	}
}

// startAndAwait starts a command and waits for a word on its stderr. It returns what waits for the next.
func startAndAwait(t *testing.T, command *exec.Cmd, word string) func(word string) {
	stderr, err := command.StderrPipe()
	check(t, cmp.Or(err, command.Start()))
	limit := time.AfterFunc(2*time.Minute, func() { _ = command.Process.Kill() })
	t.Cleanup(func() { limit.Reset(0) })
	lines := bufio.NewScanner(stderr)
	await := func(word string) {
		var seen []string
		for lines.Scan() {
			if strings.Contains(lines.Text(), word) {
				return
			}
			seen = append(seen, lines.Text())
		}
		t.Fatalf("%q never came in %q", word, seen)
	}
	await(word)
	return await
}
