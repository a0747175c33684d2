package agent

import (
	"context"

	"jev/act"
	"jev/internal/fault"
	"jev/internal/placeholder"
	"jev/providers"
)

// checkLoop lets a decider repeat plain ops over a list, and nothing else of a flow. It strips their approval.
func checkLoop(loop *act.Op) (err error) {
	if loop.Do == nil || loop.Checks != nil || loop.As != "" {
		return fault.New(fault.BlockedByPolicy, "a decider may not use the op %s", loop.Op).WithHint("run it yourself with jev act")
	}
	// The interpreter would fill these in, with secrets too.
	loop.MapText(func(_, text string) string {
		if placeholder.Names(text) != nil {
			err = fault.New(fault.BlockedByPolicy, "a decider's loop may not hold a placeholder").WithHint("write the flow yourself")
		}
		return text
	})
	for i := 0; err == nil && i < len(loop.Do); i++ {
		if loop.Do[i].Is(act.Composite) {
			return fault.New(fault.BlockedByPolicy, "a decider's loop may hold only plain ops").WithHint("write the flow yourself")
		}
	}
	if err == nil {
		loop.Do, err = vetted(loop.Do)
	}
	return err
}

// runLoop has the flow interpreter run a decider's loop, so that a saved macro holds it. Any
// failure ends the run: deciding again could do a record twice.
func (r *run) runLoop(ctx context.Context, loop act.Op) error {
	program, err := newCompiler(r.Inputs, nil, r.session.vault.Names(), true).batch(ctx, Batch{Ops: []act.Op{loop}})
	if err != nil {
		return err
	}
	defer func(untrusted, byModel bool) { r.untrusted, r.byModel = untrusted, byModel }(r.untrusted, r.byModel)
	r.untrusted, r.byModel = true, true
	f := &flow{job: r.job, program: program}
	if err := f.run(ctx, block{program: program, ops: program.ops}, &position{}); err != nil {
		r.loopBroke = true
		return err
	}
	r.request.History = append(r.request.History, providers.Step{Op: loop, URL: r.request.Page.URL, OK: true})
	return nil
}
