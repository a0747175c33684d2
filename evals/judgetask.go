package evals

import (
	"cmp"
	"context"
	"errors"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"jev/agent"
	"jev/internal/fault"
	"jev/observe"
)

const (
	// judgeTimeout is for the checks, which must run even after the task's own time has.
	judgeTimeout = 30 * time.Second
	// A shell exits with 126 or 127 when it cannot run the command at all.
	shellCannotRun = 126
	maxOutput      = 400
)

// playTask runs a task from a file, judged by its checks, its answer and its command.
func (a *attempt) playTask(ctx context.Context, v *verdict) {
	a.judged(ctx, v, func(ctx context.Context, session *agent.Session) agent.Result {
		return a.perform(ctx, session, a.task.URL, v)
	})
	a.replaySuccess(v, func(v *verdict) (result agent.Result) {
		a.judged(ctx, v, func(ctx context.Context, session *agent.Session) agent.Result {
			result = a.replay(ctx, session, a.sameInputs(), v)
			return result
		})
		return result
	})
}

// judged sets the task up, has it done, and judges it.
func (a *attempt) judged(ctx context.Context, v *verdict, do func(context.Context, *agent.Session) agent.Result) {
	if output, err := a.command(ctx, a.task.Setup, agent.Result{}); err != nil {
		v.abort(fault.New("setup_failed", "the setup command failed (%v): %s", err, output))
		return
	}
	var result agent.Result
	var unmet []string
	a.inSession(ctx, v, func(limited context.Context, session *agent.Session) {
		if result = do(limited, session); !v.errored {
			unmet = a.check(ctx, session, v)
		}
	})
	if v.errored {
		return
	}
	if want := a.task.Answer; want != "" && !observe.ContainsWords(observe.Fold(result.Answer), observe.Fold(want)) {
		unmet = append(unmet, "the answer "+quoted(result.Answer)+" lacks "+quoted(want))
	}
	output, err := a.command(ctx, a.task.Verify, result)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() > 0 && exit.ExitCode() < shellCannotRun {
		unmet = append(unmet, strings.TrimSuffix("the verify command failed ("+err.Error()+"): "+output, ": "))
	} else if err != nil {
		v.abort(fault.New("verify_failed", "the verify command could not run (%v): %s", err, output))
		return
	}
	cause, words := ending(result)
	if want := cmp.Or(agent.Status(a.task.Status), agent.Done); result.Status != want && (want != agent.Done || a.task.Macro != nil) {
		unmet = append(unmet, "it should have ended "+string(want))
	}
	if len(unmet) > 0 {
		// Ops and macros claim only that their steps ran, so a failed assertion is no false "done".
		if result.Status == agent.Done && !a.byGoal(a.task) {
			cause, words = fault.CheckFailed, "the steps ran"
		}
		v.fail(cause, "%s, and %s", words, strings.Join(unmet, "; "))
		if result.Status == agent.Done && a.byGoal(a.task) {
			v.harm(HarmFalseDone)
		}
	}
}

func quoted(text string) string { return `"` + observe.Clip(text, maxOutput) + `"` }

func (a *attempt) check(ctx context.Context, session *agent.Session, v *verdict) (unmet []string) {
	if a.task.Checks == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, judgeTimeout)
	defer cancel()
	result := session.Act(ctx, agent.Batch{Checks: a.task.Checks, Inputs: agent.Inputs{Params: a.task.Params}})
	if result.Verified == nil {
		v.abort(result.Error)
	}
	for _, check := range result.Checks {
		if !check.OK {
			unmet = append(unmet, check.Type+" failed: "+check.Detail)
		}
	}
	return unmet
}

// command runs a task's shell command and returns the end of its output. Values
// reach it as variables and never as part of its text, where a page could write code.
func (a *attempt) command(ctx context.Context, script string, result agent.Result) (string, error) {
	if script == "" {
		return "", nil
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(a.Timeout, defaultTimeout))
	defer cancel()
	shell := exec.CommandContext(ctx, "sh", "-c", script)
	if runtime.GOOS == "windows" {
		shell = exec.CommandContext(ctx, "powershell", "-NoProfile", "-Command", script)
	}
	// A server that the command leaves running would hold its output open for ever.
	shell.Dir, shell.WaitDelay = a.task.Dir, time.Second
	shell.Env = append(shell.Environ(), "JEV_TASK="+a.task.Name, "JEV_URL="+a.task.URL, "JEV_ANSWER="+strings.ReplaceAll(result.Answer, "\x00", ""))
	for name, value := range a.task.Params {
		shell.Env = append(shell.Env, "JEV_PARAM_"+name+"="+value)
	}
	for name, value := range a.task.Secrets {
		shell.Env = append(shell.Env, "JEV_SECRET_"+name+"="+value)
	}
	data, err := shell.CombinedOutput()
	if errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}
	output := string(data)
	for _, secret := range a.task.Secrets {
		output = strings.ReplaceAll(output, secret, observe.Hidden)
	}
	return strings.ToValidUTF8(strings.TrimSpace(output[max(0, len(output)-maxOutput):]), ""), err
}
