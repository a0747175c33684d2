package evals

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"jev/act"
	"jev/assert"
	"jev/internal/fault"
	"jev/internal/placeholder"
	"jev/internal/spec"
	"jev/macros"
)

const maxTasks = 10_000

var variable = regexp.MustCompile(`\$\{(\w+)(:-[^}]*)?\}`)

// taskEntry is a task as a file has it.
type taskEntry struct {
	Name, URL, Goal, Macro, Status, Answer, Setup, Verify string
	Ops, Checks                                           json.RawMessage
	Params, Secrets                                       map[string]string
	Approve, Files                                        []string
	MaxSteps                                              int `json:"max_steps"`
}

// namedTexts is an object of strings, whose values may be written as numbers or booleans.
func namedTexts(kinds ...string) spec.Type {
	return spec.Type{
		Schema: spec.Schema{"type": kinds, "items": spec.String.Schema, "additionalProperties": spec.Schema{"type": []string{"string", "number", "boolean"}}},
		Canonical: func(value any) (any, error) {
			texts := map[string]any{}
			object, _ := value.(map[string]any)
			for name, text := range object {
				texts[name] = fmt.Sprint(text)
			}
			// A secret in a list is named after its variable.
			names, _ := value.([]any)
			for _, name := range names {
				texts[fmt.Sprint(name)] = name
			}
			return texts, nil
		},
	}
}

// sharedFields may stand at the top of a file, for all of its tasks.
func sharedFields() []spec.Field {
	return []spec.Field{
		{Name: "url", Type: spec.NonEmpty},
		{Name: "params", Type: namedTexts("object")},
		{Name: "secrets", Type: namedTexts("object", "array")},
		{Name: "approve", Aliases: []string{"approvals"}, Type: spec.Type{Schema: spec.Schema{"type": []string{"string", "array"}, "items": spec.NonEmpty.Schema}, Canonical: spec.Strings.Canonical}},
		{Name: "setup", Type: spec.NonEmpty},
		{Name: "max_steps", Type: spec.Int(1, 1000)},
		{Name: "about", Aliases: []string{"description"}, Type: spec.String},
		{Name: "name", Aliases: []string{"id"}, Type: spec.Scalar},
	}
}

func fileType() spec.Type {
	return spec.Object(spec.Def{Needs: [][]string{{"tasks"}}, Fields: append(sharedFields(),
		spec.Field{Name: "version", Type: spec.Type{Schema: spec.Schema{"enum": []any{1, "1"}}}},
		spec.Field{Name: "tasks", Type: spec.Type{Schema: spec.Schema{"type": "array", "minItems": 1, "maxItems": maxTasks}}},
	)})
}

func taskType() spec.Type {
	list := spec.Type{Schema: spec.Schema{"type": "array"}}
	return spec.Object(spec.Def{Needs: [][]string{{"goal", "ops", "macro"}}, Fields: append(sharedFields(),
		spec.Field{Name: "goal", Type: spec.NonEmpty},
		spec.Field{Name: "ops", Type: list},
		spec.Field{Name: "macro", Type: spec.NonEmpty},
		spec.Field{Name: "files", Type: spec.Strings},
		spec.Field{Name: "checks", Type: list},
		spec.Field{Name: "answer", Type: spec.Scalar},
		spec.Field{Name: "verify", Type: spec.NonEmpty},
		spec.Field{Name: "status", Type: spec.Enum("done", "failed", "needs_confirmation", "blocked")},
	)})
}

func loadTaskFile(path string, options LoadOptions) ([]Task, error) {
	refuse := func(where string, err error) error {
		known := fault.From(err, fault.BadInput)
		return fault.New(fault.BadInput, "%s%s: %s", path, where, known.Message).
			WithHint("%s", cmp.Or(known.Hint, "`jev eval --help` shows a task file"))
	}
	document, err := readDocument(path)
	if err != nil {
		return nil, refuse("", err)
	}
	if list, ok := document.([]any); ok {
		document = map[string]any{"tasks": list}
	}
	var file struct {
		taskEntry
		Tasks []any
	}
	if document, err = fileType().Canonical(document); err == nil {
		err = convert(document, &file)
	}
	dir, absErr := filepath.Abs(filepath.Dir(path))
	if err := cmp.Or(err, absErr); err != nil {
		return nil, refuse("", err)
	}
	var tasks []Task
	shape := taskType()
	for i, item := range document.(map[string]any)["tasks"].([]any) {
		var entry taskEntry
		if item, err = shape.Canonical(item); err == nil {
			err = convert(item, &entry)
		}
		if entry.Name = cmp.Or(entry.Name, fmt.Sprint("task-", i+1)); err == nil && options.keeps(entry.Name) {
			var task Task
			task, err = entry.resolve(file.taskEntry, dir, options)
			tasks = append(tasks, task)
		}
		if err != nil {
			return nil, refuse(fmt.Sprintf(", task %d", i+1), err)
		}
	}
	return tasks, nil
}

func merged(layers ...map[string]string) map[string]string {
	all := map[string]string{}
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	return all
}

func (e taskEntry) resolve(shared taskEntry, dir string, options LoadOptions) (Task, error) {
	task := Task{
		Name: e.Name, Goal: strings.TrimSpace(e.Goal), Status: e.Status, Answer: e.Answer, Verify: e.Verify, Dir: dir,
		Setup: cmp.Or(e.Setup, shared.Setup), MaxSteps: cmp.Or(e.MaxSteps, shared.MaxSteps), Approve: slices.Concat(shared.Approve, e.Approve),
		Params: merged(shared.Params, e.Params, options.Params), Secrets: merged(shared.Secrets, e.Secrets, options.Secrets),
	}
	var err error
	if e.Ops != nil {
		if task.Ops, err = act.Decode(e.Ops); err != nil {
			return task, err
		}
	}
	if e.Checks != nil {
		if task.Checks, err = assert.Decode(e.Checks); err != nil {
			return task, err
		}
	}
	if e.Macro != "" {
		if e.Goal != "" || e.Ops != nil {
			return task, fault.New(fault.BadInput, `it has "macro" beside "goal" or "ops"`).WithHint("keep one way to do it")
		}
		task.load = options.macroLoader()
		macro, err := task.load(context.Background(), e.Macro, macros.Macro{File: filepath.Join(dir, taskFileName)})
		if err != nil {
			return task, err
		}
		task.Macro = &macro
	}
	if task.Macro == nil && task.Checks == nil && task.Verify == "" && task.Answer == "" && cmp.Or(task.Status, "done") == "done" {
		return task, fault.New(fault.BadInput, "nothing judges it").WithHint(`add "checks", "verify" or "answer"; the agent's word is never taken`)
	}
	if task.Files, err = task.locate(e.Files); err != nil {
		return task, err
	}
	return task, task.fillIn(cmp.Or(e.URL, shared.URL), options)
}

// locate makes the files of the task and of its uploads absolute, and returns them all.
func (t *Task) locate(files []string) ([]string, error) {
	lists := [][]string{files}
	for _, op := range t.Ops {
		lists = append(lists, op.Paths)
	}
	for _, list := range lists {
		for i, file := range list {
			if !filepath.IsAbs(file) {
				list[i] = filepath.Join(t.Dir, file)
			}
			if _, err := os.Stat(list[i]); err != nil && t.Setup == "" {
				return nil, err
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...)))), nil
}

// fillIn looks up the variables that the URL, the params and the secrets name.
func (t *Task) fillIn(url string, options LoadOptions) error {
	var unset []string
	expand := func(text string) string {
		return variable.ReplaceAllStringFunc(text, func(whole string) string {
			parts := variable.FindStringSubmatch(whole)
			value := options.Getenv(parts[1])
			if value == "" && parts[2] == "" {
				unset = append(unset, parts[1])
			}
			return cmp.Or(value, strings.TrimPrefix(parts[2], ":-"))
		})
	}
	for name, value := range t.Params {
		if _, given := options.Params[name]; !given {
			t.Params[name] = expand(value)
		}
	}
	for name, holder := range t.Secrets {
		if _, given := options.Secrets[name]; given {
			continue
		}
		if t.Secrets[name] = options.Getenv(holder); t.Secrets[name] == "" {
			// The variable is not named: it may be the secret itself, written there by mistake.
			return fault.New(fault.BadInput, "the environment variable of secret %s is not set", name).
				WithHint("a secret is given as NAME: VARIABLE, never by its value; or pass --secret %s=VARIABLE", name)
		}
	}
	t.URL = placeholder.Expand(expand(url), func(name string) (string, bool) { value, ok := t.Params[name]; return value, ok })
	if unset != nil {
		return fault.New(fault.BadInput, "the environment variable %s is not set", slices.Min(unset)).WithHint("set it, or write ${NAME:-default}")
	}
	if t.URL == "" && (t.Macro == nil || t.Macro.URL == "") {
		return errors.New(`field "url" is missing`)
	}
	for _, name := range placeholder.Names(t.URL + " " + t.Goal) {
		if _, known := merged(t.Params, t.Secrets)[name]; !known {
			return fault.New(fault.BadInput, "{{%s}} has no value", name).WithHint(`add it to "params", or pass --param %s=VALUE`, name)
		}
	}
	return nil
}
