// Package evals measures a decider on suites of tasks, judging each by the
// page, by checks or by a command, and never by the agent's word.
//
// Only the names in docs/api.txt are promised; the rest are for jev's other packages.
package evals

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"jev/act"
	"jev/agent"
	"jev/assert"
	"jev/internal/fault"
	"jev/macros"
)

//go:embed suites
var builtIn embed.FS

// taskFileName is the task file that stands for the folder which holds it.
const taskFileName = "tasks.yaml"

// Task is one thing to do and the way to judge it.
type Task struct {
	Name string
	URL  string
	Goal string
	// Ops do the task when there is no Goal, and are the reference chooser's path when there is.
	Ops []act.Op
	// Macro, if set, does the task in place of both.
	Macro  *macros.Macro
	Params map[string]string
	// Secrets maps names to values.
	Secrets  map[string]string
	Approve  []string
	Files    []string
	MaxSteps int

	// Status is how the run must end; empty means done.
	Status string
	Checks []assert.Check
	// Answer is text that the run's answer must hold.
	Answer string
	// Setup and Verify are shell commands, run in Dir before and after.
	Setup, Verify string
	Dir           string

	// A task has a page or an episode if it is served and judged here.
	page    *pageCase
	episode *episode
	// load finds the macros that Macro calls.
	load agent.Loader
}

// Suite is a list of tasks. Close it after use.
type Suite struct {
	Name  string
	Tasks []Task
	// unpacked is the temporary copy of the built-in suites that it uses.
	unpacked string
}

// LoadOptions fills in what a task file leaves open.
type LoadOptions struct {
	// Params and Secrets override those of each task.
	Params, Secrets map[string]string
	// Getenv looks up ${NAME} and the variables that hold secrets.
	Getenv func(name string) string
	// Filter, if set, keeps the tasks whose name holds, or matches as a glob, one of these.
	Filter []string
	// Macros finds a macro by name or path. Without it, only files are found.
	Macros agent.Loader
}

// BuiltIn names the suites that are in the binary.
func BuiltIn() []string {
	entries, _ := builtIn.ReadDir("suites") // The compiler has seen to it.
	var names []string
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

// Load reads each source: a built-in suite's name, a task file, a flow file, or a folder of cases or of flow files.
func Load(options LoadOptions, sources ...string) (*Suite, error) {
	if options.Getenv == nil {
		options.Getenv = func(string) string { return "" }
	}
	suite := &Suite{Name: strings.Join(sources, ", ")}
	for _, source := range sources {
		if err := suite.add(source, options); err != nil {
			return nil, errors.Join(err, suite.Close())
		}
	}
	if err := suite.check(options); err != nil {
		return nil, errors.Join(err, suite.Close())
	}
	return suite, nil
}

// Close removes what Load unpacked.
func (s *Suite) Close() error {
	if s.unpacked == "" {
		return nil
	}
	return os.RemoveAll(s.unpacked)
}

func (s *Suite) add(source string, options LoadOptions) (err error) {
	if slices.Contains(BuiltIn(), source) {
		if source, err = s.unpack(source); err != nil {
			return fault.New(fault.StorageError, "cannot unpack the suite: %v", err).WithHint("check the folder for temporary files")
		}
	}
	info, err := os.Stat(source)
	if err != nil {
		return fault.New(fault.BadInput, "%q is no built-in suite, and cannot be read: %v", source, errors.Unwrap(err)).
			WithHint("give a task file, a folder of cases, or one of %s", strings.Join(BuiltIn(), ", "))
	}
	var tasks []Task
	if !info.IsDir() && hasSteps(source) {
		tasks, _, err = loadFlows(source, options)
	} else if !info.IsDir() {
		tasks, err = loadTaskFile(source, options)
	} else if _, missing := os.Stat(filepath.Join(source, taskFileName)); missing == nil {
		tasks, err = loadTaskFile(filepath.Join(source, taskFileName), options)
	} else {
		tasks, err = loadCases(source, options)
	}
	s.Tasks = append(s.Tasks, tasks...)
	return err
}

// unpack is needed because uploads and commands take real files.
func (s *Suite) unpack(name string) (string, error) {
	files, err := fs.Sub(builtIn, "suites/"+name)
	if err == nil && s.unpacked == "" {
		s.unpacked, err = os.MkdirTemp("", "jev-suites-")
	}
	if err != nil {
		return "", err
	}
	folder := filepath.Join(s.unpacked, name)
	if _, err := os.Stat(folder); err == nil {
		return folder, nil
	}
	return folder, os.CopyFS(folder, files)
}

func (s *Suite) check(options LoadOptions) error {
	if len(s.Tasks) == 0 && options.Filter != nil {
		return fault.New(fault.BadInput, "no task of %s matches the filter", s.Name).WithHint("see the names with --list")
	}
	seen := map[string]bool{}
	for _, task := range s.Tasks {
		if seen[task.Name] {
			return fault.New(fault.BadInput, "two tasks are named %q", task.Name).WithHint("rename one; results are compared by name")
		}
		seen[task.Name] = true
	}
	return nil
}

func (o LoadOptions) keeps(name string) bool {
	name = strings.ToLower(name)
	return len(o.Filter) == 0 || slices.ContainsFunc(o.Filter, func(filter string) bool {
		filter = strings.ToLower(filter)
		whole, _ := path.Match(filter, name) // A malformed glob matches nothing.
		last, _ := path.Match(filter, path.Base(name))
		return whole || last || strings.Contains(name, filter)
	})
}
