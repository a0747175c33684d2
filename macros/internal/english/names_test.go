package english_test

import (
	"testing"

	"jev/macros/internal/english"
)

func TestCompareNames(t *testing.T) {
	for _, c := range []struct {
		recorded, live string
		field          bool
		want           english.Likeness
	}{
		{"Save", " SAVE… ", false, english.Same},
		{"Name:", "Name *", true, english.Same},
		{"Inbox (3)", "Inbox (12)", false, english.Recounted},
		{"Issues 4", "Issues 19", false, english.Recounted},
		{"Save", "Save changes", false, english.Reworded},
		{"Save", "Save profile", false, english.Reworded},
		{"Log in", "Sign in", false, english.Reworded},
		{"Email", "Enter your e-mail address", true, english.Reworded},
		{"Tag", "Tags", true, english.Reworded},
		{"Delete file", "Delete files", false, english.Unlike},
		{"Save", "Save as draft", false, english.Unlike},
		{"Delete (3)", "Delete (300)", false, english.Unlike},
		{"Page 2", "Page 3", false, english.Unlike},
		{"Move ↑", "Move ↓", false, english.Unlike},
		{"Follow", "Unfollow", false, english.Unlike},
		{"Speichern", "Alle speichern", false, english.Unlike},
	} {
		if got := english.NewName(c.recorded, c.field, []string{"Profile"}).Compare(c.live); got != c.want {
			t.Errorf("%q against %q: got %d, want %d", c.live, c.recorded, got, c.want)
		}
	}
}

func TestChangedHeadings(t *testing.T) {
	for pair, want := range map[[2]string]english.Change{
		{"Your orders", "Orders"}:                  english.Unchanged,
		{"Agenda for 3 June", "Agenda for 4 June"}: english.Unchanged,
		{"Members", "Team members"}:                english.Extended,
		{"Monthly figures", "Analytics"}:           english.Rewritten,
		{"Home address", "Work address"}:           english.Contrary,
		{"Invoice 1041", "Invoice 1047"}:           english.Contrary,
	} {
		if got := english.Changed(pair[0], pair[1]); got != want {
			t.Errorf("%q: got %d, want %d", pair, got, want)
		}
	}
}

func TestACountIsToldFromANumberThatIdentifies(t *testing.T) {
	for text, counts := range map[string]bool{
		"0 of 4 selected": true, "Titles 1 to 3 of 300": true, "Showing 120 results": true, "Zeige 1 bis 10 von 57": true,
		"Invoice 1041": false, "Order #77": false, "Ticket T-204, 3 replies": false,
	} {
		if got := english.WithoutCounts(text) != text; got != counts {
			t.Errorf("%q counts: %v", text, got)
		}
	}
}
