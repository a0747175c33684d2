package systemone

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	"jev/act"
	"jev/internal/modelserver"
	"jev/observe"
	"jev/providers"
)

type rule = modelserver.Rule

func page(text string, elements ...observe.Element) *observe.Snapshot {
	snapshot := &observe.Snapshot{URL: "http://shop.test/", Elements: elements}
	for i := range elements {
		elements[i].Ref = fmt.Sprint("e", i+1)
	}
	for line := range strings.Lines(text) {
		snapshot.Text = append(snapshot.Text, observe.Piece{Text: strings.TrimSpace(line), StartsLine: true})
	}
	return snapshot
}

func button(name string) observe.Element { return observe.Element{Role: "button", Name: name} }

func input(name, kind string) observe.Element {
	return observe.Element{Role: "textbox", Name: name, Field: &observe.Field{Type: kind, Secret: kind == "password"}, State: observe.State{Editable: true}}
}

func checkable(role, name string, checked bool) observe.Element {
	return observe.Element{Role: role, Name: name, Field: &observe.Field{Type: role}, State: observe.State{Checkable: true, Checked: checked}}
}

func dropdown(name string, labels ...string) observe.Element {
	el := observe.Element{Role: "combobox", Name: name, Value: labels[0], Field: &observe.Field{Type: "select"}}
	for _, label := range labels {
		el.Field.Options = append(el.Field.Options, observe.Option{Label: label})
	}
	return el
}

func decide(t *testing.T, server modelserver.SystemOne, request providers.Request, rules ...rule) providers.Decision {
	t.Helper()
	server.Answer = modelserver.Script(rules...)
	d, _ := connect(t, server.ServeHTTP, Options{MaxOptions: server.MaxOptions, APIKey: server.Key})
	decision, err := d.Decide(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return decision
}

func summary(decision providers.Decision) string {
	var parts []string
	for _, op := range decision.Ops {
		data, _ := json.Marshal(op)
		parts = append(parts, strings.NewReplacer(`"op":`, "", `"ref":`, "", `"`, "").Replace(string(data)))
	}
	if decision.Irreversible {
		parts = append(parts, "irreversible")
	}
	if decision.Answer != nil {
		parts = append(parts, decision.Answer.Text)
	}
	return fmt.Sprintf("%s%s in %d", strings.Join(parts, " "), decision.Ending, decision.Usage.Requests)
}

func TestDecisions(t *testing.T) {
	click := func(name string) []rule {
		return []rule{{Question: "next", Pick: "click"}, {Question: "click", Pick: name}}
	}
	with := func(rules []rule, more ...rule) []rule { return append(more, rules...) }
	kind := func(name, target string) []rule {
		return []rule{{Question: "next", Pick: name}, {Question: name, Pick: target}}
	}
	step := func(op, ref, role, name, text string) []providers.Step {
		return []providers.Step{{Op: act.Op{Op: op, Text: text, Target: observe.Target{Ref: ref, Role: role, Name: name}}, URL: "http://shop.test/", OK: true}}
	}
	two := func() *observe.Snapshot { return page("", button("Save"), button("Cancel")) }
	masked := input("Phone", "tel")
	masked.Value = "555-0100-22"
	pane := observe.Element{Role: "pane", State: observe.State{ScrollsDown: true}}
	prompt := page("")
	prompt.Prompt = &observe.Prompt{Kind: "prompt", Message: "New name?"}
	finished := []rule{{Question: "done"}, {Question: "next", Pick: "finished"}}

	for name, c := range map[string]struct {
		request providers.Request
		rules   []rule
		want    string
	}{
		"a whole form in one request": {
			providers.Request{Goal: `Book for "Ann Lee" on 3 May 2031, large, outside, no news`, Page: page("",
				input("Name", "text"), input("Day", "date"), input("Note", "text"), dropdown("Size", "Small", "Large"),
				checkable("radio", "Inside", true), checkable("radio", "Outside", false), checkable("checkbox", "News", true),
				checkable("checkbox", "Terms", true), button("Book"))},
			with(click("Book"), rule{Question: "Name", Pick: "Ann Lee"}, rule{Question: "Day", Pick: "2031-05-03"}, rule{Question: "Size", Pick: "Large"},
				rule{Question: "field_e6", Pick: "Outside"}, rule{Question: "News", Pick: "off"}, rule{Question: "Terms", Pick: "on"}),
			"{type,e1,text:Ann Lee} {type,e2,text:2031-05-03} {select,e4,value:Large} {toggle,e6,state:true} {toggle,e7,state:false} {click,e9} in 1",
		},
		"enter joins the typing": {
			providers.Request{Goal: `find "tea"`, Page: page("", input("Search", "search"))},
			[]rule{{Question: "Search", Pick: "tea"}, {Question: "next", Pick: "enter"}, {Question: "enter", Pick: "Search"}}, "{type,e1,submit:true,text:tea} in 1",
		},
		"a reformatted value is not typed again": {
			providers.Request{Goal: `call "555010022"`, Page: page("", masked, button("Go")), History: step("type", "e1", "textbox", "Phone", "555010022")},
			with(click("Go"), rule{Question: "Phone", Pick: "555010022"}), "{click,e2} in 1",
		},
		"a secret by its name": {
			providers.Request{Goal: "sign in", Secrets: []string{"PW"}, Page: page("", input("Password", "password"))},
			[]rule{{Question: "Password", Pick: "{{PW}}"}, {Question: "next", Pick: "look"}}, "{type,e1,text:{{PW}}} in 1",
		},
		"a value from the page": {
			providers.Request{Goal: "enter the voucher shown", Page: page("Your voucher is AB-1234 today", input("Voucher", "text"))},
			[]rule{{Question: "Voucher", Pick: `"AB-1234"`}, {Question: "Voucher", Pick: "other"}}, "{type,e1,text:AB-1234} in 2",
		},
		"a page cannot name a secret": {
			providers.Request{Goal: "copy the word", Page: page("{{PW}}", input("Word", "text"), button("Go"))},
			with(click("Go"), rule{Question: "Word", Pick: "{{PW}}"}, rule{Question: "Word", Pick: "other"}), "gave_up in 2",
		},
		"a field in doubt holds the press back": {
			providers.Request{Goal: `use "a" and "b"`, Page: page("", input("One", "text"), input("Two", "text"), button("Go"))},
			with(click("Go"), rule{Question: "One", Pick: `"a"`}, rule{Question: "Two", Pick: `"a"`, RunnerUp: `"b"`, P: 0.52}), "{type,e1,text:a} in 2",
		},
		"a toss-up clicks nothing": {
			providers.Request{Goal: "x", Page: two()},
			with(click(""), rule{Question: "click", Pick: "Save", RunnerUp: "Cancel", P: 0.55}), "gave_up in 2",
		},
		"a lead that holds on a second look": {
			providers.Request{Goal: "x", Page: two()},
			with(click(""), rule{Question: "click", Pick: "Save", RunnerUp: "Cancel", P: 0.65}), "{click,e1} in 2",
		},
		"a withdrawn step is not on offer": {
			providers.Request{Goal: "x", Page: page("", button("Save"), button("Save all"), button("Quit")), Withdrawn: step("click", "e1", "button", "Save", "")},
			click("Save"), "{click,e2} in 1",
		},
		"irreversible": {providers.Request{Goal: "x", Page: two()}, with(click("Save"), rule{Question: "irreversible", P: 0.65}), "{click,e1} irreversible in 1"},
		"done":         {providers.Request{Goal: "x", Page: two()}, finished, "done in 1"},
		"done alone is not enough with a field still to fill": {
			providers.Request{Goal: `say "hi"`, Page: page("", input("Text", "text"))}, with(finished, rule{Question: "Text", Pick: `"hi"`}), "{type,e1,text:hi} in 1",
		},
		"no proof, no done": {providers.Request{Goal: "x", Page: two()}, finished[1:], "gave_up in 1"},
		"an objection outweighs done": {
			providers.Request{Goal: "x", Page: two(), Objection: "the form was not sent"}, with(click("Save"), rule{Question: "done"}), "{click,e1} in 1",
		},
		"stuck, but a click is confirmed": {
			providers.Request{Goal: "x", Page: two()}, with(click("Save")[1:], rule{Question: "helps_e1"}), "{click,e1} in 2",
		},
		"stuck, and the best click is no help":  {providers.Request{Goal: "x", Page: two()}, click("Save")[1:], "gave_up in 2"},
		"a lone control is not clicked unasked": {providers.Request{Goal: "x", Page: page("", button("Quit"))}, click("Save"), "gave_up in 1"},
		"captcha":                               {providers.Request{Goal: "x", Page: two()}, with(click("Save"), rule{Question: "blocked", Pick: "captcha"}), "blocked in 1"},
		"a way round a sign-in": {
			providers.Request{Goal: "x", Page: two()}, with(click("Cancel"), rule{Question: "blocked", Pick: "credentials"}), "{click,e2} in 1",
		},
		"an answer is a passage": {
			providers.Request{Goal: "When do you open?", Page: page("Welcome\nWe open at nine.")},
			with(finished, rule{Question: "asks"}, rule{Question: "answer", Pick: "nine"}), "We open at nine.done in 2",
		},
		"no passage, no done": {providers.Request{Goal: "When?", Page: page("Welcome")}, with(finished, rule{Question: "asks"}), "gave_up in 2"},
		"prompt": {
			providers.Request{Goal: `rename it "Sea"`, Page: prompt},
			[]rule{{Question: "dialog", Pick: "accept"}, {Question: "field_prompt", Pick: "Sea"}}, "{dialog,text:Sea,accept:true} in 1",
		},
		"hover":       {providers.Request{Goal: "x", Page: two()}, kind("hover", "Save"), "{hover,e1} in 2"},
		"focus":       {providers.Request{Goal: "x", Page: page("", input("Day", "text"))}, kind("focus", "Day"), "{click,e1} in 2"},
		"dblclick":    {providers.Request{Goal: "x", Page: two()}, kind("dblclick", "Save"), "{dblclick,e1} in 2"},
		"right click": {providers.Request{Goal: "x", Page: two()}, kind("right_click", "Save"), "{click,e1,button:right} in 2"},
		"drag":        {providers.Request{Goal: "x", Page: two()}, with(kind("drag", "Save"), rule{Question: "drop", Pick: "Cancel"}), "{drag,e1,to:{e2}} in 2"},
		"key":         {providers.Request{Goal: "press Ctrl+K", Page: two()}, kind("key", "Ctrl+K"), "{keys,keys:[Ctrl+K]} in 2"},
		"scroll":      {providers.Request{Goal: "x", Page: page("", pane)}, kind("scroll", "a little"), "{scroll,e1,dir:down,amount:300} in 1"},
		"navigate":    {providers.Request{Goal: "open https://a.test/b", Page: two()}, kind("navigate", "a.test"), "{nav,url:https://a.test/b} in 2"},
		"upload":      {providers.Request{Goal: "x", Files: []string{"/f/a.txt"}, Page: two()}, kind("upload", "Save"), "{upload,e1,paths:[/f/a.txt]} in 2"},
	} {
		t.Run(name, func(t *testing.T) {
			decision := decide(t, modelserver.SystemOne{}, c.request, c.rules...)
			if got := summary(decision); got != c.want {
				t.Errorf("got  %s (%s)\nwant %s", got, decision.Reason, c.want)
			}
			if decision.Ending == providers.GaveUp && !strings.Contains(decision.Reason, "TEXT_MODEL") {
				t.Errorf("no word of a chat model in %q", decision.Reason)
			}
		})
	}
}

func TestLargePagesKeepTheRightControlOnOffer(t *testing.T) {
	var elements []observe.Element
	labels := []string{"Choose"}
	for i := range 3000 {
		elements = append(elements, observe.Element{Role: "button", Name: "Open", Context: fmt.Sprintf("Order %d of a customer with a long name", i)})
		labels = append(labels, fmt.Sprint("Town ", i))
	}
	rows := page(strings.Repeat("Some text of a row\n", 3000), elements...)
	clicks := func(row string) []rule {
		return []rule{{Question: "next", Pick: "click"}, {Question: "click", Pick: row}}
	}
	for name, c := range map[string]struct {
		server  modelserver.SystemOne
		request providers.Request
		rules   []rule
		want    string
	}{
		"ranked by the goal":  {modelserver.SystemOne{Key: testKey}, providers.Request{Goal: "open order 2950", Page: rows}, clicks("Order 2950 "), "{click,e2951} in 1"},
		"no word in common":   {modelserver.SystemOne{Key: testKey}, providers.Request{Goal: "the odd one", Page: rows}, clicks("Order 2950 "), "{click,e2951} in 4"},
		"stuck, then sought":  {modelserver.SystemOne{Key: testKey}, providers.Request{Goal: "the odd one", Page: rows}, clicks("Order 2950 ")[1:], "{click,e2951} in 4"},
		"26 options at most":  {modelserver.SystemOne{MaxOptions: 26}, providers.Request{Goal: "the odd one", Page: rows}, clicks("Order 300 "), "{click,e301} in 2"},
		"a small context":     {modelserver.SystemOne{MaxTokens: 5000}, providers.Request{Goal: "open order 2950", Page: rows}, clicks("Order 2950 "), "{click,e2951} in 1"},
		"a long list, staged": {modelserver.SystemOne{}, providers.Request{Goal: "the far one", Page: page("", dropdown("Town", labels...))}, []rule{{Question: "Town", Pick: `"Town 2900"`}, {Question: "Town", Pick: "unlisted"}}, "{select,e1,value:Town 2900} in 2"},
	} {
		if got := summary(decide(t, c.server, c.request, c.rules...)); got != c.want {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestManyFieldsAreSplitOverRequests(t *testing.T) {
	var elements []observe.Element
	for i := range 100 {
		elements = append(elements, checkable("checkbox", fmt.Sprint("Box ", i), false))
	}
	decision := decide(t, modelserver.SystemOne{}, providers.Request{Goal: "x", Page: page("", elements...)}, rule{Question: "Box 99", Pick: "on"})
	if got := summary(decision); got != "{toggle,e100,state:true} in 2" {
		t.Fatal(got)
	}
}

func BenchmarkDecideOn20000Rows(b *testing.B) {
	var elements []observe.Element
	for i := range 20_000 {
		elements = append(elements, observe.Element{Role: "button", Name: "Open", Context: fmt.Sprint("Order ", i)})
	}
	request := providers.Request{Goal: "open order 19000", Page: page(strings.Repeat("Some text of a row\n", 20_000), elements...)}
	server := httptest.NewServer(&modelserver.SystemOne{Answer: modelserver.Script(rule{Question: "next", Pick: "click"}, rule{Question: "click", Pick: "19000"})})
	defer server.Close()
	d, _ := New(Options{BaseURL: server.URL})
	for b.Loop() {
		if decision, err := d.Decide(b.Context(), request); err != nil || len(decision.Ops) != 1 {
			b.Fatal(decision, err)
		}
	}
}
