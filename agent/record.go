package agent

import (
	"context"
	"maps"
	"slices"
	"strings"

	"jev/act"
	"jev/assert"
	"jev/internal/fault"
	"jev/internal/origin"
	"jev/macros"
	"jev/macros/draft"
	"jev/observe"
)

// recording is what a session has done since StartRecording. A nil one records nothing.
type recording struct {
	draft.Recording
	listenerBase
	// op is the one in progress, as it will be kept.
	op act.Op
	// flowOp is the flow op of the top level that is under way, and depth how many enclose the present step.
	flowOp draft.Performed
	depth  int
	// paused is set inside a macro that is called: the call is kept, and not what it does.
	paused bool
}

// StartRecording keeps each op that succeeds from now on, over any number of
// calls, with their params and the checks that last passed. It drops an earlier recording.
func (s *Session) StartRecording() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.recording = &recording{}
}

// RecordParams makes these values params of the recording, wherever its steps hold them.
func (s *Session) RecordParams(params map[string]string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.recording != nil {
		s.recording.takeParams(&job{Inputs: Inputs{Params: params}})
	}
}

// StopRecording returns what was recorded as a macro, which the caller may save. The goal may be empty.
// After a bad name the recording goes on, so nothing is lost. With [CodeAmbiguous] there is
// a macro too, in which the value that has two readings is fixed text.
func (s *Session) StopRecording(name, goal string) (macros.Draft, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.recording == nil {
		return macros.Draft{}, fault.New(fault.BadInput, "nothing is being recorded").WithHint("start a recording first")
	}
	if err := macros.CheckName(name); err != nil {
		return macros.Draft{}, err
	}
	defer func() { s.recording = nil }()
	return s.draft(name, goal)
}

// draft redacts the pages only now, since a later step may have shown that some text on them is secret.
func (s *Session) draft(name, goal string) (macros.Draft, error) {
	r := s.recording.Recording
	r.Name, r.Goal, r.Secrets, r.Scrub, r.Steps = name, goal, s.vault.Names(), s.vault.Scrub, slices.Clone(r.Steps)
	for i := range r.Steps {
		r.Steps[i] = s.redactPerformed(r.Steps[i])
	}
	return r.Draft()
}

func (s *Session) redactPerformed(step draft.Performed) draft.Performed {
	step.Inner = maps.Clone(step.Inner)
	for path, inner := range step.Inner {
		step.Inner[path] = s.redactPerformed(inner)
	}
	if step.Page == nil {
		return step
	}
	step.Page = s.redact(step.Page)
	for _, el := range []**observe.Element{&step.Element, &step.To} {
		if *el != nil {
			*el = step.Page.ByRef((*el).Ref)
		}
	}
	return step
}

// beginFlowOp and endFlowOp keep a flow op as it was written, with what its steps first met.
func (r *recording) beginFlowOp(j *job, op act.Op) {
	if r == nil || j.dryRun {
		return
	}
	if r.depth == 0 {
		r.noteStart(j)
		r.flowOp = draft.Performed{Op: op, Inner: map[string]draft.Performed{}}
	}
	r.depth++
}

func (r *recording) endFlowOp(j *job, err error) {
	if r == nil || j.dryRun {
		return
	}
	r.depth--
	if r.depth == 0 && err == nil {
		r.takeParams(j)
		r.add(r.flowOp)
	}
}

// skipped keeps an optional step as it was written: its target may be there the next time.
func (r *recording) skipped(j *job, op act.Op) {
	if r != nil && !j.dryRun && r.depth == 0 {
		r.noteStart(j)
		r.add(draft.Performed{Op: op})
	}
}

// pause returns the function that ends the pause.
func (r *recording) pause() func() {
	if r == nil || r.paused {
		return func() {}
	}
	r.paused = true
	return func() { r.paused = false }
}

func (r *recording) noteStart(j *job) {
	if address := j.session.tabs.Address(); r.URL == "" && len(r.Steps) == 0 && strings.HasPrefix(address, "http") {
		r.URL = address
	}
}

// opened notes an address that a call began at: the start, or a step if others came before.
func (r *recording) opened(j *job, url string) {
	if r == nil || j.dryRun {
		return
	}
	r.takeParams(j)
	if j.fill("url", j.startAsWritten) == url {
		url = j.startAsWritten
	}
	if !strings.HasPrefix(url, "{{") {
		url = origin.Complete(url)
	}
	if len(r.Steps) == 0 {
		r.URL, r.Checks = url, nil
	} else {
		r.add(draft.Performed{Op: act.Op{Op: "nav", URL: url}})
	}
}

// takeParams keeps the first value that each param had.
func (r *recording) takeParams(j *job) {
	first := r.Params
	r.Params = map[string]string{}
	maps.Copy(r.Params, j.Params)
	maps.Copy(r.Params, first)
}

func (r *recording) add(step draft.Performed) {
	r.Steps = append(r.Steps, step)
	if step.Op.Effect() != act.Reads {
		r.Checks = nil
	}
}

// verified notes checks that have passed. They are dropped if more input follows.
func (r *recording) verified(ctx context.Context, j *job, checks []assert.Check) {
	if r == nil {
		return
	}
	r.takeParams(j)
	r.Checks = append(r.Checks, checks...)
	if page, err := j.session.tabs.Page(ctx); err == nil {
		r.Final = page.Last()
	}
}

func (r *recording) beforeOp(_ context.Context, o *operation) error {
	r.noteStart(o.job)
	r.op = o.op
	// A tab is named by its place in the list, since its id is new in each run.
	if r.op.TargetID != "" {
		r.op.Index, r.op.TargetID = new(o.session.tabs.IndexOf(r.op.TargetID)), ""
	}
	return nil
}

func (r *recording) afterOp(o *operation, err error) {
	if err != nil || r.paused {
		return
	}
	if o.wasRefused {
		r.op.Expect = "refusal"
	}
	r.takeParams(o.job)
	r.ParamsFromGoal = r.ParamsFromGoal || o.decided
	done := draft.Performed{
		Op: o.namingSecrets(r.op), Page: o.outcome.Snapshot, Element: o.outcome.Element, To: o.outcome.To, IntoSecret: o.typesIntoSecret,
		Decided: o.decided,
	}
	if o.permitted != nil && o.permitted.Effect == act.Presses {
		done.Question = o.session.vault.Scrub(o.permitted.Question)
	}
	done.Accepted = o.outcome.Acceptance
	if r.depth == 0 {
		r.add(done)
		return
	}
	_, path, _ := strings.Cut(o.at, ".")
	if _, met := r.flowOp.Inner[path]; !met {
		// Another record may rightly be answered in another way.
		if done.Accepted != nil {
			done.Accepted = &act.Acceptance{Write: true}
		}
		r.flowOp.Inner[path] = done
	}
}

// namingSecrets puts a declared secret's name in place of its value, where that was typed out.
func (in Inputs) namingSecrets(op act.Op) act.Op {
	for _, secret := range in.Secrets {
		if op.Text == secret.Value && op.Is(act.TakesSecrets) {
			op.Text = "{{" + secret.Name + "}}"
		}
	}
	return op
}
