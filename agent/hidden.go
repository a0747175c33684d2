package agent

import (
	"jev/act"
	"jev/observe"
)

// Checks, waits and targets are matched against the page with its secrets hidden.
// Otherwise a caller could spell one out, guess by guess.

// wanted prepares a text that is looked for on such a page. A caller who writes a secret out
// in full finds it; a model's right guess fares no better than a wrong one.
func (j *job) wanted(_, text string) string {
	if j.untrusted {
		return text
	}
	return j.session.vault.Scrub(text)
}

// findHidden runs a finder on the page with its secrets hidden, and returns the real element.
func (s *Session) findHidden(snap *observe.Snapshot, find observe.Finder) (observe.Match, error) {
	match, err := find(s.redact(snap))
	if err == nil {
		match.Element = snap.ByRef(match.Element.Ref)
	}
	return match, err
}

// withHiddenTarget returns the op with its target as it is looked for.
func (j *job) withHiddenTarget(op act.Op) act.Op {
	op.Target = observe.MapTarget(op.Target, j.wanted)
	return op
}

// Hide implements runner.Supervisor.
func (o *operation) Hide(snap *observe.Snapshot, text string) (*observe.Snapshot, string) {
	return o.session.redact(snap), o.wanted("text", text)
}
