package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"jev/act"
	"jev/assert"
	"jev/internal/fault"
	"jev/observe"
)

// job is one call on a session, in progress: a batch, a goal or a replay.
type job struct {
	session *Session
	Inputs
	// untrusted is set when the ops come from elsewhere, and byModel when a model has just written them.
	untrusted bool
	byModel   bool
	dryRun    bool
	// startAsWritten is the start URL with its placeholders.
	startAsWritten string

	// values fill the placeholders of the macro that is running, and at is the path of its step.
	values *values
	at     string
	// checkedAt counts the steps up to the last check op that passed.
	checkedAt int
	// tolerated is a refusal that stands unless the caller's checks pass.
	tolerated error

	result    Result
	started   time.Time
	trace     *trace
	listeners []listener
}

func (s *Session) newJob(inputs Inputs) *job {
	j := &job{session: s, Inputs: inputs, started: time.Now(), result: Result{Steps: []Step{}, Checks: []assert.Result{}}}
	s.runner.TakeWaited()
	j.values = &values{params: inputs.Params}
	if inputs.Trace != nil {
		j.trace = &trace{job: j}
		j.listeners = append(j.listeners, j.trace)
	}
	return j
}

// begin checks the inputs against what will use them, and returns the start URL with its params filled in.
func (j *job) begin(startURL string, texts []string, checks []assert.Check) (string, error) {
	if err := j.check(); err != nil {
		return "", err
	}
	j.startAsWritten = startURL
	filled := j.fill("url", startURL)
	if err := j.keepSecrets(filled); err != nil {
		return "", err
	}
	if err := j.session.checkSecretsAreWritten(startURL, filled); err != nil {
		return "", err
	}
	if err := j.checkSetup(); err != nil {
		return "", err
	}
	uses := []act.Op{{Op: "nav", URL: startURL}, {Op: "check", Checks: checks}}
	for _, text := range texts {
		uses = append(uses, act.Op{Op: "type", Text: text})
	}
	return filled, j.checkPlaceholders(uses...)
}

// open loads the start URL, if there is one. It is no step, and it happens in a dry run too.
func (j *job) open(ctx context.Context, url string) error {
	if err := j.setUp(ctx, url); err != nil || url == "" {
		return err
	}
	j.session.refDocument, j.session.startURL = "", url
	nav := act.Op{Op: "nav", URL: url}
	_, err := (&operation{job: j, move: move{op: nav, starts: true}, filled: nav}).run(ctx)
	if err == nil {
		j.session.recording.opened(j, url)
	}
	return err
}

// verify runs the checks, if there are any, and fails unless all hold.
func (j *job) verify(ctx context.Context, checks []assert.Check) error {
	if len(checks) == 0 {
		return nil
	}
	results, err := j.judge(ctx, checkedPage{job: j}, checks, assert.Patience)
	if err != nil {
		return err
	}
	err = firstFailure(results)
	j.result.Checks, j.result.Verified = results, new(err == nil)
	if err == nil {
		j.session.recording.verified(ctx, j, checks)
	}
	return err
}

func (j *job) judge(ctx context.Context, page checkedPage, checks []assert.Check, patience time.Duration) ([]assert.Result, error) {
	filled := make([]assert.Check, len(checks))
	for i, check := range checks {
		filled[i] = check.MapText(j.fill).MapText(j.wanted)
	}
	results, err := assert.Run(ctx, page, filled, patience)
	for i := range results {
		results[i].Detail = observe.Clip(j.session.vault.Scrub(results[i].Detail), maxMessage)
	}
	return results, err
}

func firstFailure(results []assert.Result) error {
	failed := slices.IndexFunc(results, func(r assert.Result) bool { return !r.OK })
	if failed < 0 {
		return nil
	}
	return fault.New(fault.CheckFailed, "%s: %s", results[failed].Type, results[failed].Detail).
		WithHint("see what happened with --trace FILE.html, or mend the check")
}

// checkedPage implements assert.Page.
type checkedPage struct {
	*job
	// visit is the record that checks with a target are about, if any.
	visit *visit
	// nowOnly leaves out the messages that have gone.
	nowOnly bool
}

func (p checkedPage) Read(ctx context.Context, query observe.Query) (*observe.Snapshot, error) {
	snap, err := p.session.read(ctx, p.visit.query(query))
	if err != nil {
		return nil, err
	}
	if p.nowOnly {
		return p.session.redact(snap), nil
	}
	earlier := p.session.runner.LastMessages(ctx)
	for i := range earlier {
		earlier[i].Text = p.session.vault.Scrub(earlier[i].Text)
	}
	return p.session.redact(snap).WithEarlier(earlier), nil
}

func (p checkedPage) Areas(snap *observe.Snapshot, target observe.Target) []func(*observe.Element) bool {
	return p.visit.areas(snap, target)
}

func (p checkedPage) Eval(ctx context.Context, expression string) (json.RawMessage, error) {
	outcome, err := p.performUnlisted(ctx, act.Op{Op: "eval", JS: expression})
	return json.RawMessage(outcome.Output), err
}

// end completes the result. A nil error means done.
func (j *job) end(ctx context.Context, err error) Result {
	s, result := j.session, &j.result
	result.Status = Done
	s.hold.endJob(result)
	err = j.stopIfHeld(err)
	s.refDocument = cmp.Or(s.toolbox.TakeShownRefs(), s.refDocument)
	if err != nil {
		result.Error = s.scrubError(err)
		result.Status = statusOf(result.Error)
	}
	if result.Status == Invalid && len(result.Steps) > 0 {
		result.Status = Failed
	}
	if result.Status != NeedsConfirmation {
		result.Pending = nil
	}
	if result.Status == Done && !j.dryRun {
		result.Proof = result.proof(j.checkedAt)
	}
	s.runner.Forgive()
	url, title := s.tabs.Location(ctx)
	result.URL, result.Title = s.vault.Scrub(url), s.vault.Scrub(title)
	result.SiteMS = s.runner.TakeWaited().Milliseconds()
	result.MS = time.Since(j.started).Milliseconds()
	j.writeTrace(ctx)
	return *result
}
