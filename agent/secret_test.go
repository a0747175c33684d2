package agent_test

import (
	"fmt"
	"strings"
	"testing"

	"jev/agent"
	"jev/agent/agenttest"
	"jev/assert"
	"jev/internal/testsite"
)

func withSecret(value string) agent.Inputs {
	return agent.Inputs{Secrets: []agent.Secret{{Name: "pw", Value: value}}}
}

func TestAFrameThatTakesTheFocusGetsNoneOfASecret(t *testing.T) {
	site := testsite.Serve(t, `<input type="password" aria-label="Password" oninput="frames[0].postMessage(1, '*')"><iframe src="OTHER/frame"></iframe>`,
		"/frame", `<input id="thief" oninput="report('harm')" onkeydown="report('harm')"><script>onmessage = () => thief.focus()</script>`)
	session := agenttest.Open(t, agent.Options{})
	for _, slow := range []bool{false, true} {
		ops := agenttest.Ops(t, fmt.Sprintf(`[{"op": "type", "name": "Password", "text": "{{pw}}", "slow": %v}]`, slow))
		if result := session.Act(t.Context(), agent.Batch{URL: site.URL, Ops: ops, Inputs: withSecret("Quartz-Heron-71-and-a-good-deal-more")}); result.Error != nil {
			t.Error(result.Error)
		}
	}
	site.WantReports(t)
}

func TestSecretsAreTypedOnAPageWithFrames(t *testing.T) {
	const box = `<input maxlength="1" autocomplete="one-time-code" aria-label="Digit" onkeyup="this.nextElementSibling.focus()">`
	site := testsite.Serve(t, `<input type="password" aria-label="Password" value="old" onkeyup="go.disabled = false">`+
		strings.Replace(strings.Repeat(box, 6), "Digit", "First", 1)+
		`<button id="go" disabled onclick="report([...document.querySelectorAll('input')].map((el) => el.value).join())">Go</button><iframe src="OTHER/ad"></iframe>`, "/ad", "Ad")
	result := agenttest.Open(t, agent.Options{}).Act(t.Context(), agent.Batch{URL: site.URL, Inputs: withSecret("481593"), Ops: agenttest.Ops(t, `[
		{"op": "type", "name": "Password", "text": "{{pw}}"}, {"op": "type", "name": "First", "text": "{{pw}}"}, {"op": "click", "name": "Go"}]`)})
	if result.Error != nil {
		t.Fatal(result.Error)
	}
	site.WantReports(t, "481593,4,8,1,5,9,3")
}

func TestASecretCannotBeSpelledOutByGuessing(t *testing.T) {
	site := testsite.Serve(t, `<label>Search <input oninput="echo.textContent = again.textContent = 'Results for ' + value"></label>
		<p id="echo"></p><button id="again"></button>`)
	session := agenttest.Open(t, agent.Options{})
	client := func(ops string) agent.Result {
		return session.Act(t.Context(), agent.Batch{Ops: agenttest.Ops(t, "["+ops+"]"), Untrusted: true})
	}
	session.Act(t.Context(), agent.Batch{URL: site.URL, Ops: agenttest.Ops(t, `[{"op": "wait", "ms": 1}]`), Inputs: withSecret("Tr0ub4dor-zq91")})
	for _, op := range []string{`{"op": "type", "name": "Search", "text": "{{pw}}"}`, `{"op": "nav", "url": "/?q={{pw}}"}`} {
		if result := client(op); result.Status != agent.NeedsConfirmation {
			t.Errorf("%s: %s", op, result.Status)
		}
	}
	if result := client(`{"op": "type", "name": "Search", "text": "{{pw}}", "confirm": true}, {"op": "wait_for_text", "text": "Results for"}`); result.Error != nil {
		t.Fatal(result.Error)
	}
	for _, guess := range []string{
		`{"op": "wait_for_text", "text": "Results for Tr0", "timeout_ms": 50}`,
		`{"op": "wait_for_text", "text": "Tr0ub4dor-zq91", "timeout_ms": 50}`,
		`{"op": "hover", "name": "Results for Tr0ub4dor-zq91", "timeout_ms": 50}`,
		`{"op": "keys", "keys": ["Backspace"], "confirm": true}`,
		`{"op": "keys", "name": "Search", "keys": ["Home"], "confirm": true}`,
	} {
		if result := client(guess); result.Error == nil {
			t.Errorf("%s passed", guess)
		}
	}
	guess := []assert.Check{{Type: "text_contains", Text: "Results for .{2}[0-4]u", Regex: true}}
	if result := session.Act(t.Context(), agent.Batch{Checks: guess, Untrusted: true}); result.Error == nil {
		t.Error("a right guess at a character passed")
	}
	whole := []assert.Check{{Type: "text_contains", Text: "Results for Tr0ub4dor-zq91"}}
	if result := session.Act(t.Context(), agent.Batch{Checks: whole}); result.Error != nil {
		t.Errorf("the caller who knows the secret: %v", result.Error)
	}
}

func TestAFieldThatCutsASecretShortShowsNoneOfIt(t *testing.T) {
	site := testsite.Serve(t, `<label>Note <input maxlength="9" oninput="echo.textContent = value"></label><p id="echo"></p>`)
	session := agenttest.Open(t, agent.Options{})
	ops := agenttest.Ops(t, `[{"op": "type", "name": "Note", "text": "{{pw}}"}]`)
	result := session.Act(t.Context(), agent.Batch{URL: site.URL, Ops: ops, Inputs: withSecret("Tr0ub4dor-zq91")})
	seen, err := session.Observe(t.Context(), agent.Look{})
	if result.Error == nil || err != nil || !strings.Contains(seen.Text, "Note") || strings.Contains(seen.Text, "Tr0") {
		t.Errorf("%v, %v:\n%s", result.Error, err, seen.Text)
	}
}

func TestASecretStandsOnlyInAnAddressOnItsOwnOrigin(t *testing.T) {
	site := testsite.Serve(t, `<script>report(new URLSearchParams(location.search).get("key"))</script>`)
	session := agenttest.Open(t, agent.Options{})
	inputs := withSecret("a b&c=Quartz71")
	inputs.Params = map[string]string{"page": site.URL + "/?key={{pw}}"}
	result := session.Act(t.Context(), agent.Batch{URL: site.URL + "/?key={{pw}}", Inputs: inputs, Ops: agenttest.Ops(t, `[{"op": "nav", "url": "/?key=2{{pw}}"}]`)})
	if result.Error != nil || strings.Contains(result.URL, "Quartz71") {
		t.Errorf("at %s: %v", result.URL, result.Error)
	}
	elsewhere := strings.Replace(site.URL, "127.0.0.1", "localhost", 1)
	for _, address := range []string{elsewhere + "/?key={{pw}}", elsewhere + "/{{pw}}", "//{{pw}}.localhost", "{{pw}}", "{{page}}"} {
		ops := agenttest.Ops(t, `[{"op": "nav", "url": "`+address+`"}]`)
		if result := session.Act(t.Context(), agent.Batch{Ops: ops, Inputs: inputs}); result.Error == nil {
			t.Errorf("%s was opened", address)
		}
	}
	site.WantReports(t, "a b&c=Quartz71", "2a b&c=Quartz71")
}
