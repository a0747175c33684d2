package observe

import "slices"

// RoleTrait is a fact about a role. Code asks for traits, and keeps no lists of roles of its own.
type RoleTrait uint

// The traits.
const (
	// Acts controls do something when they are pressed.
	Acts RoleTrait = 1 << iota
	// TakesText controls may be typed into.
	TakesText
	// HasOptions controls offer a list to choose from.
	HasOptions
	// IsOption controls may be an entry of such a list.
	IsOption
	// Flips controls turn on and off, and Excludes controls turn on and turn the others off.
	Flips
	Excludes
	// NamesItself controls are called by the thing that they stand for, and not by what they do to it.
	NamesItself

	// opensChooser and isEntry only make roles similar.
	opensChooser
	isEntry
)

type roleFacts struct {
	// code is how the table prints the role, if not in full.
	code   string
	traits RoleTrait
}

var roles = map[string]roleFacts{
	"button":           {"btn", Acts | opensChooser},
	"link":             {"lnk", Acts},
	"clickable":        {"clk", Acts | opensChooser | isEntry},
	"menuitem":         {"mi", Acts | IsOption | NamesItself | isEntry},
	"tab":              {"", NamesItself},
	"option":           {"opt", IsOption | NamesItself | isEntry},
	"treeitem":         {"tree", IsOption | NamesItself | isEntry},
	"row":              {"", NamesItself},
	"gridcell":         {"cell", IsOption},
	"textbox":          {"inp", TakesText},
	"searchbox":        {"srch", TakesText},
	"spinbutton":       {"spin", TakesText},
	"combobox":         {"cmb", TakesText | HasOptions},
	"listbox":          {"list", HasOptions},
	"slider":           {"sld", 0},
	"file":             {"", opensChooser},
	"checkbox":         {"chk", Flips},
	"switch":           {"sw", Flips},
	"menuitemcheckbox": {"mic", Flips | IsOption},
	"radio":            {"rad", Excludes | IsOption},
	"menuitemradio":    {"mir", Excludes | IsOption},
}

// RoleIs reports whether a role has any of the traits.
func RoleIs(role string, traits RoleTrait) bool { return roles[role].traits&traits != 0 }

// SimilarRoles reports whether a person would use controls of both roles the same way.
func SimilarRoles(a, b string) bool {
	const uses = Acts | TakesText | HasOptions | Flips | Excludes | opensChooser | isEntry
	// A tab is pressed like a link, though it sends nothing.
	isTabAndAction := slices.Contains([]string{a, b}, "tab") && (RoleIs(a, Acts) || RoleIs(b, Acts))
	return a == b || roles[a].traits&roles[b].traits&uses != 0 || isTabAndAction
}
