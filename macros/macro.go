// Package macros holds the macro format, reads and writes its files, and stores macros in SQLite.
// Below it, draft turns performed steps into a macro, and match finds a recorded target again.
//
// Only the names in docs/api.txt are promised; the rest are for jev's other packages.
package macros

import (
	"fmt"
	"slices"

	"jev/act"
	"jev/assert"
	"jev/internal/fault"
	"jev/internal/placeholder"
	"jev/internal/text/lazy"
	"jev/observe"
)

// Format is the version of the macro format that this release writes.
const Format = 2

// Macro is a path through a site. Any text in it may hold the {{NAME}} of a param or a secret.
type Macro struct {
	Format int    `json:"format"`
	Name   string `json:"name,omitempty"`
	Goal   string `json:"goal,omitempty"`
	// URL is where it starts. Without one it runs on the page that is open.
	URL string `json:"url,omitempty"`
	// SignIn is a macro, by name or path, that runs when the site asks for a sign-in.
	SignIn string `json:"sign_in,omitempty"`
	// Params need not list what the steps use; see ParamNames.
	Params []Param `json:"params,omitempty"`
	// Secrets are names; a macro never holds a secret's value.
	Secrets []string       `json:"secrets,omitempty"`
	Steps   []Step         `json:"steps"`
	Checks  []assert.Check `json:"checks,omitempty"`
	// File is the absolute path that the macro was read from. It is neither stored nor exported.
	File string `json:"file,omitempty"`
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

var validName = lazy.Compile(`^[\pL\pN_](?:[\pL\pN\pM_. -]{0,98}[\pL\pN\pM_.-])?$`)

// CheckName refuses a name that a macro may not have.
func CheckName(name string) error {
	if !validName.MatchString(name) {
		return fault.New(fault.BadInput, "%.120q cannot name a macro", name).
			WithHint("use up to 100 letters, digits, spaces, dots, dashes and underscores, starting with a letter or digit")
	}
	return nil
}

// Validate refuses a macro that could not be replayed as it says. Only a stored one needs a name.
func (m Macro) Validate() error {
	if err := CheckName(m.Name); m.Name != "" && err != nil {
		return err
	}
	invalid := func(format string, args ...any) *fault.Error {
		return fault.New(fault.BadInput, "%s: %s", m.title(), fmt.Sprintf(format, args...))
	}
	names := slices.Concat(m.declaredParams(), m.Secrets)
	for i, name := range names {
		if !placeholder.ValidName(name) || slices.Contains(names[:i], name) {
			return invalid("%q cannot name a param or a secret", name).
				WithHint("use each name once, made of letters, digits and underscores")
		}
	}
	var err error
	act.Walk(m.Ops(), func(path string, op *act.Op) {
		if held, hint := heldForOneRun(*op); held != "" && err == nil {
			err = invalid("step %s holds %s", path, held).WithHint("%s", hint)
		}
	})
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(m.Checks, hasRef); i >= 0 {
		return invalid("check %d holds %s", i+1, aRef).WithHint(refHint)
	}
	return act.Validate(m.Ops())
}

const (
	aRef    = "a ref, which means nothing on another visit"
	refHint = "name the target by role and name"
)

func hasRef(check assert.Check) bool { return check.Ref != "" }

// heldForOneRun names what an op holds that a macro may not.
func heldForOneRun(step act.Op) (held, hint string) {
	for _, op := range append([]act.Op{step}, step.Fields...) {
		if op.Confirm {
			return "an approval", `remove "confirm", and pass --approve when you replay`
		}
		targets := []*observe.Target{&op.Target, op.To, op.In, op.Next}
		byRef := func(target *observe.Target) bool { return target != nil && target.Ref != "" }
		if slices.ContainsFunc(targets, byRef) || slices.ContainsFunc(op.Checks, hasRef) {
			return aRef, refHint
		}
	}
	return "", ""
}

// title words the macro for a message.
func (m Macro) title() string {
	if m.Name == "" {
		return "the macro"
	}
	return "macro " + m.Name
}

// upgrade brings a macro that was read to the present format.
func (m *Macro) upgrade() {
	for i, step := range m.Steps {
		// Format 1 allowed for reworded names in a step with no context too.
		if m.Format == 1 && step.Context == nil && step.Op.HasTarget() && !step.Op.Is(act.Composite) {
			m.Steps[i].Context = &Context{Unplaced: true}
		}
	}
	m.Format = Format
}
