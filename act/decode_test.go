package act

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"jev/internal/browser"
	"jev/observe"
)

func TestEveryExampleIsValid(t *testing.T) {
	for _, def := range Table.Defs() {
		ops, err := Decode([]byte("[" + def.Example + "]"))
		if err == nil {
			err = Validate(ops)
		}
		if err != nil || ops[0].Op != def.Name {
			t.Errorf("%s: %v, %+v", def.Name, err, ops)
		}
	}
}

func TestDecodeResolvesLooseForms(t *testing.T) {
	got, err := Decode([]byte(`[{"op": "GoTo", "url": "/a"}, {"op": "type", "ref": 12, "text": 1.50, "submit": null},
		{"op": "keys", "key": "Enter"}, {"op": "select", "name": "Size", "label": "M"}]`))
	want := []Op{
		{Op: "nav", URL: "/a"}, {Op: "type", Target: observe.Target{Ref: "12"}, Text: "1.50"},
		{Op: "keys", Keys: []string{"Enter"}}, {Op: "select", Target: observe.Target{Name: "Size"}, Value: "M"},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestDecodeNamesTheIndexAndField(t *testing.T) {
	for ops, want := range map[string]string{
		`[{"op": "back"}, {"op": "type", "ref": "e1"}]`:     `ops[1]: type: field "text" is missing`,
		`[{"op": "click", "title": "Go"}]`:                  `ops[0]: click: field "title" is unknown`,
		`[{"op": "wait", "ms": 99999}]`:                     `ops[0]: wait: field "ms"`,
		`[{"op": "fly"}]`:                                   `ops[0]: field "op" is "fly"`,
		`[{"op": "keys", "key": "hello"}]`:                  `ops[0]: keys: field "keys"`,
		`[{"op": "drag", "ref": "e1", "to": {}}]`:           `field "to": field "ref" or "name" or "role" is missing`,
		`[{"op": "fill_form", "fields": [{"ref": 1}]}]`:     `field "fields": [0] type: field "text" is missing`,
		"[{\"op\": \"back\"},\n]":                           "not valid JSON: line 2",
		`{"op": "back"}`:                                    "not a JSON array",
		`[]`:                                                "empty",
		"[" + strings.Repeat(`{"op":"back"},`, 5000) + "1]": "limit",
	} {
		if _, err := Decode([]byte(ops)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %q", ops, err, want)
		}
	}
}

func TestTook(t *testing.T) {
	for _, c := range []struct {
		want, got, before string
		took              bool
	}{
		{"1,5", "15", "", false}, {"1,5", "1.50", "", true}, {"1.234,56", "€1,234.56", "", true}, {"$1,200.50", "120050", "", false},
		{"1500", "15.00", "", false}, {"150000", "1,500.00", "", false}, {"15", "0.15", "", false}, {"$5", "50", "", false}, {"-5", "5", "", false},
		{"150000", "1,50,000.00", "", true}, {"1500", "1 500 kr", "", true}, {"1231", "12/31", "", true}, {".5", "0,5", "", true},
		{"555 123 4567", "(555) 123-4567", "", true}, {"123 456", "123-456", "", true}, {"14.03.2031", "14/03/2031", "", true},
		{"ab-12", "AB 12", "", true}, {"3/4/2031", "03/04/2031", "", true}, {"12", "$12.00", "", true}, {"1234.5", "1.234,50 €", "", true},
		{"", "(___) ___", "", true}, {"", "old", "old", false}, {"1.5", "15", "", false}, {"new", "oldnew", "old", false},
		{"12345", "123", "", false}, {"5", "50", "", false}, {"-5", "5", "", false}, {"5551234", "+1 555-1234", "", true},
	} {
		if took(c.want, c.got, c.before) != c.took {
			t.Errorf("took(%q, %q, %q) is not %v", c.want, c.got, c.before, c.took)
		}
	}
}

func TestCompleteURL(t *testing.T) {
	for given, want := range map[string]string{
		"example.org/a": "https://example.org/a", "localhost:8080": "http://localhost:8080", " 127.0.0.1/a ": "http://127.0.0.1/a",
		"about:blank": "about:blank", "file:///etc": "file:///etc", "javascript:alert(1)": "javascript:alert(1)",
	} {
		if got := CompleteURL(given); got != want {
			t.Errorf("%q became %q, want %q", given, got, want)
		}
	}
}

// FuzzParseChord holds that a chord, spelled the way that it was read, reads the same again.
func FuzzParseChord(f *testing.F) {
	for _, seed := range []string{"Enter", "ctrl+shift+k", "+", "Control++", "Shift+", " ", "Meta+A", "f12", "é", "Shift+ß", "Ctrl+İ"} {
		f.Add(seed)
	}
	spell := func(s browser.Stroke) string { return strings.Join(append(slices.Clone(s.Modifiers), s.Key), "+") }
	f.Fuzz(func(t *testing.T, chord string) {
		stroke, err := parseChord(chord)
		if err != nil {
			return
		}
		if again, err := parseChord(spell(stroke)); err != nil || spell(again) != spell(stroke) {
			t.Errorf("%q is %+v, which is %+v, %v", chord, stroke, again, err)
		}
	})
}
