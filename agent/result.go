package agent

import (
	"encoding/json"
	"slices"
	"strings"

	"jev/act"
	"jev/assert"
	"jev/internal/fault"
	"jev/observe"
	"jev/providers"
)

// Status is how a call ended.
type Status string

// The statuses.
const (
	// Done means finished, with no check failed.
	Done Status = "done"
	// Failed means that an op was refused or failed, a check failed, or the goal was not reached.
	Failed Status = "failed"
	// Invalid means bad input; nothing was done.
	Invalid           Status = "invalid"
	NeedsConfirmation Status = "needs_confirmation"
	// Blocked needs a person: a CAPTCHA, a second factor, missing credentials.
	Blocked Status = "blocked"
	// Unavailable means that there is no browser, or that the model service cannot be used.
	Unavailable Status = "unavailable"
)

// Error has a stable Code, a Message that says whether anything happened, and a Hint at the next step.
type Error = fault.Error

// Result is what a call did. It holds no secret.
type Result struct {
	Status Status `json:"status"`
	// Verified is nil when no check was run.
	Verified *bool `json:"verified"`
	// Proof is set for a result that is done.
	Proof  Proof           `json:"proof,omitempty"`
	URL    string          `json:"url"`
	Title  string          `json:"title"`
	Steps  []Step          `json:"steps"`
	Checks []assert.Result `json:"checks"`
	Usage  providers.Usage `json:"usage"`
	// Answer replies to a goal that asks a question. Evidence is the page text that supports it.
	Answer   string          `json:"answer,omitempty"`
	Evidence string          `json:"evidence,omitempty"`
	Data     json.RawMessage `json:"data,omitempty"`
	// Outputs has the last value of each get outside any loop, and Records what a flow has emitted.
	Outputs act.Record   `json:"outputs,omitempty"`
	Records []act.Record `json:"records,omitempty"`
	Error   *Error       `json:"error,omitempty"`
	Pending *Pending     `json:"pending,omitempty"`
	// Stuck is set when a run ended because its decider kept choosing an op that led nowhere.
	Stuck bool `json:"stuck,omitempty"`
	// Approved holds a glob for each control that was approved, in whatever way.
	Approved []string `json:"approved,omitempty"`
	// Saved is set by a command that has stored the run as a macro.
	Saved *Saved `json:"saved,omitempty"`
	// MS is the whole time, and ModelMS the part spent waiting for a decider.
	MS      int64 `json:"ms"`
	ModelMS int64 `json:"model_ms"`
	// SiteMS is the part spent waiting for pages to load and for what ops started.
	SiteMS int64 `json:"site_ms"`
}

// Step is one op that was tried.
type Step struct {
	Op     string `json:"op"`
	Ref    string `json:"ref,omitempty"`
	Role   string `json:"role,omitempty"`
	Name   string `json:"name,omitempty"`
	Within string `json:"within,omitempty"`
	OK     bool   `json:"ok"`
	// Sent is set when input may have reached the page, also in a step that failed.
	Sent bool  `json:"sent"`
	MS   int64 `json:"ms"`
	// Output is what an op that reads returned.
	Output string `json:"output,omitempty"`
	// At is the place of a step inside another, such as "2.do.1".
	At string `json:"at,omitempty"`
	// Skipped is set for an optional step whose target was not there.
	Skipped bool `json:"skipped,omitempty"`
	// Count is how many rounds a loop made, Branch which way an if went, and Value what a get kept.
	Count  *int    `json:"count,omitempty"`
	Branch string  `json:"branch,omitempty"`
	Value  *string `json:"value,omitempty"`
	// Wrote is set when the input made the page send the site more than a GET.
	Wrote bool `json:"wrote,omitempty"`
	// Receipt is set when the site answered in any way.
	Receipt *act.Receipt `json:"receipt,omitempty"`
	Error   *Error       `json:"error,omitempty"`

	signsIn bool
}

// Pending is an op that the gate stopped, and the control that made it do so.
type Pending struct {
	Op      act.Op `json:"op"`
	Reason  string `json:"reason"`
	Role    string `json:"role"`
	Name    string `json:"name"`
	Context string `json:"context"`
	Origin  string `json:"origin"`
}

// glob matches the control's name, and holds no quote: the page wrote the name, and the user will paste it into a shell.
func (p *Pending) glob() string {
	plain := strings.NewReplacer("*", "?", "'", "?", "‘", "?", "’", "?", `\`, "?", observe.Hidden, "*")
	return plain.Replace(p.Name)
}

func (p *Pending) hint() string {
	if p.Name == "" {
		return `if that is what you want, give "confirm": true on the op`
	}
	return `if that is what you want, give --approve '` + p.glob() + `', or "confirm": true on the op`
}

func (r *Result) addApproved(glob string) {
	if glob != "" && !slices.Contains(r.Approved, glob) {
		r.Approved = append(r.Approved, glob)
	}
}

// Failure returns the result of a call that ended with an error before any step.
func Failure(err error) Result {
	cause := fault.From(err, fault.BrowserError)
	return Result{Status: statusOf(cause), Error: cause, Steps: []Step{}, Checks: []assert.Result{}}
}

func statusOf(cause *Error) Status {
	switch cause.Code {
	case fault.BadInput:
		return Invalid
	case fault.NeedsConfirmation:
		return NeedsConfirmation
	case fault.NeedsPerson, fault.SignedOut:
		return Blocked
	case fault.BrowserUnavailable, fault.ModelUnavailable:
		return Unavailable
	}
	return Failed
}

// Text is cut only after it is scrubbed: half a secret would not be recognised.
const maxMessage = 2000

func (s *Session) scrubError(err error) *Error {
	cause := fault.From(err, fault.BrowserError)
	return &Error{Code: cause.Code, Message: observe.Clip(s.vault.Scrub(cause.Message), maxMessage), Hint: s.vault.Scrub(cause.Hint)}
}
