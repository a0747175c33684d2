package secret

import (
	"encoding/hex"
	"encoding/json"
	"html"
	"regexp"
	"strings"
)

var escape = regexp.MustCompile(`%[[:xdigit:]]{2}|&#?\w{1,32};|\\x[[:xdigit:]]{2}|` +
	`\\u[dD][89abAB][[:xdigit:]]{2}\\u[[:xdigit:]]{4}|\\u[[:xdigit:]]{4}|\\["'\\/nrt]`)

// An escaping is named by the character that starts its escapes. They are undone
// one at a time, because a value may itself hold what looks like another's escape.
const escapings = `%&\`

// unescape undoes one layer of one escaping, and gives the span of text behind
// each byte. It returns nil sources if there is nothing to undo.
func unescape(text string, escaping byte) (plain string, sources []span) {
	var out strings.Builder
	done := 0
	copyTo := func(end int) {
		out.WriteString(text[done:end])
		for ; done < end; done++ {
			sources = append(sources, span{done, done + 1})
		}
	}
	for _, at := range escape.FindAllStringIndex(text, -1) {
		if text[at[0]] != escaping {
			continue
		}
		copyTo(at[0])
		out.WriteString(decode(text[at[0]:at[1]]))
		for len(sources) < out.Len() {
			sources = append(sources, span{at[0], at[1]})
		}
		done = at[1]
	}
	if done == 0 {
		return text, nil
	}
	copyTo(len(text))
	return out.String(), sources
}

func decode(escaped string) string {
	switch {
	case escaped[0] == '&':
		return html.UnescapeString(escaped)
	case escaped[0] == '%' || escaped[1] == 'x':
		raw, _ := hex.DecodeString(escaped[len(escaped)-2:])
		return string(raw)
	}
	var plain string
	if json.Unmarshal([]byte(`"`+escaped+`"`), &plain) != nil {
		return escaped[1:]
	}
	return plain
}
