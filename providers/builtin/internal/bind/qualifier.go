package bind

import (
	"slices"
	"strings"

	"jev/observe"
	"jev/providers/builtin/internal/parse"
)

// describes reports whether some words that are no place still cannot change which control is meant,
// since they only say what it is, how it looks or where on the screen it is: "the big blue Save".
func (p *Page) describes(m Move, words parse.Phrase) bool {
	switch {
	case m.Purpose == Presses && words.Content().All(func(w parse.Word) bool { return Says(w, m.On.Label) && w.Value == nil }):
		// "Retry it with the Retry button".
		return Says(words[0], m.Label)
	case words.Any(parse.Word.Proper):
		return false
	case len(words) == 1 && p.classifies(m, words[0]):
		return true
	case !parse.Literal(m.Verb) && !m.Rest.Has("role tab", "role link"):
		return false
	}
	after := m.Words.After(words.Last())
	beforeLabel := m.Label != nil && len(after) > 0 && after[0].Index == m.Label[0].Index
	switch {
	case words.Has("relative") && after.Content() != nil:
		// "The Edit below Ann" may be hers or the next one's.
		return false
	case len(words) == 1 && words.Has("filter"):
		return m.Purpose == Fills && m.Label != nil && m.Label.Last().Index == words[0].Index-1
	case len(words) == 1 && p.saysWhatLinkLeadsTo(m, words[0], beforeLabel):
		return true
	case words.Content().All(func(w parse.Word) bool { return w.Is("position") }):
		// Before a field's label it could be part of another label: "the left Margin".
		return !beforeLabel || m.Purpose == Presses
	case words.Content().All(func(w parse.Word) bool { return w.Is("look", "position") }):
		// Away from the label it could describe the row: "for the red one".
		return m.Purpose == Presses && (beforeLabel || m.On.Record() == nil || after.Starts("drawn"))
	}
	return false
}

// saysWhatLinkLeadsTo reports whether a word is the noun for the thing that a link opens or belongs to.
func (p *Page) saysWhatLinkLeadsTo(m Move, w parse.Word, beforeLabel bool) bool {
	c, last := m.On, p.Last.On
	switch {
	case c.Role != "tab" && (c.Role != "link" || c.Label.Has("distinct")):
		return false
	case w.Possessive():
		// In "the project's Issues tab" the page has settled whose it is.
		return c.Record() == nil
	case beforeLabel:
		// "The ticket Printer jam", on a site that has "New ticket".
		return m.Label[0].Proper() && slices.ContainsFunc(p.Controls, func(other *Control) bool {
			return len(other.Label) == 2 && other.Label.Starts("maker", "opener") && Says(w, other.Label[1:])
		})
	}
	// "The ada/notes repo".
	if before := m.Words.Before(w); m.Label != nil && m.Label.Last().Index == w.Index-1 && before.Before(m.Label[0]).Ends("determiner") {
		return c.Role == "link" && !w.Known() && strings.ContainsAny(c.Name, "/-_.") && !p.inSomeRecord(w)
	}
	// "The Issues tab of the repository", which the step before has opened.
	closes := !w.Known() && m.Words.Before(w).Ends("determiner") && m.Words.After(w) == nil
	return closes && c.Record() == nil && last != nil && last.Href != "" && !last.InChrome
}

// classifies reports whether a word is only the noun for a thing that the goal names: "the Mercury project", "build 813",
// "the message from Ann". It may be more if it tells some of the page's rows from others.
func (p *Page) classifies(m Move, w parse.Word) bool {
	name, record := m.Words.NameBeside(w), m.On.Record()
	switch {
	case name == nil:
		return false
	case name.Begun():
		return true
	case m.Label.Holds(name[0]):
		return m.On.Role == "link" && m.Does("open", "click", "choose") && !m.On.Label.Has("distinct") && !p.inSomeRecord(w)
	case record == nil || record.Fit(name.Name()).Rank < observe.PartOfText:
		return false
	}
	tellsRows := slices.ContainsFunc(record.Collection.Records, func(other *observe.Record) bool {
		return Says(w, parse.Label(strings.Join(other.Cells, " ")))
	})
	return !tellsRows && p.actsOn(m, w, name)
}

// actsOn reports whether a row's button is surely the one for such a thing as the noun says. "Delete Ann's account"
// does not mean the Delete beside her comment, but "click Delete on Ann's account" names the button for itself.
func (p *Page) actsOn(m Move, noun parse.Word, name parse.Phrase) bool {
	switch {
	case parse.Literal(m.Verb), len(m.Label) > 1, m.Label.Any(parse.Word.Proper), Says(noun, p.Headings(m.On)...):
		return true
	case name.Last().Possessive():
		return false
	case m.Words.Begun():
		// The goal has led to this list itself.
		return true
	}
	keptElsewhere := slices.ContainsFunc(p.Controls, func(c *Control) bool {
		return c.Record() == nil && (c.Href != "" || c.Role == "tab") && !c.Current && Says(noun, c.Label)
	})
	return !keptElsewhere && (!m.On.Label.Has("distinct", "commit") || m.On.Label.Has("mild"))
}
