// Package receipt judges what a site made of an op, by structure first and by words last.
// It is pure: the runner collects the facts.
package receipt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"jev/act"
	"jev/internal/fault"
	"jev/internal/pagejs"
	"jev/observe"
)

const (
	maxMessages = 8
	maxQuoted   = 3
)

// Facts is all that was seen of one op.
type Facts struct {
	// Sends is set for a press that may hand something to the site: a button or Enter, and not a tab or a checkbox.
	Sends bool
	// FormSent is set when that press has a form to send, and ByDefaultButton unless it was a further button, as Preview is.
	FormSent, ByDefaultButton bool
	// Cleared is set when the fields that were typed into are now empty or gone.
	Cleared bool
	// FocusOnField is set when the page has answered a press by giving a field the focus.
	FocusOnField bool
	// Typed is the text in those fields. A message that repeats it is not judged by those words.
	Typed []string

	// From and To are the addresses before and after. NewDocument is set when a page was loaded.
	From, To    string
	NewDocument bool
	Traffic     Traffic

	Said   []pagejs.Said
	Alerts []string
	// Before is the page as it was, if known. What stood there already is no answer, unless it is in Complaints.
	Before     *observe.Snapshot
	Complaints []string
	// Banners are what the new page shows at every visit.
	Banners []string
	// Unanswered are complaints that still stand after a press that did nothing.
	Unanswered []act.Message

	// Page describes a new document. FromSignIn is set when the form that was sent had a password.
	Page       pagejs.PageKind
	FromSignIn bool
}

// Verdict is a receipt, and what follows from it.
type Verdict struct {
	// Receipt is nil when the site did not answer in any way.
	Receipt *act.Receipt
	// Refusal is nil unless the site refused the op or asked for a sign-in.
	Refusal *fault.Error
	// Complaints are the errors that the page showed, whether or not they refuse this op.
	Complaints []string
}

// Judge weighs the facts.
func Judge(f Facts) Verdict {
	receipt := &act.Receipt{Requests: f.Traffic.requests()}
	if f.NewDocument || pathOf(f.To) != pathOf(f.From) {
		receipt.Landed = pathOf(f.To)
	}
	var verdict Verdict
	var refusing []act.Message
	receipt.Messages, refusing, verdict.Complaints = f.weighMessages()
	failed := f.Traffic.failure()
	switch {
	case f.bouncedToSignIn():
		verdict.Refusal = SignedOut("the site answered with its sign-in page, " + pathOf(f.To))
	case failed != nil || refusing != nil:
		verdict.Refusal = refusal(f.wordsFor(failed, refusing, receipt.Messages), failed)
	default:
		receipt.Accepted = f.Traffic.Accepted()
	}
	if receipt.Requests != nil || receipt.Messages != nil || receipt.Landed != "" {
		verdict.Receipt = receipt
	}
	return verdict
}

// wordsFor picks what to quote. Beside a failed request, whatever the page said explains it.
func (f Facts) wordsFor(failed *act.Request, refusing, all []act.Message) []act.Message {
	if refusing != nil || failed == nil {
		return refusing
	}
	if words := slices.DeleteFunc(slices.Clone(all), func(m act.Message) bool { return IsProgress(m.Text) }); len(words) > 0 {
		return words
	}
	if heading := cmp.Or(f.Page.Heading, f.Page.Title); heading != "" {
		return []act.Message{{Text: heading}}
	}
	return nil
}

func refusal(words []act.Message, failed *act.Request) *fault.Error {
	var quoted []string
	for _, message := range words[:min(len(words), maxQuoted)] {
		quoted = append(quoted, `"`+message.Text+`"`)
	}
	message := "the site refused"
	if quoted != nil {
		message += ": " + strings.Join(quoted, ", ")
	}
	hint := `mend the values and send it again; a test that wants this answer gives the op "expect": "refusal"`
	if failed != nil {
		message += fmt.Sprintf(" (%s %s, %s)", failed.Method, failed.Path, cmp.Or(failed.Failure, fmt.Sprint(failed.Status)))
		if failed.Status == 0 || failed.Status >= 500 {
			hint = "the site failed, perhaps after it had taken the input; look there before you send it again"
		}
	}
	return fault.New(fault.Refused, "%s", message).WithHint("%s", hint)
}
