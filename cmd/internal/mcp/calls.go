package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"jev/act"
	"jev/agent"
	"jev/assert"
	"jev/internal/fault"
	"jev/macros"
)

// fullOptions is how many of a select's options the full mode shows.
const fullOptions = 20

// inputs lays the call's values over the operator's.
func (c *call) inputs(ctx context.Context) agent.Inputs {
	in := c.Inputs
	in.Params = map[string]string{}
	maps.Copy(in.Params, c.Inputs.Params)
	maps.Copy(in.Params, c.Params)
	in.OnStep = func(step agent.Step) { c.client.progress(ctx, strings.TrimSpace(stepLine(step))) }
	if c.AskPerson {
		in.Ask = c.client.askApproval
	} else {
		in.Approve = slices.Concat(in.Approve, c.Approve)
	}
	return in
}

func (c *call) open(ctx context.Context) (answer, error) {
	look := c.Look
	look.URL, look.Brief = c.URL, true
	seen, err := c.tab.Observe(ctx, look)
	if err != nil {
		return answer{}, err
	}
	text := fmt.Sprintf("opened %s — %d elements, %d reachable, obs#%d", printable(seen.Page.URL), len(seen.Page.Elements), seen.Page.Reachable(), seen.View.Number)
	if c.pool.isOnSpare() {
		text += "\nnote: another jev is using the saved profile, so this browser starts signed out and keeps nothing"
	}
	return answer{text: text + "\n\n" + seen.Text}, nil
}

func (c *call) observe(ctx context.Context) (answer, error) {
	look := c.Look
	look.NoText, look.Brief = !c.IncludeText, true
	if c.Mode == "full" {
		look.Full, look.MaxOptions = true, fullOptions
	}
	if c.Budget != nil {
		look.Budget = cmp.Or(*c.Budget, -1)
	}
	seen, err := c.tab.Observe(ctx, look)
	if err != nil || !c.IncludeJSON {
		return answer{text: seen.Text}, err
	}
	listing, err := json.Marshal(seen.Page.Listing(seen.View))
	return answer{text: seen.Text + "\n\njson: " + string(listing)}, err
}

// withPage adds the page to a report. The report matters more, so a page that cannot be read is only noted.
func (c *call) withPage(ctx context.Context, report string, result agent.Result) answer {
	if c.ObserveAfter && ctx.Err() == nil {
		seen, err := c.tab.Observe(ctx, c.Look)
		if err != nil {
			seen.Text = failureText(err, "")
		}
		report += "\n\n" + seen.Text
	}
	images, note := screenshots(result.Steps)
	return answer{text: report + siteLines(result) + note, failed: result.Status != agent.Done, images: images}
}

func (c *call) act(ctx context.Context) (answer, error) {
	ops, err := c.decodeOps()
	if err != nil {
		return answer{}, err
	}
	if c.AskPerson {
		dropApproval(ops)
	}
	flow, err := c.macros().GatherOps(ctx, ops)
	if err != nil {
		return answer{}, err
	}
	result := c.tab.Act(ctx, agent.Batch{Ops: ops, Load: flow.Load, Inputs: c.inputs(ctx), DryRun: c.DryRun, KeepGoing: !c.StopOnError, Untrusted: true})
	if len(result.Steps) == 0 && result.Error != nil {
		return answer{}, result.Error
	}
	return c.withPage(ctx, c.actReport(result, len(ops), `repeat that op with "confirm": true`), result), nil
}

// decodeOps tells an op that does not exist from one that is written wrongly.
func (c *call) decodeOps() ([]act.Op, error) {
	if c.Flow != "" {
		return macros.DecodeOps([]byte(c.Flow))
	}
	ops, err := act.Decode(c.Ops)
	var named []struct{ Op string }
	_ = json.Unmarshal(c.Ops, &named)
	if err != nil && slices.ContainsFunc(named, func(one struct{ Op string }) bool { return !act.Table.Has(one.Op) }) {
		cause := *fault.From(err, fault.BadInput)
		cause.Code = unknownOp
		return nil, &cause
	}
	return ops, err
}

func dropApproval(ops []act.Op) {
	act.Walk(ops, func(_ string, op *act.Op) {
		op.Confirm = false
		dropApproval(op.Fields)
	})
}

func (c *call) assert(ctx context.Context) (answer, error) {
	checks, err := assert.Decode(c.Checks)
	if err != nil {
		return answer{}, err
	}
	result := c.tab.Act(ctx, agent.Batch{Checks: checks, Inputs: c.inputs(ctx), Untrusted: true})
	if result.Verified == nil {
		return answer{}, result.Error
	}
	return answer{text: fmt.Sprintf("%s  (%s)%s", passOrFail(result), printable(result.URL), checkLines(result))}, nil
}

func (c *call) goal(ctx context.Context) (said answer, err error) {
	task := agent.Task{URL: c.URL, Goal: c.Goal, MaxSteps: c.MaxSteps, Inputs: c.inputs(ctx)}
	if len(c.Verify) > len("[]") {
		if task.Checks, err = assert.Decode(c.Verify); err != nil {
			return said, err
		}
	}
	if task.Secrets, err = c.offeredSecrets(); err != nil {
		return said, err
	}
	if task.Decider, err = c.Decider(); err != nil {
		return said, err
	}
	if c.Confirm {
		pending := c.tab.Waiting(c.Goal)
		if pending == nil {
			return said, fault.New(fault.BadInput, "this goal is not waiting for confirmation in this session").
				WithHint("repeat the goal that stopped word for word, or leave out confirm")
		}
		task.URL = ""
		if !c.AskPerson {
			task.Ask = approveOnce(*pending)
		}
	}
	result := c.tab.Run(ctx, task)
	if result.Status == agent.Invalid {
		return said, result.Error
	}
	c.History.KeepCall(ctx, c.tab.Session, "goal", c.Goal, result)
	return c.withPage(ctx, c.goalReport(result), result), nil
}

// approveOnce says yes only to what the client was shown: a price that has changed since is asked about again.
func approveOnce(shown agent.Pending) func(context.Context, agent.Pending) bool {
	used := false
	return func(_ context.Context, now agent.Pending) bool {
		same := !used && now.Name == shown.Name && now.Context == shown.Context && now.Origin == shown.Origin
		used = true
		return same
	}
}

func (c *call) offeredSecrets() ([]agent.Secret, error) {
	if len(c.Secrets) == 0 {
		return c.Inputs.Secrets, nil
	}
	var offered []agent.Secret
	for i, name := range c.Secrets {
		at := slices.IndexFunc(c.Inputs.Secrets, func(s agent.Secret) bool { return s.Name == name })
		if at < 0 {
			return nil, fault.New(fault.BadInput, "secrets[%d] is not the name of a secret", i).
				WithHint("the operator gives one with jev mcp --secret NAME=ENV_VAR --secret-origin ORIGIN")
		}
		offered = append(offered, c.Inputs.Secrets[at])
	}
	return offered, nil
}

func (c *call) tabs(ctx context.Context) (answer, error) {
	op := act.Op{Op: "tab", Action: c.Action, Index: c.Index, TargetID: c.TargetID, URL: c.URL}
	result := c.tab.Act(ctx, agent.Batch{Ops: []act.Op{op}, Untrusted: true})
	if result.Error != nil {
		return answer{}, result.Error
	}
	return answer{text: printableLines(result.Steps[0].Output)}, nil
}

func (c *call) close(context.Context) (answer, error) {
	text := fmt.Sprintf("no session %q is open", c.Session)
	if c.pool.close(c.Session) {
		text = fmt.Sprintf("closed session %q", c.Session)
	}
	if c.ShutdownBrowser {
		c.pool.shutDown()
		text += "; the browser is released"
	}
	return answer{text: text}, nil
}

func (c *call) sessions(context.Context) (answer, error) {
	var lines []string
	for _, name := range c.pool.names() {
		lines = append(lines, printable(name+"  "+c.pool.address(name)))
	}
	return answer{text: cmp.Or(strings.Join(lines, "\n"), "no open sessions")}, nil
}

func (c *call) doctor(ctx context.Context) (answer, error) {
	report, err := json.MarshalIndent(c.Doctor(ctx), "", "  ")
	return answer{text: string(report)}, err
}
