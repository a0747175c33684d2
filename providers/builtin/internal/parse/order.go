package parse

import (
	"slices"
	"strconv"
)

// maxRepeats bounds "click Add 3 times".
const maxRepeats = 10

// inOrder moves the clauses that "before", "after" and "but first" take out of turn, and writes out what is repeated.
func inOrder(words Phrase) Phrase {
	var ordered Phrase
	for len(words) > 0 {
		sentence := words.upTo(Sentence)
		words = words[len(sentence):]
		for _, clause := range reordered(sentence.Clauses()) {
			ordered = append(ordered, repeated(clause)...)
		}
	}
	return ordered
}

// reordered sorts the clauses of one sentence.
func reordered(clauses []Phrase) []Phrase {
	for n, clause := range clauses {
		lead := clause[:len(clause)-len(clause.Core())]
		if !lead.Has("then") && !clause.Ends("first") {
			continue
		}
		// It leads if the main clause is yet to come, as in "after choosing A, click Save".
		mainFollows := slices.ContainsFunc(clauses[n+1:], func(c Phrase) bool { return !c.Starts("and", "then") })
		leads := mainFollows && (n == 0 || commaMark.MatchString(clause[0].Gap) || clause.Starts("and")) && !clause.Starts("but")
		earlier := lead.Has("earlier") || clause.Starts("but") && clause.Ends("first") || isCause(clause, lead) && !leads
		switch {
		case lead.Has("before") && leads && !lead.Has("earlier"):
			return slices.Concat(clauses[:n], clauses[n+1:], clauses[n:n+1])
		case earlier && n > 0:
			from := n - 1
			for from > 0 && clauses[from].Content() == nil {
				from--
			}
			clauses[from][0].Break = Then
			return slices.Concat(clauses[:from], clauses[n:], clauses[from:n])
		}
	}
	return clauses
}

// isCause is true of "after ticking A" and "once you've ticked A", and false of "and after, tick A".
func isCause(clause, lead Phrase) bool {
	verb := clause.Core()
	return lead.Has("after") && !lead.Has("story") && (lead.Has("doer") || len(verb) > 0 && verb[0].root != verb[0].Plain)
}

// repeated writes a press out as often as its clause says.
func repeated(clause Phrase) Phrase {
	count, said := 1, 0
	switch {
	case !clause.Core().Starts("click") || len(clause) < 3:
		return clause
	case clause.Last().Plain == "twice":
		count, said = 2, 1
	case clause.Last().Plain == "times":
		for n := 2; n <= maxRepeats; n++ {
			if v := clause[len(clause)-2].Value; v != nil && v.Means(strconv.Itoa(n)) {
				count, said = n, 2
			}
		}
	}
	once := clause[:len(clause)-said]
	all := slices.Repeat(once, count)
	for n := 1; n < count; n++ {
		all[n*len(once)].Break = Then
	}
	return all
}
