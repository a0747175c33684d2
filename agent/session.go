package agent

import (
	"context"
	"sync"
	"time"

	"jev/act/runner"
	"jev/act/tabs"
	"jev/act/toolbox"
	"jev/confirm"
	"jev/internal/secret"
	"jev/observe"
)

const (
	closeLimit = 5 * time.Second
	// drainLimit covers a save that the page has put off.
	drainLimit = 15 * time.Second
)

// Session is a set of tabs, with the refs and secrets that go with them. Its calls run one at a time.
type Session struct {
	browser     *Browser
	ownsBrowser bool
	tabs        *tabs.Set
	runner      *runner.Runner
	toolbox     *toolbox.Toolbox
	vault       *secret.Vault
	hold        requestHold

	mu sync.Mutex
	// shown is the caller's last observation, which the next delta is against.
	shown        *observe.Snapshot
	observations int
	// refDocument is the document that the caller's refs belong to.
	refDocument string
	// startURL is the last address that the caller opened, and secretOrigins is where each secret may be typed.
	startURL      string
	secretOrigins map[string][]string
	// standing is the approval that would cover the site's question about the last press.
	standing *confirm.Approval
	// stopped is a run that waits for approval or for a person.
	stopped *run
	// stoppedReplay is the last replay, if it did not end done.
	stoppedReplay *player
	recording     *recording
}

// Close lets the last op's requests leave, and closes the session's tabs.
func (s *Session) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.toolbox.FinishDownloads()
	draining, stop := context.WithTimeout(context.Background(), drainLimit)
	defer stop()
	s.runner.Drain(draining)
	s.toolbox.EndCapture()
	ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
	defer cancel()
	if s.ownsBrowser && s.browser.options.CDPURL == "" {
		return s.browser.Close()
	}
	err := s.tabs.Close(ctx)
	if s.ownsBrowser {
		return s.browser.Close()
	}
	return err
}

// Prepare opens the session's tab, which its first call would otherwise wait for.
func (s *Session) Prepare(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, err := s.tabs.Page(ctx)
	return err
}

// URL is the address of the current tab, with secrets hidden.
func (s *Session) URL() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.vault.Scrub(s.tabs.Address())
}

// Alive reports whether the session's browser is still there. A slow one counts as alive.
func (s *Session) Alive() bool {
	ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
	defer cancel()
	_, err := s.browser.Version(ctx)
	return err == nil || ctx.Err() != nil
}

// Scrub hides every secret that the session knows in text.
func (s *Session) Scrub(text string) string { return s.vault.Scrub(text) }

// read returns the page as it is, secrets and all. Only redact's copy may leave the session.
func (s *Session) read(ctx context.Context, query observe.Query) (*observe.Snapshot, error) {
	snap, err := s.tabs.Read(ctx, query)
	if err != nil {
		return nil, s.tabs.Explain(ctx, err)
	}
	return snap, s.needConsent(ctx, snap.URL)
}

// learnSecrets marks the secret fields, and has their values scrubbed wherever they turn up.
func (s *Session) learnSecrets(snap *observe.Snapshot) {
	for i := range snap.Elements {
		if el := &snap.Elements[i]; el.Field != nil && s.browser.gate.SecretField(el) {
			el.Field.Secret = true
			if el.Value != "" {
				s.vault.Learn(el.Value)
			}
		}
	}
}

func (s *Session) redact(snap *observe.Snapshot) *observe.Snapshot {
	if s.vault.Empty() && !holdsSecret(snap) {
		return snap
	}
	return snap.Redacted(s.vault)
}

func holdsSecret(snap *observe.Snapshot) bool {
	for i := range snap.Elements {
		if el := &snap.Elements[i]; el.Field != nil && el.Field.Secret && el.Value != "" {
			return true
		}
	}
	return false
}

// look returns the page as a caller or a model may see it, with what has happened beside it.
func (s *Session) look(ctx context.Context, query observe.Query) (*observe.Snapshot, error) {
	snap, err := s.read(ctx, query)
	if err != nil {
		return nil, err
	}
	noted := *snap
	noted.Notes = append(s.tabs.TakeNotes(), snap.Notes...)
	return s.redact(&noted), nil
}

// lookUntil looks again and again until the page satisfies, or the limit passes.
func (s *Session) lookUntil(ctx context.Context, query observe.Query, limit time.Duration, satisfies func(*observe.Snapshot) bool) (*observe.Snapshot, error) {
	deadline := time.Now().Add(limit)
	for {
		snap, err := s.look(ctx, query)
		if err != nil || satisfies(snap) || time.Now().After(deadline) {
			return snap, err
		}
		for _, note := range snap.Notes {
			s.tabs.Note(note)
		}
		select {
		case <-time.After(100 * time.Millisecond):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
