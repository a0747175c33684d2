package parse

import (
	"slices"
)

// Reading is one way to take some words. The page settles which is right.
type Reading struct {
	// Words are all that it takes.
	Words Phrase
	// Verb is a class of words.txt, or "". A borrowed one has no VerbWords.
	Verb      string
	VerbWords Phrase
	// Link is what ties the value to the label. With neither it nor a Joint, the value is bare.
	Label, Link, Value, Old Phrase
	Joint                   bool
	// Rest must say where the control is. Remark explains the step and asks for nothing.
	Rest, Remark Phrase
	// Part is set when it takes only a part of its clause.
	Part bool

	// deed is what comes before the verb, and afterValue what follows the value in its clause.
	deed, afterValue Phrase
	// shared is the label beside which the value stands, where that is another clause's.
	shared Phrase
}

// Does reports whether its verb is of one of the classes.
func (r Reading) Does(verbs ...string) bool { return slices.Contains(verbs, r.Verb) }

// Literal reports whether a verb says how to act.
func Literal(verb string) bool { return slices.Contains(mannerVerbs, verb) }

// Bare reports whether nothing ties the value to the label: no link, no sign, and no verb between the two.
func (r Reading) Bare() bool {
	verbBetween := r.Label != nil && r.VerbWords != nil && r.VerbWords[0].Index > r.ownLabel()[0].Index
	return r.Link == nil && !r.Joint && !verbBetween
}

// ValueFirst reports whether the value stands before the label.
func (r Reading) ValueFirst() bool {
	return r.Value != nil && r.Label != nil && r.Value[0].Index < r.ownLabel()[0].Index
}

func (r Reading) ownLabel() Phrase {
	if r.shared != nil {
		return r.shared
	}
	return r.Label
}

// LeadsWithLabel reports whether the label could be the clause's verb: it comes first, or after a place and a comma.
func (r Reading) LeadsWithLabel() bool {
	lead := r.Rest.Before(r.Label[0])
	if at := slices.IndexFunc(r.Words, func(w Word) bool { return w.Break == Crossed }); at > 0 && at <= len(lead) {
		lead = lead[at:]
	}
	return len(lead.Core()) == 0 || lead.Content() == nil && (lead.Begun() || !lead.Has("preposition", "link"))
}

// LabelIsLandmark is true of "the menu next to Deploy" and "the icon left of Save", where another control is meant.
func (r Reading) LabelIsLandmark() bool {
	lead := r.Rest.Before(r.Label[0]).Where(func(w Word) bool { return !w.Is("determiner") })
	beside := lead.Ends("relative") || lead.Ends("of") && lead[:len(lead)-1].Ends("position")
	return beside && lead.Last().Index >= r.Label[0].Index-2
}

// SaysHow reports whether "with" and a label say how to do what comes before: "confirm with Yes".
// Any deed may be done with a button, but only the end of a step with a link.
func (r Reading) SaysHow(isButton bool) bool {
	deed := r.deed
	if deed.Starts("finish", "start") && !deed.Starts("distinct") {
		return true
	}
	if len(deed) > 1 && deed[1].Is("pronoun") && !deed.Starts("type", "search") && !deed.Any(Word.Proper) && Given(r.Label.Marked()) {
		return true
	}
	return isButton && r.Label[0].Proper() && len(deed) > 0 && !deed.Starts("type", "set", "choose", "search", "click", "open")
}

// WithLabel returns the reading of a clause that gives only a label, and shares the rest with this one.
func (r Reading) WithLabel(clause, label Phrase) Reading {
	r.Words, r.Label, r.shared = clause, label, r.ownLabel()
	return r
}
