package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"jev/act"
	"jev/act/runner"
	"jev/internal/fault"
	"jev/observe"
	"jev/providers"
)

const (
	// lateContentWait is how long a page gets to change before giving up on it is accepted.
	lateContentWait = 1500 * time.Millisecond
	maxRereads      = 2
	maxObjections   = 3
	stillRefused    = "the site refused a step, and it has not been corrected"
)

var (
	forbidsSubmitting = regexp.MustCompile(`(?i)\b(without|not|don'?t|never)\s+(\w+\s+)?(submit|sav|send|press|click)`)
	captchaSigns      = regexp.MustCompile(`(?i)captcha|challenges\.cloudflare|turnstile|not a robot|(verify|confirm|prove) (that )?you(['’]re| are) (a )?human`)
)

// endings is what the run knows that bears on whether an ending is honest.
type endings struct {
	// filled is the last field set since anything was pressed.
	filled     string
	objections []string
	// rereads counts the waits for late content since the last step.
	rereads int
	// refusal is the site's answer to the step refused, until that is made good.
	refusal error
	refused providers.Step
	// amended is set once another step has worked since.
	amended bool
}

func (e *endings) isRefused(step providers.Step) bool {
	op, refused := step.Op, e.refused.Op
	return e.refusal != nil && op.Op == refused.Op && op.Name == refused.Name && op.Within == refused.Within
}

// repeatsRefused reports whether a step would send again, unchanged, what the site has refused.
func (e *endings) repeatsRefused(step providers.Step) bool {
	return e.isRefused(step) && !e.amended && step.Op.Text == e.refused.Op.Text && step.Op.Value == e.refused.Op.Value
}

func (e *endings) note(step providers.Step, outcome runner.Outcome, err error) {
	e.rereads = 0
	// Only the same press, taken this time, or another write to the same address corrects a refusal.
	switch {
	case fault.Is(err, fault.Refused):
		e.refusal, e.refused, e.amended = err, step, false
	case err != nil || step.Op.Is(act.Waits):
	case e.isRefused(step) || resends(step.Receipt, e.refused.Receipt):
		e.refusal = nil
	default:
		e.amended = true
	}
	switch op := step.Op; {
	case !outcome.Sent:
	case op.Is(act.SetsField) && !op.Submit:
		e.filled = outcome.Element.Ref
	case outcome.Element == nil || outcome.Element.Field == nil && outcome.Element.Role != "option" || op.Submit || op.Keys != nil:
		e.filled = ""
	}
}

// resends reports whether the site accepted a write to an address at which it had refused one.
func resends(now, refused *act.Receipt) bool {
	if now == nil || refused == nil || !now.Accepted {
		return false
	}
	return slices.ContainsFunc(now.Requests, func(sent act.Request) bool {
		return slices.ContainsFunc(refused.Requests, func(past act.Request) bool {
			return past.Method == sent.Method && past.Path == sent.Path
		})
	})
}

// weigh decides whether the run is over, and with what error, after a decision that has no ops.
func (r *run) weigh(ctx context.Context, decision providers.Decision) (over bool, err error) {
	refusal := r.endings.refusal
	if refusal != nil && (decision.Ending == providers.GaveUp || slices.Contains(r.endings.objections, stillRefused)) {
		return true, refusal
	}
	if decision.Ending != providers.Done {
		return r.weighGivingUp(ctx, decision)
	}
	objection := r.objection(decision)
	if objection == "" {
		r.keepAnswer(decision.Answer)
		return true, nil
	}
	if slices.Contains(r.endings.objections, objection) || len(r.endings.objections) == maxObjections {
		return true, fault.New(fault.GoalNotReached, "the decider says that it is done, but %s", objection).
			WithHint("see what happened with --trace FILE.html; checks given by --verify have the last word")
	}
	r.endings.objections, r.request.Objection = append(r.endings.objections, objection), objection
	return false, nil
}

// objection says what speaks against being done, if anything does.
func (r *run) objection(decision providers.Decision) string {
	page, history := r.request.Page, r.request.History
	if r.endings.refusal != nil {
		return stillRefused
	}
	if answer := decision.Answer; answer != nil {
		if (answer.Evidence != "" || answer.Data == nil) && !providers.Supports(page, answer.Evidence) {
			return "the evidence for its answer is not on the page"
		}
		return ""
	}
	if page.Prompt != nil {
		return fmt.Sprintf("a %s is still open: %q", page.Prompt.Kind, page.Prompt.Message)
	}
	if len(history) > 0 && !history[len(history)-1].OK {
		return "the last step failed: " + history[len(history)-1].Error
	}
	if problem := newError(r.first, page); problem != "" {
		return fmt.Sprintf("the page shows an error: %q", problem)
	}
	if field := page.ByRef(r.endings.filled); field != nil && field.Form != 0 && !forbidsSubmitting.MatchString(r.task.Goal) {
		submits := func(el observe.Element) bool { return el.Submits && el.Form == field.Form && !el.Disabled }
		if at := slices.IndexFunc(page.Elements, submits); at >= 0 {
			return fmt.Sprintf("the form is filled and not submitted: %s has not been pressed", page.Elements[at].Describe())
		}
	}
	return ""
}

// newError returns an error that the page shows and did not show at the start.
func newError(first, now *observe.Snapshot) string {
	for _, message := range now.Messages {
		// The star of a required field is often styled as an error.
		if message.Kind == "error" && strings.ContainsFunc(message.Text, unicode.IsLetter) && !slices.Contains(first.Messages, message) {
			return message.Text
		}
	}
	for _, el := range now.Elements {
		// A form that clears itself after success leaves required fields empty, without any fault.
		if el.Field != nil && el.Field.Invalid != "" && (el.Value != "" || el.Focused && !el.Checked) {
			if old := first.ByRef(el.Ref); old == nil || old.Field == nil || old.Field.Invalid != el.Field.Invalid {
				return el.Name + ": " + el.Field.Invalid
			}
		}
	}
	return ""
}

func (r *run) keepAnswer(answer *providers.Answer) {
	if answer == nil {
		return
	}
	scrub := r.session.vault.Scrub
	r.result.Answer, r.result.Evidence = scrub(answer.Text), scrub(answer.Evidence)
	if data := json.RawMessage(scrub(string(answer.Data))); json.Valid(data) {
		r.result.Data = data
	}
}

// weighGivingUp reads again first: a page that is still filling draws most early endings.
func (r *run) weighGivingUp(ctx context.Context, decision providers.Decision) (over bool, err error) {
	page := r.request.Page
	if r.endings.rereads < maxRereads {
		r.endings.rereads++
		changed := func(now *observe.Snapshot) bool { return now.ChangedFrom(page) }
		now, err := r.session.lookUntil(ctx, observe.Query{}, lateContentWait, changed)
		if err != nil || changed(now) {
			return err != nil, err
		}
	}
	reason := cmp.Or(decision.Reason, "the decider found no way on")
	need := r.personNeeded(page)
	if need == "" && decision.Ending != providers.Blocked {
		hint := cmp.Or(decision.Hint, "say it in the page's own words, or give values with --param")
		return true, fault.New(fault.GoalNotReached, "%s", reason).WithHint("%s", hint)
	}
	need = cmp.Or(need, reason)
	if r.task.Help != nil && r.task.Help(ctx, need) {
		return false, nil
	}
	return true, fault.New(fault.NeedsPerson, "%s", need).
		WithHint("give credentials with --secret NAME=ENV_VAR, or deal with it yourself under --headed; --profile keeps the sign-in")
}

// personNeeded names what only a person can get past on this page.
func (r *run) personNeeded(page *observe.Snapshot) string {
	if slices.ContainsFunc(page.Frames, captchaSigns.MatchString) || len(page.Text) < 60 && captchaSigns.MatchString(page.PageText()) {
		return "the page asks for a CAPTCHA"
	}
	fields := page.Within("", func(el *observe.Element) bool { return el.Editable && el.Field != nil && !el.InChrome && !el.Covered })
	for _, el := range fields {
		isCode := el.Field.Autocomplete == "one-time-code" || el.Field.Type != "password"
		if el.Field.Secret && el.Value == "" && (len(fields) <= 3 || el.Field.Autocomplete == "one-time-code") && (isCode || len(r.request.Secrets) == 0) {
			return fmt.Sprintf("the page asks for %q, and no secret was given for it", el.Name)
		}
	}
	return ""
}
