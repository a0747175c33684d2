package confirm

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"jev/internal/text/amount"
)

// text is words as the gate reads them: lower-case letters without accents or
// spaces. Word breaks are kept apart, so "P a y", "pay-now" and "paynow" need no phrases of their own.
type text struct {
	letters string
	// breaks[i] says that a word starts or ends before letters[i].
	breaks []bool
}

const (
	amountMark = "¤"
	// pauseMark stands between clauses. No phrase runs over it.
	pauseMark = ","
)

var (
	leadingYes = regexp.MustCompile(`^(yes|ok|ja|oui|si|sim|tak|evet)[,!.]`)
	clauseEnd  = regexp.MustCompile(`[.,;!?]+(?:\s+|$)|[。、]`)

	// Letters of other scripts that look like Latin ones, and Latin ones that NFKD leaves whole.
	lookAlikes = strings.NewReplacer(
		"а", "a", "в", "b", "с", "c", "ԁ", "d", "е", "e", "н", "h", "і", "i", "ј", "j", "к", "k", "ӏ", "l", "м", "m",
		"о", "o", "р", "p", "ѕ", "s", "т", "t", "у", "y", "ү", "y", "х", "x", "ԝ", "w",
		"α", "a", "β", "b", "ε", "e", "ι", "i", "κ", "k", "ν", "n", "ο", "o", "ρ", "p", "τ", "t", "υ", "y", "χ", "x",
		"ı", "i", "ł", "l", "ɑ", "a", "ß", "ss", "œ", "oe", "&", " and ",
	)
	digitLetters = map[rune]rune{'0': 'o', '1': 'l', '3': 'e', '4': 'a', '5': 's', '@': 'a'}
)

func read(raw string) text {
	plain := plainLetters(raw)
	if strings.ContainsAny(plain, "0123456789") {
		plain = amount.ReplaceMoney(strings.ReplaceAll(plain, amountMark, ""), " "+amountMark+" ")
	}
	if strings.ContainsAny(plain, ".,;!?。、") {
		plain = leadingYes.ReplaceAllString(plain, "$1 ")
		plain = clauseEnd.ReplaceAllString(plain, "\x00")
	}
	return split([]rune(strings.Trim(plain, "\x00 ")))
}

func plainLetters(raw string) string {
	// Hangul and kana are put together again, so that a phrase matches whole syllables.
	return lookAlikes.Replace(norm.NFC.String(strings.Map(func(r rune) rune {
		const firstAccent, lastAccent = '\u0300', '\u036f'
		if r >= firstAccent && (r <= lastAccent || unicode.In(r, unicode.Cf, unicode.Variation_Selector)) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(raw))))
}

type runeClass int

const (
	spacing runeClass = iota
	letter
	digit
	// single is a word by itself: a mark, or a character of a script without spaces.
	single
)

func classOf(r rune) runeClass {
	switch {
	case r == 0 || r == '¤':
		return single
	case unicode.IsDigit(r):
		return digit
	case !unicode.IsLetter(r) && !unicode.IsMark(r):
		return spacing
	case r >= '⺀' || r >= 'ก' && r <= '๛':
		return single
	}
	return letter
}

func split(runes []rune) text {
	letters := make([]byte, 0, len(runes))
	breaks := make([]bool, 0, len(runes)+1)
	previous := spacing
	for i, r := range runes {
		if previous == letter && i+1 < len(runes) && classOf(runes[i+1]) == letter && digitLetters[r] != 0 {
			r = digitLetters[r]
		}
		class := classOf(r)
		if class != spacing {
			if r == 0 {
				r = rune(pauseMark[0])
			}
			letters = utf8.AppendRune(letters, r)
			breaks = append(breaks, class != previous || class == single)
			for len(breaks) < len(letters) {
				breaks = append(breaks, false)
			}
		}
		previous = class
	}
	return text{string(letters), append(breaks, true)}
}

// readIdentifier reads an attribute such as "cardNumber".
func readIdentifier(identifier string) text {
	var spaced strings.Builder
	previous := ' '
	for _, r := range identifier {
		if unicode.IsLower(previous) && unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		previous = r
	}
	return read(spaced.String())
}

func (t text) hasAmount() bool { return strings.Contains(t.letters, amountMark) }

// wordEnd is the first break after at.
func (t text) wordEnd(at int) int {
	return at + 1 + slices.Index(t.breaks[at+1:], true)
}

func (t text) from(at int) text { return text{t.letters[at:], t.breaks[at:]} }

// blank keeps letters[from:to] from matching any phrase.
func (t text) blank(from, to int) text {
	return text{t.letters[:from] + strings.Repeat("_", to-from) + t.letters[to:], t.breaks}
}

// length counts a Chinese, Japanese or Korean character as three letters, and any other as one.
func (t text) length() int {
	length := 0
	for _, r := range t.letters {
		length++
		if classOf(r) == single {
			length += 2
		}
	}
	return length
}

func (t text) wordCount() int {
	count := -1
	for _, isBreak := range t.breaks {
		if isBreak {
			count++
		}
	}
	return count
}
