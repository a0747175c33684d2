// Package act holds the ops: their definitions, waiting for a target, input,
// reading the effect back, and waiting for what the op started.
//
// Only the names in docs/api.txt are promised; the rest are for jev's other packages.
package act

import (
	"encoding/json"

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
	// Kind is accepted for compatibility and has no effect.
	Kind  string   `json:"kind,omitempty"`
	Keys  []string `json:"keys,omitempty"`
	Paths []string `json:"paths,omitempty"`
	// To is where a drag ends.
	To *observe.Target `json:"to,omitempty"`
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
	Geo []float64 `json:"geo,omitempty"`
}

// MarshalJSON keeps the empty text of a type op, which clears the field.
func (o Op) MarshalJSON() ([]byte, error) {
	type plain Op
	if o.Op != "type" {
		return json.Marshal(plain(o))
	}
	return json.Marshal(struct {
		plain
		Text string `json:"text"`
	}{plain(o), o.Text})
}
