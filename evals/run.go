package evals

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"jev/agent"
	"jev/internal/fault"
	"jev/providers"
)

const (
	defaultTimeout = 5 * time.Minute
	// maxTraceBytes keeps the HTML report small enough to open.
	maxTraceBytes = 64 << 20
)

// Options say how to run a suite.
type Options struct {
	Browser agent.Options
	// Decider works on the goals, unless Reference is set. Provider is its name in the report.
	Decider   providers.Decider
	Reference *Reference
	Provider  string
	// AsGoals runs by its goal every task that has one, and AsOps by its ops every task that has them.
	AsGoals, AsOps bool
	// Approve adds to each task's approvals.
	Approve []string
	// Repeat and Jobs default to 1.
	Repeat, Jobs int
	// Timeout is for each run of a task; 5 minutes by default.
	Timeout time.Duration
	// Replay saves each success as a macro and runs that too.
	Replay bool
	// Traces keeps the trace of each failure for WriteHTML. Its screenshots slow every step.
	Traces bool
	// Log, if set, gets a line of JSON at the start and one as each trial ends. ReadReport reads them.
	Log io.Writer
	// OnTrial, if set, gets each trial as it ends, one at a time.
	OnTrial func(Trial)
}

// Run tries every task in a browser context of its own. When ctx ends, the
// report holds the trials that had finished, and the error is that of ctx.
func Run(ctx context.Context, suite *Suite, options Options) (Report, error) {
	repeats := max(1, options.Repeat)
	report := Report{Version: reportVersion, Suite: suite.Name, Started: time.Now().Truncate(time.Second), Planned: repeats * len(suite.Tasks)}
	report.Traced = options.Traces
	if err := options.describe(&report, suite); err != nil {
		return report, err
	}
	log := json.NewEncoder(cmp.Or(options.Log, io.Discard))
	if err := log.Encode(report); err != nil {
		return report, unwritten(err)
	}
	browser := options.Browser
	browser.AllowJS = browser.AllowJS || slices.ContainsFunc(suite.Tasks, func(t Task) bool { return t.episode != nil })
	browsers := agent.NewPool(browser)
	defer browsers.Close()
	if err := checkBrowser(ctx, browsers); err != nil {
		return report, err
	}
	trials := make([]Trial, report.Planned)
	var reporting sync.Mutex
	traceBytes := 0
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(max(1, options.Jobs))
	for i := 0; i < len(trials) && running.Err() == nil; i++ {
		group.Go(func() error {
			a := &attempt{Options: options, browsers: browsers, task: suite.Tasks[i%len(suite.Tasks)]}
			trial := a.run(running, 1+i/len(suite.Tasks))
			if running.Err() != nil {
				return nil
			}
			reporting.Lock()
			defer reporting.Unlock()
			if traceBytes += len(trial.trace); traceBytes > maxTraceBytes {
				trial.trace = ""
			}
			if trials[i] = trial; options.OnTrial != nil {
				options.OnTrial(trial)
			}
			return unwritten(log.Encode(trial))
		})
	}
	err := cmp.Or(group.Wait(), ctx.Err())
	report.Trials = slices.DeleteFunc(trials, func(t Trial) bool { return t.Repeat == 0 })
	report.Summary = summarize(report.Trials)
	return report, err
}

func unwritten(err error) error {
	if err == nil {
		return nil
	}
	return fault.New(fault.StorageError, "the results cannot be written: %v", err).WithHint("free some space, or give --out another file")
}

func (o Options) byGoal(task Task) bool {
	switch {
	case task.Goal == "", o.AsOps && task.Ops != nil:
		return false
	case task.page != nil:
		return o.AsGoals && !task.page.OpsOnly || task.page.byGoal
	}
	return true
}

// describe names what is measured, and refuses a suite that it cannot run.
func (o Options) describe(report *Report, suite *Suite) error {
	goals := slices.DeleteFunc(slices.Clone(suite.Tasks), func(t Task) bool { return !o.byGoal(t) && t.episode == nil })
	lacksPath := slices.IndexFunc(goals, func(t Task) bool {
		return t.Ops == nil && t.page == nil && t.Answer == "" && cmp.Or(t.Status, "done") == "done"
	})
	switch {
	case len(goals) == 0:
		report.Provider = "none: every task ran by its ops"
	case o.Reference != nil && lacksPath >= 0:
		return fault.New(fault.BadInput, "the task %s has no ops for the reference chooser to follow", goals[lacksPath].Name).
			WithHint(`give it "ops", or use another provider`)
	case o.Reference != nil:
		report.Provider, report.Ceiling, report.Note = "the reference chooser (a ceiling)", true, CeilingNote
		if o.Reference.Mistakes > 0 {
			report.Provider = strings.Replace(report.Provider, ")", ", with seeded mistakes)", 1)
		}
	case o.Decider == nil:
		return fault.New(fault.BadInput, "the suite has goals, and there is no decider").WithHint("set Options.Decider")
	default:
		report.Provider = o.Provider
	}
	return nil
}

// checkBrowser fails once for a missing browser, and keeps its start out of the first task's time.
func checkBrowser(ctx context.Context, browsers *agent.Pool) error {
	session, err := browsers.Open(ctx)
	if err != nil {
		return err
	}
	defer session.Close()
	_, err = session.Observe(ctx, agent.Look{})
	return err
}
