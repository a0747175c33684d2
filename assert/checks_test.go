package assert_test

import (
	"strings"
	"testing"

	"jev/agent"
	"jev/agent/agenttest"
	"jev/assert"
	"jev/internal/testsite"
)

func decode(t *testing.T, text string) []assert.Check {
	t.Helper()
	checks, err := assert.Decode([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return checks
}

func TestEachCheckHoldsAndFails(t *testing.T) {
	site := testsite.Serve(t, `<title>Order 12 placed</title><h2>Thanks</h2><input aria-label="City" value="Oslo">
		<select aria-label="Size"><option value="s">Small</select><input type="checkbox" aria-label="Gift" checked>
		<ul><li>a<li>b</ul><p hidden>Secret sale</p><p style="margin-top: 4000px">Total: 40 EUR</p><iframe srcdoc="<p>In a frame"></iframe>
		<script>window.cart = 2; setTimeout(() => show("Late news"), 700)</script>`)
	session, _ := agenttest.Visit(t, agenttest.Launch(t, agent.Options{AllowJS: true}), site.URL+"?q=a%20b")
	for want, checks := range map[bool]string{
		true: `[{"type": "text_contains", "text": "total: 40"}, {"type": "text_contains", "text": "in a FRAME"}, {"type": "text_contains", "text": "Late news"},
			{"type": "text_contains", "text": "\\d+ eur", "regex": true}, {"type": "text_absent", "text": "Secret sale"},
			{"type": "url_matches", "url": "http://*/?q=*"}, {"type": "url_contains", "text": "q=a b"},
			{"type": "title_matches", "pattern": "order * placed"}, {"type": "title_matches", "text": "12"},
			{"type": "element_exists", "role": "heading", "name": "thank"}, {"type": "element_exists", "ref": "e1"}, {"type": "element_gone", "role": "dialog"},
			{"type": "value_equals", "name": "City", "value": "Oslo"}, {"type": "value_equals", "ref": 2, "value": "s"},
			{"type": "checked", "name": "Gift", "checked": true}, {"type": "count_at_least", "role": "listitem", "min": 2}, {"type": "js", "expr": "cart === 2"}]`,
		false: `[{"type": "text_contains", "text": "Secret sale"}, {"type": "text_absent", "text": "Total"}, {"type": "url_matches", "pattern": "q=*"},
			{"type": "url_contains", "text": "thanks"}, {"type": "title_matches", "pattern": "Invoice*"}, {"type": "element_exists", "role": "button", "name": "City"},
			{"type": "element_gone", "text": "Gift"}, {"type": "value_equals", "name": "City", "value": "oslo"}, {"type": "value_equals", "name": "Town", "value": ""},
			{"type": "checked", "name": "Gift", "state": false}, {"type": "checked", "name": "City", "state": false},
			{"type": "count_at_least", "role": "listitem", "min": 3}, {"type": "js", "expr": "cart - 2"}, {"type": "js", "expr": "missing.name"}]`,
	} {
		given := decode(t, checks)
		result := session.Assert(t.Context(), "", given)
		if len(result.Checks) != len(given) || *result.Verified != want {
			t.Fatalf("want %v: %+v", want, result)
		}
		for i, check := range result.Checks {
			if check.OK != want {
				t.Errorf("check %d is not %v: %+v", i, want, check)
			}
		}
	}
}

func TestBadChecksAreRefused(t *testing.T) {
	for _, def := range assert.Table.Defs() {
		decode(t, "["+def.Example+"]")
	}
	for checks, want := range map[string]string{
		`[]`: "empty", `[{"type": "text_absent", "text": ""}]`: `field "text"`, `[{"type": "text_contains", "text": " "}]`: "blank",
		`[{"type": "checked", "ref": "e1"}]`: `"state" is missing`, `[{"type": "text_absent", "text": "(", "regex": true}]`: "checks[0]",
	} {
		if _, err := assert.Decode([]byte(checks)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", checks, err, want)
		}
	}
}
