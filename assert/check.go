// Package assert holds the checks that decide whether a task was done.
//
// Only the names in docs/api.txt are promised; the rest are for jev's other packages.
package assert

import "jev/observe"

// Check is one fact to prove about a page. docs/checks.md says which fields each type takes.
type Check struct {
	Type string `json:"type"`
	observe.Target
	Text    string  `json:"text,omitempty"`
	Pattern string  `json:"pattern,omitempty"`
	Regex   bool    `json:"regex,omitempty"`
	Value   *string `json:"value,omitempty"`
	State   *bool   `json:"state,omitempty"`
	Min     *int    `json:"min,omitempty"`
	Expr    string  `json:"expr,omitempty"`
	// Baseline is the picture that a screenshot must match, but for Tolerance percent of its pixels.
	Baseline  string  `json:"baseline,omitempty"`
	Tolerance float64 `json:"tolerance,omitempty"`
	Full      bool    `json:"full,omitempty"`
	// Not turns the check round.
	Not bool `json:"not,omitempty"`
	// These are what value_is compares Value with.
	Equals   *string `json:"equals,omitempty"`
	Contains *string `json:"contains,omitempty"`
	Above    *string `json:"above,omitempty"`
	Below    *string `json:"below,omitempty"`

	area *area
}

// area is the part of a page that a check's target is looked for in.
type area struct{ holds func(*observe.Element) bool }

// Result is the verdict on one check.
type Result struct {
	Type   string `json:"type"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	// Unread is set when the check failed because the page, or a part of it, could not be read.
	Unread bool `json:"-"`
}
