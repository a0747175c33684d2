// Package act holds the ops as values, each defined once. The packages below it perform them.
//
// Only the names in docs/api.txt are promised; the rest are for jev's other packages.
package act

import (
	"encoding/json"

	"jev/assert"
	"jev/observe"
)

// Op is one thing to do to a page. docs/ops.md says which fields each op takes.
type Op struct {
	Op string `json:"op"`
	observe.Target
	// Confirm is the caller's approval of this one op.
	Confirm bool `json:"confirm,omitempty"`

	// Text is typed, waited for, or given to a prompt.
	Text   string `json:"text,omitempty"`
	Clear  *bool  `json:"clear,omitempty"`
	Submit bool   `json:"submit,omitempty"`
	Slow   bool   `json:"slow,omitempty"`
	// Value is the label or value of the option to select, and Values of several.
	Value  string   `json:"value,omitempty"`
	Values []string `json:"values,omitempty"`
	State  *bool    `json:"state,omitempty"`
	Button string   `json:"button,omitempty"`
	// Modifiers are the keys that are held during a click.
	Modifiers []string `json:"modifiers,omitempty"`
	// Kind is accepted for compatibility and has no effect.
	Kind  string   `json:"kind,omitempty"`
	Keys  []string `json:"keys,omitempty"`
	Paths []string `json:"paths,omitempty"`
	// To is where a drag ends.
	To *observe.Target `json:"to,omitempty"`
	// Place is the part of To where it is dropped, and By a distance to the right and down, in pixels.
	Place string    `json:"place,omitempty"`
	By    []float64 `json:"by,omitempty"`
	// Fields are the type, select and toggle ops of a fill_form.
	Fields []Op  `json:"fields,omitempty"`
	Accept *bool `json:"accept,omitempty"`

	Dir    string `json:"dir,omitempty"`
	Amount int    `json:"amount,omitempty"`
	URL    string `json:"url,omitempty"`
	MS     int    `json:"ms,omitempty"`
	// TimeoutMS replaces the time that the op waits.
	TimeoutMS int `json:"timeout_ms,omitempty"`

	Action   string `json:"action,omitempty"`
	Index    *int   `json:"index,omitempty"`
	TargetID string `json:"target_id,omitempty"`
	Path     string `json:"path,omitempty"`
	Full     bool   `json:"full,omitempty"`
	Format   string `json:"format,omitempty"`
	JS       string `json:"js,omitempty"`

	// Optional skips the op when its target is not on the settled page.
	Optional bool `json:"optional,omitempty"`
	// Expect is "refusal" for an op that the site must refuse.
	Expect string `json:"expect,omitempty"`

	// These belong to flows.
	Checks  []assert.Check    `json:"checks,omitempty"`
	In      *observe.Target   `json:"in,omitempty"`
	Where   map[string]string `json:"where,omitempty"`
	Next    *observe.Target   `json:"next,omitempty"`
	Column  string            `json:"column,omitempty"`
	Pattern string            `json:"pattern,omitempty"`
	As      string            `json:"as,omitempty"`
	Max     int               `json:"max,omitempty"`
	Macro   string            `json:"macro,omitempty"`
	Params  map[string]string `json:"params,omitempty"`
	// Emitted is the "values" of an emit op.
	Emitted Record `json:"-"`
	Then    []Op   `json:"then,omitempty"`
	Else    []Op   `json:"else,omitempty"`
	Do      []Op   `json:"do,omitempty"`

	// The rest belong to the toolbox.
	Refs   bool     `json:"refs,omitempty"`
	Offset int      `json:"offset,omitempty"`
	X      *float64 `json:"x,omitempty"`
	Y      *float64 `json:"y,omitempty"`
	Header string   `json:"header,omitempty"`
	User   string   `json:"user,omitempty"`
	Tool   string   `json:"tool,omitempty"`
	// Input is the JSON object that a page's tool is called with.
	Input    json.RawMessage `json:"input,omitempty"`
	Viewport string          `json:"viewport,omitempty"`
	Device   string          `json:"device,omitempty"`
	Zoom     int             `json:"zoom,omitempty"`
	Locale   string          `json:"locale,omitempty"`
	Timezone string          `json:"timezone,omitempty"`
	Scheme   string          `json:"scheme,omitempty"`
	// Geo is a latitude and a longitude.
	Geo     []float64 `json:"geo,omitempty"`
	Network string    `json:"network,omitempty"`
	CPU     int       `json:"cpu,omitempty"`
	Cookie  string    `json:"cookie,omitempty"`
	// Method, Headers and Status are those of a request or of its answer.
	Method  string            `json:"method,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	Status  int               `json:"status,omitempty"`
	// Baseline is the picture that a screenshot must match, but for Tolerance percent of its pixels.
	Baseline  string  `json:"baseline,omitempty"`
	Tolerance float64 `json:"tolerance,omitempty"`
}

// plainOp is an Op without its methods.
type plainOp Op

// MarshalJSON keeps the empty text of a type op, which clears the field, and writes Emitted as "values".
func (o Op) MarshalJSON() ([]byte, error) {
	switch {
	case o.Is(TypesText):
		return json.Marshal(struct {
			plainOp
			Text string `json:"text"`
		}{plainOp(o), o.Text})
	case o.Emitted != nil:
		return json.Marshal(struct {
			plainOp
			Values Record `json:"values"`
		}{plainOp(o), o.Emitted})
	}
	return json.Marshal(plainOp(o))
}

// UnmarshalJSON reads "values" as Values when it is a list, and as Emitted when it is an object.
func (o *Op) UnmarshalJSON(data []byte) error {
	given := struct {
		*plainOp
		Values json.RawMessage `json:"values"`
	}{plainOp: (*plainOp)(o)}
	if err := json.Unmarshal(data, &given); err != nil || given.Values == nil {
		return err
	}
	if given.Values[0] == '{' {
		return json.Unmarshal(given.Values, &o.Emitted)
	}
	return json.Unmarshal(given.Values, &o.Values)
}
