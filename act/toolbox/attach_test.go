package toolbox_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"jev/agent"
	"jev/agent/agenttest"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/testsite"
)

func TestAProfileKeepsASignInAcrossBrowsers(t *testing.T) {
	site, options := serveAccount(t), agent.Options{Profile: filepath.Join(t.TempDir(), "profile")}
	first := &tab{Session: agenttest.Open(t, options), t: t}
	first.do(`{"op": "nav", "url": "` + site.URL + `sign-in"}`)
	if _, err := agent.Open(t.Context(), options); !fault.Is(err, fault.BrowserUnavailable) {
		t.Errorf("a profile that is in use gave %v", err)
	}
	_ = first.Close()
	(&tab{Session: agenttest.Open(t, options), t: t}).wantAccount(site.URL, "Kim with a token")
}

// usersBrowser is one that a person started, with a debugging port on loopback.
type usersBrowser struct {
	t   *testing.T
	url string
}

// startUsersBrowser uses the whole browser: the headless shell has no tabs in front or behind.
func startUsersBrowser(t *testing.T, page string) usersBrowser {
	path, err := browser.Find("", true)
	if err != nil {
		t.Fatal(err)
	}
	process, err := browser.NewProcess(browser.Options{Path: path})
	if err != nil {
		t.Fatal(err)
	}
	process.Args = append(process.Args, "--headless", "--no-sandbox", "--no-first-run", "--disable-gpu", "--disable-background-networking",
		"--disable-component-update", "--password-store=basic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
		"--remote-debugging-port=0", "--user-data-dir="+process.Profile, page)
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { process.Stop(0) })
	var port string
	if !testsite.Eventually(time.Minute, func() (written bool) {
		data, _ := os.ReadFile(filepath.Join(process.Profile, "DevToolsActivePort"))
		port, _, written = strings.Cut(string(data), "\n")
		return written
	}) {
		t.Fatal("the browser opened no port")
	}
	return usersBrowser{t, "http://127.0.0.1:" + port}
}

// wantTabs waits until the browser's own list has tabs of exactly these titles.
func (u usersBrowser) wantTabs(want ...string) {
	u.t.Helper()
	var titles []string
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		response, err := http.Get(u.url + "/json/list")
		if err != nil {
			u.t.Fatal(err)
		}
		var targets []struct{ Type, Title string }
		_ = json.NewDecoder(response.Body).Decode(&targets)
		_ = response.Body.Close()
		titles = nil
		for _, target := range targets {
			if target.Type == "page" {
				titles = append(titles, target.Title)
			}
		}
		if slices.Sort(titles); slices.Equal(titles, want) {
			return
		}
	}
	u.t.Fatalf("the browser has the tabs %q, want %q", titles, want)
}

func TestAnAttachedBrowsersOtherTabsAreLeftAlone(t *testing.T) {
	private := testsite.Serve(t, `<title>Diary</title><p>Dear diary</p><div onclick="report('noted')">Note</div><script>
		document.cookie = "diary=1"; console.log("diary"); report("loaded");
		document.onvisibilitychange = () => report("the diary went " + document.visibilityState)</script>`)
	work := testsite.Serve(t, `<title>Work</title><a href="/popup" target="_blank">Open</a><script>document.cookie = "work=1"</script>`,
		"/popup", `<title>Popup</title><button onclick="report('saved')">Save</button>`)
	user := startUsersBrowser(t, private.OtherURL)
	user.wantTabs("Diary")

	options := agent.Options{CDPURL: user.url, Folder: t.TempDir(), AllowJS: true}
	b := &tab{agenttest.Open(t, options), t, agent.Batch{URL: work.URL}}
	result := b.try(`{"op": "tab"}, {"op": "read"}, {"op": "logs"}, {"op": "logs", "kind": "network"}, {"op": "storage"}, {"op": "screenshot"}, {"op": "storage", "action": "clear"}`)
	wantAll(t, quote(result), `"status":"done"`, "work (session)")
	wantNone(t, strings.ToLower(quote(result)), "diary", "localhost", "[1]")
	b.refuses(fault.NotFound, `{"op": "tab", "action": "close", "index": 1}`)
	private.WantReports(t, "loaded")
	b.do(`{"op": "click", "name": "Open"}, {"op": "click", "name": "Save"}`)
	work.WantReports(t, "saved")
	user.wantTabs("Diary", "Popup", "Work")
	_ = b.Close()
	user.wantTabs("Diary")

	files, fenced := serveFiles(t), agent.Options{CDPURL: user.url, Folder: folder, AllowDomains: []string{"127.0.0.1"}}
	b = &tab{agenttest.Open(t, fenced), t, agent.Batch{URL: files.URL}}
	wantDownload(t, b.do(`{"op": "click", "name": "Attachment"}`), "report")
	b.refuses(fault.BlockedByPolicy, `{"op": "nav", "url": "`+private.OtherURL+`"}`)
	_ = b.Close()

	options.CDPURL, options.Tab = user.url+"/?token=a", "Absent"
	if _, err := agent.Open(t.Context(), options); !fault.Is(err, fault.BadInput) || strings.Contains(err.Error(), "Diary") {
		t.Errorf("a tab that is not there gave %v", err)
	}
	options.CDPURL, options.Tab = strings.TrimPrefix(user.url, "http://"), "diary"
	for range 2 {
		handed := &tab{Session: agenttest.Open(t, options), t: t}
		wantAll(t, handed.do(`{"op": "click", "name": "Note"}, {"op": "read"}`), "Dear diary")
		handed.wantJS("document.cookie", `"diary=1"`)
		_ = handed.Close()
		user.wantTabs("Diary")
	}
	if noted := strings.Count(strings.Join(private.Reports(), " "), "noted"); noted != 2 {
		t.Errorf("the handed tab got %d clicks, want 2", noted)
	}
}
