package main

import (
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"jev/internal/testsite"
)

const signInPage = `<title>Sign in</title><script>report("loaded")</script>
<form onsubmit="event.preventDefault(); report(user.value + ':' + pass.value); this.remove(); show('Welcome back')">
<label>User name <input id="user"></label><label>Password <input id="pass" type="password"></label><button>Sign in</button></form>`

func newSessionShell(t *testing.T, env ...string) *shell {
	s := newShell(t, env...)
	t.Cleanup(func() { s.run(0, "session", "close", "--all") })
	return s
}

func TestALoginStoppedInOneCommandIsFinishedByTheNext(t *testing.T) {
	site, sh := testsite.Serve(t, signInPage), newSessionShell(t)
	goal := []string{"run", "--session", "work", "--goal", `Sign in with user name "dana" and password "Quartz-Heron-71"`}
	printed := sh.run(3, append(goal, "--url", site.URL)...)
	site.WantReports(t, "loaded")

	printed += sh.run(0, append(goal, "--approve", "Password", "--verify", `[{"type": "text_contains", "text": "Welcome back"}]`)...)
	site.WantReports(t, "loaded", "dana:Quartz-Heron-71")
	if strings.Contains(printed, "Quartz") {
		t.Errorf("the password is printed:\n%s", printed)
	}
}

func TestASessionKeepsRefsDeltasAndPolicy(t *testing.T) {
	site, sh := testsite.Serve(t, signInPage), newSessionShell(t)
	wantText(t, sh.run(2, "observe", "--session", "work"), "no session named work")
	sh.run(0, "observe", "--session", "work", "--url", site.URL, "--allow-domain", "127.0.0.1")

	typing := sh.command("act", "--session", "work", "--ops", "-")
	typing.Stdin = strings.NewReader(`[{"op": "type", "ref": "e1", "text": "dana"}]`)
	if output, err := typing.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	wantText(t, sh.run(0, "observe", "--session", "work"), "[delta#2]", `"dana"`)
	wantText(t, sh.run(1, "observe", "--session", "work", "--url", site.OtherURL), "blocked_by_policy")
	wantText(t, sh.run(2, "observe", "--session", "work", "--read-only"), "another setting for --read-only")

	wantText(t, sh.run(0, "session", "pause", "work"), "paused", site.URL)
	sh.run(4, "observe", "--session", "work")
	sh.run(0, "session", "resume", "work")
	wantText(t, sh.run(0, "session", "list", "--json"), `"state": "idle"`)
	sh.run(0, "session", "close", "work")
	wantText(t, sh.run(0, "session", "list"), "no session is running")
	site.WantReports(t, "loaded")
}

func TestALaterCommandDoesNotApproveASecretWhereThePageWent(t *testing.T) {
	site := testsite.Serve(t, `<a href="OTHER/login">Next</a>`, "/login", signInPage)
	sh := newSessionShell(t, "PW=Quartz-Heron-71")
	sh.run(0, "act", "--session", "work", "--url", site.URL, "--ops", `[{"op": "click", "name": "Next"}]`)
	typing := []string{"act", "--session", "work", "--secret", "pw=PW", "--ops", `[{"op": "type", "name": "Password", "text": "{{pw}}", "submit": true}]`}
	for range 2 {
		wantText(t, sh.run(1, typing...), "blocked_by_policy")
	}
	sh.run(0, append(typing, "--secret-origin", "pw="+site.OtherURL)...)
	site.WantReports(t, "loaded", ":Quartz-Heron-71")
}

func TestATimeoutCountsTheWaitForABusySession(t *testing.T) {
	t.Parallel()
	site := testsite.Serve(t, `<button onclick="report('begun')">Begin</button><button onclick="report('saved')">Save</button>`)
	sh := newSessionShell(t)
	busy := sh.command("act", "--session", "s", "--url", site.URL, "--ops",
		`[{"op": "click", "name": "Begin"}, {"op": "wait_for_text", "text": "never", "timeout_ms": 120000}]`)
	if err := busy.Start(); err != nil {
		t.Fatal(err)
	}
	testsite.Eventually(time.Minute, func() bool { return len(site.Reports()) > 0 })
	wantText(t, sh.run(1, "act", "--session", "s", "--timeout", "300ms", "--ops", `[{"op": "click", "name": "Save"}]`),
		"timeout", "nothing was sent")
	_ = busy.Process.Signal(os.Interrupt)
	_ = busy.Wait()
	sh.run(0, "observe", "--session", "s")
	site.WantReports(t, "begun")
}

func TestASessionLeavesAPageThatBeganToSpin(t *testing.T) {
	t.Parallel()
	site := testsite.Serve(t, "<h1>All is well</h1>", "/spin", `<p>Busy<script>
		setInterval(async () => { if ((await fetch('/go')).ok) for (;;); }, 100)</script>`)
	sh := newSessionShell(t)
	sh.run(0, "observe", "--session", "s", "--url", site.URL+"spin")
	var answered atomic.Bool
	site.Mux.HandleFunc("/go", func(http.ResponseWriter, *http.Request) { answered.Store(true) })
	testsite.Eventually(time.Minute, answered.Load)
	wantText(t, sh.run(0, "observe", "--session", "s", "--url", site.URL), "All is well")
}
