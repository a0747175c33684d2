package describe

import (
	"slices"

	"jev/observe"
)

// DrawnList is the options on show of a list that a script draws.
type DrawnList struct {
	// Target is what a select op must name: the open combobox, or else the list's label, since a list has no ref.
	Target  observe.Target
	Options []*observe.Element
}

// DrawnLists groups a page's options by their list. It returns none while a field shows suggestions.
func DrawnLists(page *observe.Snapshot) []DrawnList {
	open := page.Within("", func(el *observe.Element) bool { return el.Role == "combobox" && el.Expanded })
	if len(open) > 1 || len(open) == 1 && open[0].Editable {
		return nil
	}
	var lists []DrawnList
	for _, el := range page.Within("", func(el *observe.Element) bool { return el.Role == "option" && !el.Covered }) {
		target := observe.Target{Role: "listbox"}
		if labels := page.Surroundings(el).Labels; labels != nil {
			target.Name = labels[0]
		}
		at := slices.IndexFunc(lists, func(list DrawnList) bool { return list.Target == target })
		if at < 0 {
			at, lists = len(lists), append(lists, DrawnList{Target: target})
		}
		lists[at].Options = append(lists[at].Options, el)
	}
	if len(open) == 1 && len(lists) == 1 {
		lists[0].Target = observe.Target{Ref: open[0].Ref}
	}
	return lists
}
