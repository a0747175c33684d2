package builtin

import (
	"slices"
	"strconv"
	"strings"

	"jev/act"
	"jev/providers/internal/values"
)

// farScroll reaches the end of any ordinary pane in one op.
const farScroll = 20000

// gesture does the next clause if it is a drag, a scroll or a key.
func (t *turn) gesture() []move {
	n := slices.IndexFunc(span(0, len(t.clauses)), t.owed)
	if n < 0 || len(t.unplaced(n)) > 0 {
		return nil
	}
	switch key := t.keyClause(n); {
	case t.clauseWords(n).has("role slider") && !t.has(func(c *control) bool { return c.Role == "slider" }):
		return t.sliding(n)
	case t.does(n, "drag"):
		return t.dragging(n)
	case t.does(n, "scroll"):
		return t.scrolling(n)
	case key >= 0 && t.draft == nil:
		name := strings.NewReplacer("Esc ", "Escape", "Return ", "Enter", " ", "").Replace(strings.ToUpper(t.tokens[key].folded[:1]) + t.tokens[key].folded[1:] + " ")
		return []move{{kind: press, ops: []act.Op{{Op: "keys", Keys: []string{name}}}, spends: t.available(n, seen), clause: n}}
	}
	return nil
}

// keyClause returns the key's token if clause n is like "press Enter", and otherwise -1.
func (t *turn) keyClause(n int) int {
	if n >= len(t.clauses) || t.clauses[n].verb < 0 || !t.does(n, "click") || t.tokens[t.clauses[n].verb].folded == "click" {
		return -1
	}
	rest := slices.DeleteFunc(span(t.clauses[n].verb+1, t.clauses[n].to), func(i int) bool { return t.tokens[i].glue() || t.tokens[i].folded == "key" })
	if len(rest) != 1 || !t.tokens[rest[0]].is("key") || t.has(func(c *control) bool { return strings.EqualFold(c.Name, t.tokens[rest[0]].text) }) {
		return -1
	}
	return rest[0]
}

// sole returns the one control that the tokens name best.
func (t *turn) sole(among []int, test func(*control) bool) (found *control, best fit) {
	for _, c := range t.where(test) {
		f := t.identify(c, among)
		switch {
		case f.cover < 0.5:
		case f.score > best.score+margin:
			found, best = c, f
		case f.score > best.score-margin:
			found = nil
		}
	}
	return found, best
}

func (t *turn) dragging(n int) []move {
	c := t.clauses[n]
	end := c.to
	if n+1 < len(t.clauses) && (t.clauses[n+1].verb < 0 && !t.tokens[end].is("and") || t.does(n+1, "drag") && t.clauseWords(n+1).has("pronoun")) {
		end = t.clauses[n+1].to
	}
	for split := c.verb + 2; split < end; split++ {
		if !t.tokens[split].is("into", "preposition") || t.tokens[split].hard() || t.tokens[split].folded == "from" {
			continue
		}
		source, from := t.sole(span(c.verb+1, split), func(c *control) bool { return c.Draggable || c.Role == "option" || c.Role == "clickable" })
		target, to := t.sole(span(split, end), func(c *control) bool {
			return c != source && !c.InChrome && (c.DropZone || !c.Editable && c.Role != "button")
		})
		if source != nil && target == nil {
			target = t.endOfList(source, t.words(split, end))
		}
		if source == nil || target == nil {
			continue
		}
		if peers := t.where(func(c *control) bool { return c.Role == source.Role }); target.Role != source.Role && t.words(split, end).has("top") {
			if inner, named := t.sole(span(split, end), func(c *control) bool { return slices.Contains(peers, c) && c != source }); inner != nil {
				target, to = inner, named
			}
		}
		op := source.op("drag")
		op.To = new(target.op("").Target)
		plain := slices.DeleteFunc(span(c.from, end), t.beyondGesture)
		return []move{{kind: press, on: source, ops: []act.Op{op}, spends: slices.Concat(from.tokens, to.tokens), names: plain, clause: n}}
	}
	return nil
}

// beyondGesture reports a word that a drag or a scroll does not account for.
func (t *turn) beyondGesture(i int) bool {
	return t.content(i) && !t.isVerb(i) && !t.tokens[i].is("top", "bottom", "drag") && !t.onPage(i) && !t.vocabulary.mentions(t.tokens[i].word)
}

// endOfList returns the first or last of the run of like controls that holds item.
func (t *turn) endOfList(item *control, words phrase) *control {
	step := btoi(words.has("bottom")) - btoi(words.has("top"))
	at := slices.Index(t.controls, item)
	for step != 0 && at+step >= 0 && at+step < len(t.controls) && t.controls[at+step].Role == item.Role {
		at += step
	}
	if t.controls[at] == item {
		return nil
	}
	return t.controls[at]
}

const maxNudges = 100

// sliding moves a slider that has no role by its arrow keys, reading the number that the page shows beside it.
func (t *turn) sliding(n int) []move {
	numbers := slices.DeleteFunc(t.available(n, seen), func(i int) bool { return !t.tokens[i].kind(values.Number) })
	knobs := t.where(func(c *control) bool {
		return c.Role == "clickable" && c.NameGuessed && c.At < len(t.Text) && !t.Text[c.At].InControl
	})
	if len(numbers) != 1 || len(knobs) == 0 || knobs[0].At != knobs[len(knobs)-1].At {
		return nil
	}
	knob := knobs[len(knobs)-1]
	want, wantErr := strconv.Atoi(t.tokens[numbers[0]].text)
	now, nowErr := strconv.Atoi(t.Text[knob.At].Text)
	stuck := t.last != nil && t.last.ops[0].Op == "keys" && !t.changed
	switch {
	case wantErr != nil || nowErr != nil || stuck || t.looks >= maxLooks:
		return nil
	case now == want:
		t.record(move{on: knob, ops: []act.Op{{Op: "keys"}}, spends: numbers, clause: n})
		return nil
	case !t.tried[knob.key()]:
		return []move{{kind: look, on: knob, ops: []act.Op{knob.op("click")}}}
	}
	key := map[bool]string{true: "ArrowRight", false: "ArrowLeft"}[want > now]
	return []move{{kind: look, ops: []act.Op{{Op: "keys", Keys: slices.Repeat([]string{key}, min(maxNudges, max(want-now, now-want)))}}}}
}

func (t *turn) scrolling(n int) []move {
	words := t.clauseWords(n)
	if !words.has("bottom", "top") {
		return nil
	}
	op := act.Op{Op: "scroll", Dir: "down", Amount: farScroll}
	if words.has("top") {
		op.Dir = "up"
	}
	panes := t.where(func(c *control) bool { return c.ScrollsDown || c.ScrollsUp })
	pane, _ := t.sole(t.available(n, seen), func(c *control) bool { return slices.Contains(panes, c) })
	if pane == nil && len(panes) == 1 && !slices.ContainsFunc(words, func(w word) bool { return w.folded == "page" }) {
		pane = panes[0]
	}
	if pane != nil {
		op.Ref = pane.Ref
	}
	plain := slices.DeleteFunc(t.available(n, seen), t.beyondGesture)
	return []move{{kind: press, ops: []act.Op{op}, spends: plain, clause: n}}
}
