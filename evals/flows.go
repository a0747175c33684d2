package evals

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"jev/act"
	"jev/agent"
	"jev/internal/fault"
	"jev/macros"
)

// macroLoader returns Macros, or else a loader that knows only files.
func (o LoadOptions) macroLoader() agent.Loader {
	if o.Macros != nil {
		return o.Macros
	}
	return func(_ context.Context, reference string, caller macros.Macro) (macros.Macro, error) {
		return macros.ReadFile(besideFile(caller.File, reference))
	}
}

func besideFile(file, reference string) string {
	if filepath.IsAbs(reference) {
		return filepath.Clean(reference)
	}
	return filepath.Join(filepath.Dir(file), reference)
}

// isFlowFile tells a flow from other YAML or JSON. One that cannot be read counts as a flow, so that it is reported.
func isFlowFile(path string) bool {
	if !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path))) {
		return false
	}
	_, err := readDocument(path)
	return err != nil || hasSteps(path)
}

func hasSteps(path string) bool {
	document, _ := readDocument(path) // Whoever loads the file reports why it cannot be read.
	keys, _ := document.(map[string]any)
	_, found := keys["steps"]
	return found
}

// loadFlows makes a task of each flow file at or under a path, but for those that another calls or signs in with.
func loadFlows(root string, options LoadOptions) (tasks []Task, found bool, err error) {
	var helpers []string
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != root && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		if err != nil || entry.IsDir() || !isFlowFile(path) {
			return err
		}
		macro, err := macros.ReadFile(path)
		if err != nil {
			return err
		}
		for _, reference := range append(calls(macro.Ops()), macro.SignIn) {
			helpers = append(helpers, besideFile(macro.File, reference))
		}
		name, err := filepath.Rel(root, path)
		if path == root {
			name = entry.Name()
		}
		tasks = append(tasks, Task{
			Name: filepath.ToSlash(strings.TrimSuffix(name, filepath.Ext(name))), Macro: &macro, Dir: filepath.Dir(macro.File),
			Params: options.Params, Secrets: options.Secrets, load: options.macroLoader(),
		})
		return err
	})
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		err = fault.New(fault.BadInput, "%v", err).WithHint("check that the folder can be read")
	}
	found = tasks != nil
	tasks = slices.DeleteFunc(tasks, func(t Task) bool { return slices.Contains(helpers, t.Macro.File) || !options.keeps(t.Name) })
	return tasks, found, err
}

func calls(ops []act.Op) []string {
	var references []string
	for _, op := range ops {
		if op.Macro != "" {
			references = append(references, op.Macro)
		}
		references = append(references, calls(slices.Concat(op.Then, op.Else, op.Do))...)
	}
	return references
}

// playMacro replays the task's macro. A suite's params are for all its tasks, so it gets only those that it takes.
func (a *attempt) playMacro(ctx context.Context, session *agent.Session, url string, in agent.Inputs) agent.Result {
	macro := *a.task.Macro
	var signIn macros.Macro
	if macro.SignIn != "" {
		signIn, _ = a.task.load(ctx, macro.SignIn, macro) // The replay loads it too, and reports a failure.
	}
	in.Params = maps.Clone(in.Params)
	maps.DeleteFunc(in.Params, func(name, _ string) bool { return !macro.Takes(name) && !signIn.Takes(name) })
	return session.Replay(ctx, agent.Replay{Macro: macro, URL: url, Inputs: in, Load: a.task.load})
}
