package builtin

import (
	"fmt"
	"slices"

	"jev/act"
	"jev/providers/builtin/internal/bind"
	"jev/providers/builtin/internal/parse"
	"jev/providers/internal/describe"
)

// More new lines than this are content, whatever words they hold.
const maxComplaintLines = 3

// conclude checks that the last move has had its effect, and that the page asks nothing more.
func (r *run) conclude() (*bind.Move, *doubt) {
	last := r.page.Last
	switch {
	case last.On == nil:
		return nil, &doubt{reason: "it found nothing to do in the goal"}
	case last.Purpose == bind.Looks && !last.Does("open"):
		return nil, doubtAbout("it opened %s and found nothing to do there", last.On)
	case last.Purpose == bind.Fills || last.Does("open", "hover", "rightclick"):
		return nil, nil
	case last.Implied && !r.outcome.Changed && r.outcome.Receipt == nil:
		return nil, doubtAbout("the page showed no effect of %s", last.On)
	}
	if complaint := r.complaint(); complaint != "" {
		return nil, &doubt{reason: "the page says " + describe.Quote(complaint)}
	}
	asking := r.confirmations()
	switch {
	case len(asking) == 1 && last.Implied && !r.confirmed:
		r.confirmed = true
		return pressing(asking[0], nil, bind.Sends), nil
	case asking != nil:
		return nil, doubtAbout("the page now asks for %s, which the goal does not name", asking[0])
	case !last.Implied || r.accepted() || last.Purpose != bind.Presses:
		return nil, nil
	}
	// A press that only led to a form or a menu has not done what the goal describes.
	brought := r.page.Find(func(c *bind.Control) bool { return c.Fresh && !c.InChrome && (c.Submits || c.InDialog) })
	if brought != nil || last.On.Unfolds() || last.On.Href != "" && r.page.URL != r.outcome.URL {
		return nil, doubtAbout("%s led to more than the goal covers", last.On)
	}
	return nil, nil
}

// accepted reports whether the site took a write for the last op.
func (r *run) accepted() bool { return r.outcome.Receipt != nil && r.outcome.Receipt.Accepted }

// agrees reports whether a clause says no more than "confirm", and the page has one way to do that.
func (r *run) agrees(clause parse.Phrase) bool {
	said := clause.Content()
	return r.page.Last.Purpose == bind.Presses && len(said) == 1 && said.Has("affirm") && len(r.confirmations()) == 1
}

// confirmations are the buttons with which the page asks whether the last press was meant.
func (r *run) confirmations() []*bind.Control {
	pressed := r.page.Last.On
	fresh := r.page.Find(func(c *bind.Control) bool { return c.Fresh && c.Kind == bind.Pressable && !c.InChrome })
	// A lone "OK" only closes a notice.
	mayDecline := slices.ContainsFunc(fresh, func(c *bind.Control) bool { return c.Label.Starts("decline") })
	return bind.Where(fresh, func(c *bind.Control) bool {
		repeats := repeatsVerb(c.Label, pressed) && !pressed.Label.Starts("opener", "maker")
		shown := c.InDialog && !r.accepted() || c.Submits && pressed.Href != "" && pressed.Label.Starts("distinct", "commit")
		return repeats && shown || c.Label.Starts("affirm") && (mayDecline || c.Label[0].Plain == "yes")
	})
}

func repeatsVerb(text parse.Phrase, pressed *bind.Control) bool {
	return len(pressed.Label) > 0 && text.Repeats(pressed.Label[0])
}

// complaint returns a line that the last press brought to its own page, and that reads like a refusal.
func (r *run) complaint() string {
	if r.before == nil || r.before.URL != r.page.URL || r.page.Last.On.Unfolds() {
		return ""
	}
	known := r.before.Lines()
	added := bind.Where(r.page.Lines(), func(line string) bool { return !slices.Contains(known, line) })
	refuses := func(w parse.Word) bool { return w.Is("failure") && !bind.Says(w, r.goal.Words) }
	for _, line := range added {
		if len(added) <= maxComplaintLines && parse.Label(line).Any(refuses) {
			return line
		}
	}
	return ""
}

// answerPrompt answers a native dialog as the next clause says, or agrees to one that repeats the press that was asked for.
func (r *run) answerPrompt() (*bind.Move, *doubt) {
	prompt, last := r.page.Prompt, r.page.Last
	answer := bind.Move{On: last.On, Op: act.Op{Op: "dialog"}, Purpose: bind.Presses, Implied: last.Implied}
	for _, clause := range r.goal.Open() {
		if text, ok := clause.OnlyText(); ok && prompt.Kind == "prompt" && answer.Op.Text == "" {
			answer.Op.Text, answer.Op.Accept, answer.Words = text, new(true), clause
			continue
		}
		said := parse.Label(clause.Spelling())
		agrees, declines := said.Has("affirm"), said.Has("retreat", "decline")
		if agrees != declines && !clause.Has("not") && len(clause.Content()) <= 3 {
			answer.Op.Accept, answer.Words = &agrees, slices.Concat(answer.Words, clause)
		}
		break
	}
	if answer.Op.Accept == nil && prompt.Kind == "confirm" && last.On != nil && repeatsVerb(parse.Label(prompt.Message), last.On) {
		answer.Op.Accept = new(true)
	}
	if answer.Op.Accept == nil || last.On == nil {
		return nil, &doubt{reason: fmt.Sprintf("the page asks %s, and the goal does not say how to answer", describe.Quote(prompt.Message))}
	}
	return &answer, nil
}
