package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"jev/agent"
	"jev/internal/modelserver"
	"jev/internal/testsite"
)

type modelRule = modelserver.Rule

const notePage = `<title>Notes</title><p>The desk opens at nine.</p>
<form onsubmit="report('sent:' + note.value); this.outerHTML = '<p>Thank you'; return false">
<label>Note <input id="note"></label> <button>Send</button> <button type="button">Idle</button></form>`

func finishesAt(state string) []modelRule {
	return []modelRule{{State: state, Question: "done"}, {State: state, Question: "next", Pick: "finished"}}
}

func clicksOn(name string) []modelRule {
	return []modelRule{{Question: "next", Pick: "click"}, {Question: "click", Pick: name}}
}

// sendsNote fills in the note, sends it, and knows the page that follows.
func sendsNote(pick string) []modelRule {
	return slices.Concat(finishesAt("Thank you"), clicksOn("Send"), []modelRule{{Question: "Note", Pick: pick}})
}

func serveModel(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func typeSafeEnv(t *testing.T, rules ...modelRule) []string {
	return []string{"TYPESAFE_API_KEY=t-key", "TYPESAFE_BASE_URL=" + serveModel(t, &modelserver.SystemOne{Key: "t-key", Answer: modelserver.Script(rules...)})}
}

// chatEnv serves the replies in turn, and repeats the last.
func chatEnv(t *testing.T, replies ...string) []string {
	var asked atomic.Int32
	return []string{"TEXT_MODEL=m", "TEXT_MODEL_API_KEY=c-key", "TEXT_MODEL_BASE_URL=" + serveModel(t, &modelserver.Chat{
		Key: "c-key", Reply: func([]modelserver.Message) string { return replies[min(int(asked.Add(1)), len(replies))-1] },
	})}
}

func chatSays(ending string, ops ...string) string {
	return fmt.Sprintf(`{"notes":"","ops":[%s],"irreversible":false,"ending":%q,"reason":"","answer":"","evidence":""}`, strings.Join(ops, ","), ending)
}

// runGoal sums a run up as "status code: steps in N requests".
func runGoal(t *testing.T, env []string, url, goal string, flags ...string) (agent.Result, string) {
	t.Helper()
	command := newShell(t, env...).command(append([]string{"run", "--json", "--url", url, "--goal", goal}, flags...)...)
	output, _ := command.Output()
	var result agent.Result
	if err := json.Unmarshal(output, &result); err != nil || command.ProcessState.ExitCode() != int(exitCodes[result.Status]) {
		t.Fatalf("exit %d, %v: %s", command.ProcessState.ExitCode(), err, output)
	}
	words := []string{string(result.Status)}
	if result.Error != nil {
		words = append(words, result.Error.Code)
	}
	for _, step := range result.Steps {
		words = append(words, step.Op+":"+step.Name)
	}
	return result, fmt.Sprintf("%s in %d", strings.Join(words, " "), result.Usage.Requests)
}

func TestATenFieldFormTakesTwoRequestsOnEitherRoute(t *testing.T) {
	page := `<form onsubmit="report([...new FormData(this).values()]); this.outerHTML = '<p>Thank you'; return false">`
	goal, rules := "Register with", slices.Concat(finishesAt("Thank you"), clicksOn("Register"))
	values := []string{"Kim", "Ray", "Oslo", "Norway", "Elm Road", "0150", "Acme", "Cook", "Tea", "Blue"}
	for i, value := range values {
		page += fmt.Sprintf(`<label>Field %d <input name="f%[1]d"></label>`, i)
		goal += fmt.Sprintf(" field %d %q,", i, value)
		rules = append(rules, modelRule{Question: fmt.Sprint("Field ", i), Pick: `"` + value + `"`})
	}
	router := serveModel(t, &modelserver.SystemOne{Key: "r-key", OpenRouter: true, Answer: modelserver.Script(rules...)})
	for _, env := range [][]string{typeSafeEnv(t, rules...), {"OPENROUTER_API_KEY=r-key", "OPENROUTER_BASE_URL=" + router + "/api"}} {
		site := testsite.Serve(t, page+"<button>Register</button></form>")
		result, summary := runGoal(t, env, site.URL, goal, "--verify", `[{"type": "text_contains", "text": "Thank you"}]`)
		if result.Status != agent.Done || !*result.Verified || result.Usage.Requests != 2 || result.Usage.CostUSD == 0 {
			t.Errorf("%s: %s", env[0], summary)
		}
		site.WantReports(t, strings.Join(values, ","))
	}
}

func TestRunsWithModels(t *testing.T) {
	const (
		typeNote = `{"op":"type","ref":"e1","text":"hi"}`
		send     = `{"op":"click","ref":"e2","text":""}`
		flipping = `<button onclick="out.textContent = out.textContent ? '' : 'shown'">Flip</button><button>Other</button><p id="out"></p>`
		counting = `<button onclick="out.textContent++">More</button><button>Other</button><p id="out">0</p>`
	)
	schema := filepath.Join(t.TempDir(), "schema.json")
	_ = os.WriteFile(schema, []byte(`{"type": "object", "required": ["hour"]}`), 0o600)
	unsure := []modelRule{{Question: "next", Pick: "click"}, {Question: "click", Pick: "Idle", RunnerUp: "Send", P: 0.51}}
	asks := append(finishesAt(""), modelRule{Question: "asks"}, modelRule{Question: "answer", Pick: "nine"})

	for name, c := range map[string]struct {
		page, goal string
		rules      []modelRule
		chat, more []string
		// want sums up the run, and shows is a part of its JSON.
		want, shows, report string
	}{
		"chat alone": {chat: []string{chatSays("continue", typeNote, send), chatSays("done")}, want: "done type:Note click:Send in 2", report: "sent:hi"},
		"chat passes the same gate": {
			page: strings.Replace(notePage, "Send", "Pay now", 1), chat: []string{chatSays("continue", send)}, want: "needs_confirmation needs_confirmation click:Pay now in 1",
		},
		"chat writes a text":           {rules: sendsNote("other"), chat: []string{`{"texts":["A poem"]}`}, want: "done type:Note click:Send in 3", report: "sent:A poem"},
		"a text that nobody can write": {rules: sendsNote("other"), want: "failed goal_not_reached in 2", shows: "TEXT_MODEL"},
		"chat takes over when Jev is unsure": {
			rules: append(finishesAt("Thank you"), unsure...), chat: []string{chatSays("continue", typeNote, send)}, want: "done type:Note click:Send in 4", report: "sent:hi",
		},
		"chat takes over when Jev is stuck": {rules: finishesAt("Thank you"), chat: []string{chatSays("continue", send)}, want: "done click:Send in 3", report: "sent:"},
		"chat takes over from a step with no effect": {
			rules: append(finishesAt("Thank you"), clicksOn("Idle")...), chat: []string{chatSays("continue", send)}, want: "done click:Idle click:Idle click:Send in 4", report: "sent:",
		},
		"sub-goals are remembered": {
			page: flipping, goal: "show it, then hide it, then stop", chat: []string{`{"parts":["It is shown","It is hidden"]}`},
			rules: slices.Concat([]modelRule{
				{State: `\nshown`, Question: "met_1"}, {State: `now: It is hidden`, Question: "met_2"}, {State: `now: It is hidden`, Question: "next", Pick: "finished"},
			}, clicksOn("Flip")),
			want: "done click:Flip click:Flip in 4",
		},
		"Jev picks a passage": {goal: "When does the desk open?", rules: asks, want: "done in 2", shows: `"answer":"The desk opens at nine."`},
		"chat returns data": {
			goal: "When does the desk open?", rules: asks, more: []string{"--schema", schema}, want: "done in 2", shows: `"data":{"hour":9}`,
			chat: []string{`{"found":true,"answer":"9","evidence":"opens at nine","data":{"hour":9}}`},
		},
		"data needs chat": {rules: asks, more: []string{"--schema", schema}, want: "unavailable model_unavailable in 0", shows: "TEXT_MODEL"},
		"irreversible":    {rules: append(clicksOn("Send"), modelRule{Question: "irreversible"}), want: "needs_confirmation needs_confirmation click:Send in 1"},
		"an unsent form is no ending": {
			rules: slices.Concat([]modelRule{{State: "not submitted", Question: "next", Pick: "click"}, {Question: "click", Pick: "Send"}, {Question: "Note", Pick: `"hi"`}}, finishesAt("")),
			want:  "done type:Note click:Send in 4", report: "sent:hi",
		},
		"an error is no ending": {
			page:  `<button onclick="out.textContent = 'Error: the note could not be saved'">Send</button><button>Idle</button><p id="out" role="alert" class="error"></p>`,
			rules: append(finishesAt("could not"), clicksOn("Send")...), want: "failed refused click:Send in 3", shows: "could not be saved",
		},
		"checks overrule done":      {rules: finishesAt(""), more: []string{"--verify", `[{"type":"title_matches","pattern":"Other"}]`}, want: "failed check_failed in 1"},
		"checks overrule giving up": {rules: unsure, more: []string{"--verify", `[{"type":"title_matches","pattern":"Notes"}]`}, want: "done in 2"},
		"a late page is read again": {
			page:  `<p>Loading…</p><script>setTimeout(() => document.body.innerHTML = '<p>Thank you', 700)</script>`,
			rules: finishesAt("Thank you"), want: "done in 1",
		},
		"a step with no effect is withdrawn": {rules: clicksOn("Idle"), want: "failed goal_not_reached click:Idle click:Idle in 3"},
		"a cycle ends":                       {page: flipping + "<button>Third</button>", rules: clicksOn("Flip"), want: "failed goal_not_reached click:Flip click:Flip click:Flip click:Flip click:Flip in 6"},
		"captcha":                            {rules: []modelRule{{Question: "blocked", Pick: "captcha"}}, want: "blocked needs_person in 1", shows: "CAPTCHA"},
		"second factor":                      {rules: []modelRule{{Question: "blocked", Pick: "second_factor"}}, want: "blocked needs_person in 1", shows: "one-time code"},
		"missing credentials": {
			page: `<form><label>Password <input type="password"></label><button>Enter</button></form>`, want: "blocked needs_person in 2", shows: "Password",
			rules: append(clicksOn("Enter"), modelRule{Question: "Password", Pick: "other"}), chat: []string{chatSays("gave_up")},
		},
		"limit on steps":   {page: counting, rules: clicksOn("More"), more: []string{"--max-steps", "2"}, want: "failed limit_reached click:More click:More in 3"},
		"limit on dollars": {page: counting, rules: clicksOn("More"), more: []string{"--max-cost", "0.000001"}, want: "failed limit_reached click:More in 1"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var env []string
			if c.rules != nil {
				env = typeSafeEnv(t, c.rules...)
			}
			if c.chat != nil {
				env = append(env, chatEnv(t, c.chat...)...)
			}
			site := testsite.Serve(t, cmp.Or(c.page, notePage))
			result, summary := runGoal(t, env, site.URL, cmp.Or(c.goal, `send "hi"`), c.more...)
			if summary != c.want {
				t.Errorf("got  %s (%v)\nwant %s", summary, result.Error, c.want)
			}
			printed, _ := json.Marshal(result)
			wantText(t, string(printed), c.shows)
			site.WantReports(t, strings.FieldsFunc(c.report, func(r rune) bool { return r == '\n' })...)
		})
	}
}

func stall(_ http.ResponseWriter, r *http.Request) {
	if _, _ = io.Copy(io.Discard, r.Body); r.Method == http.MethodPost {
		<-r.Context().Done()
	}
}

func TestTheTimeLimitCutsAModelShort(t *testing.T) {
	env := []string{"TYPESAFE_BASE_URL=" + serveModel(t, http.HandlerFunc(stall))}
	if _, summary := runGoal(t, env, testsite.Serve(t, notePage).URL, "send it", "--timeout", "2s"); summary != "failed timeout in 0" {
		t.Fatal(summary)
	}
}

func TestAFailingModelServiceKeepsTheStepsSoFar(t *testing.T) {
	for name, c := range map[string]struct {
		second http.HandlerFunc
		env    string
		shows  string
	}{
		"stalls": {second: stall, env: "JEV_MODEL_TIMEOUT=1500ms", shows: "did not answer"},
		"cuts its reply": {shows: "cut its reply", second: func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "99")
			_, _ = io.WriteString(w, `{"answers":`)
		}},
		"answers HTML": {shows: "HTML", second: func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>") }},
		"bad key":      {shows: "check TYPESAFE_API_KEY", second: (&modelserver.SystemOne{Key: "other"}).ServeHTTP},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			first := &modelserver.SystemOne{Key: "t-key", Answer: modelserver.Script(sendsNote(`"hi"`)...)}
			var posts atomic.Int32
			url := serveModel(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Method == http.MethodPost && posts.Add(1) > 1 {
					c.second(w, r)
				} else {
					first.ServeHTTP(w, r)
				}
			}))
			site := testsite.Serve(t, notePage)
			result, summary := runGoal(t, []string{"TYPESAFE_API_KEY=t-key", "TYPESAFE_BASE_URL=" + url, cmp.Or(c.env, "UNUSED=")}, site.URL, `send "hi"`)
			if summary != "unavailable model_unavailable type:Note click:Send in 1" {
				t.Fatal(summary, result.Error)
			}
			wantText(t, result.Error.Message+result.Error.Hint, c.shows)
			site.WantReports(t, "sent:hi")
		})
	}
}

func TestAModelNeverGetsASecret(t *testing.T) {
	site := testsite.Serve(t, `<form onsubmit="report(pw.value); this.outerHTML = '<p>Thank you, ' + pw.value; return false">
<label>Password <input id="pw" type="password"></label><button>Enter</button></form>`)
	answer := modelserver.Script(slices.Concat(finishesAt("Thank you"), clicksOn("Enter"), []modelRule{{Question: "Password", Pick: "{{PW}}"}})...)
	url := serveModel(t, &modelserver.SystemOne{Answer: func(state json.RawMessage, question modelserver.Question) modelserver.Answer {
		if sent := fmt.Sprint(string(state), question); strings.Contains(sent, "Heron-71") {
			t.Errorf("the model got %s", sent)
		}
		return answer(state, question)
	}})
	if _, summary := runGoal(t, []string{"TYPESAFE_BASE_URL=" + url, "MY_PW=Quartz-Heron-71"}, site.URL, "sign in", "--secret", "PW=MY_PW"); summary != "done type:Password click:Enter in 2" {
		t.Error(summary)
	}
	site.WantReports(t, "Quartz-Heron-71")
}
