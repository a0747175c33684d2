package secret

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// A value with fewer characters is hidden only where it stands as a word.
	minLongValue = 6
	// A line of a longer value, such as a key file, is hidden by itself from this length.
	minOwnLine = 16
)

// trace is the forms in which one value may show up, each as a skeleton.
type trace struct {
	value string
	forms []form
}

type form struct {
	skeleton []byte
	kind     formKind
	// head is how many bytes of the skeleton show that a text which is cut short is this value.
	head int
}

type formKind int

const (
	anywhere formKind = iota
	wholeWord
	// insideBase64 lacks the characters at either end that also depend on the value's neighbours.
	insideBase64
)

func traceOf(value string) trace {
	t := trace{value: value}
	addWithHead := func(text string, kind formKind, head int) {
		if bones := skeleton(nil, text, nil); len(bones) > 0 {
			t.forms = append(t.forms, form{bones, kind, min(head, len(bones))})
		}
	}
	add := func(text string, kind formKind) { addWithHead(text, kind, minLongValue) }
	raw := []byte(value)
	if utf8.RuneCount(skeleton(nil, value, nil)) < minLongValue {
		add(value, wholeWord)
		if len(raw) >= minLearnedLength {
			add(hex.EncodeToString(raw), wholeWord)
			add(base64.StdEncoding.EncodeToString(raw), wholeWord)
		}
		return t
	}
	add(value, anywhere)
	addWithHead(hex.EncodeToString(raw), anywhere, hex.EncodedLen(minLongValue))
	// Base64 turns three bytes into four characters, so a value has three spellings.
	for shift := range 3 {
		encoded := base64.RawStdEncoding.EncodeToString(append(bytes.Repeat([]byte{0}, shift), raw...))
		add(encoded[(shift*8+5)/6:(shift+len(raw))*8/6], insideBase64)
	}
	for line := range strings.Lines(value) {
		if len(line) >= minOwnLine && len(line) < len(value) {
			add(line, anywhere)
		}
	}
	return t
}

// skeleton appends text in lower case and without what may group it. If
// sources is not nil, it gets the span of text behind each byte.
func skeleton(bones []byte, text string, sources *[]span) []byte {
	for at := 0; at < len(text); {
		r, size := rune(text[at]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(text[at:])
		}
		if r = fold(r); !groups(r) {
			bones = utf8.AppendRune(bones, r)
		}
		for sources != nil && len(*sources) < len(bones) {
			*sources = append(*sources, span{at, at + size})
		}
		at += size
	}
	return bones
}

func fold(r rune) rune {
	const fullWidthShift = '！' - '!'
	if r >= '！' && r <= '～' {
		r -= fullWidthShift
	}
	if r < utf8.RuneSelf {
		return unicode.ToLower(r)
	}
	return unicode.ToLower(unicode.ToUpper(r))
}

// groups includes + / - and _, so that both base64 alphabets, and a space in a query, come out alike.
func groups(r rune) bool {
	switch r {
	case '-', '_', '.', ',', ':', '/', '+', '|', '·', '•':
		return true
	}
	return r <= ' ' || r >= utf8.RuneSelf && unicode.In(r, unicode.Z, unicode.Cf, unicode.Pd)
}
