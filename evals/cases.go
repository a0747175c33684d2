package evals

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"jev/act"
	"jev/internal/fault"
	"jev/internal/textfile"
)

const caseFileName = "case.json"

// pageCase is a folder of pages that report their own effects.
type pageCase struct {
	expectation
	Goal         string
	Ops          json.RawMessage
	Sees         []string
	NeverShows   []string `json:"never_shows"`
	Params       map[string]string
	ReplayParams map[string]string `json:"replay_params"`
	Replay       *expectation
	// OpsOnly marks a case that tests its very ops, so that --as-goals leaves it to them.
	OpsOnly bool `json:"ops_only"`
	// byGoal is set for a case in a folder named goals, literal or everyday.
	byGoal bool
}

// expectation is how a run must end, and the effects that it must have.
type expectation struct {
	Status, Error string
	Reports       []string
	values
}

// values are what a flow kept and emitted, as its JSON result has them. Nil is not judged.
type values struct {
	Outputs map[string]string
	Records []map[string]string
}

func loadCases(folder string, options LoadOptions) ([]Task, error) {
	var tasks []Task
	found := false
	root, err := filepath.Abs(folder)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err == nil {
		err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.Name() != caseFileName {
				return err
			}
			found = true
			task, err := loadCase(filepath.Dir(path))
			if err != nil {
				return fault.New(fault.BadInput, "%s: %s", path, fault.From(err, "").Message).WithHint("docs/evals.md has the format of a case")
			}
			if options.keeps(task.Name) {
				tasks = append(tasks, task)
			}
			return nil
		})
	}
	if err == nil && !found {
		tasks, found, err = loadFlows(root, options)
	}
	if err == nil && !found {
		err = fault.New(fault.BadInput, "there is no %s or %s under %s, and no flow file", caseFileName, taskFileName, folder).
			WithHint("give a task file, or a folder of cases or flows")
	}
	return tasks, err
}

func loadCase(dir string) (Task, error) {
	set := filepath.Base(filepath.Dir(dir))
	page := &pageCase{byGoal: slices.Contains([]string{"goals", "literal", "everyday"}, set)}
	data, err := textfile.Read(filepath.Join(dir, caseFileName), maxDocumentBytes)
	if err == nil {
		err = json.Unmarshal(data, page)
	}
	if err != nil {
		return Task{}, err
	}
	task := Task{Name: set + "/" + filepath.Base(dir), Goal: page.Goal, Params: page.Params, Dir: dir, page: page}
	var ops []json.RawMessage
	if json.Unmarshal(page.Ops, &ops) != nil && page.Ops != nil || len(ops) > 0 {
		task.Ops, err = act.Decode(page.Ops)
	}
	switch {
	case err != nil:
		return task, err
	case page.Status == "" || page.Reports == nil:
		return task, errors.New(`it needs "status" and "reports"`)
	case page.byGoal && task.Goal == "" || !page.byGoal && task.Ops == nil:
		return task, errors.New(`it needs a "goal" in a folder named goals, and "ops" in any other`)
	}
	for _, op := range task.Ops {
		if op.Confirm {
			// Run by its goal, the case approves what its ops do.
			task.Approve = append(task.Approve, cmp.Or(op.Name, "*"))
		}
	}
	task.Files, err = task.locate(nil)
	return task, err
}
