package agent

import (
	"cmp"
	"context"
	"io"
	"slices"

	"jev/act"
	"jev/internal/fault"
	"jev/internal/origin"
	"jev/internal/placeholder"
	"jev/internal/secret"
)

// Inputs are what the caller gives to a batch, a goal or a replay: values, approvals, and ways to follow it.
type Inputs struct {
	// Params fill {{NAME}}.
	Params  map[string]string
	Secrets []Secret
	// Approve holds globs on the names of controls that the gate need not stop at.
	Approve []string
	// Files are the files, or folders, that a model may upload from.
	Files []string
	// Setup holds emulate, header, auth and storage ops to perform before the start URL is opened.
	Setup []act.Op
	// Ask, if set, is asked when the gate stops an op; true lets it go on.
	Ask func(context.Context, Pending) bool
	// OnStep, if set, gets each step as it ends.
	OnStep func(Step)
	// OnRecord, if set, gets each record that a flow emits, as it comes. Its error ends the run.
	OnRecord func(act.Record) error
	// Trace, if set, gets one self-contained HTML page of all the steps at the end.
	Trace io.Writer
}

// Secret is a value that typed text may name as {{NAME}}, and that nothing ever shows.
type Secret struct {
	Name, Value string
	// TOTP makes Value the key of one-time codes; the current code is typed.
	TOTP bool
	// Origins are where it may be typed, beside the origin that the call starts on.
	Origins []string
	// OnlyOrigins leaves out the origin that the call starts on, for a call whose URL a model chose.
	OnlyOrigins bool
}

func (in Inputs) check() error {
	for name := range in.Params {
		if !placeholder.ValidName(name) {
			return fault.New(fault.BadInput, "%q cannot be the name of a param", name).WithHint("use letters, digits, _ and -, starting with a letter")
		}
		if slices.ContainsFunc(in.Secrets, func(s Secret) bool { return s.Name == name }) {
			return fault.New(fault.BadInput, "%q is both a param and a secret", name).WithHint("give it once")
		}
	}
	return nil
}

// keepSecrets approves the secrets on the origin of the start URL. A call with no URL of its own adds
// no origin to a secret that the session knows: the page that is open may be one that a site chose.
func (j *job) keepSecrets(startURL string) error {
	s := j.session
	for _, given := range j.Secrets {
		origins := slices.Clone(given.Origins)
		start := origin.Of(origin.Complete(cmp.Or(startURL, s.startURL, s.tabs.Address())))
		if earlier, known := s.secretOrigins[given.Name]; known && startURL == "" && !given.OnlyOrigins {
			origins = append(origins, earlier...)
		} else if start != "" && !given.OnlyOrigins {
			origins = append(origins, start)
		}
		slices.Sort(origins)
		origins = slices.Compact(origins)
		if err := s.vault.Add(secret.Secret{Name: given.Name, Value: given.Value, TOTP: given.TOTP, Origins: origins}); err != nil {
			return fault.From(err, fault.BadInput)
		}
		s.secretOrigins[given.Name] = origins
	}
	return nil
}

// offeredSecrets names those of the call or, if it gave none, those of the session's earlier calls.
func (j *job) offeredSecrets() []string {
	return slices.DeleteFunc(j.session.vault.Names(), func(name string) bool {
		return len(j.Secrets) > 0 && !slices.ContainsFunc(j.Secrets, func(s Secret) bool { return s.Name == name })
	})
}

// fill puts values into a string of an op or a check, escaped for its key.
func (j *job) fill(key, text string) string { return j.values.fill(key, text) }

// fillOp leaves text that will be typed for Reveal, which fills params and
// secrets in one pass. Filling it twice would let a param name a secret.
func (j *job) fillOp(op act.Op) act.Op {
	filled := op.MapText(j.fill)
	if op.Is(act.TakesSecrets) {
		filled.Text = op.Text
	}
	if op.Effect() == act.Navigates {
		filled.URL = j.session.withPage(filled.URL)
	}
	filled.Fields = op.Fields
	return filled
}

// fillMove leaves a decider's op as it is: its text holds no params.
func (j *job) fillMove(m move) act.Op {
	if m.decided {
		return m.op
	}
	return j.fillOp(m.op)
}

// checkPlaceholders is for what is no program: the setup, a start URL, a goal and its checks.
func (j *job) checkPlaceholders(ops ...act.Op) (err error) {
	c := newCompiler(j.Inputs, nil, j.session.vault.Names(), j.untrusted)
	for _, op := range ops {
		err = cmp.Or(err, c.checkOp(op, c.params))
	}
	return err
}
