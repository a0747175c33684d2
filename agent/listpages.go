package agent

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"jev/act"
	"jev/act/runner"
	"jev/internal/fault"
	"jev/observe"
)

const (
	maxPages = 2000
	farthest = 10_000_000
	// lowestRow is in pixels. A scroll by so much for each drawn row skips none.
	lowestRow = 8
)

// view is the list as the page has it at one moment. Its collection is nil when the page does not show it.
type view struct {
	snap *observe.Snapshot
	*observe.Collection
}

func (l *list) view(ctx context.Context) (view, error) {
	snap, err := l.look(ctx)
	if err != nil {
		return view{}, err
	}
	return view{snap, l.on(snap)}, nil
}

func (v view) records() []*observe.Record {
	if v.Collection == nil {
		return nil
	}
	return v.Records
}

func (v view) isOutside(el *observe.Element) bool {
	return v.Collection == nil || v.RecordOf(el) == nil
}

// signature is equal for two views of the same records.
func (v view) signature() string {
	var lines []string
	for _, record := range v.records() {
		lines = append(lines, record.Lines()...)
	}
	return strings.Join(lines, "\n")
}

func (v view) scrolls() (up, down bool) {
	if v.Collection == nil {
		return false, false
	}
	if v.Pane != nil {
		return v.Pane.ScrollsUp, v.Pane.ScrollsDown
	}
	return v.snap.ScrollY > 0, v.snap.ScrollY < v.snap.ScrollMax-1
}

// move performs an op that only moves through the list. It is no step, and it passes the gate like any other.
func (l *list) move(ctx context.Context, op act.Op, find observe.Finder) error {
	m := move{op: op}
	if find != nil {
		m.find = l.flow.hiding(find)
	}
	_, err := (&operation{job: l.flow.job, move: m, filled: op}).run(ctx)
	return err
}

func (l *list) scroll(ctx context.Context, from view, direction string, amount int) (view, error) {
	op := act.Op{Op: "scroll", Dir: direction, Amount: amount}
	var find observe.Finder
	if pane := from.Pane; pane != nil {
		op.Target = observe.Target{Role: pane.Role}
		find = func(snap *observe.Snapshot) (observe.Match, error) {
			if now := l.on(snap); now != nil && now.Pane != nil {
				return observe.Match{Element: now.Pane}, nil
			}
			return observe.Target{Ref: pane.Ref}.Find(snap)
		}
	}
	if err := l.move(ctx, op, find); err != nil {
		return view{}, err
	}
	return l.view(ctx)
}

// sweep shows see the list from its top, or from where it stands, to its end, until see has had enough.
// Each view shares records with the one before, and see is told which are new.
func (l *list) sweep(ctx context.Context, fromTop bool, see func(now view, fresh []*observe.Record) (enough bool)) error {
	now, err := l.view(ctx)
	if up, _ := now.scrolls(); err == nil && up && fromTop {
		now, err = l.scroll(ctx, now, "up", farthest)
	}
	if err != nil || see(now, now.records()) {
		return err
	}
	for amount := lowestRow * max(1, len(now.records())); ; {
		if _, down := now.scrolls(); !down {
			return nil
		}
		next, err := l.scroll(ctx, now, "down", amount)
		if err != nil {
			return err
		}
		fresh, isJoined := l.after(now.records(), next.records())
		switch {
		case !isJoined && (amount <= lowestRow || next.Collection == nil):
			return fault.New(fault.NotFound, "the list changes as it is scrolled, and records could be missed").WithHint("try again when it is still")
		case !isJoined:
			if _, err := l.scroll(ctx, next, "up", amount); err != nil {
				return err
			}
			amount /= 2
			continue
		case see(next, fresh) || len(fresh) == 0 && amount == farthest:
			return nil
		case len(fresh) < len(next.records())/3:
			amount = min(2*amount, farthest)
		}
		now = next
	}
}

// after returns the records that a view has beyond the one before, and whether the two meet.
func (l *list) after(before, now []*observe.Record) (fresh []*observe.Record, isJoined bool) {
	for shared := min(len(before), len(now)); shared > 1; shared-- {
		if slices.EqualFunc(before[len(before)-shared:], now[:shared], l.sameSubject) {
			return now[shared:], true
		}
	}
	// A grid keeps the row that has the focus drawn, however far away it is.
	seen := map[observe.Key]int{}
	for _, record := range before {
		seen[l.subjectOf(record)]++
	}
	for _, record := range now {
		subject := l.subjectOf(record)
		if seen[subject]--; seen[subject] < 0 {
			fresh = append(fresh, record)
		}
	}
	return fresh, len(now)-len(fresh) >= min(2, len(before))
}

// readPage returns the records of the page that is open, with those that come by scrolling.
func (l *list) readPage(ctx context.Context, limit int) (records []*observe.Record, err error) {
	now, err := l.view(ctx)
	if err != nil {
		return nil, err
	}
	up, down := now.scrolls()
	if !up && !down {
		return now.records(), nil
	}
	if !l.drawsOnDemand {
		direction := map[bool]string{true: "down", false: "up"}[down]
		other, err := l.scroll(ctx, now, direction, farthest)
		if err != nil || slices.EqualFunc(now.records(), other.records(), l.sameSubject) {
			return now.records(), err
		}
		l.drawsOnDemand = true
	}
	err = l.sweep(ctx, true, func(_ view, fresh []*observe.Record) bool {
		records = append(records, fresh...)
		return len(records) > limit
	})
	return records, err
}

// eachPage calls see on the page that is open and on each that follows, until it has had enough.
func (l *list) eachPage(ctx context.Context, see func() (enough bool, err error)) error {
	seen := map[string]bool{}
	for range maxPages {
		top, err := l.view(ctx)
		// The last page may lead to the first.
		if err != nil || seen[top.signature()] {
			return err
		}
		seen[top.signature()] = true
		if enough, err := see(); enough || err != nil || l.next == nil {
			return err
		}
		if turned, err := l.turn(ctx); !turned || err != nil {
			return err
		}
	}
	return fault.New(fault.LimitReached, "the list has more than %d pages", maxPages).WithHint("filter the list first")
}

// reopen loads the list's first page afresh, by a GET.
func (l *list) reopen(ctx context.Context) error {
	op := act.Op{Op: "nav", URL: l.address}
	// An address with a fragment that is open already would load nothing.
	if tabs := l.flow.session.tabs; tabs.Address() == l.address && strings.Contains(l.address, "#") {
		op = act.Op{Op: "reload"}
	}
	if err := l.move(ctx, op, nil); err != nil {
		return err
	}
	l.page = 1
	if is, instead := l.flow.session.runner.SignInPage(ctx); is && instead {
		return nil
	}
	return l.flow.poll(ctx, runner.TargetWait, func() (bool, error) {
		now, err := l.view(ctx)
		return len(now.records()) > 0, err
	})
}

// show brings the record onto the page, once in its round.
func (v *visit) show(ctx context.Context) error {
	if v.shown {
		return nil
	}
	l := v.list
	l.page = 0
	now, err := l.view(ctx)
	if err != nil {
		return err
	}
	isLater := func(r *observe.Record) bool { return l.orderOf(r) > v.order }
	isUsable := now.Collection != nil && (now.InDialog || !slices.ContainsFunc(now.snap.Dialogs, func(d observe.Dialog) bool { return d.Modal }))
	if isUsable {
		err = v.findIn(now)
	}
	if isUsable && !v.shown && err == nil && (l.drawsOnDemand || !slices.ContainsFunc(now.records(), isLater)) {
		err = v.search(ctx)
	}
	if !v.shown && err == nil && !l.flow.dryRun {
		if err = l.reopen(ctx); err == nil {
			err = v.search(ctx)
		}
	}
	if v.shown || err != nil {
		return err
	}
	return fault.New(fault.NotFound, "the record %s is no longer in the list, or no longer as it was", observe.DescribeKeys(v.keys)).
		WithHint("see whether something else has changed it; the records before it are done")
}

// search looks for the record from the page that is open on.
func (v *visit) search(ctx context.Context) error {
	l := v.list
	return l.eachPage(ctx, func() (bool, error) {
		now, err := l.view(ctx)
		if err == nil {
			err = v.findIn(now)
		}
		// The next record mostly lies below the last.
		for _, fromTop := range []bool{false, true} {
			if err != nil || v.shown || !l.drawsOnDemand {
				break
			}
			var refusal error
			err = l.sweep(ctx, fromTop, func(now view, _ []*observe.Record) bool {
				refusal = v.findIn(now)
				return v.shown || refusal != nil
			})
			err = cmp.Or(err, refusal)
		}
		return v.shown, err
	})
}

// findIn sets shown if the view holds the record, and that is still one of those wanted.
func (v *visit) findIn(now view) error {
	if now.Collection == nil {
		return nil
	}
	record, err := now.Find(v.keys...)
	if fault.Is(err, fault.Ambiguous) {
		return err
	}
	if err == nil && meets(record, v.list.where) {
		v.shown, v.dialogs = true, now.snap.Dialogs
		v.recordOn(now.snap)
	}
	return nil
}
