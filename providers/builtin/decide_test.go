package builtin_test

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"testing"

	"jev/act"
	"jev/observe"
	"jev/providers"
	"jev/providers/builtin"
)

func formPage() *observe.Snapshot {
	text := observe.State{Editable: true}
	page := &observe.Snapshot{Title: "Account", Elements: []observe.Element{
		{Role: "textbox", Name: "User name", Form: 1, Field: &observe.Field{Type: "text"}, State: text},
		{Role: "textbox", Name: "Password", Form: 1, Field: &observe.Field{Type: "password", Secret: true}, State: text},
		{Role: "textbox", Name: "Note", Form: 1, Field: &observe.Field{Type: "textarea"}, State: text},
		{Role: "textbox", Name: "When", Form: 1, Field: &observe.Field{Type: "datetime-local"}, State: text},
		{Role: "combobox", Name: "Size", Form: 1, Field: &observe.Field{Type: "select", Options: []observe.Option{{Label: "2"}, {Label: "Extra large"}, {}}}},
		{Role: "checkbox", Name: "Do not call", Form: 1, Field: &observe.Field{Type: "checkbox"}, State: observe.State{Checkable: true}},
		{Role: "file", Name: "Receipt", Form: 1, Field: &observe.Field{Type: "file"}},
		{Role: "button", Name: "Save", Form: 1, State: observe.State{Submits: true}},
		{Role: "button"},
		{Role: "link", Name: "Next", Href: "/2"},
		{Role: "option", Name: "Card", State: observe.State{Draggable: true}},
	}}
	for i := range page.Elements {
		page.Elements[i].Ref = "e" + strconv.Itoa(i+1)
	}
	return page
}

// play runs a goal on a page that never changes, taking every op for a success.
func play(t *testing.T, d providers.Decider, request providers.Request) (ops []act.Op, last providers.Decision) {
	for range 200 {
		var err error
		if last, err = d.Decide(t.Context(), request); err != nil {
			t.Fatal(err)
		}
		if last.Ending != providers.Continue {
			return ops, last
		}
		if err := act.Validate(last.Ops); err != nil || len(last.Ops) == 0 {
			t.Fatalf("%q gives the ops %+v: %v", request.Goal, last.Ops, err)
		}
		for _, op := range last.Ops {
			request.History = append(request.History, providers.Step{Op: op, OK: true, Changed: true})
		}
		ops, request.Memo = append(ops, last.Ops...), last.Memo
	}
	t.Fatalf("%q never ends", request.Goal)
	return nil, last
}

func TestParamsSecretsAndFilesFindTheirFields(t *testing.T) {
	ops, last := play(t, builtin.New(), providers.Request{
		Goal: "Attach bill.pdf as the receipt and save", Page: formPage(),
		Params: map[string]string{"user_name": "kim"}, Secrets: []string{"PASSWORD", "API_TOKEN"}, Files: []string{"/tmp/in/bill.pdf"},
	})
	var got []string
	for _, op := range ops {
		got = append(got, op.Op+" "+op.Ref+" "+op.Text+strings.Join(op.Paths, ""))
	}
	want := []string{"upload e7 /tmp/in/bill.pdf", "type e1 kim", "type e2 {{PASSWORD}}", "click e8 "}
	if !slices.Equal(got, want) || last.Ending != providers.Done {
		t.Errorf("got %q and then %q (%s), want %q", got, last.Ending, last.Reason, want)
	}
}

func TestASecretsNameIsNoLabel(t *testing.T) {
	ops, last := play(t, builtin.New(), providers.Request{
		Goal: "Enter {{PASSWORD}} as Password and click Save", Page: formPage(), Secrets: []string{"PASSWORD"},
	})
	if len(ops) != 2 || ops[0].Text != "{{PASSWORD}}" {
		t.Errorf("got %+v: %s", ops, last.Reason)
	}
}

func TestGivingUpNamesWhatIsLeft(t *testing.T) {
	ops, last := play(t, builtin.New(), providers.Request{Goal: "Set the size to 2 and the finish to matte black", Page: formPage()})
	if last.Ending != providers.GaveUp || !strings.Contains(last.Reason, "matte black") {
		t.Errorf("ended as %q: %s", last.Ending, last.Reason)
	}
	if slices.ContainsFunc(ops, func(op act.Op) bool { return op.Ref == "e8" }) {
		t.Errorf("the form was submitted: %+v", ops)
	}
}

func FuzzAnyGoalEndsWithValidOps(f *testing.F) {
	for _, goal := range []string{
		`Sign in as "dana" with {{PW}} and {{code}}`, "Invite kim@x.test with the role Editor", "Click Pay now",
		"", "?", "and", "say", "then click", "select all except", `type "" in`, "copy", "drag Card to", "press Enter", "what", "to the 2nd",
		`log in as kim with {{PW}}, then note: "a, b" and don't call; size 2, when 3 May 2027 at 9am, save`,
		"在“Note”里填 東京，然后点击“Save”", "scroll down and move the slider to 5", "add one that starts with x and ends with",
	} {
		f.Add(goal)
	}
	d := builtin.New()
	f.Fuzz(func(t *testing.T, goal string) {
		play(t, d, providers.Request{Goal: goal, Page: formPage(), Secrets: []string{"PW"}, Params: map[string]string{"p": "2"}})
	})
}

func TestAPersonSettlesADoubt(t *testing.T) {
	request := providers.Request{Goal: `Type "hi" into Remarks and click Save`, Page: formPage()}
	request.Ask = func(_ context.Context, question string, options []string) (int, bool) {
		if !strings.Contains(question, "Remarks") {
			t.Errorf("asked %q", question)
		}
		return slices.Index(options, `type textbox "Note" with "hi"`), true
	}
	ops, last := play(t, builtin.New(), request)
	if len(ops) != 2 || ops[0].Ref != "e3" || ops[0].Text != "hi" || ops[1].Ref != "e8" || last.Ending != providers.Done {
		t.Errorf("got %+v and then %q (%s)", ops, last.Ending, last.Reason)
	}
	request.Ask = func(context.Context, string, []string) (int, bool) { return 0, false }
	if ops, last = play(t, builtin.New(), request); ops != nil || !strings.Contains(last.Hint, `into "User name"`) {
		t.Errorf("with no choice, got %+v and the hint %q", ops, last.Hint)
	}
}
