package agent_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"jev/act"
	"jev/agent"
	"jev/observe"
)

// The hovered buttons are fixed, since the browser takes its own time to notice that one has moved from under the pointer.
const restyledPage = `<style id=sheet>
	.gone { display: none } .faint { opacity: 0 } .cut { clip-path: inset(100%) } .pale { color: white } .loud { text-transform: uppercase }
	.dim tr:nth-child(3n) button { visibility: hidden } #flag:checked ~ table tr:nth-child(5n) td:first-child { opacity: 0 }
	body:has(#search:focus) li:nth-child(even) a { display: none } .mark + tr b { filter: blur(20px) }
	.menu:hover ~ ul li:last-child h3 { display: none } li { & .w\:1\/2 { cursor: pointer } } [data-off] > td { opacity: 0 }
	.menu, .away { position: fixed; top: 0; left: 400px } .away { left: 500px }
	@media (max-width: 900px) { li small { display: none } } @keyframes fade { to { opacity: 0 } } %s
</style><h1 id=title>Stock</h1><p id=note></p><input id=search aria-label=Search><input type=checkbox id=flag aria-label=Flag>
<button class=menu>Menu</button><button class=away>Away</button>
<table id=table><tr><th>Part<th>Do</tr></table><h2>Shops</h2><ul id=list></ul><script>
for (let i = 0; i < 70; i++) {
	table.tBodies[0].insertAdjacentHTML("beforeend", "<tr><td><b>P" + i + "</b><td><input type=checkbox><button id=b" + i + ">Edit</button> <span>note</span>")
	list.insertAdjacentHTML("beforeend", "<li><h3>Shop " + i + "</h3><a href=s" + i + ">Open</a> <small>far</small> <i class='w:1/2'>more</i></li>")
}
pick = (selector, n) => { const all = document.querySelectorAll(selector); return all[n %% all.length] }
</script>`

// Each change is a script in which $ is a number.
var changes = []string{
	`pick("td, li, b, a", $).className = ["gone", "faint", "cut", "pale", "loud", ""][$ % 6]`,
	`pick("tr", $).classList.toggle("mark")`, `pick("tr", $).toggleAttribute("data-off")`, `table.classList.toggle("dim")`,
	`pick("tr + tr, li", $).remove()`, `pick("tr + tr", $).before(pick("tr + tr", 3 * $))`, `pick("b, h3, button", $).firstChild.data = "T" + $`,
	`note.innerHTML = "<button>Undo</button> Said<br>".repeat($ % 4)`, `title.hidden = !title.hidden`,
	`flag.checked = !flag.checked`, `pick("td input", $).checked = true`, `$ % 2 ? search.focus({preventScroll: true}) : search.blur()`,
	`scrollTo(0, $ * 9)`, `pick("td span", $).addEventListener("click", () => {})`, `history.replaceState(null, "", "/at" + $ + "/")`,
	`sheet.sheet.insertRule("tr:nth-child(" + $ % 70 + ") { opacity: 0 }")`, `sheet.sheet.cssRules[$ % 3].style.opacity = $ % 2`,
	`pick("li", $).animate({opacity: [0, 0]}, {duration: 1, fill: "forwards"}).finished.then(() => 0)`,
	`note.innerHTML = "<label for=b" + $ % 70 + ">Other</label>"`, `pick("td span", $).shadowRoot ?? pick("td span", $).attachShadow({mode: "open"})`,
}

func describeSnapshot(t *testing.T, session *agent.Session) string {
	seen, err := session.Observe(t.Context(), agent.Look{Full: true, Budget: -1})
	if err != nil {
		t.Fatal(err)
	}
	lines := []string{strings.SplitN(seen.Text, "\n", 2)[1]}
	add := func(values ...any) {
		line, _ := json.Marshal(values)
		lines = append(lines, string(line))
	}
	for i := range seen.Page.Elements {
		el := &seen.Page.Elements[i]
		add(el.Ref, el.Name, el.At, el.State, el.Context, el.Href[strings.LastIndex(el.Href, ":")+1:][min(5, len(el.Href)):], el.Column(), seen.Page.Surroundings(el))
	}
	for _, piece := range seen.Page.Text {
		add(piece)
	}
	for _, c := range seen.Page.Collections {
		for _, record := range c.Records {
			add(c.Name(), record.Subject, record.Lines(), len(record.Controls))
		}
	}
	return strings.Join(lines, "\n")
}

// A container query keeps jev from trusting the sheets, so the second page is always read afresh and in full.
func TestAnIncrementalSnapshotEqualsAFreshOne(t *testing.T) {
	browser := launch(t)
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 2))
			sessions := []*agent.Session{openSession(t, browser), openSession(t, browser)}
			perform := func(session *agent.Session, url string, op act.Op) {
				if result := session.Act(t.Context(), agent.Batch{URL: url, Ops: []act.Op{op}}); result.Error != nil {
					t.Fatal(result.Error)
				}
			}
			for i, extra := range []string{"", "@container (width < 0px) { p { color: red } }"} {
				page := "<!doctype html>" + strings.NewReplacer("%s", extra, "%%", "%").Replace(restyledPage)
				perform(sessions[i], serveSite(t, map[string]string{"GET /": page}).url, act.Op{Op: "eval", JS: "0"})
			}
			ops := []act.Op{
				{Op: "eval", JS: "0"}, {Op: "emulate", Viewport: "800x600"},
				{Op: "hover", Target: observe.Target{Name: "Menu"}}, {Op: "hover", Target: observe.Target{Name: "Away"}},
			}
			for _, change := range changes {
				ops = append(ops, act.Op{Op: "eval", JS: strings.ReplaceAll("Promise.resolve("+change+").then(() => 0)", "$", fmt.Sprintf("(%d)", random.IntN(500)))})
			}
			random.Shuffle(len(ops)-1, func(i, j int) { ops[i+1], ops[j+1] = ops[j+1], ops[i+1] })
			for _, op := range ops {
				var seen [2][]string
				for i, session := range sessions {
					perform(session, "", op)
					seen[i] = strings.Split(describeSnapshot(t, session), "\n")
				}
				for i, line := range seen[1] {
					if i >= len(seen[0]) || seen[0][i] != line {
						t.Fatalf("after %s %s:\n got %s\nwant %s", op.Op, op.JS, seen[0][min(i, len(seen[0])-1)], line)
					}
				}
			}
		})
	}
}

func TestABriefLookLeavesNoRowOutOfReach(t *testing.T) {
	s := serveSite(t, map[string]string{"GET /": saving + `<button>Twin</button><ul>` + strings.Repeat("<li><b></b><b></b><b></b>Row", 8000) +
		`<li><button>Twin</button> <button onclick="save('last')">Last</button>`})
	session := openSession(t, launch(t))
	seen, err := session.Observe(t.Context(), agent.Look{URL: s.url, Brief: true})
	if err != nil || seen.Page.UnreadRows < 7000 || !strings.Contains(seen.Text, "more rows, far from the view") {
		t.Fatalf("%v: %.300s", err, seen.Text)
	}
	wantEnding(t, session.Act(t.Context(), agent.Batch{Ops: opsOf(t, `[{"op": "click", "name": "Twin", "timeout_ms": 1}]`)}), "ambiguous 2 controls")
	wantEnding(t, session.Act(t.Context(), agent.Batch{Ops: opsOf(t, `[{"op": "click", "name": "Last"}]`)}), "done accepted")
}
