package batch

import (
	"bytes"
	"context"
	"slices"
	"strings"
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
	replay.BeforeInput = func(playing context.Context) error {
		close(sending)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return beforeInput(playing)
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

func (p *Player) replayOf(job Job, row Row) agent.Replay {
	inputs := p.Access
	inputs.Params, inputs.Approve, inputs.Ask, inputs.OnStep = row.Params, job.Approve, nil, nil
	inputs.Secrets = slices.DeleteFunc(slices.Clone(inputs.Secrets), func(s agent.Secret) bool { return row.Secrets[s.Name] != "" })
	for name, value := range row.Secrets {
		origins := p.SecretOrigins(name)
		secret := agent.Secret{Name: name, Value: value, Origins: origins, OnlyOrigins: p.Untrusted && len(origins) > 0}
		inputs.Secrets = append(inputs.Secrets, secret)
	}
	return agent.Replay{Macro: job.Macro, URL: job.URL, Untrusted: p.Untrusted, Inputs: inputs}
}

// replay runs in a fresh session that has the job's sign-in.
func (p *Player) replay(ctx context.Context, job Job, replay agent.Replay) agent.Result {
	state, err := p.signIn(ctx, job)
	if err != nil {
		return agent.Failure(err)
	}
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
	for _, step := range result.Steps {
		outcome.Output = strings.TrimSpace(outcome.Output + "\n" + step.Output)
	}
	switch {
	case result.Status == agent.Invalid:
		outcome.Status = Failed
	case result.Status == agent.NeedsConfirmation && result.Pending != nil:
		stop := result.Pending
		outcome.Pending = &Pending{Name: stop.Name, Reason: stop.Reason, Context: stop.Context, Pressed: pressed(result.Steps, job.ops())}
	case result.Error != nil && outcome.InputSent && slices.Contains(cutOffCodes, result.Error.Code):
		cut := CutOff(result.Error.Message)
		outcome.Status, outcome.Error = cut.Status, cut.Error
		outcome.Error.Code = result.Error.Code
	}
	return outcome
}

// pressed is false for a row that has only filled in fields, and so can start again without repeating anything.
func pressed(steps []agent.Step, ops []act.Op) bool {
	submits := map[string]bool{}
	act.Walk(ops, func(_ string, op *act.Op) { submits[op.Op] = submits[op.Op] || op.Submit })
	return slices.ContainsFunc(steps, func(step agent.Step) bool {
		return step.Sent && act.Op{Op: step.Op, Submit: step.OK && submits[step.Op]}.Commits()
	})
}

// After these, nobody saw what the site made of the input.
var cutOffCodes = []string{fault.Canceled, fault.Timeout, fault.BrowserError, fault.BrowserUnavailable, fault.NavigationFailed}
