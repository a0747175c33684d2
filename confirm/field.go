package confirm

import (
	"slices"
	"strings"

	"jev/observe"
)

var (
	// "new-password" is left out: sites put it on ordinary fields to keep autofill away.
	secretTokens = []string{"current-password", "one-time-code", "cc-number", "cc-csc"}
	// A field of these types holds no text that could be a secret, whatever its name.
	openTypes = []string{
		"checkbox", "radio", "select", "file", "range", "color", "search", "email", "url",
		"date", "time", "month", "week", "datetime-local", "button", "submit",
	}
	openRoles = []string{"checkbox", "radio", "switch", "slider", "searchbox", "listbox"}
)

// SecretField reports whether el takes a password, a card's number or code, a one-time code or a key.
func (g *Gate) SecretField(el *observe.Element) bool {
	if el == nil || el.Field == nil {
		return false
	}
	field := el.Field
	if field.Secret || field.Type == "password" {
		return true
	}
	if slices.Contains(openTypes, field.Type) || slices.Contains(openRoles, el.Role) {
		return false
	}
	if autocompletes(field, secretTokens) {
		return true
	}
	if autocompletes(field, []string{"postal-code", "username", "cc-name"}) {
		return false
	}
	name := read(el.Name)
	if g.namesSecret(name) {
		return true
	}
	// A label that explains its look-alike word outranks the attributes.
	if g.words.notSecret.in(name) {
		return false
	}
	// The boxes of a code have no names of their own, or only "Digit 1".
	if isBox := el.Name == "" || strings.ContainsAny(el.Name, "0123456789") && !strings.Contains(el.Name, "("); isBox && g.namesSecret(read(field.Group)) {
		return true
	}
	return g.namesSecret(read(el.Alias)) || g.namesSecret(read(field.Placeholder)) || g.namesSecret(readIdentifier(field.Hints))
}

func (g *Gate) namesSecret(t text) bool {
	says := func(t text) bool { return g.words.secretField.in(t) || g.words.cardField.in(t) }
	return says(t) && says(g.words.notSecret.blankOut(t))
}

func autocompletes(field *observe.Field, tokens []string) bool {
	for token := range strings.FieldsSeq(strings.ToLower(field.Autocomplete)) {
		if slices.Contains(tokens, token) {
			return true
		}
	}
	return false
}

// asksFor reports whether one of a form's fields is described by a phrase of l.
func asksFor(fields []observe.Field, l list) bool {
	return slices.ContainsFunc(fields, func(f observe.Field) bool {
		return l.in(readIdentifier(f.Hints)) || l.in(read(f.Placeholder)) || l.in(read(f.Autocomplete))
	})
}
