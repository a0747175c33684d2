package batch

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"jev/agent"
	"jev/internal/fault"
)

// finishWait is how long a row that has sent input may go on once it is told to stop.
const finishWait = 30 * time.Second

// Player replays rows in one browser, each in a context of its own. It is safe for concurrent use.
type Player struct {
	Options agent.Options
	// Access holds the secrets and the files that rows may use.
	Access agent.Inputs
	// Untrusted says that the macros come from elsewhere, and may upload only Access.Files.
	Untrusted bool

	mu      sync.Mutex
	browser *agent.Browser
	// signIns holds, for the latest start URL, the storage state of a profile or an attached browser.
	signIns map[string][]byte
}

// open starts the browser when it is first needed, and again if it has died.
func (p *Player) open(ctx context.Context) (*agent.Session, error) {
	p.mu.Lock()
	browser := p.browser
	p.mu.Unlock()
	if browser != nil {
		if session, err := browser.Open(ctx); err == nil || ctx.Err() != nil {
			return session, err
		}
	}
	browser, err := p.replace(ctx, browser)
	if err != nil {
		return nil, err
	}
	return browser.Open(ctx)
}

func (p *Player) replace(ctx context.Context, dead *agent.Browser) (_ *agent.Browser, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.browser == dead {
		if dead != nil {
			_ = dead.Close()
		}
		p.browser, err = agent.Launch(context.WithoutCancel(ctx), p.Options)
	}
	return p.browser, err
}

// signIn copies the browser's own sign-ins, which a fresh context lacks. A storage state needs no copying.
func (p *Player) signIn(ctx context.Context, session *agent.Session, url string) error {
	if p.Options.Profile == "" && p.Options.CDPURL == "" || p.Options.StorageState != nil {
		return nil
	}
	state, err := p.ownState(ctx, url)
	if err != nil {
		return err
	}
	return session.LoadStorageState(ctx, state)
}

func (p *Player) ownState(ctx context.Context, url string) ([]byte, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if state, known := p.signIns[url]; known {
		return state, nil
	}
	if p.browser == nil {
		return nil, fault.New(fault.BrowserUnavailable, "the browser has ended").WithHint("run the same command again")
	}
	own, err := p.browser.OpenShared(ctx)
	if err != nil {
		return nil, err
	}
	defer own.Close()
	state, err := own.StorageState(ctx, url)
	if err == nil {
		p.signIns = map[string][]byte{url: state}
	}
	return state, err
}

// Start reports a browser that cannot be used, before any row depends on it.
func (p *Player) Start(ctx context.Context) error {
	session, err := p.open(ctx)
	if err != nil {
		return err
	}
	return session.Close()
}

// Close ends the browser.
func (p *Player) Close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.browser == nil {
		return nil
	}
	return p.browser.Close()
}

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
	session, err := p.open(playing)
	if err != nil {
		return outcomeOf(job, agent.Failure(err))
	}
	defer session.Close()
	if err := p.signIn(playing, session, cmp.Or(job.URL, job.Macro.URL)); err != nil {
		return outcomeOf(job, agent.Failure(err))
	}
	inputs := p.Access
	inputs.Params, inputs.Approve, inputs.Ask, inputs.OnStep = row.Params, job.Approve, nil, nil
	return outcomeOf(job, session.Replay(playing, agent.Replay{
		Macro: job.Macro, URL: job.URL, Untrusted: p.Untrusted,
		Inputs: inputs,
		BeforeInput: func(playing context.Context) error {
			close(sending)
			if ctx.Err() != nil {
				return ctx.Err()
			}
			return beforeInput(playing)
		},
	}))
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
		outcome.Pending = &Pending{Name: result.Pending.Name, Reason: result.Pending.Reason, Context: result.Pending.Context, Pressed: pressed(job, result.Steps)}
	case result.Error != nil && outcome.InputSent && slices.Contains(cutOffCodes, result.Error.Code):
		cut := CutOff(result.Error.Message)
		outcome.Status, outcome.Error = cut.Status, cut.Error
		outcome.Error.Code = result.Error.Code
	}
	return outcome
}

// pressed is false for a row that has only filled in fields, and so can start again without repeating anything.
func pressed(job Job, steps []agent.Step) bool {
	for i, step := range steps {
		op := job.Macro.Steps[i].Op
		if step.Sent && (step.OK && op.Submit || !slices.Contains([]string{"type", "select", "toggle", "hover", "scroll"}, op.Op)) {
			return true
		}
	}
	return false
}

// After these, nobody saw what the site made of the input.
var cutOffCodes = []string{fault.Canceled, fault.Timeout, fault.BrowserError, fault.BrowserUnavailable, fault.NavigationFailed}

// Withdrawn reports whether the row was stopped before it began, and so is still to be run.
func (o Outcome) Withdrawn() bool {
	return !o.InputSent && o.Error != nil && o.Error.Code == fault.Canceled
}
