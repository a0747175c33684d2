package runner

import (
	"context"
	"slices"
	"time"

	"jev/act"
	"jev/act/receipt"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/pagejs"
	"jev/observe"
)

const (
	// writeWait is how long a write gets to be answered.
	writeWait = 30 * time.Second
	// landingWait is how long a replayed press gets to write and land as it did when recorded.
	landingWait   = 2500 * time.Millisecond
	maxComplaints = 20
)

// evidence is what has been gathered of the site's answer since the last receipt.
type evidence struct {
	// page is the tab that got the input, frames those of its target from the inside out, and before its state then.
	page   *observe.Page
	frames []pagejs.Frame
	before browser.State
	seen   *observe.Snapshot
	// since is where the last receipt ended, and began where this op did.
	since, began time.Time
	answer       pagejs.Answer
	sends        bool
}

func (s *Step) beginEvidence() {
	if r := s.runner; r.on != s.document() {
		r.forgetPage(r.asked)
		r.on = s.document()
	}
	s.evidence = evidence{page: s.Page, before: s.Before, seen: s.Page.Last(), since: s.runner.judgedUntil, began: s.Started}
	if s.evidence.since.IsZero() {
		s.evidence.since = s.Started
	}
}

// hear adds what a frame has reported.
func (s *Step) hear(frame pagejs.Frame, answer pagejs.Answer) {
	s.evidence.answer.Said = append(s.evidence.answer.Said, answer.Said...)
	s.evidence.answer.FocusOnField = answer.FocusOnField
	s.runner.told = append(s.runner.told, answer.Writes...)
	s.runner.lastFrame = &frame
	if answer.Owes {
		s.runner.owing = &frame
	}
}

func (s *Step) traffic() receipt.Traffic {
	e := &s.evidence
	window := receipt.Window{Address: e.before.URL, Exchanges: e.page.Tab.Tracker().Exchanges(e.since), Told: s.runner.told, Began: e.began}
	if s.origin != "" && s.origin != "null" {
		window.Address = s.origin
	}
	if s.Page != e.page {
		window.Exchanges = append(window.Exchanges, s.Tracker().Exchanges(e.began)...)
	}
	return receipt.Sift(window)
}

// awaitTraffic waits until the exchanges satisfy, and then for what the page makes of them.
func (s *Step) awaitTraffic(ctx context.Context, limit time.Duration, satisfies func(receipt.Traffic) bool) error {
	if satisfies(s.traffic()) || s.Tracker().State().Dialog != nil {
		return nil
	}
	s.evidence.page.Tab.Tracker().AwaitBriefly(ctx, limit, func(browser.State) bool { return satisfies(s.traffic()) })
	_, err := s.SettleAt(ctx, s.innermostFrame().Node(0))
	return err
}

func (s *Step) innermostFrame() pagejs.Frame {
	if s.runner.lastFrame == nil || s.hasNewDocument() {
		return s.Top()
	}
	return *s.runner.lastFrame
}

func (s *Step) hasNewDocument() bool {
	return s.Page != s.evidence.page || s.Tracker().State().Navigations != s.evidence.before.Navigations
}

// collect waits for the site's answer to the op's input, and judges it.
func (s *Step) collect(ctx context.Context, call Call) (*fault.Error, error) {
	r, from := s.runner, s.evidence.before.URL
	err := s.awaitTraffic(ctx, s.Limit(writeWait), func(t receipt.Traffic) bool { return t.Awaited() == nil })
	if err != nil {
		return nil, err
	}
	recorded := call.Accepted
	if recorded != nil && s.Tracker().State().Dialog == nil {
		if err := s.awaitAsRecorded(ctx, *recorded); err != nil {
			return nil, err
		}
	}
	facts := s.facts(ctx)
	verdict := receipt.Judge(facts)
	s.Receipt, s.Wrote = verdict.Receipt, facts.Traffic.MayHaveWritten()
	if verdict.Refusal == nil && recorded != nil && s.Tracker().State().Dialog == nil && facts.Traffic.Awaited() == nil {
		verdict.Refusal = receipt.Hold(*recorded, facts.Traffic.Accepted(), from, facts.To, s.Receipt)
	}
	if s.Receipt != nil && verdict.Refusal != nil {
		s.Receipt.Accepted = false
	}
	if verdict.Refusal == nil && facts.Traffic.AcceptedOwn() && s.Op.Commits() {
		s.Acceptance = receipt.Remember(from, facts.To, slices.Concat(facts.Typed, call.Values))
	}
	r.remember(s, facts, verdict)
	return verdict.Refusal, nil
}

func (s *Step) awaitAsRecorded(ctx context.Context, recorded act.Acceptance) error {
	if s.runner.owing != nil && !s.traffic().Wrote() {
		if err := s.settleDebts(ctx); err != nil {
			return err
		}
	}
	return s.awaitTraffic(ctx, landingWait, func(t receipt.Traffic) bool {
		isDecided := t.Wrote() && !t.Accepted() && t.Awaited() == nil || s.hasNewDocument() && !t.Accepted()
		return isDecided || t.Accepted() && receipt.LandedAsRecorded(recorded, s.evidence.before.URL, s.Tracker().State().URL)
	})
}

// facts asks the page only for what the judge can need. A page that cannot be asked has said nothing.
func (s *Step) facts(ctx context.Context) receipt.Facts {
	e, r := &s.evidence, s.runner
	f := receipt.Facts{
		Sends: e.sends, FocusOnField: e.answer.FocusOnField, Said: e.answer.Said, Traffic: s.traffic(),
		From: e.before.URL, To: s.Tracker().State().URL, NewDocument: s.hasNewDocument(),
		Alerts: e.page.Tab.Tracker().AlertsSince(e.began), Before: e.seen, Complaints: r.complaints,
		ByDefaultButton: isDefaultButton(s.Snapshot, s.Element),
	}
	if s.Snapshot != nil {
		f.Before = s.Snapshot
	}
	f.FormSent = e.sends && (len(r.fields) > 0 || s.submits)
	f.Typed, f.FromSignIn = r.typedText()
	if s.Tracker().State().Dialog != nil {
		return f
	}
	if !f.NewDocument {
		s.listenFurther(ctx, &f)
		return f
	}
	f.Page, _ = s.Top().PageKind(ctx)
	if f.Traffic.Wrote() || f.FormSent {
		onPage, _ := s.Top().MessagesOnPage(ctx)
		f.Said = append(f.Said, onPage...)
	}
	if suspects := f.Suspects(); suspects != nil {
		always, _ := s.Top().AlwaysShows(ctx, suspects)
		for i, isBanner := range always {
			if isBanner {
				f.Banners = append(f.Banners, suspects[i])
			}
		}
	}
	return f
}

// listenFurther completes the facts of an op that stayed on its page.
func (s *Step) listenFurther(ctx context.Context, f *receipt.Facts) {
	if frames := s.evidence.frames; len(frames) > 1 {
		if f.Traffic.LoadedFrame() {
			onPage, _ := frames[0].MessagesOnPage(ctx)
			f.Said = append(f.Said, onPage...)
		}
		for _, frame := range frames[1:] {
			heard, _ := frame.MessagesHeard(ctx)
			f.Said = append(f.Said, heard...)
		}
	}
	if !f.Sends || f.Traffic.LoadedFrame() {
		return
	}
	f.Cleared = s.rereadFields(ctx)
	if f.FormSent && !f.Traffic.Wrote() && s.runner.complaints != nil && !f.Cleared {
		f.Unanswered = s.standingComplaints(ctx, f.Before)
	}
}

// standingComplaints explains a press that did nothing by the errors that the page was already showing.
func (s *Step) standingComplaints(ctx context.Context, before *observe.Snapshot) (standing []act.Message) {
	now, err := s.Read(ctx, observe.Query{})
	if err != nil || before == nil {
		return nil
	}
	isSentAgain := s.Element != nil && s.Element.Ref == s.runner.refusedBy
	if now.ChangedFrom(before) && !s.submits && !isSentAgain || len(now.Dialogs) > len(before.Dialogs) {
		return nil
	}
	for _, el := range now.Elements {
		if el.Field != nil && el.Field.Invalid != "" && slices.Contains(s.runner.complaints, el.Field.Invalid) {
			standing = append(standing, act.Message{Kind: "invalid", Text: el.Name + ": " + el.Field.Invalid})
		}
	}
	for _, text := range s.runner.complaints {
		if text != "invalid" && now.Shows(text) {
			standing = append(standing, act.Message{Kind: "error", Text: text})
		}
	}
	return standing
}

func isDefaultButton(snap *observe.Snapshot, el *observe.Element) bool {
	if snap == nil || el == nil || !el.Submits {
		return true
	}
	first := slices.IndexFunc(snap.Elements, func(other observe.Element) bool { return other.Submits && other.Form == el.Form })
	return first < 0 || snap.Elements[first].Ref == el.Ref
}
