package parse

import "slices"

// maxSignInClauses covers "sign in, user: ada, password: ...".
const maxSignInClauses = 5

// SignIn is a request to sign in. Its two values need no labels, since every such form has the same two fields.
type SignIn struct {
	Words, Verb    Phrase
	User, Password Phrase
}

// ReadSignIn reports whether the words start with "sign in", a user and a password, and with nothing else.
func ReadSignIn(open Phrase) (SignIn, bool) {
	first := open.Clause()
	at := slices.IndexFunc(first, func(w Word) bool { return w.Is("sign in") })
	if at < 0 || first[:at].Has("click", "open") {
		return SignIn{}, false
	}
	s := SignIn{Verb: first[at:][:first[at:].Opens("sign in")]}
	clauses := open.Clauses()
	for _, clause := range clauses[:min(len(clauses), maxSignInClauses)] {
		s.Words = open[:len(s.Words)+len(clause)]
		given := credentials(s.Words)
		if len(given) < 2 {
			continue
		}
		s.User, s.Password = given[0], given[1]
		if s.isPassword(s.User) {
			s.User, s.Password = s.Password, s.User
		}
		return s, len(given) == 2 && len(s.Verb) > 0 && s.User[0].Index > s.Verb[0].Index && s.isPassword(s.Password) && !s.isPassword(s.User)
	}
	return SignIn{}, false
}

func (s SignIn) isPassword(value Phrase) bool {
	lead := s.Words.Before(value[0]).Where(func(w Word) bool { return !w.Is("filler", "link") })
	named := s.Words.After(value.Last()).Skip("as", "determiner").Starts("password") && s.Words.After(value.Last()).Starts("as")
	return named || lead.Ends("password") && !lead[:len(lead)-1].Ends("as") || value[0].Secret() && !lead.Ends("user") && lead.Last().Plain != "as"
}

// credentials returns each value among some words, with all that only frames a sign-in left out.
func credentials(words Phrase) []Phrase {
	var found []Phrase
	for i, w := range words {
		frames := w.Is("sign in", "user", "password", "after", "doer", "first", "use", "or", "and", "then", "filler", "preposition", "link", "noun") ||
			w.Is("click") && words[i+1:].Skip("determiner", "preposition").Starts("sign in")
		switch {
		case w.joined && len(found) > 0 && found[len(found)-1].Last().Index == w.Index-1:
			found[len(found)-1] = words[i-len(found[len(found)-1]) : i+1]
		case !frames || w.Value != nil || w.coined && w.Known():
			found = append(found, words[i:i+1])
		}
	}
	return found
}
