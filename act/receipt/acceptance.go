package receipt

import (
	"slices"
	"strings"
	"unicode"

	"jev/act"
	"jev/internal/fault"
	"jev/observe"
)

// The parts of act.Acceptance.Page that stand for more than themselves.
const (
	samePage = "."
	anyID    = ":id"
	anyName  = "*"
)

// Remember returns what a replay must see again, or nil. Values are what the run typed or was given.
func Remember(from, to string, values []string) *act.Acceptance {
	if pathOf(from) == pathOf(to) {
		return &act.Acceptance{Write: true, Page: samePage}
	}
	parts := partsOf(to)
	for i, part := range parts {
		holds := func(value string) bool {
			value = observe.Letters(value)
			return value != "" && (value == observe.Letters(part) || len(value) > 2 && strings.Contains(observe.Letters(part), value))
		}
		switch {
		case slices.ContainsFunc(values, holds):
			parts[i] = anyName
		case isID(part):
			parts[i] = anyID
		}
	}
	return &act.Acceptance{Write: true, Page: "/" + strings.Join(parts, "/")}
}

func partsOf(address string) []string {
	return strings.FieldsFunc(pathOf(address), func(r rune) bool { return r == '/' })
}

// isID is true of a number and of a code that a site made up.
func isID(part string) bool {
	mixesCase := len(part) >= 8 && strings.ContainsFunc(part[1:], unicode.IsUpper) && !strings.ContainsAny(part, ".:")
	return strings.ContainsFunc(part, unicode.IsDigit) || mixesCase
}

// LandedAsRecorded reports whether a press led to the kind of page that it did when it was recorded.
func LandedAsRecorded(recorded act.Acceptance, from, to string) bool {
	switch stayed := pathOf(from) == pathOf(to); {
	case recorded.Page == "":
		return true
	case recorded.Page == samePage:
		return stayed
	case stayed && !strings.Contains(recorded.Page, anyName):
		return false
	}
	before, got := partsOf(from), partsOf(to)
	want := strings.FieldsFunc(recorded.Page, func(r rune) bool { return r == '/' })
	// The site may be mounted under another prefix than it was.
	extra := len(got) - len(want)
	if extra < 0 || extra > len(before) || !slices.Equal(got[:extra], before[:extra]) || extra > 0 && len(want) == 0 {
		return false
	}
	for i, part := range got[extra:] {
		at := extra + i
		// What the two pages share, such as a project's name, may differ from run to run.
		isShared := at < len(before) && part == before[at] && pathOf(from) != pathOf(to) && isWithinOwner(i, want)
		if want[i] != part && want[i] != anyName && (want[i] != anyID || !isID(part)) && !isShared {
			return false
		}
	}
	return true
}

// isWithinOwner is false of a last part that should be an id: a list is not the page of one of its items.
func isWithinOwner(i int, want []string) bool { return i < len(want)-1 || want[i] != anyID }

// Hold returns the refusal of a replayed press that did not get the answer that it got when recorded.
func Hold(recorded act.Acceptance, wrote bool, from, to string, receipt *act.Receipt) *fault.Error {
	var what string
	switch {
	case recorded.Write && !wrote:
		what = "when this was recorded the site accepted a write, and now it got none"
	case !LandedAsRecorded(recorded, from, to):
		what = "it led to " + pathOf(to) + ", and when recorded to " + recorded.Page
		if recorded.Page == samePage {
			what = "it led to " + pathOf(to) + ", and when recorded it stayed on its page"
		}
	default:
		return nil
	}
	if receipt != nil && receipt.Messages != nil {
		what += `; the page says "` + receipt.Messages[0].Text + `"`
	}
	return fault.New(fault.Refused, "the site did not accept it: %s", what).
		WithHint(`look at the site before you run it again; if the site has changed, record the macro anew or remove the step's "accepted"`)
}
