package chat

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"jev/act"
	"jev/internal/fault"
	"jev/internal/modelserver"
	"jev/observe"
	"jev/providers"
)

func request() providers.Request {
	return providers.Request{
		Goal: "see https://a.test/x.", Secrets: []string{"PW"}, Files: []string{"/f/a.txt"},
		Page: &observe.Snapshot{
			Elements: []observe.Element{{Ref: "e1", Role: "textbox", Name: "Name"}, {Ref: "e2", Role: "button", Name: "Save"}},
			Text:     []observe.Piece{{Text: "Tea costs 3 euros.", StartsLine: true}},
		},
		Withdrawn: []providers.Step{{Op: act.Op{Op: "hover", Target: observe.Target{Ref: "e2", Role: "button", Name: "Save"}}}},
	}
}

// scripted repeats its last reply, and keeps the last message of each request.
func scripted(t *testing.T, server modelserver.Chat, replies ...string) (*Decider, *[]string) {
	var heard []string
	server.Reply = func(messages []modelserver.Message) string {
		heard = append(heard, messages[len(messages)-1].Content)
		return replies[min(len(heard), len(replies))-1]
	}
	return connect(t, &server, server.OpenRouter), &heard
}

func connect(t *testing.T, handler http.Handler, openRouter bool) *Decider {
	listening := httptest.NewServer(handler)
	t.Cleanup(listening.Close)
	options := Options{BaseURL: listening.URL, Model: "gpt-5-test", OpenRouter: openRouter}
	if openRouter {
		options.BaseURL += "/api/v1/"
	}
	d, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func said(ending, answer, evidence string, ops ...string) string {
	return fmt.Sprintf(`{"notes":"n","ops":[%s],"irreversible":false,"ending":%q,"reason":"r","answer":%q,"evidence":%q}`, strings.Join(ops, ","), ending, answer, evidence)
}

func op(name, ref, text string) string {
	return fmt.Sprintf(`{"op":%q,"ref":%q,"text":%q}`, name, ref, text)
}

func TestRepliesBecomeOps(t *testing.T) {
	reply := said("done", "", "", op("type_and_enter", "1", "{{PW}}"), op("uncheck", "e2", ""), op("drag", "e1", "e2"), op("drag", "e1", "40, -5"),
		op("upload", "e2", "a.txt"), op("scroll", "", "bottom"), op("nav", "", "https://a.test/x"))
	const want = `[{"op":"type","ref":"e1","submit":true,"text":"{{PW}}"},{"op":"toggle","ref":"e2","state":false},{"op":"drag","ref":"e1","to":{"ref":"e2"}},` +
		`{"op":"drag","ref":"e1","by":[40,-5]},{"op":"upload","ref":"e2","paths":["/f/a.txt"]},{"op":"scroll","dir":"down","amount":100000},{"op":"nav","url":"https://a.test/x"}]`
	for _, server := range []modelserver.Chat{{}, {OpenRouter: true}, {NoSchemas: true}} {
		d, _ := scripted(t, server, "<think>{hm}</think>```json\n"+reply+"\n```")
		decision, err := d.Decide(t.Context(), request())
		got, _ := json.Marshal(decision.Ops)
		if err != nil || string(got) != want || decision.Ending != providers.Continue || decision.Memo != "n" {
			t.Errorf("%s, %+v, %v", got, decision, err)
		}
		// The strict server's refusal of a schema would otherwise be hidden by the fallback.
		if (d.format.Load() == formatObject) != server.NoSchemas || (decision.Usage.CostUSD > 0) != server.OpenRouter {
			t.Errorf("format %d, usage %+v", d.format.Load(), decision.Usage)
		}
	}
}

func TestAnOptionStandsForItsDrawnList(t *testing.T) {
	asked := request()
	asked.Page.Elements = []observe.Element{
		{Ref: "e1", Role: "combobox", Name: "Topics", State: observe.State{Expanded: true}},
		{Ref: "e2", Role: "option", Name: "Events"}, {Ref: "e3", Role: "option", Name: "Jobs"},
	}
	d, _ := scripted(t, modelserver.Chat{}, said("continue", "", "", op("select", "e3", "Events\nJobs")))
	decision, err := d.Decide(t.Context(), asked)
	if got, _ := json.Marshal(decision.Ops); err != nil || string(got) != `[{"op":"select","ref":"e1","values":["Events","Jobs"]}]` {
		t.Errorf("%s, %v", got, err)
	}
}

func TestABadReplyGetsOneRepair(t *testing.T) {
	for bad, complaint := range map[string]string{
		"Sure, I will click it.":                                                       "not JSON",
		said("continue", "", ""):                                                       "at least one op",
		said("continue", "", "", op("click", "e9", "")):                                "not the ref",
		said("continue", "", "", op("eval", "", "1")):                                  "must be one of",
		said("continue", "", "", op("hover", "e2", "")):                                "withdrawn",
		said("continue", "", "", op("upload", "e2", "/f/other.txt")):                   `one of "files"`,
		said("continue", "", "", op("nav", "", "https://a.test/x?q=data")):             "from the goal",
		said("continue", "", "", op("type", "e1", "{{OTHER}}")):                        "not a secret",
		said("done", "4", "Tea costs 4 euros."):                                        "evidence",
		said("continue", "", "", `{"op":"click","ref":"e2","text":"","confirm":true}`): "confirm",
	} {
		d, heard := scripted(t, modelserver.Chat{}, bad, said("continue", "", "", op("click", "e2", "")))
		decision, err := d.Decide(t.Context(), request())
		if err != nil || len(decision.Ops) != 1 || decision.Usage.Requests != 2 || !strings.Contains((*heard)[1], complaint) {
			t.Errorf("%s: %+v, %v, %q", bad, decision, err, (*heard)[1:])
		}
		d, _ = scripted(t, modelserver.Chat{}, bad)
		decision, err = d.Decide(t.Context(), request())
		if err != nil || decision.Ops != nil || decision.Ending != providers.GaveUp || decision.Usage.Requests != 2 {
			t.Errorf("%s twice: %+v, %v", bad, decision, err)
		}
	}
}

func TestDataMeetsTheUsersSchema(t *testing.T) {
	data := func(price string) string {
		return `{"found":true,"answer":"3","evidence":"costs 3 euros","data":{"price":` + price + `}}`
	}
	d, heard := scripted(t, modelserver.Chat{}, said("done", "", ""), data(`"three"`), data("3"))
	asked := request()
	asked.Schema = []byte(`{"properties":{"price":{"$ref":"#/$defs/n"}},"$defs":{"n":{"type":"number"}}}`)
	decision, err := d.Decide(t.Context(), asked)
	if err != nil || decision.Ending != providers.Done || string(decision.Answer.Data) != `{"price":3}` || !strings.Contains((*heard)[2], "price") {
		t.Fatalf("%+v, %v", decision, err)
	}
}

func TestWrittenTextsMatchTheFieldsAndHoldNoSecret(t *testing.T) {
	fields := []*observe.Element{&request().Page.Elements[0]}
	for first, want := range map[string]int{`{"texts":["ok"]}`: 1, `{"texts":["a","b"]}`: 2, `{"texts":["{{PW}}"]}`: 2} {
		d, _ := scripted(t, modelserver.Chat{}, first, `{"texts":["ok"]}`)
		texts, usage, err := d.Write(t.Context(), request(), fields, nil)
		if err != nil || fmt.Sprint(texts) != "[ok]" || usage.Requests != want {
			t.Errorf("%s: %v, %+v, %v", first, texts, usage, err)
		}
	}
}

func TestAnUnusableServiceIsNamed(t *testing.T) {
	for body, want := range map[string]string{
		`{"error":{"message":"no such model"}}`: "no such model", `{"choices":[]}`: "not a chat completion", `<html>`: "HTML",
	} {
		d := connect(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }), false)
		if _, err := d.Decide(t.Context(), request()); !fault.Is(err, fault.ModelUnavailable) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", body, err)
		}
	}
}
