package agent_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"jev/act"
	"jev/agent"
	"jev/assert"
)

// site serves pages by "METHOD path". A page that starts with a status has that one, and one that starts with ">" redirects.
type site struct {
	url   string
	mu    sync.Mutex
	pages map[string]string
	// writes are the bodies of the requests to /save.
	writes []string
}

func serveSite(t *testing.T, pages map[string]string) *site {
	s := &site{pages: pages}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.URL.Path == "/save" {
		s.writes = append(s.writes, string(body))
	}
	key := r.Method + " " + r.URL.Path
	page := s.pages[key]
	if once, isFlash := s.pages["ONCE "+r.URL.Path]; isFlash {
		page = once + page
		delete(s.pages, "ONCE "+r.URL.Path)
	}
	if to, redirects := strings.CutPrefix(page, ">"); redirects {
		http.Redirect(w, r, to, http.StatusSeeOther)
		return
	}
	status := http.StatusOK
	if _, err := fmt.Sscanf(page, "%d ", &status); err == nil {
		page = page[4:]
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if r.URL.Path == "/events" {
		w.Header().Set("Content-Type", "text/event-stream")
		page = "retry: 400\ndata: now\n\n"
	}
	w.WriteHeader(status)
	fmt.Fprint(w, page)
}

func (s *site) set(key, page string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages[key] = page
}

func (s *site) saved() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.writes, " ")
}

func opsOf(t *testing.T, text string) []act.Op {
	t.Helper()
	ops, err := act.Decode([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return ops
}

func openSession(t *testing.T, browser *agent.Browser) *agent.Session {
	t.Helper()
	session, err := browser.Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return session
}

// wantEnding compares "done" and its proof, or an error's code and a part of its message.
func wantEnding(t *testing.T, result agent.Result, want string) {
	t.Helper()
	got := "done " + string(result.Proof)
	if result.Error != nil {
		got = result.Error.Code + " " + result.Error.Message
	}
	code, words, _ := strings.Cut(want, " ")
	if !strings.HasPrefix(got, code+" ") || !strings.Contains(got, words) {
		steps, _ := json.Marshal(result.Steps)
		t.Errorf("ended %q, want %q\n%s", got, want, steps)
	}
}

const (
	nameForm   = `<form method=post action=/save><div><label>Name <input name=n id=n></label><span id=note></span></div><button>Save</button></form>`
	fillInName = `[{"op": "type", "name": "Name", "text": "Ann"}, {"op": "click", "name": "Save"}]`
	dangerZone = `<h4 class="error header">Vaaravyöhyke</h4><div class="error segment"><p>Siirrä toiselle omistajalle <button>Siirrä</button><p>Tätä ei voi perua <button>Poista</button></div>
		<div class=danger><p>Arkistoi kaikki tiedot</p><button>Arkistoi</button><p>Vain luku sen jälkeen</div>`
	listPage = `<h1>Members</h1><ul><li>Abel Stone, since the spring of last year<li>Quinn Adair, since the autumn before that</ul>`
)

// scripted is nameForm, sent by a script.
func scripted(onSubmit string) string {
	return nameForm + `<div id=out></div><script>
		const save = (path = "/save", method = "POST") => fetch(path, {method, body: n.value})
		document.forms[0].onsubmit = async (event) => { event.preventDefault(); ` + onSubmit + ` }</script>`
}

// The messages are in Finnish, which the judge has no words for, unless words are what the case is about.
func TestReceiptsTellRefusalsFromSaves(t *testing.T) {
	const toast = `style="position:fixed;top:0;right:0;background:#c00;color:#fff"`
	cases := map[string]struct {
		pages map[string]string
		want  string
	}{
		"a status": {map[string]string{"GET /": nameForm, "POST /save": "422 <p role=alert>Nimi on varattu"}, `refused "Nimi on varattu" (POST /save, 422)`},
		"a crash":  {map[string]string{"GET /": nameForm, "POST /save": "500 <h1>Hups</h1>"}, `refused "Hups" (POST /save, 500)`},
		"the form again with an error list": {
			map[string]string{"GET /": nameForm, "POST /save": `<ul class=errorlist><li>Nimi on varattu</ul>` + nameForm}, "refused Nimi on varattu"},
		"the form again with red text": {
			map[string]string{"GET /": nameForm, "POST /save": strings.Replace(nameForm, "id=note>", "style=color:#b00>Nimi on varattu", 1)}, "refused Nimi on varattu"},
		"the form again with words alone": {
			map[string]string{"GET /": nameForm, "POST /save": `<p>Der Name ist bereits vergeben` + nameForm}, "refused bereits vergeben"},
		"a flash on another page": {
			map[string]string{"GET /": nameForm, "POST /save": ">/list", "GET /list": listPage, "ONCE /list": `<div class="ui negative message">Nimi on varattu</div>`},
			"refused Nimi on varattu"},
		"a banner on another page": {
			map[string]string{"GET /": nameForm, "POST /save": ">/list", "GET /list": `<div class="alert alert-danger">Lisenssi vanhenee</div>` + listPage}, "done accepted"},
		"a standing panel of grave actions": {
			map[string]string{"GET /": nameForm + dangerZone, "POST /save": nameForm + dangerZone}, "done accepted"},
		"such a panel on another page": {
			map[string]string{"GET /": nameForm, "POST /save": ">/list", "GET /list": listPage + dangerZone}, "done accepted"},
		"a failed job in a row": {
			map[string]string{"GET /": nameForm, "POST /save": `<table><tr><td>Tuonti<td><span class=status-error>Keskeytynyt</span></table>`}, "done accepted"},
		"a red flash that tells of success": {
			map[string]string{"GET /": nameForm, "POST /save": `<div class="alert alert-danger">Member was successfully updated</div>`}, "done accepted"},
		"the sign-in page": {
			map[string]string{"GET /": nameForm, "POST /save": ">/login", "GET /login": `<input aria-label=Tunnus><input type=password aria-label=Salasana>`}, "signed_out /login"},
		"a field that is marked": {
			map[string]string{"GET /": scripted(`n.ariaInvalid = true; note.textContent = "Liian lyhyt"; n.setAttribute("aria-describedby", "note")`)}, "refused Name: Liian lyhyt"},
		"red text and no request": {
			map[string]string{"GET /": scripted(`note.style.color = "#e11"; note.textContent = "Liian lyhyt"`)}, "refused Liian lyhyt"},
		"an alert that sends the focus back": {map[string]string{"GET /": scripted(`alert("Liian lyhyt"); n.focus()`)}, "refused Liian lyhyt"},
		"an alert that thanks":               {map[string]string{"GET /": scripted(`await save(); alert("Kiitos")`)}, "done accepted"},
		"an alert after a good status":       {map[string]string{"GET /": scripted(`await save(); alert("Error: corrupt file")`)}, "refused corrupt file"},
		"an error toast that goes": {
			map[string]string{"GET /": scripted(`await save(); out.innerHTML = '<p class=toastError ` + toast + `>Nimi on varattu</p>'; setTimeout(() => out.innerHTML = "", 200)`)},
			"refused Nimi on varattu"},
		"a red toast after a save": {
			map[string]string{"GET /": scripted(`await save(); out.innerHTML = '<p role=alert ` + toast + `>Tallennettu</p>'`)}, "done accepted"},
		"a message that repeats what was typed": {
			map[string]string{"GET /": scripted(`await save(); out.innerHTML = '<p role=alert>“Error in ' + n.value + '”</p>'`)}, "done accepted"},
		"an emptied form that marks its field": {
			map[string]string{"GET /": scripted(`await save(); n.value = ""; n.ariaInvalid = true`)}, "done accepted"},
		"a question in red": {
			map[string]string{"GET /": scripted(`out.innerHTML = '<div role=dialog><p class=text-danger>Ei voi perua</p><button>Kyllä</button><button>Ei</button></div>'`)}, "done none"},
		"a question in a plain box on a backdrop": {
			map[string]string{"GET /": scripted(`out.innerHTML = '<div style="position: fixed; inset: 0; background: #0008"><div style="background: #fff">' +
				'<p class="warning message">This cannot be undone</p><input aria-label=Nimi><button>Kyllä</button></div></div>'`)}, "done none"},
		"a silent failure after a check": {
			map[string]string{"GET /": scripted(`await save("/check"); await save()`), "POST /save": "500 "}, "refused (POST /save, 500)"},
		"a failure that is then logged": {
			map[string]string{"GET /": scripted(`await save(); await save("/oops")`), "POST /save": "503 "}, "refused (POST /save, 503)"},
		"a failing count of the site's own": {
			map[string]string{"GET /": scripted(`fetch("/metrics", {method: "POST"}); await save()`), "POST /metrics": "500 "}, "done accepted"},
		"a failing heartbeat": {
			map[string]string{"GET /": scripted(`await save(); await new Promise((go) => setTimeout(go, 150))`) +
				`<script>setInterval(() => fetch("/alive", {method: "POST"}), 40)</script>`, "POST /alive": "500 "}, "done accepted"},
		"an error that stood when the button was pressed": {
			map[string]string{"GET /": scripted(``) + `<script>n.onblur = () => note.innerHTML = '<b class=error>Liian lyhyt</b>'</script>`}, "refused Liian lyhyt"},
		"a save that is put off and fails": {
			map[string]string{"GET /": scripted(`out.innerHTML = '<p role=status>Valmis <button>Kumoa</button></p>'; setTimeout(save, 1300)`), "POST /save": "409 "},
			"refused (POST /save, 409)"},
		"a form in a frame": {
			map[string]string{"GET /": `<iframe src=/form></iframe>`, "GET /form": nameForm, "POST /save": `<p class=error>Nimi on varattu</p>`}, "refused Nimi on varattu"},
		"nothing at all": {map[string]string{"GET /": scripted(``)}, "done none"},
	}
	browser := launch(t)
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			batch := agent.Batch{URL: serveSite(t, c.pages).url, Ops: opsOf(t, fillInName), Last: true}
			wantEnding(t, openSession(t, browser).Act(t.Context(), batch), c.want)
		})
	}
}

func TestTheSameErrorRefusesASecondTry(t *testing.T) {
	s := serveSite(t, map[string]string{"GET /": nameForm, "POST /save": `<p class=errornote>Korjaa alla olevat tiedot</p>` + nameForm})
	session := openSession(t, launch(t))
	wantEnding(t, session.Act(t.Context(), agent.Batch{URL: s.url, Ops: opsOf(t, fillInName)}), "refused Korjaa")
	wantEnding(t, session.Act(t.Context(), agent.Batch{Ops: opsOf(t, fillInName)}), "refused Korjaa")
}

func TestARefusalMayBeWhatIsTested(t *testing.T) {
	s := serveSite(t, map[string]string{"GET /": nameForm, "POST /save": "422 <p role=alert>Nimi on varattu"})
	session := openSession(t, launch(t))
	shows := func(text string) []assert.Check { return []assert.Check{{Type: "text_contains", Text: text}} }
	wantEnding(t, session.Act(t.Context(), agent.Batch{URL: s.url, Ops: opsOf(t, fillInName), Checks: shows("varattu")}), "done checks")
	wantEnding(t, session.Act(t.Context(), agent.Batch{URL: s.url, Ops: opsOf(t, fillInName), Checks: shows("Saved")}), "refused varattu")
	s.set("POST /save", "Kiitos")
	wantEnding(t, session.Act(t.Context(), agent.Batch{URL: s.url, Ops: opsOf(t, `[{"op": "click", "name": "Save", "expect": "refusal"}]`)}), "check_failed none came")
}

func TestWhatIsSentIsWhatWasAsked(t *testing.T) {
	const save = `<button onclick="fetch('/save', {method: 'POST', body: q.value})">Save</button>`
	const typeAndSave = `[{"op": "type", "name": "Q", "text": "%s"}, {"op": "click", "name": "Save"}]`
	cases := map[string]struct{ page, ops, want, saved string }{
		"a sign that is stripped":  {`<input id=q aria-label=Q onblur="value = value.replace('-', '')">` + save, fmt.Sprintf(typeAndSave, "-5"), `no_effect changed it to "5"`, ""},
		"a dash that is dropped":   {`<input id=q aria-label=Q onblur="value = ''">` + save, fmt.Sprintf(typeAndSave, "-"), `no_effect changed it to ""`, ""},
		"a date that is respelled": {`<input id=q aria-label=Q onblur="value = '14 March 2031'">` + save, fmt.Sprintf(typeAndSave, "2031-03-14"), "done accepted", "14 March 2031"},
		"a cap before Enter": {`<form method=post action=/save><input name=q aria-label=Q onchange="value = Math.min(value, 9)"></form>`,
			`[{"op": "type", "name": "Q", "text": "50", "submit": true}]`, `no_effect changed it to "9"`, ""},
		"a field that is redrawn empty": {`<p id=p><input id=q aria-label=Q></p><label><input type=checkbox onchange="p.innerHTML = p.innerHTML">Gift</label>` + save,
			`[{"op": "type", "name": "Q", "text": "Ann"}, {"op": "toggle", "name": "Gift"}, {"op": "click", "name": "Save"}]`, `no_effect changed it to ""`, ""},
		"a suggestion that goes on blur": {`<input id=q aria-label=Q oninput="l.hidden = false" onblur="l.hidden = true">
			<div id=l hidden style="position:absolute"><button onmousedown="event.preventDefault()" onclick="q.value = 'Oslo'; l.hidden = true">Oslo</button></div>` + save,
			`[{"op": "type", "name": "Q", "text": "Nor"}, {"op": "click", "name": "Oslo"}, {"op": "click", "name": "Save"}]`, "done accepted", "Oslo"},
		"an answer from a worker": {`<input aria-label=Q oninput="worker.postMessage(value)"><input id=q type=hidden value=old>` + save +
			`<script>worker = new Worker(URL.createObjectURL(new Blob(["onmessage = (e) => setTimeout(postMessage, 400, e.data)"])))
			worker.onmessage = (e) => q.value = e.data</script>`, fmt.Sprintf(typeAndSave, "new"), "done accepted", "new"},
		"a choice that an event stream takes back": {`<select id=q aria-label=Q onchange="fetch('/save', {method: 'POST', body: value}); asked = true"><option>A<option>B</select>
			<script>asked = false; new EventSource("/events").onmessage = () => asked && (q.value = "A")</script>`,
			`[{"op": "wait", "ms": 200}, {"op": "select", "name": "Q", "value": "B"}]`, "no_effect ", "B"},
		"a drawn choice that a good status takes back": {`<input id=q role=combobox aria-label=Q readonly onclick="l.hidden = false"><ul id=l role=listbox hidden>
			<li role=option onclick="q.value = 'Noor'; l.hidden = true; fetch('/save', {method: 'POST', body: 'Noor'}).then(() => q.value = '')">Noor</ul>`,
			`[{"op": "select", "name": "Q", "value": "Noor"}]`, "no_effect ", "Noor"},
		"a confirm that is left open": {`<input aria-label=Q><button onclick="confirm('Again?')">Save</button>`, fmt.Sprintf(typeAndSave, "a"), "dialog_open Again?", ""},
	}
	browser := launch(t)
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := serveSite(t, map[string]string{"GET /": c.page})
			wantEnding(t, openSession(t, browser).Act(t.Context(), agent.Batch{URL: s.url, Ops: opsOf(t, c.ops), Last: true}), c.want)
			if s.saved() != c.saved {
				t.Errorf("the site got %q, want %q", s.saved(), c.saved)
			}
		})
	}
}

func TestAbsenceIsNotProvedOnAPartOfThePage(t *testing.T) {
	s := serveSite(t, map[string]string{"GET /": strings.Repeat(`<iframe srcdoc=fine></iframe>`, 51)})
	result := openSession(t, launch(t)).Assert(t.Context(), s.url, []assert.Check{{Type: "text_absent", Text: "Error"}})
	wantEnding(t, result, "check_failed could not be read")
}
