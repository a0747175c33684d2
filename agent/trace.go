package agent

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"jev/act"
	"jev/act/toolbox"
	"jev/observe"
	"jev/providers"
)

const (
	maxTracePictures = 200
	// glanceLimit keeps a page that hangs from holding up a run for the trace's sake.
	glanceLimit = 5 * time.Second
)

// trace is what a job has done so far. A job with no Inputs.Trace has none, and does none of this work.
type trace struct {
	job     *job
	goal    string
	entries []traceEntry
	// next is the step in progress.
	next     tracedStep
	pictures int
	// page is the last one read, redacted.
	page *observe.Snapshot
}

// traceEntry has one of its two fields set.
type traceEntry struct {
	Decision *tracedDecision
	Step     *tracedStep
}

type tracedDecision struct {
	providers.Decision
	MS int64
}

type tracedStep struct {
	Step
	Number int
	URL    string
	// Given is the text, option, keys or address of each input that passed the gate.
	Given []string
	// Picture is from before the input, unless Late.
	Picture toolbox.Picture
	Late    bool
	Delta   string

	pictured bool
	// overhead is the time that tracing took out of the step's own.
	overhead time.Duration
}

func (t *trace) beforeOp(ctx context.Context, o *operation) error {
	if t.page == nil {
		t.glance(ctx, func(ctx context.Context) { t.delta(ctx) })
	}
	if !o.op.HasTarget() && o.find == nil {
		t.picture(ctx, nil)
	}
	return nil
}

// targetFound pictures an op that is not guarded as it arrives, since that may not wait once it is judged.
func (t *trace) targetFound(ctx context.Context, o *operation) error {
	if !o.op.Is(act.Guarded) {
		t.picture(ctx, o.outcome.Snapshot, o.outcome.Element)
	}
	return nil
}

func (t *trace) beforeInput(ctx context.Context, o *operation) {
	if o.outcome.Element != nil {
		t.picture(ctx, o.outcome.Snapshot, o.outcome.Element)
	}
}

func (t *trace) afterOp(o *operation, _ error) {
	if given := o.given(); o.permitted != nil && given != "" {
		t.next.Given = append(t.next.Given, given)
	}
}

func (o *operation) given() string {
	op := o.filled
	switch {
	case !op.Is(act.TypesText):
		return cmp.Or(op.Value, op.URL, op.Tool, strings.Join(slices.Concat(op.Values, op.Keys, op.Paths), ", "))
	case o.typesIntoSecret && len(o.session.secretsIn(o.op.Text)) == 0:
		return observe.Hidden
	case o.decided:
		return op.Text
	}
	return o.fill("text", op.Text)
}

// glance does work for the trace, which is no part of the step's time and cannot fail it.
func (t *trace) glance(ctx context.Context, work func(context.Context)) {
	started := time.Now()
	ctx, cancel := context.WithTimeout(ctx, glanceLimit)
	defer cancel()
	if ctx.Err() == nil && t.job.session.tabs.Address() != "" {
		work(ctx)
	}
	t.next.overhead += time.Since(started)
}

func (t *trace) picture(ctx context.Context, snap *observe.Snapshot, marked ...*observe.Element) {
	if t.next.pictured {
		return
	}
	t.next.pictured, t.next.URL = true, t.job.session.tabs.Address()
	t.pictures++
	if t.pictures <= maxTracePictures {
		t.glance(ctx, func(ctx context.Context) { t.next.Picture, _ = t.job.session.toolbox.Picture(ctx, snap, marked...) })
	}
}

// delta returns what has changed since it was last called.
func (t *trace) delta(ctx context.Context) string {
	snap, err := t.job.session.read(ctx, observe.Query{})
	if err != nil {
		return ""
	}
	previous := t.page
	t.page = t.job.session.redact(snap)
	return t.page.Delta(previous, observe.View{Budget: deltaBudget})
}

func (t *trace) afterStep(ctx context.Context, step Step) {
	step.MS = max(0, step.MS-t.next.overhead.Milliseconds())
	t.next.Step, t.next.Number, t.next.Late = step, len(t.job.result.Steps), !t.next.pictured && step.Sent
	t.picture(ctx, nil)
	t.glance(ctx, func(ctx context.Context) { t.next.Delta = t.delta(ctx) })
	t.entries, t.next = append(t.entries, traceEntry{Step: new(t.next)}), tracedStep{}
}

func (r *run) traceDecision(decision providers.Decision, took time.Duration) {
	if t := r.trace; t != nil {
		t.goal, t.page, t.next = r.request.Goal, r.request.Page, tracedStep{}
		decision.Memo = nil
		t.entries = append(t.entries, traceEntry{Decision: &tracedDecision{decision, took.Milliseconds()}})
	}
}
