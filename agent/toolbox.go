package agent

import (
	"cmp"
	"context"
	"slices"

	"jev/act"
	"jev/assert"
	"jev/internal/fault"
	"jev/internal/origin"
)

const defaultMaxDownload = 500_000_000

// signedIn gives a new session the storage state of the options.
func (s *Session) signedIn(ctx context.Context) (*Session, error) {
	options := s.browser.options
	if options.StorageState == nil {
		return s, nil
	}
	if err := s.LoadStorageState(ctx, options.StorageState); err != nil {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}

// StorageState returns the session's sign-ins in Playwright's storage-state format: its cookies,
// and the local storage of the sites that it has been to and of those at urls. They are credentials.
func (s *Session) StorageState(ctx context.Context, urls ...string) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var origins []string
	for _, url := range urls {
		if site := origin.Of(origin.Complete(url)); site != "" {
			origins = append(origins, site)
		}
	}
	state, err := s.toolbox.SaveStorage(ctx, origins)
	if err != nil {
		return nil, s.scrubError(err)
	}
	return state, nil
}

// LoadStorageState adds sign-ins that StorageState, the storage op or Playwright saved.
func (s *Session) LoadStorageState(ctx context.Context, state []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.toolbox.LoadStorage(ctx, state); err != nil {
		return s.scrubError(err)
	}
	return nil
}

// checkSetup validates Inputs.Setup, which may only configure the browser.
func (j *job) checkSetup() (err error) {
	if len(j.Setup) == 0 {
		return nil
	}
	if j.Setup, err = act.Canonical(j.Setup); err != nil {
		return err
	}
	if i := slices.IndexFunc(j.Setup, func(op act.Op) bool { return op.Effect() != act.Configures }); i >= 0 {
		return fault.New(fault.BadInput, "the op %s cannot be part of the setup", j.Setup[i].Op).WithHint("the setup takes emulate, header, auth, cookie, storage, route, init_script and clipboard")
	}
	return j.checkPlaceholders(j.Setup...)
}

// setUp performs Inputs.Setup, once. Like opening the start URL it is no step, so no macro holds it.
func (j *job) setUp(ctx context.Context, startURL string) error {
	ops := j.Setup
	j.Setup = nil
	for _, op := range ops {
		op = j.fillOp(op)
		op.URL = cmp.Or(op.URL, startURL)
		if _, err := j.performUnlisted(ctx, op); err != nil {
			return err
		}
	}
	return nil
}

// Compare implements assert.Camera.
func (p checkedPage) Compare(ctx context.Context, check assert.Check) (string, error) {
	op := act.Op{Op: "screenshot", Target: check.Target, Full: check.Full, Baseline: check.Baseline, Tolerance: check.Tolerance}
	outcome, err := p.performUnlisted(ctx, op)
	return outcome.Output, err
}
