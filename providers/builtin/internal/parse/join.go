package parse

import (
	"slices"
)

// Joined returns the words with the break after the first clause taken out, if that clause or the next may only
// say where the other acts: "under Billing, set ...", "click Edit, the one next to Ann". Otherwise it returns nil.
func Joined(words Phrase) Phrase {
	first := words.Clause()
	if len(first) == len(words) {
		return nil
	}
	next := words[len(first):].Clause()
	following := words[len(first)+len(next):]
	core := first.Core()
	isStatement := first.Has("copula", "wish") && !first.Has("whose")
	onlyPlaces := (core.Starts("place") || first.Starts("place")) && !first.Any(Word.isVerb) && !isStatement
	leadsOn := next[0].Break == Comma && (!next.Starts("and") || first.Has("locate")) || next[0].FollowsArrow()
	points := core.Starts("locate") || onlyPlaces && leadsOn
	closes := len(following) == 0 || following[0].Break > Comma || following.Starts("and")
	narrows := next.Starts("the one") || next.Starts("place") && closes && core.Starts(mannerVerbs...)
	if !points && (!narrows || next.Any(Word.isVerb) || next[0].Break > Comma) {
		return nil
	}
	return crossed(words, "locate")
}

// Headed is Joined for a first clause that could be the name of a row or a section: "Billing > tick Paperless".
func Headed(words Phrase) Phrase {
	first := words.Clause()
	verb, _ := first.Verb()
	// What "and" follows is a step of its own.
	isStep := Literal(verb) || words[len(first):].Starts("and")
	if len(first) == len(words) || first.Content() == nil || isStep && verb != "open" || words[len(first)].Break == Sentence {
		return nil
	}
	return crossed(words, "open")
}

// Trailed is Joined for a second clause that could be the name of a row: "click Clean, room 204".
func Trailed(words Phrase) Phrase {
	next := words[len(words.Clause()):].Clause()
	if len(next) == 0 || next[0].Break != Comma || next.Starts("and") || next.Any(Word.isVerb) {
		return nil
	}
	return crossed(words, "")
}

// crossed returns a copy of the words in which the first clause runs on as a place, and its verb of the class is a small word.
func crossed(words Phrase, verb string) Phrase {
	first, joined := words.Clause(), slices.Clone(words)
	joined[len(first)].Break = Crossed
	core := joined[len(first)-len(first.Core()) : len(first)]
	for i := range core.Opens(verb) {
		core[i].classes = append(slices.Clone(core[i].classes), "filler")
	}
	return joined
}
