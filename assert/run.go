package assert

import (
	"cmp"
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
	// Areas lists the parts of the page in which a target is looked for, in order. Nil is the whole page.
	Areas(*observe.Snapshot, observe.Target) []func(*observe.Element) bool
	// Eval returns an expression's value. A fault with the code browser_error fails the check; any other ends the run.
	Eval(ctx context.Context, expression string) (json.RawMessage, error)
}

// Camera is a Page that compares its picture with a check's baseline.
type Camera interface {
	// Compare returns a fault with the code check_failed when they differ.
	Compare(context.Context, Check) (detail string, err error)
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
			if result.OK, result.Detail, err = judgeLive(ctx, page, check); err != nil {
				return nil, err
			}
			continue
		}
		if !check.ReadsPage() {
			result.take(check, judge, nil)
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
		check.area = areaOf(check.target(), page, snapshots[query])
		result.take(check, judge, snapshots[query])
	}
	return results, nil
}

func (r *Result) take(check Check, judge func(Check, *observe.Snapshot) (verdict, string), snap *observe.Snapshot) {
	verdict, detail := judge(check, snap)
	if check.Not {
		verdict = verdict.negated()
	}
	r.OK, r.Unread, r.Detail = verdict == yes, verdict == unread, detail
}

// areaOf returns the first of the page's areas that has something like the target, or else the last.
func areaOf(target observe.Target, page Page, snap *observe.Snapshot) *area {
	areas := page.Areas(snap, target)
	for _, holds := range areas[:len(areas)-1] {
		if matching(target, snap, &area{holds}) != nil {
			return &area{holds}
		}
	}
	return &area{areas[len(areas)-1]}
}

// ReadsPage is false of a check that only compares values.
func (c Check) ReadsPage() bool { return cmp.Or(c.Equals, c.Contains, c.Above, c.Below) == nil }

// query asks for the elements that are no controls, where a check may be about one.
func (c Check) query() observe.Query {
	if c.Type == "element_exists" || c.Type == "element_gone" || c.Type == "count_at_least" {
		return c.target().Query()
	}
	return observe.Query{}
}

func judgeLive(ctx context.Context, page Page, check Check) (ok bool, detail string, err error) {
	if check.Baseline == "" {
		return judgeScript(ctx, page, check)
	}
	camera, has := page.(Camera)
	if !has {
		return false, "no picture can be taken here", nil
	}
	detail, err = camera.Compare(ctx, check)
	switch {
	case fault.Is(err, fault.CheckFailed):
		return check.Not, fault.From(err, "").Message, nil
	case fault.Is(err, fault.NotFound):
		return false, fault.From(err, "").Message, nil
	}
	return !check.Not, detail, err
}

func judgeScript(ctx context.Context, page Page, check Check) (ok bool, detail string, err error) {
	value, err := page.Eval(ctx, check.Expr)
	if fault.Is(err, fault.BrowserError) {
		return false, fault.From(err, "").Message, nil
	}
	falsy := []string{"", "null", "false", "0", "-0", `""`}
	return slices.Contains(falsy, string(value)) == check.Not, "the value is " + string(value), err
}
