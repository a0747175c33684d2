package builtin

import (
	"slices"

	"jev/act"
	"jev/observe"
)

// A clause may leave out what its neighbour says.

// bindNext binds the first of the clauses, and says how many of them that took.
func (r *run) bindNext(open []clause) (clause, binding, int) {
	c := open[0]
	if b := r.repeated(c); b.left == nil {
		return c, b, 1
	}
	if b := r.awaiting(open); b.left == nil {
		return c, b, 1
	}
	b := r.bind(c)
	if len(open) == 1 {
		return c, b, 1
	}
	// The first of two may only say where the second acts: "find Ann's row and click Edit".
	both := open[1]
	both.from, both.lead, both.then = c.from, c.verbAt, c.then
	locates := c.verbAt.to > 0 && r.words[c.verbAt.from].is("locate")
	points := b.left != nil && (c.does("open") && !c.borrowed || c.verbAt.to == 0 && (c.then || r.startsSentence(c.from)))
	if both.borrowed && !both.does("click") {
		both.verb, both.borrowed = "", false
	}
	if c.to == open[1].from && (locates || points && both.literal() || c.does("clear") && both.does("type") && !r.bind(open[1]).placed()) {
		if joined := r.bind(both); joined.placed() || locates && !both.literal() && joined.moves != nil {
			return both, joined, 2
		}
	}
	return c, b, 1
}

// repeated binds the B of "click Follow on A and B" and of "type x in A and B" by the move before.
func (r *run) repeated(c clause) binding {
	model, first := r.prior, r.start(c.span)
	says := r.has(c.span, "again") || r.has(c.span, "place") || r.words[first].plain == "one"
	if own := r.bind(c); own.placed() && own.moves != nil && own.moves[0].places != nil || r.holdsLabel(c.span, anOption) {
		return binding{left: c.indexes()}
	}
	if model.on == nil || c.verbAt.to > 0 || !says && (c.then || r.startsSentence(c.from)) {
		return binding{left: c.indexes()}
	}
	var moves []move
	for _, other := range r.controls {
		if m, ok := r.copied(model, other); ok && model.places != nil && other.Name == model.on.Name && other.kind != checkbox && other.kind != radio {
			m.words = []int{}
			moves = append(moves, m)
		}
	}
	c.verb, c.borrowed = model.clause.verb, true
	b := r.bindOne(c, moves)
	isCertain := func(place string) bool { return r.around(b.moves[0].on).Fit(place).Rank >= observe.OuterLabel }
	if b.placed() && slices.ContainsFunc(b.moves[0].places, isCertain) {
		return b
	}
	end := model.clause.to - 1
	for end > model.clause.from && r.small(end) {
		end--
	}
	valueFirst := r.says(end, model.on.name(), newLabel(model.on.field().Group)) && model.clause.literal() && model.on.kind != checkbox
	if model.purpose != fills || !valueFirst && !r.has(c.span, "again") {
		return binding{left: c.indexes()}
	}
	return r.bindLike(c, model)
}

// awaiting binds the A of "set A and B to 5" and of "turn A and B off" by the move that follows.
func (r *run) awaiting(open []clause) binding {
	c := open[0]
	isLabel := func(c clause) bool {
		return !r.has(c.span, "on", "off", "not") && !slices.ContainsFunc(r.open(c, nil), func(i int) bool { return r.anchorAt(i).of != aField })
	}
	for n := 1; n < len(open) && c.does("", "set", "type") && isLabel(open[n-1]) && r.inheritedNegatives(c) == 0; n++ {
		next := open[n]
		if next.verbAt.to > 0 || next.then || r.startsSentence(next.from) {
			break
		}
		givesValue := r.is(next.from, "and") && r.anchorAt(r.start(next.span)).of == aField && !isLabel(next)
		if b := r.bind(next); givesValue && b.placed() && len(b.moves) == 1 {
			return r.bindLike(c, b.moves[0])
		}
	}
	return binding{left: c.indexes()}
}

// bindLike gives the field that a clause names the value of another move.
func (r *run) bindLike(c clause, model move) binding {
	var moves []move
	for _, other := range r.controls {
		m, ok := r.copied(model, other)
		names := other.names
		if other.kind == radio {
			names, ok = namesOf(other.field().Group, false), ok && other.Name == model.on.Name
		}
		for _, name := range r.mentions(c.span, names) {
			if m.words, m.score = name.indexes(), r.weight(name); ok && name.grade >= byOtherName && r.open(c, m.words) == nil {
				moves = append(moves, m)
			}
		}
	}
	if r.bindOne(c, r.pressMoves(c)).left == nil && !c.does("set") && model.on.kind != checkbox {
		return binding{left: c.indexes()}
	}
	return r.bindOne(c, moves)
}

// copied is a move made on another control of its kind.
func (r *run) copied(model move, c *control) (move, bool) {
	m := move{on: c, op: model.op, purpose: model.purpose}
	switch {
	case c.kind == checkbox && model.op.Op == "":
		m.op = toggling(c, model.on.Checked)
	case c.kind == checkbox || c.kind == radio:
		m.op = toggling(c, model.op.State == nil || *model.op.State)
	case model.op.Op == "":
		m.op = act.Op{Op: "select", Value: model.on.Value}
	}
	m.op.Ref = c.Ref
	return m, c.kind == model.on.kind && c.Ref != model.on.Ref && model.op.To == nil && model.op.Values == nil
}
