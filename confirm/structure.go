package confirm

import (
	"slices"
	"strings"
	"unicode"

	"jev/act"
)

// byRequest judges a control by what its markup says that it would send.
func (g *Gate) byRequest(c *act.Control) finding {
	w := g.words
	found := finding{}
	sends := c.Submits || kindOf(c) != pageLink
	for _, address := range append([]string{c.Href, "?" + c.Commands}, c.Addresses...) {
		if c.Method == "DELETE" && w.isSlightAddress(address) {
			return finding{}
		}
		// A script link's address is the page's own, and says nothing of the link.
		if found.stake == nothing && !strings.HasSuffix(address, "#") {
			found = w.byAddress(address, sends && !c.Searches)
		}
	}
	if c.Method == "DELETE" {
		found = deletes.because("it would send a DELETE request")
	}
	if found.stake == nothing || g.isHarmless(c) {
		return finding{}
	}
	// A form's No may go to the same address as its Yes. A link or a method is the control's own.
	if said := read(c.Name); c.Method != "DELETE" && c.Submits && w.declines.in(said) {
		return finding{}
	}
	return found
}

// byMarks judges a control by the ways in which a site says that a step is grave.
func (g *Gate) byMarks(c *act.Control) finding {
	w, kind, said := g.words, kindOf(c), read(c.Name)
	if kind == pick && !togglesAtOnce(c) || c.Resets || c.EditsField || w.declines.in(said) || g.isHarmless(c) {
		return finding{}
	}
	if c.Confirms && !g.isEveryday(c.Name+". "+c.Question) {
		return grave.because("its markup asks for a confirmation")
	}
	if kind == pageLink || kind == pick || c.Searches || c.Dismisses || w.explains.in(said) {
		return finding{}
	}
	everyday := w.neutral.in(said)
	// Where Save or Search is red too, red is the site's colour.
	redIsCommon := slices.ContainsFunc(c.RedPeers, func(peer string) bool { return w.neutral.in(read(peer)) })
	isCommand := said.length() <= maxCommand && !c.Opens && !everyday
	switch {
	case c.RepeatsName && (!everyday || c.Danger):
		return grave.because("a name had to be typed out first")
	case c.Bin && isCommand:
		return deletes.because("it shows a waste bin")
	case c.Danger && isCommand && !redIsCommon && !w.ordinary.in(said) && !w.trivial.in(said):
		return grave.because("it is styled as dangerous")
	case !everyday && g.affirms(c):
		return grave.because("it says yes to %.120q", c.Around)
	}
	return finding{}
}

// affirms reports whether a control is the yes of a dialog that exists only to ask, and about no everyday thing.
func (g *Gate) affirms(c *act.Control) bool {
	if !c.OnlyAsks || short(c.Around) == "" {
		return false
	}
	asks := c.Alerts || strings.ContainsAny(c.Around, "?？؟") || g.words.asks.in(read(c.Around))
	return (asks || !g.canRead(c)) && !g.isEveryday(c.Name+". "+c.Around)
}

func (g *Gate) isEveryday(question string) bool {
	w := g.words
	said := w.harmless.blankOut(read(question))
	if w.warns.in(said) {
		return false
	}
	return w.recoverable.in(said) || w.stakeOf(said) == nothing && (w.ordinary.in(said) || w.isSlight(said))
}

// byLanguage stops a form that only its words could clear, when they cannot be read.
func (g *Gate) byLanguage(c *act.Control) finding {
	sends := c.Submits || kindOf(c) == button && (c.InDialog || c.FollowsFields || c.Method != "" && c.Method != "GET")
	if !sends || c.Searches || c.Resets || c.Dismisses || c.Opens || c.EditsField || g.canRead(c) {
		return finding{}
	}
	if c.Language == "" || g.knowsLanguage(c.Language) {
		return finding{stake: unread}
	}
	return unread.because("the page declares %.20q", c.Language)
}

// canRead goes by the declared language and, since that is often a template's default, by the letters of the name.
func (g *Gate) canRead(c *act.Control) bool {
	if c.Language != "" && !g.knowsLanguage(c.Language) {
		return false
	}
	// The alphabets of a user's own languages are not known here.
	return len(g.options.ExtraWords) > 0 && c.Language != "" || !strings.ContainsFunc(c.Name, isForeignLetter)
}

func (g *Gate) knowsLanguage(tag string) bool {
	code, _, _ := strings.Cut(strings.ReplaceAll(tag, "_", "-"), "-")
	return g.words.languages.in(read(code))
}

// isForeignLetter is true of a letter that none of the built-in languages uses.
func isForeignLetter(r rune) bool {
	const accented = "àáâãäæçèéêëìíîïñòóôõöùúûüÿœßąćęłńśźżğışºªµё"
	r = unicode.ToLower(r)
	switch {
	case r < unicode.MaxASCII || !unicode.IsLetter(r) || r >= 'а' && r <= 'я' || strings.ContainsRune(accented, r):
		return false
	case r >= 'ａ' && r <= 'ｚ':
		return false
	}
	return !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Common)
}
