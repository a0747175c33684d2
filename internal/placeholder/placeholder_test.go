package placeholder

import (
	"slices"
	"strings"
	"testing"
)

func TestExpand(t *testing.T) {
	values := map[string]string{"a": "{{b}}", "b": "B", "open": "{{", "città": "Roma"}
	lookup := func(name string) (string, bool) {
		value, ok := values[name]
		return value, ok
	}
	for text, want := range map[string]string{
		"{{a}} {{ b }}": "{{b}} B", "{{open}}b}}": "{{b}}", "{{{b}}}": "{B}", "{{città}}": "Roma", "{{c}} {{1}} {b}": "{{c}} {{1}} {b}",
	} {
		if got := Expand(text, lookup); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

// FuzzExpand holds that Expand asks for exactly the names that Names lists, whatever the values hold.
func FuzzExpand(f *testing.F) {
	f.Add("{{a}} {{ b }}{{{a}}}", "{{secret}}")
	f.Add("{{a}}b}}", "{{")
	f.Fuzz(func(t *testing.T, text, value string) {
		var asked []string
		got := Expand(text, func(name string) (string, bool) {
			if !slices.Contains(asked, name) {
				asked = append(asked, name)
			}
			return value, true
		})
		if !slices.Equal(asked, Names(text)) || asked == nil && got != text || asked != nil && !strings.Contains(got, value) {
			t.Errorf("%q with %q became %q, asking for %q", text, value, got, asked)
		}
	})
}
