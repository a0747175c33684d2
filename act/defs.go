package act

import (
	"slices"

	"jev/internal/spec"
	"jev/observe"
)

// definition is all there is to know about an op. Schemas, reference docs and the gate read it.
type definition struct {
	spec.Def
	effect Effect
	traits Trait
	// fits picks among elements of one name. With none, the op is for what can be pressed.
	fits func(*observe.Element) bool
}

var (
	needsTarget    = []string{"ref", "name", "role"}
	confirmField   = spec.Field{Name: "confirm", Type: spec.Bool, Doc: "Approve this op if the gate would stop it."}
	timeoutField   = spec.Field{Name: "timeout_ms", Type: spec.Int(1, 300_000), Doc: "How long to wait."}
	optionalField  = spec.Field{Name: "optional", Type: spec.Bool, Doc: "Skip the op if its target is not on the settled page."}
	expectField    = spec.Field{Name: "expect", Type: spec.Enum("refusal"), Doc: "The op passes only if the site refuses it."}
	modifiersField = spec.Field{Name: "modifiers", Type: modifierList, Doc: "Keys to hold: Shift, Control, Alt, Meta or ControlOrMeta."}
	distance       = spec.Type{Label: "[x, y]", Schema: spec.Schema{
		"type": "array", "minItems": 2, "maxItems": 2, "items": spec.Schema{"type": "number", "minimum": -10_000, "maximum": 10_000},
	}}
	textList = spec.Type{Label: "list", Schema: spec.Schema{"type": "array", "minItems": 1, "items": spec.Schema{"type": "string"}}}
)

// Table defines the ops.
var Table = newTable()

func newTable() (table *spec.Table) {
	nested := listOf("ops", func(op any) (any, error) { return table.Canonical(op) })
	return spec.NewTable("op", "op", specsOf(definitions(nested)))
}

// definitions takes the type of a list of ops, for those that hold others.
func definitions(nested spec.Type) []definition {
	return slices.Concat(pointerOps(), fieldOps(), formOps(), pageOps(), waitOps(), flowOps(nested), toolOps())
}

func specsOf(definitions []definition) []spec.Def {
	defs := make([]spec.Def, len(definitions))
	for i, d := range definitions {
		defs[i] = d.Def
		fields := append(slices.Clone(d.Fields), confirmField, timeoutField)
		if slices.ContainsFunc(fields, func(field spec.Field) bool { return field.Name == "ref" }) {
			fields = append(fields, optionalField)
		}
		if d.effect == Presses || d.effect == Types || d.effect == Uploads {
			fields = append(fields, expectField)
		}
		defs[i].Fields = fields
	}
	return defs
}

func pointerOps() []definition {
	return []definition{
		{effect: Presses, traits: Decidable | Commits | Guarded, Def: spec.Def{
			Name: "click", Doc: "Clicks a control once it is visible, enabled, still and uncovered.",
			Fields: observe.TargetFields(
				spec.Field{Name: "button", Type: spec.Enum("left", "right", "middle"), Doc: "Default: left."},
				modifiersField,
				spec.Field{Name: "kind", Type: spec.String, Doc: "Accepted and ignored."},
			),
			Needs: [][]string{needsTarget}, Example: `{"op": "click", "role": "button", "name": "Save"}`,
		}},
		{effect: Presses, traits: Decidable | Commits | Guarded, Def: spec.Def{
			Name: "dblclick", Doc: "Double-clicks a control.", Fields: observe.TargetFields(modifiersField),
			Needs: [][]string{needsTarget}, Example: `{"op": "dblclick", "name": "report.txt"}`,
		}},
		{effect: Reads, traits: Decidable | Guarded, Def: spec.Def{
			Name: "hover", Doc: "Moves the pointer onto a control, which opens a menu that shows on hover.", Fields: observe.TargetFields(),
			Needs: [][]string{needsTarget}, Example: `{"op": "hover", "role": "link", "name": "Products"}`,
		}},
		{effect: Presses, traits: Decidable | Commits, Def: spec.Def{
			Name: "drag", Doc: "Drags an element onto another, or by a distance. It fails if nothing moved.",
			Fields: observe.TargetFields(
				spec.Field{Name: "to", Type: targetType(), Doc: "Where to drop it. In a list, it takes that row's place."},
				spec.Field{Name: "place", Type: spec.Enum("top", "bottom", "left", "right"), Doc: "The part of `to`."},
				spec.Field{Name: "by", Type: distance, Doc: "Pixels to the right and down, from `to` or from where it is."},
			),
			Needs: [][]string{needsTarget, {"to", "by"}}, Example: `{"op": "drag", "name": "Write tests", "to": {"name": "Done"}}`,
		}},
		{effect: Reads, traits: Decidable, fits: scrolls, Def: spec.Def{
			Name: "scroll", Doc: "Scrolls the pane that is or holds the target. With no target it scrolls the window, or the main pane if the window cannot scroll.",
			Fields: observe.TargetFields(
				spec.Field{Name: "dir", Aliases: []string{"direction"}, Type: spec.Enum("down", "up", "left", "right"), Doc: "Default: down."},
				spec.Field{Name: "amount", Type: spec.Int(1, 10_000_000), Doc: "Pixels. Default: 600."},
			),
			Example: `{"op": "scroll", "dir": "down", "amount": 1200}`,
		}},
	}
}

func fieldOps() []definition {
	return []definition{
		{effect: Types, traits: Decidable | SetsField | TypesText | TakesSecrets | Guarded, fits: takesText, Def: spec.Def{
			Name: "type", Doc: "Types into a field or an editor and reads the value back. It also sets date, time and colour inputs, sliders and steppers, and follows the focus across code boxes.",
			Fields: observe.TargetFields(
				spec.Field{Name: "text", Type: spec.Scalar, Doc: "Empty text clears the field. Dates are YYYY-MM-DD, times HH:MM."},
				spec.Field{Name: "clear", Type: spec.Bool, Doc: "Replace what is there. Default: true."},
				spec.Field{Name: "submit", Type: spec.Bool, Doc: "Press Enter afterwards."},
				spec.Field{Name: "slow", Type: spec.Bool, Doc: "Send one key at a time, waiting for the page after each."},
			),
			Needs: [][]string{needsTarget, {"text"}}, Example: `{"op": "type", "role": "textbox", "name": "Email", "text": "kim@example.org"}`,
		}},
		{effect: Presses, traits: Decidable | SetsField, fits: hasOptions, Def: spec.Def{
			Name: "select", Doc: "Chooses an option of a select or of an ARIA combobox or listbox.",
			Fields: observe.TargetFields(
				spec.Field{Name: "value", Aliases: []string{"label"}, Type: spec.Scalar, Doc: "The option's whole label, or its value."},
				spec.Field{Name: "values", Type: textList, Doc: "All the options that a list of several choices should end with."},
			),
			Needs: [][]string{needsTarget, {"value", "values"}}, Example: `{"op": "select", "name": "Country", "value": "Norway"}`,
		}},
		{effect: Presses, traits: Decidable | SetsField | Guarded, fits: isCheckable, Def: spec.Def{
			Name: "toggle", Doc: "Sets a checkbox, radio or switch. One that is already so is left alone.",
			Fields: observe.TargetFields(spec.Field{Name: "state", Type: spec.Bool, Doc: "Absent flips it."}),
			Needs:  [][]string{needsTarget}, Example: `{"op": "toggle", "name": "Remember me", "state": true}`,
		}},
	}
}

func formOps() []definition {
	return []definition{
		{effect: Types, traits: Composite | SetsField | TakesSecrets, Def: spec.Def{
			Name: "fill_form", Doc: "Fills several fields. Every target is found and passes the gate before anything is typed.",
			Fields: []spec.Field{{
				Name: "fields", Type: formFields(),
				Doc: "Each has a target and `text` (to type), `value` (to select) or `state` (to toggle).",
			}},
			Needs: [][]string{{"fields"}}, Example: `{"op": "fill_form", "fields": [{"name": "City", "text": "Oslo"}, {"name": "Gift", "state": true}]}`,
		}},
		{effect: Uploads, traits: Decidable | SetsField | Commits, fits: takesFiles, Def: spec.Def{
			Name: "upload", Doc: "Gives files to a file input, to the chooser that a label or a button opens, or to a drop zone.",
			Fields: observe.TargetFields(spec.Field{Name: "paths", Aliases: []string{"path"}, Type: spec.Strings, Doc: "The files."}),
			Needs:  [][]string{needsTarget, {"paths"}}, Example: `{"op": "upload", "name": "Attach receipt", "path": "receipt.pdf"}`,
		}},
		{effect: Presses, traits: Decidable | Commits, fits: anyElement, Def: spec.Def{
			Name: "keys", Doc: "Presses keys at the focus, or at the target. Each key passes the gate.",
			Fields: observe.TargetFields(spec.Field{Name: "keys", Aliases: []string{"key"}, Type: chordList, Doc: `Such as "Enter", "a" or "Control+Shift+K".`}),
			Needs:  [][]string{{"keys"}}, Example: `{"op": "keys", "keys": ["Tab", "Enter"]}`,
		}},
		{effect: Presses, traits: Decidable | Commits | TakesSecrets | PassesDialog | AnswersDialog, Def: spec.Def{
			Name: "dialog", Doc: "Answers a native confirm or prompt. Alerts and leave-page dialogs are accepted without it.",
			Fields: []spec.Field{
				{Name: "accept", Type: spec.Bool, Doc: "Default: true."},
				{Name: "text", Type: spec.Scalar, Doc: "The answer to a prompt."},
			},
			Example: `{"op": "dialog", "accept": true}`,
		}},
	}
}

func pageOps() []definition {
	traverse := func(name, doc string) definition {
		return definition{
			Def: spec.Def{Name: name, Doc: doc, Example: `{"op": "` + name + `"}`}, effect: Navigates, traits: Decidable,
		}
	}
	return []definition{
		{effect: Navigates, traits: Decidable, Def: spec.Def{
			Name: "nav", Aliases: []string{"goto"}, Doc: "Opens an address in the current tab.",
			Fields: []spec.Field{{Name: "url", Type: spec.NonEmpty, Doc: "An http or https address, or a path on the current site."}},
			Needs:  [][]string{{"url"}}, Example: `{"op": "nav", "url": "https://example.org/"}`,
		}},
		traverse("back", "Goes back one page."),
		traverse("forward", "Goes forward one page."),
		traverse("reload", "Loads the page again."),
		{effect: Navigates, traits: Decidable | PassesDialog, Def: spec.Def{
			Name: "tab", Doc: "Lists, opens, switches or closes tabs. Ops move to a tab that the page opens, and back when it closes.",
			Fields: []spec.Field{
				{Name: "action", Type: spec.Enum("list", "new", "switch", "close"), Doc: "Default: list."},
				{Name: "index", Type: spec.Int(-1, 1000), Doc: "The tab's place in the list."},
				{Name: "target_id", Type: spec.String, Doc: "The tab's id, or the start of it."},
				{Name: "url", Type: spec.String, Doc: "What a new tab opens."},
			},
			Example: `{"op": "tab", "action": "switch", "index": 0}`,
		}},
		{effect: RunsCode, traits: Commits, Def: spec.Def{
			Name: "eval", Doc: "Runs JavaScript in the page and returns its value. It needs `--allow-js`.",
			Fields: []spec.Field{{Name: "js", Type: spec.NonEmpty, Doc: "An expression; a promise is awaited."}},
			Needs:  [][]string{{"js"}}, Example: `{"op": "eval", "js": "document.title"}`,
		}},
	}
}

func waitOps() []definition {
	return []definition{
		{effect: Reads, traits: Decidable | Waits | PassesDialog, Def: spec.Def{
			Name: "wait", Doc: "Waits for a fixed time. Ops wait for their targets by themselves, so this is rarely needed.",
			Fields:  []spec.Field{{Name: "ms", Type: spec.Int(0, 15_000), Doc: "Default: 500."}},
			Example: `{"op": "wait", "ms": 200}`,
		}},
		{effect: Reads, traits: Decidable | Waits, fits: anyElement, Def: spec.Def{
			Name: "wait_for_ref", Doc: "Waits until a target is visible and enabled, for 8 s by default.", Fields: observe.TargetFields(),
			Needs: [][]string{needsTarget}, Example: `{"op": "wait_for_ref", "role": "button", "name": "Download"}`,
		}},
		{effect: Reads, traits: Decidable | Waits, fits: anyElement, Def: spec.Def{
			Name: "wait_for_gone", Doc: "Waits until a target, or some text, is no longer visible, for 8 s by default.",
			Fields: observe.TargetFields(spec.Field{Name: "text", Type: spec.NonEmpty, Doc: "Text to see the last of."}),
			Needs:  [][]string{append([]string{"text"}, needsTarget...)}, Example: `{"op": "wait_for_gone", "text": "Loading"}`,
		}},
		{effect: Reads, traits: Decidable | Waits, Def: spec.Def{
			Name: "wait_for_text", Doc: "Waits until the page shows some text, in any letter case, for 8 s by default.",
			Fields: []spec.Field{{Name: "text", Type: spec.NonEmpty, Doc: "The text."}},
			Needs:  [][]string{{"text"}}, Example: `{"op": "wait_for_text", "text": "Saved"}`,
		}},
		{effect: Reads, traits: Waits, Def: spec.Def{
			Name: "wait_for_url", Doc: "Waits until the address matches, for 8 s by default.",
			Fields: []spec.Field{{Name: "text", Aliases: []string{"pattern", "url"}, Type: spec.NonEmpty, Doc: "A part of the address, or a glob over all of it."}},
			Needs:  [][]string{{"text"}}, Example: `{"op": "wait_for_url", "pattern": "*/orders/*"}`,
		}},
		{effect: Reads, traits: Decidable | Waits, Def: spec.Def{
			Name: "wait_for_load", Doc: "Waits for the page's load event, for 20 s by default.", Example: `{"op": "wait_for_load"}`,
		}},
		{effect: Reads, traits: Waits, Def: spec.Def{
			Name: "wait_for_network", Doc: "Waits until no request has been in flight for a while, for 8 s by default.",
			Fields:  []spec.Field{{Name: "ms", Type: spec.Int(0, 15_000), Doc: "How long the quiet must last. Default: 500."}},
			Example: `{"op": "wait_for_network"}`,
		}},
	}
}
