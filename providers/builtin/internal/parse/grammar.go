package parse

import (
	"slices"
	"strings"
)

// The verbs are named as their classes in words.txt. A manner verb says how to act, and an effect verb what is wanted.
var (
	Gestures    = []string{"click", "dblclick", "rightclick", "hover", "drag", "open"}
	mannerVerbs = append([]string{"choose", "tick", "untick", "toggle", "type", "set", "clear", "upload"}, Gestures...)
	effectVerbs = []string{"search", "distinct", "ask", "finish"}
	stepVerbs   = append([]string{"finish"}, mannerVerbs...)
)

// maxLabel is the most words in a label that a goal can name.
const maxLabel = 16

// A pattern is a row of items:
//
//	VERB    a manner verb, which a clause may borrow from the one before
//	NEW     a word that is in no list, which can only mean "set" here
//	LABEL   words that name something on the page
//	VALUE   any words; OLD is the value that they replace
//	_       any words, which must then say where the control is
//	~       small words
//	:       a colon, an equals sign or an arrow
//	other   a phrase of that class of words.txt, which is the reading's verb if the item ends in "!"
type pattern string

// steps are the shapes of a literal step. Each takes a whole clause, and any words after it are as for "_".
var steps = []pattern{
	"_ VERB _ LABEL",                       // click Save
	"_ VERB _ LABEL _ link VALUE",          // set City to Leeds
	"_ VERB _ LABEL ~ from OLD link VALUE", // change Status from Open to Closed
	"~ NEW ~ LABEL ~ to VALUE",             // limit Format to Book
	"~ NEW pronoun to VALUE means ~ LABEL", // assign it to Ann using Assignees
	"~ link VALUE means ~ LABEL",           // call it Plan B using the Name field
	"_ VERB _ LABEL ~ : VALUE",             // fill in Name: Ada
	"_ VERB _ LABEL ~ VALUE",               // turn Dark mode off
	"_ VERB VALUE _ into _ LABEL",          // type Ada into Name
	"_ VERB OLD with VALUE _ into _ LABEL", // replace Bee with Wasp in Nickname
	"_ VERB VALUE _ LABEL",                 // turn off Dark mode
	"_ VERB VALUE",                         // press Enter
	"_ VERB pronoun VALUE",                 // turn it off
	"_ VERB ~ pronoun link VALUE",          // set it to Large
	"_ VERB _ box",                         // tick the box for Ann
	"_ VERB _ popup",                       // open the menu for Ann
	"_ into _ LABEL _ VERB VALUE",          // in Name, type Ada
	"_ into _ LABEL _ VERB ~ link VALUE",   // for Size, set it to Large
	"_ into _ LABEL ~ VALUE",               // for Size it's Large
	"_ locate _ LABEL _ VERB ~ link VALUE", // find Size and set it to Large
	"_ locate _ LABEL _ VERB VALUE",        // find Name and type Ada
	"_ locate _ LABEL _ VERB ~ pronoun",    // find Save and click it
	"_ LABEL _ link VALUE",                 // Name should be Ada
	"_ LABEL ~ : VALUE",                    // Name: Ada
	"_ LABEL ~ VALUE",                      // Newsletter off
	"~ VALUE ~ goes ~ LABEL",               // Ada goes in Name
	"_ LABEL",                              // Save
	"~ adding! VALUE _ into _ LABEL",       // add "fragile" to Notes
	"~ not! ~ LABEL",                       // no Newsletter
	"~ not! choosing ~ LABEL",              // don't tick Newsletter
	"~ see! _ VALUE",                       // I should see "Saved"
	"_ open! _ LABEL _ means ~ VERB",       // open Flow 1 with a double-click
	"_ into _ LABEL _ search! ~ VALUE",     // in Country, search for Peru
	"~ search! ~ VALUE _ into _ LABEL",     // search for Peru in Country
	"_ into _ LABEL _ VERB : VALUE",        // in Notes, type: buy milk
	"_ locate VALUE _ drop! into _ LABEL",  // grab Encore and drop it on Opener
	"~ search! ~ VALUE",                    // search for Peru
	"~ open! ~ pronoun means ~ VERB",       // open it with a double-click
	"_ VERB ~ latest",                      // double-click the new node
	"~ means ~ LABEL ~ open!",              // with the Orders tab open
	"_ VERB ~ pronoun",                     // double-click it
	"~ close! ~ popup",                     // close the menu
	"_ means! ~ LABEL",                     // confirm with Yes
}

// parts are the shapes of a value in a clause that describes a wish, such as "trains to Lyon for 2 adults".
var parts = []pattern{
	"LABEL ~ link VALUE", "LABEL ~ : VALUE", "LABEL ~ VALUE", "VALUE ~ into ~ LABEL", "VALUE LABEL", "not! ~ LABEL",
	"means! VALUE into ~ LABEL", "LABEL", "VALUE", "adding! VALUE", "search! _ VALUE", "search! _ for VALUE",
}

// Verb returns the verb that a clause starts with, if it has one.
func (p Phrase) Verb() (verb string, words Phrase) {
	core := p.Core().Skip("not").Core()
	// The verb may follow a place: "under Billing set ...".
	if at := slices.IndexFunc(core, Word.isVerb); at > 0 && core.Starts("place", "locate") {
		core = core[at:]
	}
	for _, class := range slices.Concat(mannerVerbs, effectVerbs) {
		if length := core.Opens(class); length > len(words) {
			verb, words = class, core[:length]
		}
	}
	return verb, words
}

// Steps lists the readings of the step that the words start with. Borrowed is the verb of the step before, or "".
func Steps(words Phrase, borrowed string, isLabel func(Phrase) bool) []Reading {
	m := matcher{words: words, borrowed: borrowed, isLabel: isLabel}
	for _, p := range steps {
		m.match(strings.Fields(string(p)), 0, Reading{})
	}
	return m.found
}

// Parts lists the readings of every part of a clause.
func Parts(clause Phrase, isLabel func(Phrase) bool) []Reading {
	var found []Reading
	for from := range clause {
		m := matcher{words: clause[from:], isLabel: isLabel}
		for _, p := range parts {
			m.match(strings.Fields(string(p)), 0, Reading{Part: true})
		}
		found = append(found, m.found...)
	}
	return found
}

// matcher finds every way in which a pattern fits the start of some words.
type matcher struct {
	words    Phrase
	borrowed string
	isLabel  func(Phrase) bool
	found    []Reading
}

// clauseEnd is the first break at or after a word. The one before the first word does not count.
func (m *matcher) clauseEnd(at int) int {
	from := max(at-1, 0)
	return from + len(m.words[from:].Clause())
}

func (m *matcher) match(items []string, at int, r Reading) {
	if len(items) == 0 {
		m.finish(at, r)
		return
	}
	item, items, here := items[0], items[1:], m.words[at:m.clauseEnd(at)]
	switch item {
	case "_", "~":
		for n := 0; n <= len(here) && (item == "_" || here[:n].Content() == nil); n++ {
			next := r
			next.Rest = slices.Concat(r.Rest, here[:n])
			m.match(items, at+n, next)
		}
	case ":":
		if at < len(m.words) && joint.MatchString(m.words[at].Gap) && !strings.Contains(m.words[at].Gap, "\n") {
			r.Joint = true
			m.matchSlot(items[0], items[1:], at, r)
		}
	case "LABEL", "VALUE", "OLD":
		if len(here) > 0 {
			m.matchSlot(item, items, at, r)
		}
	case "NEW":
		if len(here) > 1 && !here[0].Known() && !here[0].Proper() && !here[0].Done && (here[1].Named || here[1].Is("determiner", "pronoun")) {
			r.Verb, r.VerbWords = "set", here[:1]
			m.match(items, at+1, r)
		}
	case "VERB":
		if m.borrowed != "" && r.Label == nil && len(m.words[:at].Core()) == 0 && !here.Starts("and", "then") {
			borrowing := r
			borrowing.Verb = m.borrowed
			m.match(items, at, borrowing)
		}
		for _, verb := range mannerVerbs {
			m.matchClass(verb+"!", items, at, r)
		}
	default:
		m.matchClass(item, items, at, r)
	}
}

func (m *matcher) matchClass(item string, items []string, at int, r Reading) {
	class, isVerb := strings.CutSuffix(item, "!")
	here := m.words[at:m.clauseEnd(at)]
	length := here.Opens(class)
	// "Log in" is not "log", and "make sure" is not "make".
	outdone := Literal(class) && length < max(here.Opens(mannerVerbs...), here.Opens(effectVerbs...), here.Opens("filler", "see"))
	// Nor is "double click" a click.
	outdone = outdone || Literal(class) && at > 0 && m.words[at-1:].Opens(mannerVerbs...) > 1
	if length == 0 || outdone || here[0].Done || here[0].joined {
		return
	}
	switch said := m.words[at : at+length]; {
	case isVerb:
		r.Verb, r.VerbWords, r.deed = class, said, m.words[:at].Core()
	case class == "link", class == "to", class == "goes", class == "for", class == "into" && r.Value != nil:
		r.Link = said
	}
	m.match(items, at+length, r)
}

// matchSlot tries each end for a label or a value.
func (m *matcher) matchSlot(item string, items []string, at int, r Reading) {
	for end := at + 1; end <= len(m.words) && !m.words[end-1].Done && !m.words[at].joined; end++ {
		words := m.words[at:end]
		if item == "LABEL" && len(words) > maxLabel || item != "LABEL" && len(words) > 1 && words.Last().Break > Comma {
			return
		}
		if end < len(m.words) && m.words[end].joined || item == "LABEL" && !m.isLabel(words) {
			continue
		}
		switch item {
		case "LABEL":
			r.Label = words
		case "OLD":
			r.Old = words
		default:
			r.Value, r.afterValue = words, m.words[end:m.clauseEnd(end)]
		}
		m.match(items, end, r)
	}
}

// finish takes the rest of the clause. With no punctuation, as in "tick A click Save", a verb may end it too.
func (m *matcher) finish(at int, r Reading) {
	// A clause with a verb of its own borrows none.
	if !r.linked() || r.VerbWords == nil && r.Verb != "" && r.Value != nil && r.ValueFirst() && r.Value[0].isVerb() {
		return
	}
	if r.Part {
		r.Words = m.words[:at]
		m.found = append(m.found, r)
		return
	}
	tail := m.words[at:m.clauseEnd(at)]
	if r.VerbWords != nil && tail.Starts("click", "tick", "untick", "choose", "type") && !tail[0].Is("noun", "link") && !tail[0].Named {
		tail = nil
	}
	r.Words = m.words[:at+len(tail)]
	r.Rest = slices.Concat(r.Rest, tail)
	r.Remark = r.remarks(tail)
	all := r.Rest
	r.Rest = all.Without(r.Remark)
	m.found = append(m.found, r)
	// The names in a step's purpose may say where it is done: "renew Dune by clicking Renew".
	if r.VerbWords != nil && r.Remark.Before(r.VerbWords[0]).Any(Word.Proper) {
		r.Rest = all.Without(r.Remark.Where(func(w Word) bool { return !w.Proper() && (w.Index == all[0].Index || !w.Small()) }))
		m.found = append(m.found, r)
	}
}

// linked reports whether a value that follows its label is tied to it. Only a place may stand between the two, as in
// "Price of Rope to 3", and "of" or "at" ties no more than a number or the like.
func (r Reading) linked() bool {
	switch {
	case r.Label == nil || r.Value == nil || r.ValueFirst():
		return true
	case r.Bare():
		// "By 5" is not "5".
		return !r.Rest.After(r.Label.Last()).Before(r.Value[0]).Has("preposition")
	case r.Link == nil:
		return true
	}
	between := r.Rest.After(r.Label.Last()).Before(r.Link[0]).Skip("noun", "filter", "filler", "and", "then")
	return (len(between) == 0 || between.Starts("place", "of") || bracketAt(between) != nil) &&
		(!r.Link.Ends("weak link") || r.Value.Marked() != nil)
}
