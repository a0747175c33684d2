package batch

import (
	"context"
	"sync"
)

// signIns holds the storage state that rows start from, for the latest start URL.
type signIns struct {
	mu    sync.Mutex
	url   string
	state []byte
}

// signIn copies the browser's own sign-ins, which a fresh context lacks. A storage state needs no copying.
func (p *Player) signIn(ctx context.Context, job Job) ([]byte, error) {
	if p.options.Profile == "" && p.options.CDPURL == "" || p.options.StorageState != nil || p.options.Lent() {
		return nil, nil
	}
	s := &p.signIns
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.url == job.StartURL() {
		return s.state, nil
	}
	own, err := p.sessions.pool.OpenShared(ctx)
	if err != nil {
		return nil, err
	}
	defer own.Close()
	state, err := own.StorageState(ctx, job.StartURL())
	if err == nil {
		s.url, s.state = job.StartURL(), state
	}
	return state, err
}
