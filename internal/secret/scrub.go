package secret

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	hidden = "«hidden»"
	// An address inside an address inside JSON has three layers of escapes.
	maxLayers = 3
)

// span is a range of bytes.
type span struct{ from, to int }

// Scrub replaces every known value in text with «hidden», in whatever case,
// grouping or common encoding it stands there.
func (v *Vault) Scrub(text string) string {
	traces := v.traces()
	// Hiding one value can leave another standing as a word.
	for {
		spans := traces.outsideMarks(text)
		if len(spans) == 0 {
			return text
		}
		text = replace(text, 0, spans)
	}
}

// ScrubRun scrubs, in place, texts that a reader sees one after another, so
// that a value which the page spreads over several of them is hidden too.
func (v *Vault) ScrubRun(texts []string) {
	spans := v.traces().outsideMarks(strings.Join(texts, " "))
	offset := 0
	for i, text := range texts {
		for len(spans) > 0 && spans[0].to <= offset {
			spans = spans[1:]
		}
		if len(spans) > 0 && spans[0].from < offset+len(text) {
			texts[i] = v.Scrub(replace(text, offset, spans))
		}
		offset += len(text) + 1
	}
}

type traces [2][]trace

// traces may be read without the lock, since the vault never writes over an entry.
func (v *Vault) traces() traces {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return traces{v.given, v.learned}
}

// replace hides the spans, which ascend, in a text that starts at offset.
func replace(text string, offset int, spans []span) string {
	var out strings.Builder
	done := 0
	for _, s := range spans {
		if s.from-offset >= len(text) {
			break
		}
		out.WriteString(text[done:max(s.from-offset, 0)])
		out.WriteString(hidden)
		done = min(s.to-offset, len(text))
	}
	return out.String() + text[done:]
}

// outsideMarks returns what to hide, in order and without overlap.
func (ts traces) outsideMarks(text string) []span {
	if len(ts[0])+len(ts[1]) == 0 {
		return nil
	}
	var merged []span
	offset := 0
	for part := range strings.SplitSeq(text, hidden) {
		spans := ts.inLayers(part, maxLayers)
		slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.from, b.from) })
		for _, s := range spans {
			if last := len(merged) - 1; last >= 0 && offset+s.from <= merged[last].to {
				merged[last].to = max(merged[last].to, offset+s.to)
			} else {
				merged = append(merged, span{offset + s.from, offset + s.to})
			}
		}
		offset += len(part) + len(hidden)
	}
	return merged
}

func (ts traces) inLayers(text string, layers int) []span {
	spans := ts.inPlain(text)
	for i := 0; i < len(escapings) && layers > 0; i++ {
		if strings.IndexByte(text, escapings[i]) < 0 {
			continue
		}
		plain, sources := unescape(text, escapings[i])
		if sources == nil {
			continue
		}
		for _, s := range ts.inLayers(plain, layers-1) {
			spans = append(spans, span{sources[s.from].from, sources[s.to-1].to})
		}
	}
	return spans
}

func (ts traces) inPlain(text string) []span {
	var buffer [256]byte
	bones := skeleton(buffer[:0], text, nil)
	clipped := strings.Contains(text, "…") || strings.Contains(text, "...")
	var spans, sources []span
	for _, list := range ts {
		for i := range list {
			spans = append(spans, list[i].verbatim(text)...)
			for _, f := range list[i].forms {
				start := f.skeleton
				if clipped && f.kind == anywhere {
					start = start[:f.head]
				}
				if !bytes.Contains(bones, start) {
					continue
				}
				if sources == nil {
					skeleton(nil, text, &sources)
				}
				spans = append(spans, f.find(text, bones, sources, start)...)
			}
		}
	}
	return spans
}

// verbatim covers what a skeleton leaves out: a value's own dashes and dots.
func (t *trace) verbatim(text string) []span {
	var spans []span
	for from := 0; ; {
		i := strings.Index(text[from:], t.value)
		if i < 0 {
			return spans
		}
		s := span{from + i, from + i + len(t.value)}
		if len(t.value) >= minLongValue || standsAlone(text, s) {
			spans = append(spans, s)
		}
		from = s.to
	}
}

// find looks at each place where the form starts. A value that an ellipsis cuts short counts.
func (f form) find(text string, bones []byte, sources []span, start []byte) []span {
	var spans []span
	for from := 0; ; from++ {
		i := bytes.Index(bones[from:], start)
		if i < 0 {
			return spans
		}
		from += i
		length := len(start)
		for length < len(f.skeleton) && from+length < len(bones) && bones[from+length] == f.skeleton[length] {
			length++
		}
		s := span{sources[from].from, sources[from+length-1].to}
		switch {
		case length < len(f.skeleton):
			if end := lastCut(text, sources[from+len(start)-1:min(len(sources), from+len(f.skeleton))]); end > 0 {
				spans = append(spans, span{s.from, end})
			}
		case f.kind == insideBase64:
			spans = append(spans, widen(text, s))
		case f.kind == anywhere || standsAlone(text, s) && !readsAsNumber(text[s.from:s.to]):
			spans = append(spans, s)
		}
	}
}

// lastCut returns the end of the last of these characters that an ellipsis follows, or 0. It does not ask
// whether they are the value's: the answer would let a caller lengthen a guess one character at a time.
func lastCut(text string, characters []span) int {
	for _, c := range slices.Backward(characters) {
		if rest := strings.TrimLeft(text[c.to:], " -_"); strings.HasPrefix(rest, "…") || strings.HasPrefix(rest, "...") {
			return c.to
		}
	}
	return 0
}

// readsAsNumber keeps a PIN from hiding a price, a time or a date with the same digits.
func readsAsNumber(found string) bool {
	return strings.ContainsAny(found, ".,:/") && !strings.ContainsFunc(found, unicode.IsLetter)
}

func standsAlone(text string, s span) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:s.from])
	after, _ := utf8.DecodeRuneInString(text[s.to:])
	return !continuesWord(before) && !continuesWord(after)
}

func continuesWord(r rune) bool {
	return unicode.IsDigit(r) || unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic)
}

// widen takes in the base64 characters that hold a few bits of the value, and the padding.
func widen(text string, s span) span {
	isDigit := func(c byte) bool { return c < utf8.RuneSelf && continuesWord(rune(c)) }
	if s.from > 0 && isDigit(text[s.from-1]) {
		s.from--
	}
	if s.to < len(text) && isDigit(text[s.to]) {
		s.to++
	}
	for s.to < len(text) && text[s.to] == '=' {
		s.to++
	}
	return s
}
