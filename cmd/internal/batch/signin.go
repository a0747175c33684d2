package batch

import (
	"context"
	"sync"
	"time"

	"jev/agent"
	"jev/internal/fault"
)

// refusalLasts keeps the rows that wait from trying a wrong password one after another, which locks accounts.
const refusalLasts = time.Minute

// signIn is the storage state that rows start from. A new one takes the place of one that has expired.
type signIn struct {
	job   string
	state []byte
	// refusal is why it could not be renewed at the time refused.
	refusal error
	refused time.Time
}

// signIns holds that of the latest job.
type signIns struct {
	mu     sync.Mutex
	latest *signIn
}

func (j Job) signInKey() string { return encode([]any{j.StartURL(), j.SignIn, j.SignInParams}) }

// currentSignIn begins with the browser's own, which a fresh context lacks. A storage state needs no copying.
func (p *Player) currentSignIn(ctx context.Context, job Job) (*signIn, error) {
	s := &p.signIns
	s.mu.Lock()
	defer s.mu.Unlock()
	first := &signIn{job: job.signInKey()}
	if s.latest != nil && s.latest.job == first.job {
		return s.latest, nil
	}
	if (p.options.Profile != "" || p.options.CDPURL != "") && p.options.StorageState == nil && !p.options.Lent() {
		own, err := p.sessions.pool.OpenShared(ctx)
		if err != nil {
			return nil, err
		}
		defer own.Close()
		first.state, err = own.StorageState(ctx, job.StartURL())
		if err != nil {
			return nil, err
		}
	}
	s.latest = first
	return first, nil
}

// renew runs the job's sign-in, unless another row has done so since this one got its state.
func (p *Player) renew(ctx context.Context, job Job, expired *signIn) (*signIn, error) {
	s := &p.signIns
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.latest != expired && s.latest.job == expired.job {
		return s.latest, nil
	}
	if time.Since(expired.refused) < refusalLasts {
		return nil, expired.refusal
	}
	state, err := p.playSignIn(ctx, job)
	if err != nil && ctx.Err() == nil {
		cause := fault.From(err, fault.BrowserError)
		err = fault.New(fault.SignedOut, "the sign-in %s failed: %s", job.SignIn.Name, cause.Message).WithHint("%s", cause.Hint)
		expired.refusal, expired.refused = err, time.Now()
	}
	if err != nil {
		return nil, err
	}
	s.latest = &signIn{job: expired.job, state: state}
	return s.latest, nil
}

func (p *Player) playSignIn(ctx context.Context, job Job) ([]byte, error) {
	session, err := p.sessions.take(ctx)
	if err != nil {
		return nil, err
	}
	defer p.sessions.discard(session)
	replay := p.replayOf(job, Row{Params: job.SignInParams})
	replay.Macro, replay.URL = *job.SignIn, ""
	replay.Macro.SignIn = ""
	if replay.Macro.URL == "" {
		// It begins on the page that the site shows in place of the job's.
		if _, err := session.Observe(ctx, agent.Look{URL: job.StartURL()}); err != nil {
			return nil, err
		}
	}
	if result := session.Replay(ctx, replay); result.Error != nil {
		return nil, result.Error
	}
	if p.options.Lent() {
		// The tab itself stays signed in.
		return nil, nil
	}
	return session.StorageState(ctx, job.StartURL())
}

// signedOutUntouched is true of a row that met a sign-in page before it had sent any write.
func signedOutUntouched(result agent.Result) bool {
	return result.Error != nil && result.Error.Code == fault.SignedOut && !result.Wrote()
}
