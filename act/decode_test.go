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

// FuzzParseChord holds that a chord, spelled the way that it was read, reads the same again.
func FuzzParseChord(f *testing.F) {
	for _, seed := range []string{"Enter", "ctrl+shift+k", "+", "Control++", "Shift+", " ", "Meta+A", "f12", "é", "Shift+ß", "Ctrl+İ"} {
		f.Add(seed)
	}
	spell := func(s browser.Stroke) string { return strings.Join(append(slices.Clone(s.Modifiers), s.Key), "+") }
	f.Fuzz(func(t *testing.T, chord string) {
		stroke, err := ParseChord(chord)
		if err != nil {
			return
		}
		if again, err := ParseChord(spell(stroke)); err != nil || spell(again) != spell(stroke) {
			t.Errorf("%q is %+v, which is %+v, %v", chord, stroke, again, err)
		}
	})
}

func TestNestedOpsAreValidatedAndKeepTheOrderOfWhatTheyEmit(t *testing.T) {
	ops, err := Decode([]byte(`[{"op": "each", "do": [{"op": "GoTo", "url": "/a"}, {"op": "emit", "values": {"z": 1.50, "a": "x"}}]}]`))
	if err == nil {
		ops, err = Canonical(ops)
	}
	if err != nil || ops[0].Do[0].Op != "nav" || !slices.Equal(ops[0].Do[1].Emitted, Record{{"z", "1.50"}, {"a", "x"}}) {
		t.Errorf("%+v, %v", ops, err)
	}
	_, err = Decode([]byte(`[{"op": "each", "do": [{"op": "check", "checks": [{"type": "text_absent", "text": "(", "regex": true}]}]}]`))
	if err == nil || !strings.Contains(err.Error(), `field "do": [0] check: field "checks": [0]`) {
		t.Errorf("got %v", err)
	}
}
