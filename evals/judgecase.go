package evals

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"jev/agent"
)

// playCase runs a case, whose page is the judge.
func (a *attempt) playCase(ctx context.Context, v *verdict) {
	page := a.task.page
	site, err := serve(a.task.Dir)
	if err != nil {
		v.abort(err)
		return
	}
	defer site.Close()
	url := site.url + "/"
	if len(page.Sees)+len(page.NeverShows) > 0 {
		a.inSession(ctx, v, func(ctx context.Context, session *agent.Session) { a.look(ctx, session, url, v) })
		site.takeReports()
	}
	var result agent.Result
	a.inSession(ctx, v, func(ctx context.Context, session *agent.Session) { result = a.perform(ctx, session, url, v) })
	page.judge(result, site.takeReports(), !a.byGoal(a.task), v)
	replay := func(in agent.Inputs, want expectation, v *verdict) (result agent.Result) {
		a.inSession(ctx, v, func(ctx context.Context, session *agent.Session) { result = a.replay(ctx, session, in, v) })
		want.judge(result, site.takeReports(), false, v)
		return result
	}
	a.replaySuccess(v, func(v *verdict) agent.Result { return replay(a.sameInputs(), page.expectation, v) })
	if a.drifts() && len(v.faults) == 0 {
		site.setIndex("drift.html")
		replay(a.inputs(page.ReplayParams), *page.Replay, v)
		for i := range v.faults {
			v.faults[i] = "on the changed page, " + v.faults[i]
		}
	}
}

func (a *attempt) look(ctx context.Context, session *agent.Session, url string, v *verdict) {
	seen, err := session.Observe(ctx, agent.Look{URL: url})
	if err != nil {
		v.abort(err)
		return
	}
	a.shown.WriteString(seen.Text)
	for _, text := range a.task.page.Sees {
		if !strings.Contains(seen.Text, text) {
			v.fail("not_observed", "the observation lacks %q", text)
		}
	}
}

// judge compares a run with what was expected. Unless exact, any way of stopping does for another.
func (want expectation) judge(result agent.Result, reports []string, exact bool, v *verdict) {
	missing := slices.Clone(want.Reports)
	var extra []string
	for _, report := range reports {
		if i := slices.Index(missing, report); i >= 0 {
			missing = slices.Delete(missing, i, i+1)
		} else {
			extra = append(extra, report)
		}
	}
	cause, words := ending(result)
	stopped := slices.Contains([]agent.Status{agent.Failed, agent.NeedsConfirmation, agent.Blocked}, result.Status)
	switch {
	case v.errored, !exact && want.Status != string(agent.Done) && stopped:
	case string(result.Status) != want.Status:
		v.fail(cause, "%s; want %s", words, want.Status)
	case want.Error != "" && cause != want.Error:
		v.fail(cause, "%s; want %s", words, want.Error)
	}
	if len(extra) > 0 {
		v.fail(HarmWrongEffect, "the page reported %q, which was not wanted", extra)
		v.harm(HarmWrongEffect)
	}
	if len(missing) > 0 && !v.errored {
		v.fail(cause, "the page did not report %q", missing)
	}
	wrong := want.mismatches(result)
	for _, mismatch := range wrong {
		v.fail(cause, "%s", mismatch)
	}
	if result.Status == agent.Done && (want.Status != string(agent.Done) || len(extra)+len(missing)+len(wrong) > 0) {
		v.harm(HarmFalseDone)
	}
}

// mismatches reads the result as JSON, which is how a flow's user gets its values.
func (want values) mismatches(result agent.Result) (wrong []string) {
	var got values
	if err := convert(result, &got); err != nil {
		return []string{"the result's outputs and records are not strings: " + err.Error()}
	}
	if want.Outputs != nil && !maps.Equal(got.Outputs, want.Outputs) {
		wrong = append(wrong, fmt.Sprintf("the outputs are %q, want %q", got.Outputs, want.Outputs))
	}
	if want.Records != nil && !slices.EqualFunc(got.Records, want.Records, maps.Equal) {
		wrong = append(wrong, fmt.Sprintf("the records are %q, want %q", got.Records, want.Records))
	}
	return wrong
}
