package act

import (
	"jev/internal/spec"
	"jev/observe"
)

// Trait is a fact about an op. Code asks for traits, and never compares an op's name.
type Trait uint

// The traits.
const (
	// Decidable ops may be chosen by a decider. The rest read or change the browser rather than the page.
	Decidable Trait = 1 << iota
	// TakesSecrets ops send their text, which may name a secret.
	TakesSecrets
	// TypesText ops put their text into a field. Empty text clears it.
	TypesText
	// SetsField ops leave a value in a form, which a later op sends.
	SetsField
	// Commits ops may have done something at the site, so that doing one again is not safe.
	Commits
	// Guarded ops have their target checked again as the input arrives.
	Guarded
	// PassesDialog ops run while a native dialog is open.
	PassesDialog
	// AnswersDialog ops answer a native dialog.
	AnswersDialog
	// Waits ops do nothing but wait.
	Waits
	// AimsAtPoint ops have a place on the screen where others have a target.
	AimsAtPoint
	// Composite ops hold other ops or steer them. The session runs them, and they have no executor.
	Composite
)

var definitionsByName = func() map[string]definition {
	byName := map[string]definition{}
	for _, d := range definitions(spec.Type{}) {
		byName[d.Name] = d
	}
	return byName
}()

// Is reports whether the op has any of the traits.
func (o Op) Is(traits Trait) bool { return definitionsByName[o.Op].traits&traits != 0 }

// Commits reports whether the op may have done something at the site.
func (o Op) Commits() bool { return o.Is(Commits) || o.Submit }

// HasTarget reports whether the op names a target.
func (o Op) HasTarget() bool { return o.Target != observe.Target{} }

// Effect returns what the op can do. An unknown op counts as the worst.
func (o Op) Effect() Effect {
	if d, known := definitionsByName[o.Op]; known {
		return d.effect
	}
	return RunsCode
}

// Fits reports whether an element is of the kind that the op is meant for. With no
// role given, typing into "Search" means the field and clicking it means the button.
func (o Op) Fits(el *observe.Element) bool {
	if fits := definitionsByName[o.Op].fits; fits != nil {
		return fits(el)
	}
	return !el.Editable && !scrolls(el)
}

// Find is the Finder of the op's own target.
func (o Op) Find(snap *observe.Snapshot) (observe.Match, error) { return o.FindFit(snap, o.Fits) }

func takesText(el *observe.Element) bool   { return el.Field != nil && !el.Checkable }
func hasOptions(el *observe.Element) bool  { return observe.RoleIs(el.Role, observe.HasOptions) }
func isCheckable(el *observe.Element) bool { return el.Checkable }
func takesFiles(el *observe.Element) bool  { return el.Role == "file" }
func scrolls(el *observe.Element) bool     { return el.ScrollsDown || el.ScrollsUp }
func anyElement(*observe.Element) bool     { return true }
