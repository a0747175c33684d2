package agent

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"jev/act"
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
	Picture act.Picture
	Late    bool
	Delta   string

	pictured bool
	// overhead is the time that tracing took out of the step's own.
	overhead time.Duration
}

// traceCall has a call pictured once, before its first input.
func (p *passage) traceCall(ctx context.Context, call *act.Call) {
	// The dry pass over a form comes before the real one.
	if p.trace == nil || p.dryRun != p.job.dryRun {
		return
	}
	op, permit, find := call.Op, call.Permit, call.Find
	if p.trace.page == nil {
		p.glance(ctx, func(ctx context.Context) { p.traceDelta(ctx) })
	}
	if op.Target == (observe.Target{}) && p.find == nil {
		p.tracePicture(ctx, nil)
	}
	var snap *observe.Snapshot
	var target *observe.Element
	// Only a click and typing are guarded as they arrive. No other input may wait for a picture once it is judged.
	guarded := slices.Contains([]string{"click", "dblclick", "toggle", "type", "hover"}, op.Op)
	call.Find = func(now *observe.Snapshot) (observe.Match, error) {
		match, err := find(now)
		if snap, target = now, match.Element; err == nil && !guarded {
			p.tracePicture(ctx, snap, target)
		}
		return match, err
	}
	noted := false
	call.Permit = func(ctx context.Context, intent act.Intent) error {
		if target != nil {
			p.tracePicture(ctx, snap, target)
		}
		err := permit(ctx, intent)
		if given := p.given(op); err == nil && !noted && given != "" {
			p.trace.next.Given, noted = append(p.trace.next.Given, given), true
		}
		return err
	}
}

func (p *passage) given(op act.Op) string {
	switch {
	case op.Op != "type":
		return cmp.Or(op.Value, op.URL, op.Tool, strings.Join(slices.Concat(op.Values, op.Keys, op.Paths), ", "))
	case p.typesIntoSecret && p.secretsNamed() == nil:
		return observe.Hidden
	case p.decided:
		return op.Text
	}
	return p.fill("text", op.Text)
}

// glance does work for the trace, which is no part of the step's time and cannot fail it.
func (j *job) glance(ctx context.Context, work func(context.Context)) {
	started := time.Now()
	ctx, cancel := context.WithTimeout(ctx, glanceLimit)
	defer cancel()
	if ctx.Err() == nil && j.session.runner.Address() != "" {
		work(ctx)
	}
	j.trace.next.overhead += time.Since(started)
}

func (j *job) tracePicture(ctx context.Context, snap *observe.Snapshot, marked ...*observe.Element) {
	t := j.trace
	if t.next.pictured {
		return
	}
	t.next.pictured, t.next.URL = true, j.session.runner.Address()
	if t.pictures++; t.pictures <= maxTracePictures {
		j.glance(ctx, func(ctx context.Context) { t.next.Picture, _ = j.session.runner.Picture(ctx, snap, marked...) })
	}
}

// traceDelta returns what has changed since it was last called.
func (j *job) traceDelta(ctx context.Context) string {
	snap, err := j.session.read(ctx, observe.Query{})
	if err != nil {
		return ""
	}
	previous := j.trace.page
	j.trace.page = j.session.redact(snap)
	return j.trace.page.Delta(previous, observe.View{Budget: deltaBudget})
}

func (j *job) traceStep(ctx context.Context, step Step) {
	t := j.trace
	if t == nil {
		return
	}
	step.MS = max(0, step.MS-t.next.overhead.Milliseconds())
	t.next.Step, t.next.Number, t.next.Late = step, len(j.result.Steps), !t.next.pictured && step.Sent
	j.tracePicture(ctx, nil)
	j.glance(ctx, func(ctx context.Context) { t.next.Delta = j.traceDelta(ctx) })
	t.entries, t.next = append(t.entries, traceEntry{Step: new(t.next)}), tracedStep{}
}

func (r *run) traceDecision(decision providers.Decision, took time.Duration) {
	if t := r.trace; t != nil {
		t.goal, t.page, t.next = r.request.Goal, r.request.Page, tracedStep{}
		decision.Memo = nil
		t.entries = append(t.entries, traceEntry{Decision: &tracedDecision{decision, took.Milliseconds()}})
	}
}
