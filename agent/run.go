package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"jev/assert"
	"jev/internal/fault"
	"jev/internal/placeholder"
	"jev/observe"
	"jev/providers"
)

const (
	defaultMaxSteps = 50
	maxGoal         = 20_000
)

// Task is a goal in everyday words, and the checks that prove it.
type Task struct {
	// URL, if set, is opened first. With none, a run of the same goal that had stopped
	// for approval or for a person goes on from where it was.
	URL     string
	Goal    string
	Checks  []assert.Check
	Decider providers.Decider
	Inputs
	// Schema is the JSON Schema of the data to return. It needs a chat model.
	Schema json.RawMessage
	// MaxSteps caps the ops; the default is 50. MaxCostUSD, if not 0, caps the spending.
	MaxSteps   int
	MaxCostUSD float64
	// Vision lets a model be sent screenshots, with secrets masked, where the page's text is not enough.
	Vision bool
	// Help, if set, asks a person to deal with what blocks the run; true lets it go on.
	Help func(ctx context.Context, need string) bool
	// Choose, if set, has a person choose among options that the built-in decider is unsure of; false chooses none.
	Choose func(ctx context.Context, question string, options []string) (int, bool)
}

// run is a task in progress.
type run struct {
	*job
	task    Task
	request providers.Request
	// first is the page that the run started on.
	first *observe.Snapshot
	// unfinished is what is left of a decision that the gate stopped.
	unfinished providers.Decision
	progress   progress
	endings    endings
	// rereadings counts the decisions in a row that were dropped because the page had changed.
	rereadings int
	// loopBroke is set when a loop stopped partway, after which the run cannot be taken up again.
	loopBroke bool
}

// Run works towards a goal: observe, decide, act, until done, stuck or out of steps. Then the checks decide.
func (s *Session) Run(ctx context.Context, task Task) Result {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := &run{}
	if s.stopped != nil && task.URL == "" && task.Goal == s.stopped.task.Goal {
		r = s.stopped
	}
	r.job, r.task = s.newJob(task.Inputs), task
	return r.pursue(ctx)
}

// pursue goes on from whatever the run has done so far.
func (r *run) pursue(ctx context.Context) Result {
	s, j := r.session, r.job
	s.stopped = nil
	if err := r.start(ctx); err != nil {
		return j.end(ctx, err)
	}
	result := j.end(ctx, r.conclude(ctx, r.loop(ctx)))
	if (result.Status == NeedsConfirmation || result.Status == Blocked) && !r.loopBroke {
		s.stopped = r
	}
	return result
}

// start opens the page while the decider prepares.
func (r *run) start(ctx context.Context) (err error) {
	if err := r.task.check(); err != nil {
		return err
	}
	if r.task.Checks, err = canonicalChecks(r.task.Checks); err != nil {
		return err
	}
	url, err := r.begin(r.task.URL, []string{r.task.Goal}, r.task.Checks)
	if err != nil {
		return err
	}
	r.request.Secrets, r.request.Files, r.request.Schema = r.offeredSecrets(), r.Files, r.task.Schema
	for name, value := range r.Params {
		if slices.ContainsFunc(placeholder.Names(value), func(inner string) bool { return slices.Contains(r.session.vault.Names(), inner) }) {
			return fault.New(fault.BadInput, "the param %q names a secret", name).WithHint("a param is plain text; name the secret in the goal")
		}
	}
	r.request.Ask = r.task.Choose
	r.offerSight()
	r.scrubGoal()
	preparer, prepares := r.task.Decider.(providers.Preparer)
	if !prepares || r.first != nil {
		return r.open(ctx, url)
	}
	preparing, cancel := context.WithCancel(ctx)
	defer cancel()
	prepared := make(chan providers.Decision, 1)
	go func(request providers.Request) { prepared <- preparer.Prepare(preparing, request) }(r.request)
	if err = r.open(ctx, url); err != nil {
		cancel()
	}
	opened := time.Now()
	decision := <-prepared
	r.result.ModelMS += time.Since(opened).Milliseconds()
	r.result.Usage.Add(decision.Usage)
	r.request.Memo = decision.Memo
	return err
}

// scrubGoal turns a declared secret that was written out in the goal or a param into «hidden».
func (r *run) scrubGoal() {
	vault := r.session.vault
	r.request.Goal, r.request.Params = vault.Scrub(r.fill("goal", r.task.Goal)), map[string]string{}
	for name, value := range r.Params {
		r.request.Params[name] = vault.Scrub(value)
	}
}

func (t Task) check() error {
	switch {
	case strings.TrimSpace(t.Goal) == "":
		return fault.New(fault.BadInput, "the goal is empty").WithHint(`say what to do, such as "search for teapots"`)
	case utf8.RuneCountInString(t.Goal) > maxGoal:
		return fault.New(fault.BadInput, "the goal is over the limit of %d characters", maxGoal).WithHint("give long text as a param")
	case t.Decider == nil:
		return fault.New(fault.BadInput, "the task has no decider").WithHint("set Task.Decider, to builtin.New() if you have no model")
	case t.MaxSteps < 0 || t.MaxCostUSD < 0:
		return fault.New(fault.BadInput, "a limit is negative").WithHint("give a positive number")
	}
	return nil
}

// loop returns nil when the decider's "done" stands.
func (r *run) loop(ctx context.Context) error {
	if resumed := r.unfinished; resumed.Ops != nil {
		if err := r.carryOut(ctx, resumed); err != nil {
			return err
		}
	}
	for {
		if err := r.observe(ctx); err != nil {
			return err
		}
		decision, err := r.decide(ctx)
		if err != nil {
			return err
		}
		if len(decision.Ops) > 0 && decision.Ending == providers.Continue {
			err = r.carryOut(ctx, decision)
		} else if over, ending := r.weigh(ctx, decision); over {
			return ending
		}
		if err != nil {
			return err
		}
	}
}

func (r *run) observe(ctx context.Context) error {
	snap, err := r.session.lookUntil(ctx, observe.Query{}, shellWait, isDrawn)
	if err != nil {
		return err
	}
	previous := r.request.Page
	r.first, r.request.Page, r.session.refDocument = cmp.Or(r.first, snap), snap, snap.Document
	if previous == nil {
		return nil
	}
	r.request.Previous = previous
	r.request.Delta = snap.Delta(previous, observe.View{Budget: deltaBudget})
	r.progress.review(&r.request, snap.ChangedFrom(previous))
	return nil
}

const deltaBudget = 1000

func (r *run) decide(ctx context.Context) (providers.Decision, error) {
	if limit := r.task.MaxCostUSD; limit > 0 && r.result.Usage.CostUSD >= limit {
		return providers.Decision{}, fault.New(fault.LimitReached, "stopped at the limit of $%g", limit).WithHint("raise --max-cost")
	}
	started := time.Now()
	decision, err := r.task.Decider.Decide(ctx, r.request)
	r.result.ModelMS += time.Since(started).Milliseconds()
	r.result.Usage.Add(decision.Usage)
	r.traceDecision(decision, time.Since(started))
	if err != nil {
		return decision, fault.From(err, fault.ModelUnavailable)
	}
	r.request.Memo, r.request.Objection = decision.Memo, ""
	return decision, nil
}

// conclude lets the checks overrule a decider that says done, gives up or runs out.
func (r *run) conclude(ctx context.Context, ending error) error {
	if ending == nil {
		ending = r.settleInput(ctx, false)
	}
	overrulable := ending == nil || slices.Contains(
		[]string{fault.GoalNotReached, fault.LimitReached, fault.NeedsPerson}, fault.From(ending, "").Code)
	if overrulable && r.endings.refusal != nil {
		return r.endings.refusal
	}
	if !overrulable || len(r.task.Checks) == 0 {
		return ending
	}
	err := r.verify(ctx, r.task.Checks)
	if fault.Is(err, fault.CheckFailed) && ending != nil {
		return ending
	}
	return err
}
