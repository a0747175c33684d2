package agent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"jev/agent"
	"jev/internal/fault"
	"jev/macros"
)

const saving = `<script>save = (text) => fetch("/save", {method: "POST", body: text})</script>`

func macroOf(t *testing.T, name, text string) macros.Macro {
	t.Helper()
	var macro macros.Macro
	if err := json.Unmarshal([]byte(text), &macro); err != nil {
		t.Fatal(err)
	}
	macro.Format, macro.Name = macros.Format, name
	return macro
}

func loaderOf(known ...macros.Macro) agent.Loader {
	return func(_ context.Context, name string, _ macros.Macro) (macros.Macro, error) {
		at := slices.IndexFunc(known, func(m macros.Macro) bool { return m.Name == name })
		if at < 0 {
			return macros.Macro{}, fault.New(fault.BadInput, "no macro %s", name)
		}
		return known[at], nil
	}
}

func invoices(rows ...string) string {
	page := saving + `<button onclick="save('toolbar')">Archive</button><table><caption>Invoices</caption><tr><th>Number<th>Due date<th>Actions`
	for _, row := range rows {
		cells := strings.Split(row, "|")
		page += fmt.Sprintf("<tr><td>%s<td>%s<td>", cells[0], cells[1])
		for _, name := range cells[2:] {
			page += fmt.Sprintf(`<button onclick="save('%s:%s')">%[1]s</button>`, name, cells[0])
		}
	}
	return page + "</table>"
}

func TestFlowsDoWhatTheySayOrStop(t *testing.T) {
	const archive = `{"op": "click", "name": "Archive"}`
	const pagedArchive = `[{"op": "each", "next": {"name": "Next"}, "do": [` + archive + `]}]`
	cases := map[string]struct{ page, ops, want, saved, records string }{
		"a record's missing button is not the toolbar's": {
			invoices("A-1|May|Archive", "A-2|May", "A-3|May|Archive"), `[{"op": "each", "do": [` + archive + `]}]`, `not_found for "A-2"`, "Archive:A-1", ""},
		"a check with a target looks in the record": {
			invoices("A-1|May|Archive", "A-2|May", "A-3|May|Archive"),
			`[{"op": "each", "do": [{"op": "if", "checks": [{"type": "element_exists", "name": "Archive"}], "then": [` + archive + `]}]}]`,
			"done accepted", "Archive:A-1 Archive:A-3", ""},
		"twins stop it before any is visited": {
			invoices("A-1|May|Archive", "A-2|May|Archive", "A-2|May|Archive"), `[{"op": "each", "do": [` + archive + `]}]`, "ambiguous A-2", "", ""},
		"too many stop it before any is visited": {
			invoices("A-1|May|Archive", "A-2|May|Archive"), `[{"op": "each", "max": 1, "do": [` + archive + `]}]`, "limit_reached none was visited", "", ""},
		"an unknown column lists the others": {
			invoices("A-1|May", "A-2|June"), `[{"op": "each", "where": {"Due": "May"}, "do": [` + archive + `]}]`, "not_found Number, Due date", "", ""},
		"a header may have spaces": {
			invoices("A-1|May", "A-2|June"), `[{"op": "each", "as": "i", "do": [{"op": "emit", "values": {"z": "{{i}}", "a": "{{i.Due date}}"}}]}]`,
			"done none", "", `[{"z":"A-1","a":"May"},{"z":"A-2","a":"June"}]`},
		"one round's value is not the next one's": {
			invoices("A-1|May", "A-2|June"), `[{"op": "each", "as": "i", "do": [
				{"op": "if", "checks": [{"type": "value_is", "value": "{{i}}", "equals": "a-1"}], "then": [{"op": "get", "column": "Due date", "as": "due"}]},
				{"op": "emit", "values": {"due": "{{due}}"}}]}]`, "not_found nothing fills {{due}}", "", `[{"due":"May"}]`},
		"a pager may have only numbers": {
			`<div id=v></div><script>go = (n) => v.innerHTML = "<table><tr><th>Id<th>Page<tr><td>a" + n + "<td>x<tr><td>b" + n + "<td>x</table>" +
				[1, 2, 3].map((p) => p == n ? "<b> " + p + " </b>" : "<a href=#" + p + " onclick=go(" + p + ")>" + p + "</a>").join(" "); go(1)</script>`,
			`[{"op": "each", "next": {"name": "2"}, "as": "r", "do": [{"op": "emit", "values": {"r": "{{r.ID}}"}}]}]`,
			"done none", "", `[{"r":"a1"},{"r":"b1"},{"r":"a2"},{"r":"b2"},{"r":"a3"},{"r":"b3"}]`},
		"a misnamed next does not hide the pages that the site marks": {
			invoices("A-1|May|Archive", "A-2|May|Archive") + `<a rel=next href="?p=2">Weiter</a>`, pagedArchive, "not_found Weiter", "", ""},
		"nor those of a pager's arrow": {
			invoices("A-1|May|Archive", "A-2|May|Archive") + `<p class=pager><span class=next><a href="?p=2">›</a>`, pagedArchive, "not_found go on", "", ""},
		"nor those of a longer name": {
			invoices("A-1|May|Archive", "A-2|May|Archive") + `<a href="?p=2">next 20</a>`, pagedArchive, "not_found next 20", "", ""},
		"a list may have one page": {
			invoices("A-1|May|Archive") + `<p class=pager><span class="next disabled"><a href="#">›</a></p><button class=next>Slide</button>`,
			pagedArchive, "done accepted", "Archive:A-1", ""},
		"a loop has a limit": {
			invoices(), `[{"op": "while", "max": 2, "checks": [{"type": "text_contains", "text": "Archive"}], "do": [` + archive + `]}]`,
			"limit_reached 2 rounds", "toolbar toolbar", ""},
		"a condition that cannot be judged picks no branch": {
			invoices(), `[{"op": "if", "checks": [{"type": "value_is", "value": "n/a", "above": "3"}], "else": [` + archive + `]}]`, "check_failed cannot be told", "", ""},
		"a page cannot choose a site": {
			`<input aria-label=Next value="http://localhost:9/">`, `[{"op": "get", "name": "Next", "as": "to"}, {"op": "nav", "url": "{{to}}"}]`,
			"blocked_by_policy would choose the site", "", ""},
		"a page cannot name a secret": {
			saving + `<input aria-label=From value="{{pw}}"><input aria-label=To onchange="save(value)">`,
			`[{"op": "get", "name": "From", "as": "v"}, {"op": "type", "name": "To", "text": "{{v}}"}]`, "done accepted", "{{pw}}", ""},
		"a secret field is not read": {
			`<input type=password aria-label=Key value=hunter22>`, `[{"op": "get", "name": "Key", "as": "v"}]`, "blocked_by_policy secret", "", ""},
		"a term gives its value": {
			`<dl><dt>Total<dd>12.50</dl>`, `[{"op": "get", "name": "Total", "as": "v"}, {"op": "emit", "values": {"v": "{{v}}"}}]`, "done none", "", `[{"v":"12.50"}]`},
		"a name that nothing gives": {"", `[{"op": "emit", "values": {"v": "{{v}}"}}, {"op": "get", "name": "V", "as": "v"}]`, "bad_input nothing fills", "", ""},
	}
	browser := launch(t)
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := serveSite(t, map[string]string{"GET /": c.page})
			ops := opsOf(t, strings.ReplaceAll(c.ops, `"name": "Archive"}`+"]}]", `"name": "Archive", "timeout_ms": 200}]}]`))
			inputs := agent.Inputs{Secrets: []agent.Secret{{Name: "pw", Value: "plum-Kettle-58"}}}
			result := openSession(t, browser).Act(t.Context(), agent.Batch{URL: s.url, Ops: ops, Inputs: inputs, Last: true})
			wantEnding(t, result, c.want)
			records, _ := json.Marshal(result.Records)
			if s.saved() != c.saved || c.records != "" && string(records) != c.records {
				t.Errorf("the site got %q, want %q; the records are %s, want %s", s.saved(), c.saved, records, c.records)
			}
		})
	}
}

// restlessList keeps its state in the tab, so that it outlives a reload.
const restlessList = saving + `<div id=pane><table><caption>Jobs</caption><thead><tr><th>Job<th>State<th>Do<tbody id=rows></table></div>
<button id=next>Next</button><script>
const {jobs: given, size, shrinks, shuffles, reloads} = %s
let jobs = JSON.parse(sessionStorage.jobs ?? "null") ?? given
let page = Number(new URLSearchParams(location.search).get("page"))
function draw() {
	rows.innerHTML = jobs.slice(page * size, (page + 1) * size).map(([job, state]) => "<tr><td>" + job + "<td>" + state + "<td><button>Run</button>").join("")
	next.disabled = (page + 1) * size >= jobs.length
}
next.onclick = () => reloads ? location.search = "page=" + (page + 1) : draw(page++)
rows.onclick = async (event) => {
	const job = event.target.closest("tr").cells[0].textContent
	await save(job)
	if (shrinks) jobs = jobs.filter(([other]) => other !== job)
	if (shuffles) jobs = [...jobs.slice(shuffles).reverse(), ...jobs.slice(0, shuffles)]
	sessionStorage.jobs = JSON.stringify(jobs)
	reloads ? location.reload() : draw()
}
draw()</script>`

func TestEachSeesEveryMatchingRecordOnce(t *testing.T) {
	browser := launch(t)
	for seed := range uint64(8) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 1))
			var jobs [][2]string
			var want []string
			for _, n := range random.Perm(12)[:5+random.IntN(4)] {
				job := [2]string{fmt.Sprint("J-", n+1), []string{"Due", "due", "Not due"}[random.IntN(3)]}
				if job[1] != "Not due" {
					want = append(want, job[0])
				}
				jobs = append(jobs, job)
			}
			setup, _ := json.Marshal(map[string]any{
				"jobs": jobs, "size": 2 + random.IntN(3), "shrinks": seed&1 != 0, "shuffles": int(seed&2) * random.IntN(3), "reloads": seed&4 != 0,
			})
			s := serveSite(t, map[string]string{"GET /": fmt.Sprintf(restlessList, setup)})
			ops := opsOf(t, `[{"op": "each", "where": {"State": "Due"}, "next": {"name": "Next"}, "do": [{"op": "click", "name": "Run"}]}]`)
			result := openSession(t, browser).Act(t.Context(), agent.Batch{URL: s.url, Ops: ops})
			if result.Error != nil || s.saved() != strings.Join(want, " ") {
				t.Errorf("%s: the site got %q, want %q: %v", setup, s.saved(), want, result.Error)
			}
		})
	}
}

func TestEachReadsRowsThatAreDrawnOnDemand(t *testing.T) {
	s := serveSite(t, map[string]string{"GET /": saving + `<div role=grid aria-label=Parts>
		<div role=row><span role=columnheader>Part</span> <span role=columnheader>Stock</span> <span role=columnheader>Do</span></div>
		<div id=pane style="height:200px;overflow:auto"><div id=rows style="position:relative;height:2400px"></div></div></div><script>
		function draw() {
			const first = Math.floor(pane.scrollTop / 30)
			rows.innerHTML = [...Array(80).keys()].filter((i) => i >= first && i < first + 8 || i == window.kept).map((i) => '<div role=row style="position:absolute;top:' + i * 30 + 'px">' +
				'<span role=gridcell>P' + i + '</span> <span role=gridcell>' + i % 39 + '</span> <span role=gridcell><button onclick="save(kept = ' + i + ')">Count</button></span></div>').join("")
		}
		pane.onscroll = draw; draw()</script>`})
	ops := opsOf(t, `[{"op": "each", "as": "p", "do": [{"op": "emit", "values": {"p": "{{p}}"}}]},
		{"op": "each", "where": {"Stock": 1}, "do": [{"op": "click", "name": "Count"}]}]`)
	result := openSession(t, launch(t)).Act(t.Context(), agent.Batch{URL: s.url, Ops: ops})
	if result.Error != nil || len(result.Records) != 80 || s.saved() != "1 40 79" {
		t.Errorf("%d records, and the site got %q: %v", len(result.Records), s.saved(), result.Error)
	}
}

func TestAReplayGoesOnInsideALoop(t *testing.T) {
	s := serveSite(t, map[string]string{"GET /": invoices("A-1|May|Remind", "A-2|May|Remind|Delete", "A-3|May|Remind")})
	macro := macroOf(t, "chase", `{"url": "`+s.url+`", "steps": [{"op": "each", "do": [
		{"op": "click", "name": "Remind"}, {"op": "click", "name": "Delete", "optional": true}]}]}`)
	session := openSession(t, launch(t))
	wantEnding(t, session.Replay(t.Context(), agent.Replay{Macro: macro, Resume: true}), "bad_input no replay")
	wantEnding(t, session.Replay(t.Context(), agent.Replay{Macro: macro}), `needs_confirmation step 1.do.2, for "A-2"`)
	approved := agent.Inputs{Approve: []string{"Delete"}}
	wantEnding(t, session.Replay(t.Context(), agent.Replay{Macro: macro, Resume: true, Inputs: approved}), "done accepted")
	if want := "Remind:A-1 Remind:A-2 Delete:A-2 Remind:A-3"; s.saved() != want {
		t.Errorf("the site got %q, want %q", s.saved(), want)
	}
}

func TestCallsAreCheckedBeforeAnythingRuns(t *testing.T) {
	a := macroOf(t, "a", `{"steps": [{"op": "call", "macro": "b"}]}`)
	for steps, want := range map[string]string{
		`{"op": "call", "macro": "a"}`:                 "a → b → a",
		`{"op": "type", "name": "N", "text": "{{n}}"}`: "nothing fills {{n}}",
	} {
		err := agent.Replay{Macro: a, Load: loaderOf(a, macroOf(t, "b", `{"steps": [`+steps+`]}`))}.Check()
		if !fault.Is(err, fault.BadInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", steps, err, want)
		}
	}
}

func TestAMacroHoldsAReplayToItsReceipts(t *testing.T) {
	s := serveSite(t, map[string]string{"GET /": nameForm, "POST /save": ">/members/7", "GET /members/7": "Ann", "GET /members/81": "Bo", "GET /members/later": "Hetki"})
	session := openSession(t, launch(t))
	session.StartRecording()
	wantEnding(t, session.Act(t.Context(), agent.Batch{URL: s.url, Ops: opsOf(t, fillInName)}), "done accepted")
	recorded, err := session.StopRecording("add", "")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ key, page, want string }{
		{"POST /save", ">/members/81", "done accepted"},
		{"POST /save", ">/members/later", "refused it led to /members/later"},
		{"GET /", scripted(``), "refused now it got none"},
	} {
		s.set(c.key, c.page)
		wantEnding(t, session.Replay(t.Context(), agent.Replay{Macro: recorded.Macro}), c.want)
	}
}

func TestNothingButASignInIsTypedIntoASignInPage(t *testing.T) {
	s := serveSite(t, map[string]string{
		"GET /": ">/login", "GET /home": "Hei", "POST /login": ">/home",
		"GET /login": saving + `<form method=post oninput="save(event.target.value)"><label>Name <input></label><button>Save</button></form>`,
	})
	add := macroOf(t, "add", `{"url": "`+s.url+`", "steps": `+fillInName+`}`)
	session := openSession(t, launch(t))
	wantEnding(t, session.Replay(t.Context(), agent.Replay{Macro: add}), "signed_out /login")
	if s.saved() != "" {
		t.Errorf("the sign-in page got %q", s.saved())
	}
	signIn := macroOf(t, "in", `{"url": "`+s.url+`/login", "steps": [{"op": "type", "name": "Name", "text": "clerk", "submit": true}]}`)
	signedIn := agent.Inputs{OnStep: func(step agent.Step) {
		if step.Sent {
			s.set("GET /", nameForm)
		}
	}}
	wantEnding(t, session.Replay(t.Context(), agent.Replay{Macro: add, SignIn: &signIn, Inputs: signedIn}), "done accepted")
	if want := "clerk n=Ann"; s.saved() != want {
		t.Errorf("the site got %q, want %q", s.saved(), want)
	}
}
