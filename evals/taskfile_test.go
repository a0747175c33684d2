package evals

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"jev/internal/fault"
)

func loadText(t *testing.T, text string, options LoadOptions) (*Suite, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "tasks.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	options.Getenv = func(name string) string { return map[string]string{"SITE": "http://a.test", "PW": "hunter-22"}[name] }
	return Load(options, path)
}

func TestTaskFilesInEverySpelling(t *testing.T) {
	const yaml = `params: {base: "${SITE}", zip: 01234}
secrets: [PW]
tasks:
  - name: move
    url: "{{base}}/${PAGE:-me}"
    goal: 🌸 {{zip}}
    params: {day: 2031-03-14, price: 1.10, member: no}
    ops: [{op: type, name: Zip, text: 007}, {op: wait, ms: 5}]
    checks: [{type: text_contains, text: Saved}]
`
	const json = `[{"name": "move", "url": "${SITE}/me", "goal": "\ud83c\udf38 {{zip}}", "secrets": {"PW": "PW"},
	"params": {"base": "http://a.test", "zip": "01234", "day": "2031-03-14", "price": 1.10, "member": "no"},
	"ops": [{"op": "type", "name": "Zip", "text": "007"}, {"op": "wait", "ms": 5}], "checks": [{"type": "text_contains", "text": "Saved"}]}]`
	const want = "move http://a.test/me 🌸 {{zip}} map[base:http://a.test day:2031-03-14 member:no price:1.10 zip:01234] map[PW:hunter-22] 007 5 Saved"
	for _, text := range []string{yaml, json, "\ufeff" + json, "\ufeff---\r\n" + strings.ReplaceAll(yaml, "\n", "\r\n") + "---\r\n"} {
		suite, err := loadText(t, text, LoadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		task := suite.Tasks[0]
		if got := fmt.Sprintln(task.Name, task.URL, task.Goal, task.Params, task.Secrets, task.Ops[0].Text, task.Ops[1].MS, task.Checks[0].Text); got != want+"\n" {
			t.Error(got)
		}
	}
}

func TestBadTaskFilesNameTheCause(t *testing.T) {
	const good = "{url: u, goal: g, verify: v"
	for text, want := range map[string]string{
		"":                          "empty",
		"- " + good + "}\n---\n- x": "second document",
		"- {url: u, goal: g}":       "task 1: nothing judges it",
		"- {goal: g, verify: v}":    `"url" is missing`,
		"- " + good + "}\n- " + good + ", chek: 1}":        `task 2: field "chek" is unknown`,
		"- " + good + ", checks: [{type: nope}]}":          "checks[0]",
		"- " + good + ", secrets: {PW: hunter-9}}":         "secret PW is not set",
		"- " + good + ", files: gone.txt}":                 "gone.txt",
		"- {url: '${NOPE}', goal: g, verify: v}":           "NOPE is not set",
		"- {url: u, goal: '{{who}}', verify: v}":           "{{who}} has no value",
		"- goal: {{who}}":                                  "line 1: a value that starts with {{",
		"version: 2\ntasks: [" + good + "}]":               "version",
		"[" + good + ", name: a}, " + good + ", name: a}]": `two tasks are named "a"`,
	} {
		_, err := loadText(t, text, LoadOptions{})
		if !fault.Is(err, fault.BadInput) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter") {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestFilteredOutTasksNeedNoSettings(t *testing.T) {
	suite, err := loadText(t, `[{name: a/one, url: "{{base}}", goal: g, verify: v}, {name: b/two, url: "${NOPE}", goal: g, verify: v}]`,
		LoadOptions{Filter: []string{"O*"}, Params: map[string]string{"base": "http://b.test"}})
	if err != nil || len(suite.Tasks) != 1 || suite.Tasks[0].URL != "http://b.test" {
		t.Fatal(suite, err)
	}
}
