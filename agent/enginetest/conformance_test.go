package enginetest

import (
	"encoding/json"
	"errors"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"jev/agent"
	"jev/agent/agenttest"
	"jev/internal/fault"
	"jev/internal/testsite"
)

// outside is a name for loopback that the engines under test may not reach.
const outside = "outside.localhost"

// engine is one browser, with the session that most trials share.
type engine struct {
	browser *agent.Browser
	session *agent.Session
	folder  string

	mu sync.Mutex
	// strangers are the hosts other than loopback that it asked for, and was refused.
	strangers []string
}

func launch(t *testing.T, name string) *engine {
	e := &engine{folder: t.TempDir()}
	var err error
	e.browser, err = agent.Launch(t.Context(), agent.Options{
		Browser: name, Width: 900, Height: 700, Folder: e.folder, AllowJS: true, DenyDomains: []string{outside}, Proxy: e.onlyLoopback,
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = e.browser.Close() })
	if e.session, err = e.browser.OpenShared(t.Context()); err != nil {
		t.Fatal(err)
	}
	return e
}

func (e *engine) onlyLoopback(address *url.URL) (*url.URL, error) {
	if host := address.Hostname(); host == "127.0.0.1" || host == "localhost" {
		return nil, nil
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.strangers = append(e.strangers, address.Host)
	return nil, errors.New("not loopback")
}

func (e *engine) try(t *testing.T, url, ops string) agent.Result {
	t.Helper()
	return e.session.Act(t.Context(), agent.Batch{URL: url, Ops: agenttest.Ops(t, "["+ops+"]")})
}

// do returns the output of the last op.
func (e *engine) do(t *testing.T, url, ops string) string {
	t.Helper()
	result := e.try(t, url, ops)
	if result.Error != nil {
		t.Fatal(result.Error)
	}
	return result.Steps[len(result.Steps)-1].Output
}

func (e *engine) wantError(t *testing.T, url, ops, code string) {
	t.Helper()
	if result := e.try(t, url, ops); result.Error == nil || result.Error.Code != code {
		t.Errorf("%s: got %v, want %s", ops, result.Error, code)
	}
}

func (e *engine) wantValue(t *testing.T, js, want string) {
	t.Helper()
	var value any
	err := json.Unmarshal([]byte(e.do(t, "", `{"op": "eval", "js": "`+js+`"}`)), &value)
	if got, _ := json.Marshal(value); err != nil || string(got) != want {
		t.Errorf("%s is %s, want %s", js, got, want)
	}
}

func (e *engine) wantURL(t *testing.T, ops, want string) {
	t.Helper()
	if result := e.try(t, "", ops); result.Error != nil || result.URL != want {
		t.Errorf("%s: at %s with %v, want %s", ops, result.URL, result.Error, want)
	}
}

func TestEnginesConform(t *testing.T) {
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	names := []string{"chromium", "firefox"}
	engines := map[string]*engine{}
	for _, name := range names {
		engines[name] = launch(t, name)
	}
	for _, name := range names {
		for _, trial := range trials {
			t.Run(name+"/"+trial.name, func(t *testing.T) { trial.run(t, engines[name]) })
		}
	}
	for i, name := range names {
		t.Run("macro of "+name, func(t *testing.T) { replayElsewhere(t, engines[name], engines[names[1-i]]) })
	}
	for _, e := range engines {
		if err := errors.Join(e.session.Close(), e.browser.Close()); err != nil {
			t.Error(err)
		}
	}
	if asked := engines["firefox"].strangers; len(asked) > 0 {
		t.Errorf("Firefox asked by itself for %v", asked)
	}
	if left, _ := filepath.Glob(filepath.Join(scratch, "jev-*")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func replayElsewhere(t *testing.T, recorder, player *engine) {
	site := testsite.Serve(t, `<h1>Visitors</h1><form onsubmit="event.preventDefault(); report(who.value + floor.value + wifi.checked)">
		<label>Guest <input id="who"></label> <label>Floor <select id="floor"><option>1<option>2</select></label>
		<label><input type="checkbox" id="wifi"> Wifi</label> <button>Add guest</button></form>`)
	recorder.session.StartRecording()
	result := recorder.session.Act(t.Context(), agent.Batch{URL: site.URL, Inputs: agent.Inputs{Params: map[string]string{"guest": "Ada"}}, Ops: agenttest.Ops(t, `[
		{"op": "type", "name": "Guest", "text": "{{guest}}"}, {"op": "select", "name": "Floor", "value": "2"},
		{"op": "toggle", "name": "Wifi", "state": true}, {"op": "click", "name": "Add guest"}]`)})
	draft, err := recorder.session.StopRecording("guest", "")
	if result.Error != nil || err != nil {
		t.Fatal(result.Error, err)
	}
	if result := player.session.Replay(t.Context(), agent.Replay{Macro: draft.Macro, Inputs: agent.Inputs{Params: map[string]string{"guest": "Grace"}}}); result.Error != nil {
		t.Fatal(result.Error)
	}
	site.WantReports(t, "Ada2true", "Grace2true")
}

var trials = []struct {
	name string
	run  func(*testing.T, *engine)
}{
	{"history", history}, {"loads", loads}, {"pointer", pointer}, {"drags", drags}, {"keys", keys}, {"frames", frames}, {"files", files},
	{"design mode", designMode},
	{"dialogs", dialogs}, {"worlds", worlds}, {"pictures", pictures}, {"tabs", tabs}, {"contexts", contexts}, {"envelope", envelope},
	{"downloads", downloads}, {"journal", journal}, {"storage", storage}, {"emulation", emulation},
}

func pointer(t *testing.T, e *engine) {
	site := testsite.Serve(t, `<style>#menu a { display: none } #menu:hover a { display: block }</style>
		<button onclick="report('click ' + event.isTrusted)" oncontextmenu="report('right'); return false">Once</button>
		<button ondblclick="report('double')">Twice</button> <div id="menu">More<a href="#" onclick="report('hovered')">Inner</a></div>
		<button style="margin-top: 3000px" onclick="report('far')">Far</button>`)
	e.do(t, site.URL, `{"op": "click", "name": "Once"}, {"op": "click", "name": "Once", "button": "right"}, {"op": "dblclick", "name": "Twice"},
		{"op": "hover", "name": "More"}, {"op": "click", "name": "Inner"}, {"op": "click", "name": "Far"}`)
	site.WantReports(t, "click true", "right", "double", "hovered", "far")
	e.wantValue(t, "matchMedia('(hover: hover)').matches", "true")
}

func drags(t *testing.T, e *engine) {
	site := testsite.Serve(t, `<body onclick="report('click')"><style>div { margin: 40px; width: 200px; height: 60px; user-select: none }</style>
		<div draggable="true" ondragstart="event.dataTransfer.setData('text/plain', 'card')" ondragend="report('end')">Card</div>
		<div ondragover="event.preventDefault()" ondrop="event.preventDefault(); report(event.dataTransfer.getData('text/plain'))">Zone</div>`,
		"/pointer", `<div style="cursor: grab; height: 90px; user-select: none" onpointerdown="window.held = true">Knob</div>
		<div style="height: 90px" onpointerup="report('held ' + window.held)">Slot</div>`)
	e.do(t, site.URL, `{"op": "drag", "name": "Card", "to": {"name": "Zone"}}, {"op": "nav", "url": "/pointer"}, {"op": "drag", "name": "Knob", "to": {"name": "Slot"}}`)
	site.WantReports(t, "card", "end", "held true")
}

func keys(t *testing.T, e *engine) {
	site := testsite.Serve(t, `<script>const heard = []</script><form onsubmit="report('sent'); return false">
		<label>Plain <input id="plain" value="old" oninput="window.trusted = event.isTrusted" onchange="report('changed')"></label>
		<label>Keyed <input id="keyed" onkeydown="event.key === 'Shift' || heard.push(event.key)"></label> <button>Go</button></form>
		<label>Chat <textarea id="chat" onkeydown="event.key === 'Enter' && report('enter')"></textarea></label>
		<div id="editor" contenteditable role="textbox" aria-label="Editor">old</div> <label>Mail <input type="email" id="mail" value="kim@"></label>`)
	e.do(t, site.URL, `{"op": "type", "name": "Plain", "text": "Zoë 你好 🙂"}, {"op": "type", "name": "Plain", "text": "!", "clear": false},
		{"op": "type", "name": "Chat", "text": "one\ntwo"}, {"op": "type", "name": "Editor", "text": "new"}, {"op": "type", "name": "Mail", "text": "a.org", "clear": false},
		{"op": "type", "name": "Keyed", "text": "aF é"}, {"op": "keys", "keys": ["Home", "Delete", "F2"]}`)
	e.wantValue(t, "[plain.value, trusted, chat.value, editor.textContent, mail.value, keyed.value, heard.join()]", `["Zoë 你好 🙂!",true,"one\ntwo","new","kim@a.org","F é","a,F, ,é,Home,Delete,F2"]`)
	// U+E007 is how WebDriver spells Enter.
	e.try(t, "", `{"op": "type", "name": "Keyed", "text": "x\ue007y"}`)
	site.WantReports(t, "changed")
	e.do(t, "", `{"op": "keys", "keys": ["ControlOrMeta+a", "Backspace", "Shift+Tab", "Enter"]}`)
	e.wantValue(t, "[keyed.value, document.activeElement.id]", `["","plain"]`)
	site.WantReports(t, "changed", "sent")
}

func frames(t *testing.T, e *engine) {
	site := testsite.Serve(t, `<label>Top <input id="first"></label><iframe style="margin: 60px" width="500" height="300" src="OTHER/middle"></iframe>`,
		"/middle", `<label>Keyed <input id="keyed" onkeydown="0"></label><button onclick="report(keyed.value)">Middle</button><iframe src="/inner"></iframe>`,
		"/inner", `<label>Note <input id="note"></label><button onclick="report(note.value)">Inner</button>`)
	e.do(t, site.URL, `{"op": "type", "name": "Top", "text": "top"}, {"op": "type", "name": "Note", "text": "inserted"},
		{"op": "type", "name": "Keyed", "text": "keyed"}, {"op": "click", "name": "Inner"}, {"op": "click", "name": "Middle"}`)
	site.WantReports(t, "inserted", "keyed")
	e.wantValue(t, "first.value", `"top"`)
}

func designMode(t *testing.T, e *engine) {
	site := testsite.Serve(t, `<iframe src="/editor" onload="contentDocument.designMode = 'on'"></iframe>
		<button onclick="report(frames[0].document.body.innerText.trim())">Go</button>`, "/editor", "<p>old</p>")
	e.do(t, site.URL, `{"op": "type", "role": "textbox", "text": "new"}, {"op": "click", "name": "Go"}`)
	site.WantReports(t, "new")
}

func files(t *testing.T, e *engine) {
	site := testsite.Serve(t, `<script>const tell = async ({ id, files }) => report(id + " " + await files[0].text())</script>
		<label>Direct <input type="file" id="direct" onchange="tell(this)"></label>
		<button onclick="const input = Object.assign(document.createElement('input'), { type: 'file', id: 'chosen', onchange: () => tell(input) }); input.click()">Attach</button>`)
	path := filepath.Join(t.TempDir(), "note.txt")
	if err := os.WriteFile(path, []byte("hello"), 0o600); err != nil {
		t.Fatal(err)
	}
	e.do(t, site.URL, strings.ReplaceAll(`{"op": "upload", "name": "Direct", "path": "FILE", "confirm": true},
		{"op": "upload", "name": "Attach", "path": "FILE", "confirm": true}`, "FILE", filepath.ToSlash(path)))
	site.WantReports(t, "direct hello", "chosen hello")
}

func dialogs(t *testing.T, e *engine) {
	site := testsite.Serve(t, `<button onclick="alert('Hi'); report('alerted')">Alert</button> <button onclick="report(confirm('Go on?'))">Ask</button>
		<button onclick="report(prompt('Name?', 'Kim'))">Name</button> <button onclick="onbeforeunload = () => 'stay'; location = '/next'">Leave</button>
		<button onclick="print()">Print</button>`, "/next", `Next`)
	e.wantError(t, site.URL, `{"op": "click", "name": "Print"}, {"op": "click", "name": "Alert"}, {"op": "click", "name": "Ask"}, {"op": "click", "name": "Name"}`, fault.DialogOpen)
	e.do(t, "", `{"op": "dialog", "accept": false}, {"op": "click", "name": "Name"}, {"op": "dialog", "text": "Ada"}, {"op": "click", "name": "Name"}, {"op": "dialog"}`)
	e.wantURL(t, `{"op": "click", "name": "Leave", "confirm": true}`, site.URL+"next")
	site.WantReports(t, "alerted", "false", "Ada", "Kim")
}

func worlds(t *testing.T, e *engine) {
	site := testsite.Serve(t, `<meta http-equiv="Content-Security-Policy" content="script-src 'unsafe-inline'"><div id="host"></div><span id="bare">Bare</span>
		<div><template shadowrootmode="closed"><button onclick="report('parsed')">Parsed</button></template></div><video controls></video><script>
		const root = host.attachShadow({ mode: "closed" });
		root.innerHTML = "<button>Shut in</button>";
		root.firstChild.onclick = () => report("closed");
		bare.addEventListener("click", () => report("bare"));
		Document.prototype.elementFromPoint = Element.prototype.getBoundingClientRect = JSON.stringify = () => { throw new Error("the page's own") };
		</script>`)
	e.do(t, site.URL, `{"op": "click", "name": "Shut in"}, {"op": "click", "role": "clickable", "name": "Bare"}, {"op": "click", "name": "Parsed"}`)
	site.WantReports(t, "parsed", "closed", "bare")
	e.wantValue(t, "Promise.resolve({ a: [1.5, null, true], b: typeof jev })", `{"a":[1.5,null,true],"b":"undefined"}`)
	e.wantValue(t, "undefined", "null")
	e.wantError(t, "", `{"op": "eval", "js": "missing()"}`, fault.BrowserError)
}

func pictures(t *testing.T, e *engine) {
	site := testsite.Serve(t, `<html style="scrollbar-width: none"><body style="margin: 0; height: 1500px"><button style="position: absolute; top: 1200px; width: 120px; height: 40px">Far</button>`)
	e.do(t, site.URL, `{"op": "screenshot", "path": "view.jpg"}, {"op": "screenshot", "path": "full.png", "full": true}, {"op": "screenshot", "path": "part.png", "name": "Far"}`)
	for name, want := range map[string]image.Point{"view.jpg": {900, 700}, "full.png": {900, 1500}, "part.png": {120, 40}} {
		file, err := os.Open(filepath.Join(e.folder, name))
		if err != nil {
			t.Fatal(err)
		}
		picture, _, err := image.DecodeConfig(file)
		if err = errors.Join(err, file.Close()); err != nil || image.Pt(picture.Width, picture.Height) != want {
			t.Errorf("%s is %dx%d (%v), want %v", name, picture.Width, picture.Height, err, want)
		}
	}
}
