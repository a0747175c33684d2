package macros_test

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"jev/internal/fault"
	"jev/macros"
)

const legacyFile = `{"name": "login", "goal": "", "start_url": "https://example.test/{{team}}", "created": "2026-09-20T10:00:00", "steps": [
	{"op": "type", "text": "{{user}}", "submit": false, "target": {"role": "textbox", "name": "", "context": "", "label": "User"}},
	{"op": "type", "text": "{{secret}}", "target": {"role": "textbox", "name": "Password", "context": "", "label": "Password"}},
	{"op": "keys", "key": "Enter"},
	{"op": "scroll", "dir": "down", "amount": 600},
	{"op": "click", "target": {"role": "button", "name": "Edit", "context": "Bob Member Edit", "label": "Edit"}}]}`

func TestImportReadsJevUltrafastMacros(t *testing.T) {
	got := string(must(json.Marshal(must(macros.Import(strings.NewReader(legacyFile))))))
	want := `{"format":1,"name":"login","url":"https://example.test/{{team}}","params":[{"name":"team"},{"name":"user"}],"secrets":["secret"],"steps":[` +
		`{"op":"type","role":"textbox","name":"User","text":"{{user}}"},{"op":"type","role":"textbox","name":"Password","text":"{{secret}}"},` +
		`{"op":"keys","keys":["Enter"]},{"op":"scroll","dir":"down","amount":600},` +
		`{"op":"click","role":"button","name":"Edit","context":{"words":"Bob Member Edit"}}]}`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestImportNamesWhatIsWrong(t *testing.T) {
	withStep := func(step string) string { return `{"format":1,"name":"m","steps":[` + step + `]}` }
	for file, want := range map[string]string{
		"{\n\"format\": 1,\n}":     "line 3",
		`[]`:                       "not a JSON object",
		`null`:                     "missing properties",
		`{"format":2}`:             "has format 2",
		withStep(``):               `field "steps"`,
		withStep(`{"op":"clack"}`): `step 1: field "op" is "clack"`,
		withStep(`{"op":"click","name":"Pay","confirm":true}`):            "holds an approval",
		withStep(`{"op":"click","ref":"e4"}`):                             "holds a ref",
		withStep(`{"op":"click","name":"A","context":{"selector":"#a"}}`): "selector",
		`{"format":1,"name":"../m","steps":[{"op":"back"}]}`:              "cannot name a macro",
		withStep(`{"op":"back"}`) + strings.Repeat(" ", 9<<20):            "over the limit",
	} {
		if _, err := macros.Import(strings.NewReader(file)); !fault.Is(err, fault.BadInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: want %q, got %v", file, want, err)
		}
	}
}

func TestCheckValuesNamesTheMissingAndTheUnknown(t *testing.T) {
	macro := must(macros.Import(strings.NewReader(legacyFile)))
	both := map[string]string{"team": "a", "user": "b"}
	for want, err := range map[string]error{
		`needs the param "user"`:    macro.CheckValues(map[string]string{"team": "a"}, []string{"secret"}),
		`has no param "usr"`:        macro.CheckValues(map[string]string{"team": "a", "usr": "b"}, []string{"secret"}),
		`needs the secret "secret"`: macro.CheckValues(both, nil),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	if err := macro.CheckValues(both, []string{"secret"}); err != nil {
		t.Error(err)
	}
}

func FuzzImport(f *testing.F) {
	f.Add([]byte(legacyFile))
	f.Add(must(os.ReadFile("testdata/v1/remind.json")))
	f.Fuzz(func(t *testing.T, file []byte) {
		macro, err := macros.Import(bytes.NewReader(file))
		if err != nil {
			if !fault.Is(err, fault.BadInput) {
				t.Fatalf("%v is no message for a user", err)
			}
			return
		}
		export := must(macro.Export())
		again, err := macros.Import(bytes.NewReader(export))
		if err != nil || !bytes.Equal(must(again.Export()), export) {
			t.Fatalf("the export does not come back the same: %v\n%s", err, export)
		}
	})
}
