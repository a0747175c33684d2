package rows

import (
	"slices"
	"strings"

	"jev/internal/text/lazy"
)

// ResultColumns are the results' own. They stand first, and are no input when results are read as rows.
var ResultColumns = []string{"row", "status", "verified", "input_sent", "error", "message", "url", "output", "ms"}

const inputPrefix = "param_"

// isResultsHeader allows for some of the columns having been deleted.
func isResultsHeader(cells []string) bool {
	has := func(name string) bool { return slices.Contains(cells, name) }
	return has("input_sent") || has("row") && has("status") && has("verified")
}

// collides reports whether a header, without its prefixes, is that of one of the results' own columns.
func collides(header string, outputs []string) bool {
	for strings.HasPrefix(header, inputPrefix) {
		header = header[len(inputPrefix):]
	}
	return slices.ContainsFunc(slices.Concat(ResultColumns, outputs), func(own string) bool { return ColumnID(own) == ColumnID(header) })
}

// ResultName is the header that an input column has in the results.
func ResultName(header string, outputs []string) string {
	if collides(header, outputs) {
		return inputPrefix + header
	}
	return header
}

// inputName undoes ResultName. It reports false for a column of the results' own.
func (f File) inputName(header string) (string, bool) {
	if !collides(header, f.Outputs) {
		return unguard(header), true
	}
	return strings.CutPrefix(header, inputPrefix)
}

var (
	// A spreadsheet that splits at semicolons or tabs also begins a cell after each, and after a line break.
	formula  = lazy.Compile(`(^|[;\t\r\n])('*[ "]*[=+@-])`)
	guarded  = lazy.Compile(`(^|[;\t\r\n])'('*[ "]*[=+@-])`)
	negative = lazy.Compile(`^-\d+([.,]\d+)*$`)
)

// Guard keeps a spreadsheet from reading text as a formula. Text that looks guarded is guarded again,
// so that reading it back is exact.
func Guard(text string) string {
	if negative.MatchString(text) {
		return text
	}
	return formula.ReplaceAllString(text, "$1'$2")
}

func unguard(text string) string {
	if !strings.Contains(text, "'") {
		return text
	}
	return guarded.ReplaceAllString(text, "$1$2")
}
