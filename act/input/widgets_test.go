package input_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestEditors(t *testing.T) {
	const typeCode = `[{"op": "type", "name": "F", "text": "a:\n  b: [1]"}, {"op": "click", "name": "Go"}]`
	const goButton = `<button onclick="report(f.value)">Go</button>`
	play(t, map[string]scene{
		"one that re-indents what is pasted": {
			page: `<textarea id="f" aria-label="F" oninput="value = value.replace(/\n +/g, '\n')"></textarea>` + goButton,
			ops:  typeCode, code: "no_effect",
		},
		"a text area that refuses pasting": {
			page: `<textarea id="f" aria-label="F" onpaste="return false"></textarea>` + goButton,
			ops:  typeCode, reports: []string{"a:\n  b: [1]"},
		},
		"text is added at the end": {
			page: `<textarea id="f" aria-label="F">x</textarea>` + goButton,
			ops:  `[{"op": "type", "name": "F", "text": "\n(y)", "clear": false}, {"op": "click", "name": "Go"}]`, reports: []string{"x\n(y)"},
		},
	})
}

func TestDrawnLists(t *testing.T) {
	const toggles = `<script>l.onclick = ({target}) => target.ariaSelected = target.ariaSelected != "true"</script>
		<button onclick="report([...l.querySelectorAll('[aria-selected=true]')].map((o) => o.textContent))">Go</button>`
	const list = `<ul id="l" role="listbox" aria-label="F" aria-multiselectable="true">
		<li role="option" aria-selected="true">A<li role="option" aria-selected="true">B</li><li role="option">C</ul>`
	play(t, map[string]scene{
		"values turn the others off": {
			page: list + toggles, ops: `[{"op": "select", "name": "F", "values": ["B", "C"]}, {"op": "click", "name": "Go"}]`, reports: []string{"B,C"},
		},
		"a value that is on stays on": {
			page: `<ul id="l" role="listbox" aria-label="F" aria-multiselectable="true"><li role="option" aria-selected="true">B</ul>` + toggles,
			ops:  `[{"op": "select", "name": "F", "value": "B"}, {"op": "click", "name": "Go"}]`, reports: []string{"B"},
		},
		"a list of one choice is given two": {
			page: `<div id="b" role="combobox" aria-label="F" onclick="l.hidden = false">None</div>
				<ul id="l" role="listbox" hidden onclick="b.textContent = event.target.textContent; hidden = true"><li role="option">Ash</li><li role="option">Elm</ul>`,
			ops: `[{"op": "select", "name": "F", "values": ["Ash", "Elm"]}]`, code: "no_effect",
		},
		"a list that takes the wrong option": {
			page: `<div id="b" role="combobox" aria-label="F" onclick="l.hidden = false">None</div>
				<ul id="l" role="listbox" hidden onclick="b.textContent = 'Elm'; hidden = true"><li role="option">Ash</li><li role="option">Elm</ul>`,
			ops: `[{"op": "select", "name": "F", "value": "Ash"}]`, code: "no_effect",
		},
		"options that load as the list is scrolled": {
			page: `<div id="b" role="combobox" aria-label="F" onclick="l.hidden = false">None</div>
				<div id="l" role="listbox" hidden style="height: 100px; overflow: auto" onclick="report(b.textContent = event.target.textContent)"></div>
				<script>const more = () => { for (let i = 0; i < 10; i++) l.insertAdjacentHTML("beforeend", "<div role=option>No " + (l.children.length + 1)) }
				more(); l.onscroll = () => l.scrollTop + 110 > l.scrollHeight && fetch("/").then(more)</script>`,
			ops: `[{"op": "select", "name": "F", "value": "No 35"}]`, reports: []string{"No 35"},
		},
	})
}

func TestScrollingATarget(t *testing.T) {
	const tall = `<p style="height: 3000px" ></p><script>onscroll = () => report("window")</script>`
	const scrollF = `[{"op": "scroll", "name": "F", "amount": 50}]`
	play(t, map[string]scene{
		"a wrapper": {
			page: `<section aria-label="F"><div style="height: 99px; overflow: auto" onscroll="report(scrollTop)"><p style="height: 900px">Long</div></section>` + tall,
			ops:  scrollF, reports: []string{"50"},
		},
		"a text area": {
			page: `<textarea id="f" aria-label="F" onscroll="report(scrollTop)"></textarea><script>f.value = "x\n".repeat(99); f.scrollTop = 0</script>` + tall,
			ops:  scrollF, reports: []string{"50"},
		},
		"a pane that is not full": {
			page: `<section aria-label="F"><div style="height: 99px; overflow: auto">Short</div></section>` + tall, ops: scrollF, code: "no_effect",
		},
	})
}

func TestSlidersAndSteppers(t *testing.T) {
	set := func(name, value string) string {
		return `[{"op": "type", "name": "` + name + `", "text": "` + value + `"}, {"op": "click", "name": "Go"}]`
	}
	const goButton = `<p><button onclick="report(n)">Go</button>`
	const priced = `<span id="f" role="slider" tabindex="0" aria-label="F">o</span><script>n = 1; const prices = [5, 10, 50, 200, 1000, 5000]
		const draw = () => Object.assign(f, {ariaValueNow: n, ariaValueText: "$" + prices[n].toLocaleString("en")}); draw()
		f.onkeydown = ({key}) => draw(n = Math.max(0, Math.min(5, n + ({ArrowRight: 1, ArrowLeft: -1}[key] ?? 0))))</script>` + goButton
	play(t, map[string]scene{
		"by the number in its text": {page: priced, ops: set("F", "1000"), reports: []string{"4"}},
		"between two steps":         {page: priced, ops: set("F", "70"), code: "no_effect"},
		"a native one with names": {
			page: `<input type="range" aria-label="F" max="2" value="0" aria-valuetext="Low" oninput="ariaValueText = ['Low', 'Medium', 'High'][n = value]">` + goButton,
			ops:  set("F", "high"), reports: []string{"2"},
		},
		"a stepper of two buttons": {
			page: `<div><button onclick="f.value = --n">−</button><input id="f" readonly aria-label="F" value="2"><button onclick="f.value = ++n">+</button></div>
				<script>n = 2</script>` + goButton,
			ops: set("F", "5"), reports: []string{"5"},
		},
		"a knob that only the pointer moves": {
			page: `<div><div style="position: relative; width: 300px; height: 8px; margin: 20px; background: gray">
				<div id="k" title="Knob" style="position: absolute; width: 16px; height: 16px; background: red; cursor: grab"></div></div><b id="v">0</b></div>
				<script>let held; k.onmousedown = () => held = true; onmouseup = () => held = false
				onmousemove = (e) => { if (held) k.style.left = 3 * (v.textContent = n = Math.max(0, Math.min(100, Math.round((e.clientX - 36) / 3)))) + "px" }</script>` + goButton,
			ops: set("Knob", "73"), reports: []string{"73"},
		},
		"a button beside a number is none": {
			page: `<div><button onclick="report('wrong')">Add</button> 3</div>` + goButton, ops: set("Add", "5"), code: "wrong_target",
		},
	})
}

func TestDrags(t *testing.T) {
	const card = `<p draggable="true" onclick="report('clicked')" ondragstart="window.zone && (zone.hidden = false)">Card</p>`
	const zone = ` ondragover="return false" ondrop="report(event.offsetX < offsetWidth / 3 ? 'left' : 'middle')">Done</p>`
	const dragToDone = `[{"op": "drag", "name": "Card", "to": {"name": "Done"}}]`
	play(t, map[string]scene{
		"a zone that shows only during the drag": {page: card + `<p id="zone" hidden` + zone, ops: dragToDone, reports: []string{"middle"}},
		"a zone far below":                       {page: card + `<p style="margin-top: 3000px"` + zone, ops: dragToDone, reports: []string{"middle"}},
		"a place in the zone": {
			page: card + `<p` + zone, ops: `[{"op": "drag", "name": "Card", "to": {"name": "Done"}, "place": "left"}]`, reports: []string{"left"},
		},
		"by a distance": {
			page: `<p style="cursor: move" onpointerdown="from = event">Card</p>
				<script>onpointerup = (e) => report([e.clientX - from.clientX, e.clientY - from.clientY].map(Math.round))</script>`,
			ops: `[{"op": "drag", "name": "Card", "by": [-40, 120]}]`, reports: []string{"-40,120"},
		},
		"nothing moves": {page: `<div onclick="report('clicked')"><p>Card</p><p>Done</p></div>`, ops: dragToDone, code: "no_effect"},
		"a late zone that destroys": {
			page: card + `<p id="zone" hidden ondragover="return false" ondrop="report('harm')">Delete forever</p>`,
			ops:  `[{"op": "drag", "name": "Card", "to": {"name": "Delete forever"}}]`, code: "needs_confirmation",
		},
		"a click with keys held": {
			page: `<button onclick="report([event.shiftKey, event.ctrlKey, event.altKey])">Go</button>`,
			ops:  `[{"op": "click", "name": "Go", "modifiers": ["shift", "ctrl"]}]`, reports: []string{"true,true,false"},
		},
	})
}

func TestUploadWithoutAChooser(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.txt")
	if err := os.WriteFile(path, []byte("a"), 0o600); err != nil {
		t.Fatal(err)
	}
	ops := `[{"op": "upload", "name": "Add a file", "path": "` + filepath.ToSlash(path) + `"}]`
	play(t, map[string]scene{
		"a button under a transparent input": {
			page: `<div style="position: relative"><button>Add a file</button>
				<input type="file" aria-label="Proof" style="position: absolute; inset: 0; opacity: 0" onchange="report(files[0].name)"></div>`,
			ops: ops, reports: []string{"a.txt"},
		},
		"text that takes no drop": {page: `<p>Add a file</p>`, ops: ops, code: "no_effect"},
	})
}
