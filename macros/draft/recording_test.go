package draft_test

import (
	"encoding/json"
	"strings"
	"testing"

	"jev/act"
	"jev/assert"
	"jev/macros/draft"
	"jev/observe"
)

// form is a page of the elements, and performs ops on them by name.
type form []observe.Element

func (f form) do(op act.Op) draft.Performed {
	page := &observe.Snapshot{Elements: f}
	for i := range f {
		if f[i].Ref = "e" + string(rune('1'+i)); f[i].Name == op.Name {
			op.Target = observe.Target{Ref: f[i].Ref}
			return draft.Performed{Op: op, Page: page, Element: &f[i], IntoSecret: f[i].Field != nil && f[i].Field.Secret}
		}
	}
	return draft.Performed{Op: op, Page: page}
}

func (f form) enter(name, text string) draft.Performed {
	return f.do(act.Op{Op: "type", Target: observe.Target{Name: name}, Text: text})
}

func (f form) press(name string) draft.Performed {
	return f.do(act.Op{Op: "click", Target: observe.Target{Name: name}, Confirm: true})
}

func decided(steps ...draft.Performed) []draft.Performed {
	for i := range steps {
		steps[i].Decided = true
	}
	return steps
}

func field(name string, kind observe.Field) observe.Element {
	return observe.Element{Role: "textbox", Name: name, Field: &kind, State: observe.State{Editable: true}}
}

var page = form{
	field("City", observe.Field{}), field("Note", observe.Field{}), field("E-mail address", observe.Field{}),
	field("Password", observe.Field{Secret: true}), field("Start", observe.Field{Type: "date"}),
	{Role: "button", Name: "Search now"},
	{Role: "link", Name: "Visit Reading"},
	{Role: "checkbox", Name: "Gift", State: observe.State{Checkable: true, Checked: true}},
	{Role: "combobox", Name: "Size", Field: &observe.Field{Options: []observe.Option{{Label: "Small", Value: "0"}}}},
}

func TestRecordingBlanksValuesOnlyWhereTheyAreMeant(t *testing.T) {
	type values = map[string]string
	for name, c := range map[string]struct {
		draft.Recording
		has, lacks []string
	}{
		"whole words only": {
			Recording: draft.Recording{Params: values{"city": "Bern"}, Steps: []draft.Performed{
				page.enter("City", "Bern"), page.enter("Note", "To Bern, for Bernard at bern@x.test and Bern-Ost"),
			}},
			has: []string{`"text":"{{city}}"`, "To {{city}}, for Bernard at bern@x.test and Bern-Ost"},
		},
		"a slight value is not looked for in other text": {
			Recording: draft.Recording{Params: values{"n": "4"}, Steps: []draft.Performed{page.enter("City", "4"), page.enter("Note", "4 Mill Lane")}},
			has:       []string{`"text":"{{n}}"`, "4 Mill Lane"},
		},
		"a part of a figure": {
			Recording: draft.Recording{Params: values{"n": "200"}, Steps: []draft.Performed{page.enter("Note", "200 of 1,200 or 200.50")}},
			has:       []string{"{{n}} of 1,200 or 200.50"},
		},
		"a name that holds a typed word by chance": {
			Recording: draft.Recording{Params: values{"q": "Search"}, Steps: []draft.Performed{page.enter("Note", "Search"), page.press("Search now")}},
			has:       []string{`"name":"Search now"`},
		},
		"names, addresses and checks": {
			Recording: draft.Recording{
				URL: "http://Reading.test:8080/Reading/map?q=a+%26+b&p=8080", Params: values{"town": "Reading", "q": "a & b", "p": "8080"},
				Steps: []draft.Performed{page.press("Visit Reading")}, Checks: []assert.Check{{Type: "text_contains", Text: "Welcome to Reading"}},
			},
			has:   []string{`http://Reading.test:8080/{{town}}/map?q={{q}}\u0026p={{p}}`, "Visit {{town}}", "Welcome to {{town}}"},
			lacks: []string{"confirm", `"ref"`},
		},
		"a written param is looked for nowhere else": {
			Recording: draft.Recording{
				URL: "http://x.test/York", Params: values{"city": "York", "n": "1"},
				Steps: []draft.Performed{
					page.enter("City", "{{city}}"), page.enter("Note", "York Road"), page.enter("Note", "{{n}}"), page.enter("Start", "1"),
				},
			},
			has: []string{`x.test/York"`, `"text":"York Road"`, `"name":"Start","text":"1"`},
		},
		"a decider's text is traced to its place in the goal": {
			Recording: draft.Recording{
				Goal: "Type {{n}} in City, 1 in Start and Trip to {{to}} in Note", Params: values{"n": "1", "to": "Oz"}, ParamsFromGoal: true,
				Steps: decided(page.enter("City", "1"), page.enter("Start", "1"), page.enter("Note", "Trip to Oz")),
			},
			has: []string{`"name":"City","text":"{{n}}"`, `"name":"Start","text":"1"`, `"text":"Trip to {{to}}"`},
		},
		"equal values go by the field's name": {
			Recording: draft.Recording{Params: values{"city": "Same", "note": "Same"}, Steps: []draft.Performed{page.enter("Note", "Same"), page.enter("City", "Same")}},
			has:       []string{`"name":"Note","text":"{{note}}"`, `"name":"City","text":"{{city}}"`},
		},
		"values from a goal": {
			Recording: draft.Recording{Goal: "Invite kim@x.test from 2026-03-04, size small", ParamsFromGoal: true, Steps: []draft.Performed{
				page.enter("E-mail address", "kim@x.test"), page.enter("Start", "2026-03-04"), page.enter("Note", "Hello"),
				page.do(act.Op{Op: "select", Target: observe.Target{Name: "Size"}, Value: "0"}),
			}},
			has: []string{
				"Invite {{email_address}} from {{start}}, size {{size}}", `"text":"Hello"`,
				`"params":[{"name":"email_address"},{"name":"start","type":"date"},{"name":"size"}]`,
			},
		},
		"text typed into a secret field": {
			Recording: draft.Recording{Goal: "Sign in with hunter22!", URL: "http://x.test/?p=hunter22%21", ParamsFromGoal: true, Steps: []draft.Performed{
				page.enter("Password", "hunter22!"), page.enter("Note", "xhunter22!x"),
			}},
			has: []string{`"secrets":["password"]`, "Sign in with {{password}}"}, lacks: []string{"hunter22", `"params"`},
		},
		"a token in an address": {
			Recording: draft.Recording{
				URL:  "https://ann:pw12@x.test/a?key=PROJ-12&access_token=abc123&id=1fZq8Xk2LmN4pQ7rS9tU3vW5yA&t=9fQ2x7Lk0aZ3mB8cR1vT6nW4e#sig=zz99",
				Goal: "Open it with abc123", Steps: []draft.Performed{page.press("Search now")},
			},
			has:   []string{"https://x.test/a?key=PROJ-12", "id=1fZq8", `"secrets":["access_token","t","sig"]`},
			lacks: []string{"abc123", "9fQ2x7", "zz99", "pw12"},
		},
		"a flow keeps its structure, and no approval or password": {
			Recording: draft.Recording{Steps: []draft.Performed{{
				Op: act.Op{Op: "each", Do: []act.Op{
					{Op: "type", Target: observe.Target{Name: "Password"}, Text: "hunter22!"},
					{Op: "click", Target: observe.Target{Name: "Search now"}, Confirm: true},
				}},
				Inner: map[string]draft.Performed{"do.1": page.enter("Password", "hunter22!"), "do.2": page.press("Search now")},
			}}},
			has: []string{`"do":[{"op":"type","name":"Password","text":"{{password}}","context":{`}, lacks: []string{"hunter22", "confirm"},
		},
		"a param typed into a secret field": {
			Recording: draft.Recording{Params: values{"pw": "hunter22"}, Steps: []draft.Performed{page.enter("Password", "{{pw}}")}},
			has:       []string{`"secrets":["pw"]`}, lacks: []string{"hunter22", `"params"`},
		},
		"a flip becomes a state, and a value a label": {
			Recording: draft.Recording{Steps: []draft.Performed{page.press("Gift"), page.do(act.Op{Op: "select", Target: observe.Target{Name: "Size"}, Value: "0"})}},
			has:       []string{`"op":"toggle","role":"checkbox","name":"Gift","state":false`, `"value":"Small"`},
		},
	} {
		c.Name = "m"
		made := must(c.Draft())
		if err := made.Macro.Validate(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		got := string(must(json.Marshal(made.Macro)))
		for _, text := range c.has {
			if !strings.Contains(got, text) {
				t.Errorf("%s: no %s in %s", name, text, got)
			}
		}
		for _, text := range c.lacks {
			if strings.Contains(got, text) {
				t.Errorf("%s: %s is in %s", name, text, got)
			}
		}
	}
}

func TestAValueWithTwoReadingsFailsAndStaysFixed(t *testing.T) {
	type values = map[string]string
	both := func(city, note string) []draft.Performed {
		return []draft.Performed{page.enter("City", city), page.enter("Note", note)}
	}
	for want, recording := range map[string]draft.Recording{
		`n stands in step 1 (type "City") and in step 2 (type "Note")`: {Params: values{"n": "1"}, Steps: both("1", "1")},
		`city stands in step 1 (type "City") and in step 2`:            {Params: values{"city": "York"}, Steps: both("York", "York Road")},
		"id stands in the start URL and in step 1":                     {URL: "http://x.test/42", Params: values{"id": "42"}, Steps: both("42", "")},
		"a and b have the same value":                                  {Params: values{"a": "Same", "b": "Same"}, Steps: both("Same", "Same")},
		"could be the goal's {{n}} or its 1": {
			Goal: "Enter {{n}} and 1", Params: values{"n": "1"}, Steps: decided(both("1", "1")...),
		},
	} {
		recording.Name = "m"
		kept, err := recording.Draft()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
		if len(kept.Macro.Steps) != 2 || kept.Macro.Steps[0].Op.Text != recording.Steps[0].Op.Text || kept.Macro.Placeholders() != nil {
			t.Errorf("%s: what is kept is %+v", want, kept.Macro)
		}
	}
}

func TestRecordingWarnsOfWhatWillNotReplay(t *testing.T) {
	twins := form{{Role: "button", Name: "Go"}, {Ref: "e2", Role: "button", Name: "Go"}}
	made := must(draft.Recording{Name: "m", Params: map[string]string{"idle": "nowhere"}, Steps: []draft.Performed{twins.press("Go")}}.Draft())
	if got := strings.Join(made.Warnings, "\n"); !strings.Contains(got, "step 1 will not replay") || !strings.Contains(got, "value of idle") {
		t.Errorf("warnings: %s", got)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
