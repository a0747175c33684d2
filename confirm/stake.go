package confirm

import "fmt"

// stake is what an input could cost. Its text is the reason for a stop.
type stake string

const (
	nothing    stake = ""
	pays       stake = "it pays or places an order"
	movesMoney stake = "it moves money"
	deletes    stake = "it deletes something, perhaps for good"
	ends       stake = "it cancels a service or a contract"
	revokes    stake = "it takes access away"
	handsOver  stake = "it hands something over"
	overwrites stake = "it overwrites or forces something"
	finalizes  stake = "it makes something final or binding"
	listed     stake = "it is on your list of controls to confirm"
	warned     stake = "the page warns that it costs money or cannot be undone"
	feared     stake = "the model judges that it cannot be undone"
	// grave is for a step that the site marks as such, without saying what it does.
	grave stake = "the site treats it as a grave step"
	// unread is for a step that only words could clear, and they cannot be read.
	unread stake = "it sends a form on a page in a language that the gate cannot read"
)

// finding is a stake with its evidence, where that is not the control's own words.
type finding struct {
	stake    stake
	evidence string
}

func (s stake) because(format string, args ...any) finding {
	return finding{s, fmt.Sprintf(format, args...)}
}

func (f finding) reason() string {
	if f.evidence == "" {
		return string(f.stake)
	}
	return string(f.stake) + ": " + f.evidence
}

// certain returns the stake of words that leave no doubt, even on a link.
func (w *words) certain(said text, says func(list, text) bool) stake {
	switch {
	case says(w.destroys, said):
		return deletes
	case says(w.endsService, said):
		return ends
	case says(w.movesMoney, said):
		return movesMoney
	case says(w.pays, said):
		return pays
	}
	return nothing
}

// commanded returns the stake of words that are a command, though on a link they may be a page's title.
func (w *words) commanded(said text, says func(list, text) bool) stake {
	switch {
	case says(w.revokes, said):
		return revokes
	case says(w.handsOver, said):
		return handsOver
	case says(w.overwrites, said):
		return overwrites
	case says(w.finalizes, said):
		return finalizes
	}
	return nothing
}

// stakeOf judges an option or a question by its words alone.
func (w *words) stakeOf(said text) stake {
	if found := w.certain(said, list.in); found != nothing {
		return found
	}
	if w.deletes.in(said) && !w.isSlight(said) {
		return deletes
	}
	return w.commanded(said, list.in)
}

// isSlight is true of "Remove filter", but not of "Delete the project and its filters" or "Delete search index".
func (w *words) isSlight(said text) bool {
	if !w.trivial.in(said) {
		return false
	}
	rest := w.trivial.blankOut(said)
	return !w.holdings.in(rest) && !w.weighty.in(rest)
}

// clauses returns a label and each of its later clauses, any of which may be a command: "Review, then pay".
func (w *words) clauses(said text) []text {
	joins := w.joins.findAll(said)
	for at := range len(said.letters) {
		if said.letters[at] == pauseMark[0] {
			joins = append(joins, span{at, at + 1})
		}
	}
	clauses := []text{said}
	for _, join := range joins {
		if join.start > 0 {
			clauses = append(clauses, said.from(join.end))
		}
	}
	return clauses
}
