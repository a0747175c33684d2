package input_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"jev/agent"
	"jev/agent/agenttest"
	"jev/internal/testsite"
)

// scene is a page, ops to run on it, and what the page must report.
type scene struct {
	page, ops string
	more      []string
	reports   []string
	// code is the error that the batch must end with, if any.
	code string
}

func play(t *testing.T, scenes map[string]scene) {
	browser := agenttest.Launch(t, agent.Options{Browser: os.Getenv("JEV_BROWSER")})
	for name, scene := range scenes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := testsite.Serve(t, scene.page, scene.more...)
			session, _ := agenttest.Visit(t, browser, site.URL)
			result := session.Act(t.Context(), agent.Batch{Ops: agenttest.Ops(t, scene.ops)})
			code := ""
			if result.Error != nil {
				code = result.Error.Code
			}
			if code != scene.code {
				t.Errorf("ended with %v, want code %q", result.Error, scene.code)
			}
			site.WantReports(t, scene.reports...)
		})
	}
}

const clickGo = `[{"op": "click", "name": "Go"}]`

// A form's fields hide its DOM members of the same name.
func TestFieldsNamedLikeDOMMembers(t *testing.T) {
	scenes := map[string]scene{}
	for name := range strings.FieldsSeq(`children matches closest contains localName nodeName tagName nodeType textContent
		parentNode parentElement firstChild nextSibling shadowRoot id name title style hidden role focus
		action method target elements length submit labels form type value attributes className`) {
		scenes[name] = scene{
			page: `<div onclick=""><form onclick="" onsubmit="event.preventDefault(); report(new FormData(this).get('` + name + `'))">
				<label>Count <input name="` + name + `"></label> <button>Save</button></form></div>`,
			ops: `[{"op": "type", "name": "Count", "text": "2", "submit": true}, {"op": "read"},
				{"op": "type", "name": "Count", "text": "3"}, {"op": "click", "name": "Save"}]`,
			reports: []string{"2", "3"},
		}
	}
	play(t, scenes)
}

func TestPointerOps(t *testing.T) {
	goButton := `<button onclick="report('go')">Go</button>`
	play(t, map[string]scene{
		"a body that scrolls in place of the window": {
			page: `<style>html { overflow: hidden; height: 100% } body { overflow: auto; height: 100%; margin: 0 }</style><div style="height: 4000px"></div>` + goButton,
			ops:  clickGo, reports: []string{"go"},
		},
		"a slide of a pane that snaps": {
			page: `<div style="display: flex; width: 300px; overflow-x: auto; scroll-snap-type: x mandatory"><style>p { flex: 0 0 300px; scroll-snap-align: start }</style>
				<p>One<p>Two<p>` + goButton + `<p>Four</div>`,
			ops: clickGo, reports: []string{"go"},
		},
		"an area of an image map": {
			page: `<img usemap="#m" width="200" height="100" style="margin-top: 2000px" src="data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'/%3E"><map name="m">
				<area shape="circle" coords="150,50,20" href="#go" alt="Go" onclick="report('go')"><area shape="default" href="#rest" alt="Rest" onclick="report('wrong')"></map>`,
			ops: clickGo, reports: []string{"go"},
		},
		"a dialog and a popover inside what hides its content": {
			page: `<button onclick="d.showModal()">Open</button><div style="position: relative; opacity: 0; height: 0; overflow: hidden"><dialog id="d">
				<button popovertarget="p">More</button><div popover id="p" style="position: absolute; top: 400px">` + goButton + `</div></dialog></div>`,
			ops: `[{"op": "click", "name": "Open"}, {"op": "click", "name": "More"}, {"op": "click", "name": "Go"}]`, reports: []string{"go"},
		},
		"a fixed bar inside a transformed box": {
			page: `<div style="margin-top: 2000px; height: 99px; transform: translateZ(0)"><div style="position: fixed; bottom: 0">` + goButton + `</div></div>`,
			ops:  clickGo, reports: []string{"go"},
		},
		"a pane that starts at its right end": {
			page: `<div style="display: flex; flex-direction: row-reverse; overflow: auto; width: 300px"><p style="flex: 0 0 999px">Wide</p>` + goButton + `</div>`,
			ops:  clickGo, reports: []string{"go"},
		},
		"a page in an object element": {
			page: `<object type="text/html" data="/inner"></object>`, more: []string{"/inner", goButton}, ops: clickGo, reports: []string{"go"},
		},
		"right click": {
			page: `<div oncontextmenu="report('menu'); return false">File</div>`,
			ops:  `[{"op": "click", "name": "File", "button": "right"}]`, reports: []string{"menu"},
		},
		"double click on plain text": {
			page: `<p><label>Water ferns</label></p><script>document.ondblclick = (e) => report(e.target.textContent)</script>`,
			ops:  `[{"op": "dblclick", "name": "Water ferns"}]`, reports: []string{"Water ferns"},
		},
		"the second press of a double click does not hit what the first brought": {
			page: `<button onclick="cover.hidden = false; report('go')">Go</button>
				<button id="cover" hidden style="position: fixed; inset: 0; width: 100%; height: 100%" onclick="report('wrong')">Erase</button>`,
			ops: `[{"op": "dblclick", "name": "Go"}]`, reports: []string{"go"},
		},
		"items of a list that delegates": {
			page: `<ul onclick="report(event.target.textContent)"><li>Red<li>Green</ul>`,
			ops:  `[{"op": "click", "role": "clickable", "name": "Green"}]`, reports: []string{"Green"},
		},
		"a row is clicked beside its own buttons": {
			page: `<div style="cursor: pointer; width: 300px" onclick="report('row')">Ann
				<button style="width: 200px" onclick="event.stopPropagation(); report('wrong')">Archive</button></div>`,
			ops: `[{"op": "click", "name": "Ann Archive"}]`, reports: []string{"row"},
		},
		"a shape in a diagram is pressed on its body": {
			page: `<svg><g style="cursor: move"><rect width="20" height="30" onmouseup="report('wrong')" style="pointer-events: all"/>
				<rect x="20" width="100" height="30" fill="#ccc" onmouseup="report('go')"/><text x="30" y="20" pointer-events="none">Go</text></g></svg>`,
			ops: clickGo, reports: []string{"go"},
		},
		"a button that swaps with another under the pointer": {
			page: `<div id="bar" style="display: flex" onpointerover="this.style.flexDirection = 'column-reverse'">
				<button style="width: 99px" onclick="report('go')">Go</button><button onclick="report('wrong')">Stop</button></div>`,
			ops: clickGo, reports: []string{"go"},
		},
		"a button that turns into another on hover": {
			page: `<button onpointerover="this.textContent = 'Leave'" onclick="report('wrong')">Go</button>`,
			ops:  `[{"op": "click", "name": "Go", "timeout_ms": 200}]`, code: "not_found",
		},
		"row buttons that show on hover": {
			page: `<style>li button { opacity: 0 } li:hover button { opacity: 1 }</style><ul><li>One <button>Go</button><li>Two ` + goButton + `</ul>`,
			ops:  `[{"op": "click", "name": "Go", "within": "Two"}]`, reports: []string{"go"},
		},
		"a menu that a script opens on hover": {
			page: `<div onmouseenter="setTimeout(() => menu.hidden = false, 200)">More<div id="menu" hidden>` + goButton + `</div></div>`,
			ops:  `[{"op": "hover", "name": "More"}, {"op": "click", "name": "Go"}]`, reports: []string{"go"},
		},
		"the dialog's twin wins over the one behind it": {
			page: `<button onclick="report('wrong')">Go</button><dialog id="d">` + goButton + `</dialog><script>d.showModal()</script>`,
			ops:  clickGo, reports: []string{"go"},
		},
		"a longer name is not a match": {
			page: `<button onclick="report('wrong')">Go away</button>`, ops: `[{"op": "click", "name": "Go", "timeout_ms": 200}]`, code: "not_found",
		},
		"within does not reach past the only row": {
			page: `<section><p>Ann Lee has left.</p><ul><li>Bo Ray <button onclick="report('wrong')">Go</button></ul></section>`,
			ops:  `[{"op": "click", "name": "Go", "within": "Ann Lee", "timeout_ms": 200}]`, code: "not_found",
		},
		"within finds a card made of plain boxes": {
			page: `<div><div><b>Basic</b></div><div><button>Go</button></div></div><div><div><b>Plus</b></div><div>` + goButton + `</div></div>`,
			ops:  `[{"op": "click", "name": "Go", "within": "Plus"}]`, reports: []string{"go"},
		},
		"disabled": {page: `<fieldset disabled>` + goButton + `</fieldset>`, ops: `[{"op": "click", "name": "Go", "timeout_ms": 200}]`, code: "disabled"},
		"a closed root made by the parser": {
			page: `<div><template shadowrootmode="closed">` + goButton + `</template></div>`, ops: clickGo, reports: []string{"go"},
		},
		"a listener inside nested closed roots": {
			page: `<div id="host"></div><script>
				const outer = host.attachShadow({ mode: "closed" }); outer.innerHTML = "<p></p>"
				const inner = outer.firstChild.attachShadow({ mode: "closed" }); inner.innerHTML = "<span>Go</span> <span>Stay</span>"
				inner.firstChild.addEventListener("click", () => report("go"))</script>`,
			ops: `[{"op": "click", "role": "clickable", "name": "Go"}]`, reports: []string{"go"},
		},
		"a turned and scaled frame of another site": {
			page: `<div style="transform: rotate(25deg) scale(.6); margin: 90px"><iframe src="OTHER/in" width="500" height="300"></iframe></div>`,
			more: []string{"/in", `<body onclick="if (event.target === this) report('wrong')" style="padding: 200px 0 0 380px">` + goButton},
			ops:  clickGo, reports: []string{"go"},
		},
		"a frame with inline source": {page: `<iframe srcdoc="<button onclick='parent.tell()'>Go</button>"></iframe><script>tell = () => report("go")</script>`, ops: clickGo, reports: []string{"go"}},
		"a sandboxed frame with no scripts": {
			page: `<iframe sandbox="allow-top-navigation" srcdoc="<a href='/next' target='_top'>Go</a>"></iframe>`,
			more: []string{"/next", `<script>report("go")</script>`}, ops: clickGo, reports: []string{"go"},
		},
		"the main pane scrolls when the window cannot": {
			page: `<body style="margin: 0; overflow: hidden"><main style="height: 100vh; overflow: auto" onscroll="report(this.scrollTop)"><p style="height: 9000px">Long</main>`,
			ops:  `[{"op": "scroll", "amount": 700}]`, reports: []string{"700"},
		},
	})
}

func TestFieldOps(t *testing.T) {
	const save = `<button onclick="report(f.value)">Go</button>`
	typeThenGo := func(text string) string {
		return `[{"op": "type", "name": "F", "text": "` + text + `"}, {"op": "click", "name": "Go"}]`
	}
	play(t, map[string]scene{
		"a number field that drops a decimal comma": {
			page: `<input aria-label="Litres" oninput="value = value.replace(',', '')">`,
			ops:  `[{"op": "type", "name": "Litres", "text": "1,5"}]`, code: "no_effect",
		},
		"an option of a datalist": {
			page: `<input aria-label="City" list="l" oninput="report(value)"><datalist id="l"><option value="Oslo"><option value="KIX">Osaka</datalist>`,
			ops:  `[{"op": "select", "name": "City", "value": "Osaka"}]`, reports: []string{"KIX"},
		},
		"a field that is read-only until it has the focus": {
			page: `<input aria-label="User" readonly onfocus="readOnly = false" oninput="report(value)">`,
			ops:  `[{"op": "type", "name": "User", "text": "ann"}]`, reports: []string{"ann"},
		},
		"a box that is partly on is turned off": {
			page: `<input type="checkbox" id="all" aria-label="All" onchange="report(String(checked))"><script>all.indeterminate = true</script>`,
			ops:  `[{"op": "toggle", "name": "All", "state": false}]`, reports: []string{"true", "false"},
		},
		"a field that reformats": {
			page: `<input id="f" aria-label="F" oninput="this.value = '+1 ' + this.value.replace(/(...)(...)/, '($1) $2-')">` + save,
			ops:  typeThenGo("5551234567"), reports: []string{"+1 (555) 123-4567"},
		},
		"a field that cuts the text short": {page: `<input id="f" aria-label="F" maxlength="9">` + save, ops: typeThenGo("far too long a text"), code: "no_effect"},
		"a field that puts its old value back": {
			page: `<input id="f" aria-label="F" value="old" oninput="setTimeout(() => this.value = 'old', 50)">` + save, ops: typeThenGo("new"), code: "no_effect",
		},
		"appending": {
			page: `<input id="f" aria-label="F" type="email" value="kim">` + save,
			ops:  `[{"op": "type", "name": "F", "text": "@x.org", "clear": false}, {"op": "click", "name": "Go"}]`, reports: []string{"kim@x.org"},
		},
		"a line break does not submit": {
			page: `<form onsubmit="report('wrong'); return false"><input id="f" aria-label="F" onkeydown="0"></form>` + save,
			ops:  typeThenGo(`a\nb\n`), reports: []string{"a b"},
		},
		"keys do not follow the focus onto a button": {
			page: `<input id="f" aria-label="F" onkeyup="b.focus()"><button id="b" onclick="report('wrong')">Erase</button>`,
			ops:  `[{"op": "type", "name": "F", "text": "a b c"}]`, code: "no_effect",
		},
		"code boxes that move the focus late": {
			page: strings.Repeat(`<input maxlength="1" oninput="setTimeout(() => this.nextElementSibling.focus(), 20)">`, 4) +
				`<button onclick="report([...document.querySelectorAll('input')].map((box) => box.value).join(''))">Go</button>`,
			ops: `[{"op": "type", "ref": "e1", "text": "4815"}, {"op": "click", "name": "Go"}]`, reports: []string{"4815"},
		},
		"an editable frame": {
			page: `<iframe id="e"></iframe><button onclick="report(e.contentDocument.body.innerText)">Go</button>
				<script>e.contentDocument.write("<body contenteditable aria-label=F>old"); e.contentDocument.close()</script>`,
			ops: typeThenGo("fresh"), reports: []string{"fresh"},
		},
		"the field of two that share a name with a button": {
			page: `<form onsubmit="report(f.value); return false"><input id="f" placeholder="Search"><button>Search</button></form>`,
			ops:  `[{"op": "type", "name": "Search", "text": "tea"}, {"op": "click", "name": "Search"}]`, reports: []string{"tea"},
		},
		"a date in another spelling": {page: `<input id="f" type="date" aria-label="F" onchange="report('wrong')">`, ops: typeThenGo("03/04/2031"), code: "no_effect"},
		"several options": {
			page: `<select multiple aria-label="F" onchange="report([...this.selectedOptions].map((o) => o.value))"><option>a<option selected>b<option>c</select>`,
			ops:  `[{"op": "select", "name": "F", "values": ["a", "c"]}]`, reports: []string{"a,c"},
		},
		"a drawn list that lacks the option": {
			page: `<div role="combobox" aria-label="F" onclick="l.hidden = false">None</div><ul id="l" role="listbox" hidden><li role="option" onclick="report('wrong')">Large print</ul>`,
			ops:  `[{"op": "select", "name": "F", "value": "Large", "timeout_ms": 200}]`, code: "no_such_option",
		},
		"a checkbox that refuses": {page: `<input type="checkbox" aria-label="F" onclick="return false">`, ops: `[{"op": "toggle", "name": "F"}]`, code: "no_effect"},
		"a label with a link in it": {
			page: `<input type="checkbox" id="f" hidden onchange="report('on')"><label for="f">I <a href="#" onclick="report('wrong')">accept the long terms</a></label>`,
			ops:  `[{"op": "toggle", "name": "I accept the long terms", "state": true}]`, reports: []string{"on"},
		},
		"a whole form": {
			page: `<form onsubmit="report([...new FormData(this).values()]); return false"><input name="a" aria-label="A">
				<select name="b" aria-label="B"><option>x<option>y</select><input name="c" type="checkbox" aria-label="C"><button>Go</button></form>`,
			ops: `[{"op": "fill_form", "fields": [{"name": "A", "text": 7}, {"name": "B", "value": "y"}, {"name": "C", "state": true}]},
				{"op": "click", "name": "Go"}]`,
			reports: []string{"7,y,on"},
		},
		"a form with one field missing gets nothing": {
			page: `<input aria-label="A" oninput="report('wrong')">`,
			ops:  `[{"op": "fill_form", "fields": [{"name": "A", "text": "1"}, {"name": "B", "text": "2"}]}]`, code: "not_found",
		},
		"chords": {
			page: `<input id="f" aria-label="F" value="old">` + save,
			ops:  `[{"op": "keys", "name": "F", "keys": ["Meta+A", "N", "shift+e", "Space", "+"]}, {"op": "click", "name": "Go"}]`, reports: []string{"NE +"},
		},
	})
}

func TestWaitingAndTabs(t *testing.T) {
	play(t, map[string]scene{
		"the next op waits for a debounced request": {
			page: `<input aria-label="F" oninput="setTimeout(async () => { await (await fetch('/slow?delay=300ms')).text(); window.saved = true }, 300)">
				<button onclick="report(String(window.saved))">Go</button>`,
			more: []string{"/slow", ""}, ops: `[{"op": "type", "name": "F", "text": "x"}, {"op": "click", "name": "Go"}]`, reports: []string{"true"},
		},
		"a press that has only said it is working is waited for": {
			page: `<p id="p"></p><button onclick="report(p.textContent); p.textContent = 'Saving…'; setTimeout(() => p.textContent = 'Step 2', 1300)">Go</button>`,
			ops:  `[{"op": "click", "name": "Go"}, {"op": "click", "name": "Go"}]`, reports: []string{"", "Step 2"},
		},
		"a button that a message pushes away between press and release": {
			page: `<input aria-label="F" onblur="note.hidden = false"><p id="note" hidden style="height: 90px">Looks good</p><div><button onclick="report('go')">Go</button></div>`,
			ops:  `[{"op": "type", "name": "F", "text": "x"}, {"op": "click", "name": "Go"}]`, reports: []string{"go"},
		},
		"a popup that closes itself": {
			page: `<button onclick="window.open('/popup')">Open</button><button onclick="report('opener')">Go</button>`,
			more: []string{"/popup", `<button onclick="report('popup'); window.close()">Go</button>`},
			ops:  `[{"op": "click", "name": "Open"}, {"op": "click", "name": "Go"}, {"op": "click", "name": "Go"}]`, reports: []string{"popup", "opener"},
		},
		"a blank popup that the opener writes": {
			page: `<button onclick="window.open().document.write('<button onclick=opener.tell()>Go</button>')">Open</button><script>tell = () => report("go")</script>`,
			ops:  `[{"op": "click", "name": "Open"}, {"op": "click", "name": "Go"}]`, reports: []string{"go"},
		},
		"history": {
			page: `<a href="/two">Next</a><button onclick="report('one')">Go</button>`, more: []string{"/two", `<button onclick="report('two')">Go</button>`},
			ops: `[{"op": "click", "name": "Next"}, {"op": "back"}, {"op": "click", "name": "Go"}, {"op": "forward"}, {"op": "reload"},
				{"op": "wait_for_url", "pattern": "*/two"}, {"op": "wait_for_load"}, {"op": "wait_for_network", "ms": 20}, {"op": "click", "name": "Go"}]`,
			reports: []string{"one", "two"},
		},
		"tabs": {
			page: `<button onclick="report('one')">Go</button>`, more: []string{"/two", `<button onclick="report('two')">Go</button>`},
			ops: `[{"op": "tab", "action": "new", "url": "/two"}, {"op": "tab", "action": "switch", "index": 0}, {"op": "click", "name": "Go"},
				{"op": "tab", "action": "close"}, {"op": "click", "name": "Go"}]`,
			reports: []string{"one", "two"},
		},
		"a ref of the page before": {
			page: `<a href="/two">Next</a>`, more: []string{"/two", `<button onclick="report('wrong')">Go</button>`},
			ops: `[{"op": "click", "ref": "e1"}, {"op": "click", "ref": 1}]`, code: "stale_ref",
		},
		"a ref whose row now holds another record": {
			page: `<button onclick="who.textContent = 'Bo'">Sort</button><table><tr><td id="who">Ann<td><button onclick="report('wrong')">Go</button></table>`,
			ops:  `[{"op": "click", "ref": "e1"}, {"op": "click", "ref": "e2"}]`, code: "stale_ref",
		},
		"an alert is accepted": {page: `<button onclick="alert('Hi'); report('go')">Go</button>`, ops: clickGo, reports: []string{"go"}},
		"a confirm holds other ops back": {
			page: `<button onclick="confirm('Sure?')">Go</button>`, ops: `[{"op": "click", "name": "Go"}, {"op": "click", "name": "Go"}]`, code: "dialog_open",
		},
		"a confirm can be dismissed": {
			page: `<button onclick="report(String(confirm('Sure?')))">Go</button>`,
			ops:  `[{"op": "click", "name": "Go"}, {"op": "dialog", "accept": false}]`, reports: []string{"false"},
		},
		"text that goes": {
			page: `<p id="p">Loading</p><button onclick="setTimeout(() => p.remove(), 1200)">Start</button><button onclick="report(String(!window.p))">Go</button>`,
			ops:  `[{"op": "click", "name": "Start"}, {"op": "wait_for_gone", "text": "loading"}, {"op": "click", "name": "Go"}]`, reports: []string{"true"},
		},
		"text that never comes": {page: `<p>Here`, ops: `[{"op": "wait_for_text", "text": "There", "timeout_ms": 100}]`, code: "timeout"},
	})
}

func TestUploadThroughAChooser(t *testing.T) {
	file := filepath.Join(t.TempDir(), "note.txt")
	if err := os.WriteFile(file, []byte("hello"), 0o600); err != nil {
		t.Fatal(err)
	}
	play(t, map[string]scene{"an input that is not in the page": {
		page: `<button onclick="Object.assign(document.createElement('input'), { type: 'file', async onchange() { report(await this.files[0].text()) } }).click()">Attach</button>`,
		ops:  `[{"op": "upload", "name": "Attach", "path": "` + filepath.ToSlash(file) + `"}]`, reports: []string{"hello"},
	}})
}
