package assert

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"jev/internal/fault"
	"jev/observe"
)

// Patience is how long failing checks usually wait for the page to catch up.
const Patience = 2500 * time.Millisecond

// Page is what checks look at.
type Page interface {
	Read(context.Context, observe.Query) (*observe.Snapshot, error)
	// Eval returns an expression's value. A fault with the code browser_error fails the check; any other ends the run.
	Eval(ctx context.Context, expression string) (json.RawMessage, error)
}

// Run judges validated checks until all hold at once, or patience runs out.
func Run(ctx context.Context, page Page, checks []Check, patience time.Duration) ([]Result, error) {
	started := time.Now()
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, 200*time.Millisecond) {
		late := time.Since(started) >= patience
		results, err := judgeAll(ctx, page, checks)
		if err != nil || late || !slices.ContainsFunc(results, func(r Result) bool { return !r.OK }) {
			return results, err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return results, ctx.Err()
		}
	}
}

func judgeAll(ctx context.Context, page Page, checks []Check) ([]Result, error) {
	defs := definitions()
	snapshots := map[observe.Query]*observe.Snapshot{}
	results := make([]Result, len(checks))
	for i, check := range checks {
		result := &results[i]
		result.Type = check.Type
		judge := defs[slices.IndexFunc(defs, func(d definition) bool { return d.Name == check.Type })].judge
		var err error
		if judge == nil {
			if result.OK, result.Detail, err = judgeScript(ctx, page, check); err != nil {
				return nil, err
			}
			continue
		}
		query := check.query()
		if snapshots[query] == nil {
			if snapshots[query], err = page.Read(ctx, query); err != nil {
				return nil, err
			}
		}
		if prompt := snapshots[query].Prompt; prompt != nil {
			result.Unread = true
			result.Detail = "the page cannot be read while its " + prompt.Kind + " is open: " + prompt.Message
			continue
		}
		verdict, detail := judge(check, snapshots[query])
		if check.Not {
			verdict = verdict.negated()
		}
		result.OK, result.Unread, result.Detail = verdict == yes, verdict == unread, detail
	}
	return results, nil
}

// query asks for the elements that are no controls, where a check may be about one.
func (c Check) query() observe.Query {
	if c.Type == "element_exists" || c.Type == "element_gone" || c.Type == "count_at_least" {
		return c.target().Query()
	}
	return observe.Query{}
}

func judgeScript(ctx context.Context, page Page, check Check) (ok bool, detail string, err error) {
	value, err := page.Eval(ctx, check.Expr)
	if fault.Is(err, fault.BrowserError) {
		return false, fault.From(err, "").Message, nil
	}
	falsy := []string{"", "null", "false", "0", "-0", `""`}
	return slices.Contains(falsy, string(value)) == check.Not, "the value is " + string(value), err
}
