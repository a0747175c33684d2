package batch

import (
	"context"
	"sync"

	"jev/agent"
	"jev/internal/fault"
)

// sessions gives each row a session that no row has used. As one is taken the next is prepared,
// so that its page is ready by the time the site has answered this row.
type sessions struct {
	pool *agent.Pool
	// single is set for a lent tab, which serves one session at a time.
	single bool
	// closing ends the preparing of sessions that nobody will take.
	closing context.Context
	stop    context.CancelFunc
	work    sync.WaitGroup

	mu    sync.Mutex
	ready []*agent.Session
	// inUse counts the sessions that rows have, and preparing those on their way to ready.
	inUse, preparing int
}

func newSessions(options agent.Options) *sessions {
	s := &sessions{pool: agent.NewPool(options), single: options.Lent()}
	s.closing, s.stop = context.WithCancel(context.Background())
	return s
}

// take returns a fresh session, which the caller gives to discard.
func (s *sessions) take(ctx context.Context) (session *agent.Session, err error) {
	session = s.takeReady()
	if session == nil {
		session, err = s.pool.Open(ctx)
	}
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inUse++
	if !s.single && len(s.ready)+s.preparing < s.inUse {
		s.preparing++
		s.work.Go(func() {
			_ = s.prepare(s.closing) // The row that finds none ready opens its own, and reports the cause.
			s.mu.Lock()
			defer s.mu.Unlock()
			s.preparing--
		})
	}
	return session, nil
}

// takeReady passes over sessions whose browser has died.
func (s *sessions) takeReady() *agent.Session {
	for {
		s.mu.Lock()
		if len(s.ready) == 0 {
			s.mu.Unlock()
			return nil
		}
		session := s.ready[0]
		s.ready = s.ready[1:]
		s.mu.Unlock()
		if session.Alive() {
			return session
		}
	}
}

func (s *sessions) prepare(ctx context.Context) error {
	session, err := s.pool.Open(ctx)
	if err != nil {
		return err
	}
	if err := session.Prepare(ctx); err != nil {
		_ = session.Close()
		return fault.From(err, fault.BrowserUnavailable)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ready = append(s.ready, session)
	return nil
}

func (s *sessions) discard(session *agent.Session) {
	_ = session.Close() // The row's outcome stands whatever becomes of its tabs.
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inUse--
}

func (s *sessions) close() error {
	s.stop()
	s.work.Wait()
	// An attached browser stays, and would keep their tabs.
	for _, session := range s.ready {
		_ = session.Close()
	}
	return s.pool.Close()
}
