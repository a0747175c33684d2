package agent_test

import (
	"fmt"
	"strings"
	"testing"

	"jev/agent"
	"jev/agent/agenttest"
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
