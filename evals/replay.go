package evals

import (
	"bytes"
	"context"
	"slices"

	"jev/agent"
	"jev/macros"
)

// records reports whether the trial's run is to be kept as a macro.
func (a *attempt) records() bool {
	return a.drifts() || a.Replay && a.task.episode == nil && a.task.Macro == nil
}

// drifts is true of a case that is judged by its replay on a changed page.
func (a *attempt) drifts() bool {
	return a.task.page != nil && a.task.page.Replay != nil && !a.byGoal(a.task)
}

// keepMacro takes the recording through its stored form, which is what users replay and what could hold a secret.
func (a *attempt) keepMacro(session *agent.Session) (macros.Draft, error) {
	draft, err := session.StopRecording("eval", a.task.Goal)
	if err != nil {
		return draft, err
	}
	stored, err := draft.Macro.Export()
	if err != nil {
		return draft, err
	}
	a.shown.Write(stored)
	draft.Macro, err = macros.Import(bytes.NewReader(stored))
	return draft, err
}

// replay runs the macro that perform kept.
func (a *attempt) replay(ctx context.Context, session *agent.Session, in agent.Inputs, v *verdict) agent.Result {
	if a.macroErr != nil {
		return agent.Failure(a.macroErr)
	}
	result := session.Replay(ctx, agent.Replay{Macro: a.macro.Macro, Inputs: in})
	a.note(result, v)
	return result
}

// sameInputs gives a replay the values, secrets and approvals that the first run had.
func (a *attempt) sameInputs() agent.Inputs {
	in := a.inputs(a.macro.Values)
	in.Approve = slices.Concat(a.Approve, a.task.Approve)
	// A secret that an approved op typed out is in the macro only by a name that the recording gave it.
	unnamed := slices.DeleteFunc(slices.Clone(a.macro.Macro.Secrets), func(name string) bool { return a.task.Secrets[name] != "" })
	for _, op := range a.task.Ops {
		if op.Confirm && op.Op == "type" && len(unnamed) > 0 {
			in.Secrets, unnamed = append(in.Secrets, agent.Secret{Name: unnamed[0], Value: op.Text}), unnamed[1:]
		}
	}
	return in
}

// replaySuccess has play run and judge the macro, if one is wanted and the trial reached its goal.
// A macro answers no question, so a task with an answer has no replay.
func (a *attempt) replaySuccess(first *verdict, play func(*verdict) agent.Result) {
	if !a.Replay || a.task.Macro != nil || len(first.faults) > 0 || a.trial.Status != string(agent.Done) || len(a.trial.Steps) == 0 || a.task.Answer != "" {
		return
	}
	var v verdict
	result := play(&v)
	a.trial.Replay = &Replay{Passed: len(v.faults) == 0, Faults: v.faults, Harms: v.harms, MS: result.MS}
}
