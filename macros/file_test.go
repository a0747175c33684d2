package macros_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"jev/act"
	"jev/internal/fault"
	"jev/internal/spec"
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
	want := `{"format":2,"name":"login","url":"https://example.test/{{team}}","params":[{"name":"team"},{"name":"user"}],` +
		`"secrets":["secret"],"steps":[{"op":"type","role":"textbox","name":"User","text":"{{user}}","context":{"unplaced":true}},` +
		`{"op":"type","role":"textbox","name":"Password","text":"{{secret}}","context":{"unplaced":true}},` +
		`{"op":"keys","keys":["Enter"]},{"op":"scroll","dir":"down","amount":600},` +
		`{"op":"click","role":"button","name":"Edit","context":{"words":"Bob Member Edit"}}]}`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// flowFile is as ExportYAML writes it.
const flowFile = `format: 2
name: remind
url: https://books.test/{{year}}
sign_in: ./sign-in.yaml
params: [year, {name: due, type: date}]
steps:
  - {op: type, role: textbox, name: Due, text: '{{due}}', context: due}
  - op: each
    in: {name: Invoices}
    where: {Status: "007"}
    as: invoice
    do:
      - {op: click, name: Remind, accepted: {write: true}, context: remind}
      - op: if
        checks: [{type: text_contains, text: Sure}]
        else:
          - {op: click, name: Remind, context: remind-2}
      - {op: emit, values: {number: '{{invoice.Number}}', by: '{{clerk}}'}}
checks:
  - {type: text_contains, text: "Sent\nall"}

# What stood around each target when it was recorded. A step that you write needs none.
contexts:
  due: {naming: 2, record: {keys: [{column: Id, value: "1.10"}]}}
  remind: {unplaced: true}
  remind-2: {region: dialog}
`

func imported(text string) macros.Macro { return must(macros.Import(strings.NewReader(text))) }

func TestAFlowComesBackAsItWasWritten(t *testing.T) {
	macro := imported(flowFile)
	store := openStore(t, t.TempDir())
	must(store.Save(t.Context(), macro))
	for way, again := range map[string]macros.Macro{
		"itself": macro, "JSON": imported(string(must(macro.Export()))), "the store": must(store.Load(t.Context(), "remind", 0)).Macro,
	} {
		if got := string(must(again.ExportYAML())); got != flowFile {
			t.Errorf("through %s:\n%s", way, got)
		}
	}
	if step := macro.StepAt("2.do.2.else.1"); step.Op.Name != "Remind" || step.Context.Region != "dialog" {
		t.Errorf("the nested step is %+v", step)
	}
	if got := strings.Join(macro.ParamNames(), " "); got != "year due clerk" {
		t.Errorf("it takes %s", got)
	}
}

func TestThePublishedSchemaKnowsEachOp(t *testing.T) {
	schema := must(spec.Compile([]byte(macros.Schema())))
	validate := func(text string) error {
		var value any
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		return schema.Validate(value)
	}
	export := string(must(imported(flowFile).Export()))
	if err := validate(export); err != nil {
		t.Errorf("%v in %s", err, export)
	}
	for _, def := range act.Table.Defs() {
		if err := validate(`{"steps": [` + def.Example + `]}`); err != nil {
			t.Errorf("%s: %v", def.Name, err)
		}
	}
	if validate(strings.Replace(export, `"values"`, `"valeus"`, 1)) == nil {
		t.Error("a misspelt field of a nested op passes")
	}
}

func TestTextIsReadAsItWasTyped(t *testing.T) {
	for _, text := range []string{"007", "1.10", "1e3", "0x1F", "True", "no", "2026-03-04", "+47", "12345678901234567890", "{{who}}"} {
		file := "\ufeffsteps:\r\n  - op: type\r\n    name: " + text + "\r\n    text: " + text + " # why\r\n    submit: True\r\n"
		if op := imported(file).Steps[0].Op; op.Text != text || op.Name != text || !op.Submit {
			t.Errorf("%s was read as %+v", text, op)
		}
	}
}

func TestImportNamesWhatIsWrong(t *testing.T) {
	withStep := func(step string) string { return "{\"format\":1,\"name\":\"m\",\"steps\":[\n" + step + `]}` }
	const steps = "steps:\n  - {op: back}\n"
	bomb := "a: &a [x, x, x, x, x, x, x, x, x, x]\n"
	for name := 'b'; name < 'k'; name++ {
		bomb += fmt.Sprintf("%c: &%[1]c [%s]\n", name, strings.Repeat("*"+string(name-1)+", ", 10))
	}
	for _, c := range [][2]string{
		{"{\n\"format\": 1,\n}", "line 3: it is not valid JSON"},
		{"", "it is empty"},
		{"- {op: back}", `expected an object with "steps"`},
		{`{"format":"3"}`, "has format 3"},
		{`{"format":3}`, "has format 3"},
		{withStep(``), `field "steps"`},
		{withStep(`{"op":"clack"}`), `line 2: ops[0]: field "op" is "clack"`},
		{withStep(`{"op":"click","name":"Pay","confirm":true}`), "line 2: step 1 holds an approval"},
		{withStep(`{"op":"click","ref":"e4"}`), "holds a ref"},
		{withStep(`{"op":"click","name":"A","context":{"selector":"#a"}}`), "selector"},
		{`{"format":1,"name":"../m","steps":[{"op":"back"}]}`, "cannot name a macro"},
		{steps + strings.Repeat(" ", 9<<20), "over the limit"},
		{steps + "signin: x", "line 3: additionalProperties 'signin'"},
		{steps + "  - op: each\n    do:\n      - op: click\n        name: A\n        witin: B", "line 7: "},
		{steps + "  - {op: each, do: [{op: click, name: Pay, confirm: true}]}", "line 3: step 2.do.1 holds an approval"},
		{steps + "  - {op: click, name: A, context: gone}", `line 3: "contexts" has no "gone"`},
		{steps + "  - {op: type, name: A, text: Hello, world}", `line 3: "world" has no value`},
		{steps + "  - op: click\n    name: Order #12", `line 4: "#12" would be dropped`},
		{steps + "  - op: type\n    name: A\n    text: {{a}} b", "line 5: text that holds a {{NAME}} needs quotes"},
		{steps + "  - {op: click, name: A, name: B}", `line 3: "name" is given twice`},
		{steps + "\t- {op: back}", "line 3: YAML is indented with spaces"},
		{steps + "---\n" + steps, "a second document"},
		{steps + "checks:\n  - {type: text_contains}", "line 4"},
		{steps + "goal: caf\xe9", "not UTF-8"},
		{bomb, "holds too much"},
	} {
		if _, err := macros.Import(strings.NewReader(c[0])); !fault.Is(err, fault.BadInput) || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.90s: want %q, got %v", c[0], c[1], err)
		}
	}
}

func TestAPathIsRelativeToTheFileThatHoldsIt(t *testing.T) {
	t.Chdir(t.TempDir())
	ctx, store := t.Context(), openStore(t, "home")
	err := os.CopyFS("flows", fstest.MapFS{
		"main.yaml":      {Data: []byte("steps: [{op: call, macro: parts/look.yml}, {op: type, name: A, text: '{{found}}'}]")},
		"parts/look.yml": {Data: []byte("steps: [{op: back}]")},
	})
	if err != nil {
		t.Fatal(err)
	}
	main := must(store.Resolve(ctx, "flows/main.yaml", macros.Macro{})).Macro
	if len(main.ParamNames()) > 0 || !main.Takes("found") {
		t.Errorf("a value that the call may give is taken for the params %v", main.ParamNames())
	}
	must(store.Save(ctx, main))
	for _, caller := range []macros.Macro{main, must(store.Resolve(ctx, "main", macros.Macro{})).Macro} {
		if called, err := store.Resolve(ctx, caller.Steps[0].Op.Macro, caller); err != nil || called.Macro.Name != "look" {
			t.Errorf("%q calls %+v, %v", caller.File, called, err)
		}
	}
}

func TestAMissingValueForASecretFieldIsAskedForAsASecret(t *testing.T) {
	for step, want := range map[string]string{
		`{op: type, name: "Password *", text: "{{x}}"}`: "--secret x=",
		`{op: type, name: Kennwort, text: "{{pw}}"}`:    "--secret pw=",
		`{op: type, name: Passenger, text: "{{who}}"}`:  "--param who=",
	} {
		err := must(macros.Import(strings.NewReader("steps: ["+step+"]"))).CheckValues(nil, nil)
		if hint := fault.From(err, "").Hint; !strings.Contains(hint, want) {
			t.Errorf("%s: the hint is %q", step, hint)
		}
	}
}

func TestARecordingIsKeptWhenItsFolderIsBroken(t *testing.T) {
	spare := t.TempDir()
	t.Setenv("TMPDIR", spare)
	macro := must(macros.Import(strings.NewReader("{name: tidy, steps: [{op: click, name: Go}]}")))
	err := macros.KeepUnsaved(os.DevNull, macro, fault.New(fault.StorageError, "the disk is full"))
	files := must(filepath.Glob(filepath.Join(spare, "tidy-*.yaml")))
	if len(files) != 1 || !strings.Contains(fault.From(err, "").Hint, files[0]) {
		t.Fatalf("%v: %v", files, err)
	}
	if kept := must(macros.Import(bytes.NewReader(must(os.ReadFile(files[0]))))); kept.Steps[0].Op.Name != "Go" {
		t.Errorf("kept %+v", kept)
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
	f.Add([]byte(flowFile))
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
		for _, text := range [][]byte{export, must(macro.ExportYAML())} {
			again, err := macros.Import(bytes.NewReader(text))
			if err != nil || !bytes.Equal(must(again.Export()), export) {
				t.Fatalf("the export does not come back the same: %v\n%s", err, text)
			}
		}
	})
}
