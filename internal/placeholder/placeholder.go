// Package placeholder reads and fills the {{NAME}} of params and secrets.
package placeholder

import (
	"net/url"
	"slices"
	"strings"

	"jev/internal/text/lazy"
)

const name = `[\pL_][\pL\pN_.-]*`

var (
	inText = lazy.Compile(`\{\{\s*(` + name + `)\s*\}\}`)
	// withCells also takes a column's header after a point, whatever it holds. Only a loop gives that a meaning.
	withCells = lazy.Compile(`\{\{\s*(` + name + `(?:\.[^{}\n]*?)?)\s*\}\}`)
	alone     = lazy.Compile(`^` + name + `$`)
)

// ValidName reports whether a param or a secret may have this name.
func ValidName(name string) bool { return alone.MatchString(name) }

// Names lists the placeholders of text, each once.
func Names(text string) []string { return find(inText, text) }

// NamesAndCells is Names with those that may be a record's cell, such as {{invoice.Due date}}.
func NamesAndCells(text string) []string { return find(withCells, text) }

func find(pattern *lazy.Regexp, text string) []string {
	var names []string
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		if !slices.Contains(names, match[1]) {
			names = append(names, match[1])
		}
	}
	return names
}

// Expand fills text in one pass, so a value can never add a placeholder.
// One that lookup does not know stays as it is.
func Expand(text string, lookup func(name string) (string, bool)) string {
	return withCells.ReplaceAllStringFunc(text, func(whole string) string {
		if value, ok := lookup(withCells.FindStringSubmatch(whole)[1]); ok {
			return value
		}
		return whole
	})
}

// ForAddress escapes a value so that it stays one value in a path, a query or a fragment.
func ForAddress(value string) string { return strings.ReplaceAll(url.QueryEscape(value), "+", "%20") }
