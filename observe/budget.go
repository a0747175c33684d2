package observe

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// excerpt is the part of a snapshot that a view shows.
type excerpt struct {
	elements                     []int
	text                         string
	elementsLeft, charactersLeft int
}

const (
	// textShare is the part of a budget that controls cannot take from the text.
	textShare    = 0.3
	footerTokens = 40
	longestPiece = 1500
)

// estimateTokens follows how tokenizers cut text: a word with the space before
// it is about one token, and so are three digits, a sign, or an ideograph.
func estimateTokens(text string) int {
	tokens, run, last := 0, 0, ' '
	for _, r := range text {
		kind, perToken := r, 1
		switch {
		case r >= '0' && r <= '9':
			kind, perToken = '0', 3
		case r == ' ':
			perToken = 8
		case r < utf8.RuneSelf && unicode.IsLetter(r):
			kind, perToken = 'a', 6
		case r < 0x800 && unicode.IsLetter(r):
			kind, perToken = 'a', 3
		}
		if kind == 'a' && last == ' ' && run == 1 {
			tokens--
		}
		if kind != last {
			run = 0
		}
		if run%perToken == 0 {
			tokens++
		}
		run, last = run+1, kind
	}
	return tokens
}

// urgency orders what to show: dialogs, then the screen, then the rest by distance from it.
func urgency(inDialog, offscreen bool, at, screen int) int {
	rank := max(at-screen, 2*(screen-at))
	if offscreen {
		rank += 1 << 26
	}
	if !inDialog {
		rank += 1 << 27
	}
	return rank
}

func (s *Snapshot) fit(view View, spent int) excerpt {
	budget := math.MaxInt / 2
	if view.Budget > 0 {
		budget = view.Budget - spent - footerTokens
	}
	screen := max(0, slices.IndexFunc(s.Text, func(p Piece) bool { return !p.Offscreen }))
	reserved := 0
	if !view.NoText && view.Budget > 0 {
		reserved = s.textTokens(int(textShare * float64(budget)))
	}
	shown := excerpt{elements: s.indexes(func(*Element) bool { return true })}
	if view.Budget > 0 || view.MaxElements > 0 {
		shown.elements, spent = s.fitElements(shown.elements, view, budget-reserved, screen)
		budget -= spent
	}
	shown.elementsLeft = len(s.Elements) - len(shown.elements)
	if !view.NoText {
		shown.text, shown.charactersLeft = s.fitText(s.unprinted(shown.elements), view, budget, screen)
	}
	return shown
}

func (s *Snapshot) textTokens(limit int) int {
	tokens := 0
	for i := 0; i < len(s.Text) && tokens < limit; i++ {
		if !s.Text[i].InControl {
			tokens += estimateTokens(s.Text[i].Text)
		}
	}
	return min(tokens, limit)
}

func (s *Snapshot) fitElements(order []int, view View, budget, screen int) (kept []int, spent int) {
	rank := func(i int) int {
		el := &s.Elements[i]
		return urgency(el.InDialog, el.Offscreen, el.At, screen)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(rank(a), rank(b)) })
	for n, i := range order {
		el := &s.Elements[i]
		cost := estimateTokens(el.row(view.maxOptions())) + 2
		if n == 0 || el.Context != s.Elements[order[n-1]].Context {
			cost += estimateTokens(el.Context)
		}
		if spent+cost > budget || n == view.MaxElements && n > 0 {
			break
		}
		kept, spent = append(kept, i), spent+cost
	}
	slices.Sort(kept)
	return kept, spent
}

// unprinted lists the pieces that the rows of these elements do not already show.
func (s *Snapshot) unprinted(elements []int) []int {
	printed := make([]bool, len(s.Text))
	for _, i := range elements {
		el := &s.Elements[i]
		if el.Context == "" || el.scope >= len(s.scopes) {
			continue
		}
		box := s.scopes[el.scope]
		for box.kind == scopeBox && s.scopes[box.parent].kind == scopeRow {
			box = s.scopes[box.parent]
		}
		for at := box.textFrom; at < min(box.textTo, box.textFrom+maxCardPieces); at++ {
			printed[at] = printed[at] || strings.Contains(el.Context, s.Text[at].Text)
		}
	}
	var pieces []int
	for i, piece := range s.Text {
		if !printed[i] && (!piece.InControl || piece.InLink && s.inSentence(i)) {
			pieces = append(pieces, i)
		}
	}
	return pieces
}

// inSentence reports whether a link has plain words beside it, which would not read well without it.
func (s *Snapshot) inSentence(i int) bool {
	plain := func(p Piece) bool { return !p.InControl && hasWord(p.Text) }
	return !s.Text[i].StartsLine && i > 0 && plain(s.Text[i-1]) || i+1 < len(s.Text) && !s.Text[i+1].StartsLine && plain(s.Text[i+1])
}

func (s *Snapshot) fitText(pieces []int, view View, budget, screen int) (text string, left int) {
	limited := view.Budget > 0 || view.MaxText > 0
	shorten := func(piece Piece) Piece {
		if limited {
			piece.Text = Clip(piece.Text, min(longestPiece, max(budget, 2), max(cmp.Or(view.MaxText, longestPiece), 2)))
		}
		return piece
	}
	if limited {
		rank := func(i int) int { return urgency(s.Text[i].InDialog, s.Text[i].Offscreen, i, screen) }
		slices.SortFunc(pieces, func(a, b int) int { return cmp.Compare(rank(a), rank(b)) })
		kept, tokens, characters := 0, 0, 0
		for n, i := range pieces {
			left += utf8.RuneCountInString(s.Text[i].Text)
			if n > kept {
				continue
			}
			shown := shorten(s.Text[i]).Text
			tokens, characters = tokens+estimateTokens(shown), characters+utf8.RuneCountInString(shown)
			if tokens <= budget && (view.MaxText == 0 || characters <= view.MaxText) {
				kept, left = n+1, left-utf8.RuneCountInString(shown)
			}
		}
		pieces = pieces[:kept]
		slices.Sort(pieces)
	}
	var joined strings.Builder
	for n, i := range pieces {
		piece := shorten(s.Text[i])
		piece.Glued = piece.Glued && n > 0 && pieces[n-1] == i-1
		appendPiece(&joined, piece)
	}
	return joined.String(), left
}
