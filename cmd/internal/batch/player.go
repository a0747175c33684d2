package batch

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"jev/act"
	"jev/agent"
	"jev/internal/fault"
)

// finishWait is how long a row that has sent input may go on once it is told to stop.
const finishWait = 30 * time.Second

// Player replays rows in one browser, each in a context of its own. It is safe for concurrent use.
type Player struct {
	// Access holds the secrets and the files that rows may use.
	Access agent.Inputs
	// SecretOrigins says where else a row's own secret may be typed.
	SecretOrigins func(name string) []string
	// Untrusted says that the macros come from elsewhere, and may upload only Access.Files.
	Untrusted bool
	// KeepTrace, if set, gets the trace of each row that is not done, and returns where it put it.
	KeepTrace func(row int, trace []byte) string

	options  agent.Options
	sessions *sessions
	signIns  signIns
}

// NewPlayer starts no browser yet.
func NewPlayer(options agent.Options) *Player {
	return &Player{options: options, sessions: newSessions(options)}
}

// Start reports a browser that cannot be used, before any row depends on it.
func (p *Player) Start(ctx context.Context) error { return p.sessions.prepare(ctx) }

// Close ends the browser.
func (p *Player) Close() error { return p.sessions.close() }

// Play runs one row. beforeInput must make it durable that input is about to be sent.
// Cancelling ctx ends a row at once if it has sent nothing, and otherwise gives it time to finish.
func (p *Player) Play(ctx context.Context, job Job, row Row, beforeInput func(context.Context) error) Outcome {
	playing, abort := context.WithTimeout(context.WithoutCancel(ctx), job.Timeout)
	defer abort()
	sending := make(chan struct{})
	defer context.AfterFunc(ctx, func() {
		select {
		case <-sending:
			select {
			case <-time.After(finishWait):
			case <-playing.Done():
			}
		default:
		}
		abort()
	})()
	replay := p.replayOf(job, row)
	// A row that starts again after a sign-in is announced already.
	var announced sync.Once
	var refusal error
	replay.BeforeInput = func(playing context.Context) error {
		announced.Do(func() {
			close(sending)
			refusal = ctx.Err()
			if refusal == nil {
				refusal = beforeInput(playing)
			}
		})
		return refusal
	}
	var trace bytes.Buffer
	if p.KeepTrace != nil {
		replay.Trace = &trace
	}
	outcome := outcomeOf(job, p.replay(playing, job, replay))
	if outcome.Status != Done && !outcome.Withdrawn() && trace.Len() > 0 {
		outcome.Trace = p.KeepTrace(row.Number, trace.Bytes())
	}
	return outcome
}

// DryRun finds a row's targets and asks the gate. It sends nothing, and so does not sign in.
func (p *Player) DryRun(ctx context.Context, job Job, row Row, onStep func(agent.Step)) agent.Result {
	ctx, cancel := context.WithTimeout(ctx, job.Timeout)
	defer cancel()
	replay := p.replayOf(job, row)
	replay.DryRun, replay.OnStep = true, onStep
	signedIn, err := p.currentSignIn(ctx, job)
	if err != nil {
		return agent.Failure(err)
	}
	result := p.replayFrom(ctx, signedIn.state, replay)
	if job.SignIn != nil && signedOutUntouched(result) {
		result.Error = result.Error.WithHint("a dry run does not run the sign-in; to see the steps, add --storage-state or --profile")
	}
	return result
}

func (p *Player) replayOf(job Job, row Row) agent.Replay {
	inputs := p.Access
	inputs.Params, inputs.Approve, inputs.Ask, inputs.OnStep = row.Params, job.Approve, nil, nil
	inputs.Secrets = slices.DeleteFunc(slices.Clone(inputs.Secrets), func(s agent.Secret) bool { return row.Secrets[s.Name] != "" })
	for name, value := range row.Secrets {
		origins := p.SecretOrigins(name)
		secret := agent.Secret{Name: name, Value: value, Origins: origins, OnlyOrigins: p.Untrusted && len(origins) > 0}
		inputs.Secrets = append(inputs.Secrets, secret)
	}
	replay := job.replay(inputs)
	replay.Untrusted = p.Untrusted
	return replay
}

// replay signs in and starts the row again if the site asks for that in time.
func (p *Player) replay(ctx context.Context, job Job, replay agent.Replay) agent.Result {
	signedIn, err := p.currentSignIn(ctx, job)
	if err != nil {
		return agent.Failure(err)
	}
	result := p.replayFrom(ctx, signedIn.state, replay)
	if job.SignIn == nil || !signedOutUntouched(result) {
		return result
	}
	signedIn, err = p.renew(ctx, job, signedIn)
	if err != nil {
		return agent.Failure(err)
	}
	if trace, kept := replay.Trace.(*bytes.Buffer); kept {
		trace.Reset()
	}
	return p.replayFrom(ctx, signedIn.state, replay)
}

// replayFrom runs in a fresh session that has a storage state.
func (p *Player) replayFrom(ctx context.Context, state []byte, replay agent.Replay) agent.Result {
	session, err := p.sessions.take(ctx)
	if err != nil {
		return agent.Failure(err)
	}
	defer p.sessions.discard(session)
	if state != nil {
		if err := session.LoadStorageState(ctx, state); err != nil {
			return agent.Failure(err)
		}
	}
	return session.Replay(ctx, replay)
}

func outcomeOf(job Job, result agent.Result) Outcome {
	outcome := Outcome{
		Status: string(result.Status), Verified: result.Verified, URL: result.URL, MS: result.MS, Error: result.Error,
		InputSent: slices.ContainsFunc(result.Steps, func(step agent.Step) bool { return step.Sent }),
	}
	outcome.Proof, outcome.Outputs, outcome.Records = result.Proof, result.Outputs, result.Records
	for _, step := range result.Steps {
		outcome.Output = strings.TrimSpace(outcome.Output + "\n" + step.Output)
	}
	switch {
	case signedOutUntouched(result):
		outcome.InputSent = false
	case result.Status == agent.Invalid:
		outcome.Status = Failed
	case result.Status == agent.NeedsConfirmation && result.Pending != nil:
		stop := result.Pending
		outcome.Pending = &Pending{Name: stop.Name, Reason: stop.Reason, Context: stop.Context, Pressed: job.pressed(result.Steps)}
	case result.Error != nil && outcome.InputSent && fault.CutsOff(result.Error):
		cut := CutOff(result.Error.Message)
		outcome.Status, outcome.Error = cut.Status, cut.Error
		outcome.Error.Code = result.Error.Code
	}
	return outcome
}

// pressed is false for a row that has only filled in fields, and so can start again without repeating anything.
func (j Job) pressed(steps []agent.Step) bool {
	submits := map[string]bool{}
	j.Walk(func(op *act.Op, _ bool) { submits[op.Op] = submits[op.Op] || op.Submit })
	return slices.ContainsFunc(steps, func(step agent.Step) bool {
		return step.Wrote || step.Sent && act.Op{Op: step.Op, Submit: step.OK && submits[step.Op]}.Commits()
	})
}
