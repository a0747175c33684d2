// Package macros holds the macro format, turns performed steps into a macro,
// finds a recorded target again or refuses, and stores macros in SQLite.
//
// Only the names in docs/api.txt are promised; the rest are for jev's other packages.
package macros

import (
	"encoding/json"
	"regexp"

	"jev/act"
	"jev/assert"
	"jev/internal/fault"
)

// Format is the version of the macro format that this release writes.
const Format = 1

// Macro is a path through a site. Any text in it may hold the {{NAME}} of a param or a secret.
type Macro struct {
	Format int    `json:"format"`
	Name   string `json:"name"`
	Goal   string `json:"goal,omitempty"`
	// URL is where it starts. Without one it runs on the page that is open.
	URL    string  `json:"url,omitempty"`
	Params []Param `json:"params,omitempty"`
	// Secrets are names; a macro never holds a secret's value.
	Secrets []string       `json:"secrets,omitempty"`
	Steps   []Step         `json:"steps"`
	Checks  []assert.Check `json:"checks,omitempty"`
}

// Draft is a macro that has not been saved, with what its maker should be told.
type Draft struct {
	Macro Macro
	// Values are those that the params had. The macro does not hold them.
	Values   map[string]string
	Warnings []string
}

// Param is a value that each replay must give.
type Param struct {
	Name string `json:"name"`
	// Type is "date" for a value that goes into a date field, and otherwise empty.
	Type string `json:"type,omitempty"`
}

// Step is an op, which names its target by role and name, and what stood around that target.
type Step struct {
	Op      act.Op
	Context *Context
	// ToContext is that of the place where a drag ends.
	ToContext *Context
}

// Context is what a person would have read around a target when it was recorded.
type Context struct {
	// Region is "dialog", "chrome" for a site's header, navigation or footer, or empty.
	Region string `json:"region,omitempty"`
	// Title is the page's first heading.
	Title string `json:"title,omitempty"`
	// Labels name the enclosing groups, sections and dialog, innermost first.
	Labels []string `json:"labels,omitempty"`
	// Text is that of the target's row, card or dialog, cell by cell.
	Text []string `json:"text,omitempty"`
	// Keys say which row or section it was. Each must be there again.
	Keys []string `json:"keys,omitempty"`
	// Others are controls, as "role name", that resembled the target and so can never stand in for it.
	Others []string `json:"others,omitempty"`
	// Row is set when the target belonged to a row or card.
	Row bool `json:"row,omitempty"`
	// Twins is set when other controls had the same role and name.
	Twins bool `json:"twins,omitempty"`
	// Verbatim is set when only a time, status or slight word told the keys from a twin's.
	Verbatim bool `json:"verbatim,omitempty"`
	// Varies is set when a param led to this place, so its headings change with the values.
	Varies bool `json:"varies,omitempty"`
	// OnSite is set for a link that did not lead to another site.
	OnSite bool `json:"on_site,omitempty"`
	// Words is the context of a jev-ultrafast-mcp macro: a row as one line.
	Words string `json:"words,omitempty"`
}

type stepContexts struct {
	Context   *Context `json:"context,omitempty"`
	ToContext *Context `json:"to_context,omitempty"`
}

// MarshalJSON writes the op's fields and the contexts as one object.
func (s Step) MarshalJSON() ([]byte, error) {
	op, err := json.Marshal(s.Op)
	if err != nil || s.Context == nil && s.ToContext == nil {
		return op, err
	}
	contexts, err := json.Marshal(stepContexts{s.Context, s.ToContext})
	if err != nil {
		return nil, err
	}
	op[len(op)-1] = ','
	return append(op, contexts[1:]...), nil
}

// UnmarshalJSON reads what MarshalJSON wrote. It does not validate; Import does.
func (s *Step) UnmarshalJSON(data []byte) error {
	var contexts stepContexts
	if err := json.Unmarshal(data, &contexts); err != nil {
		return err
	}
	*s = Step{Context: contexts.Context, ToContext: contexts.ToContext}
	return json.Unmarshal(data, &s.Op)
}

var validName = regexp.MustCompile(`^[\pL\pN_](?:[\pL\pN\pM_. -]{0,98}[\pL\pN\pM_.-])?$`)

// CheckName refuses a name that a macro may not have.
func CheckName(name string) error {
	if !validName.MatchString(name) {
		return fault.New(fault.BadInput, "%.120q cannot name a macro", name).
			WithHint("use up to 100 letters, digits, spaces, dots, dashes and underscores, starting with a letter or digit")
	}
	return nil
}

// MapText returns a copy with change applied to each text.
func (c *Context) MapText(change func(string) string) *Context {
	if c == nil {
		return nil
	}
	mapped := *c
	mapped.Title, mapped.Words = change(c.Title), change(c.Words)
	for _, list := range []*[]string{&mapped.Labels, &mapped.Text, &mapped.Keys, &mapped.Others} {
		*list = mapEach(*list, change)
	}
	return &mapped
}

func mapEach(texts []string, change func(string) string) []string {
	var mapped []string
	for _, text := range texts {
		mapped = append(mapped, change(text))
	}
	return mapped
}
