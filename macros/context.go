package macros

import "jev/observe"

// Context is what a person would have read around a target when it was recorded.
type Context struct {
	// Naming is the observe.Naming that named the target; 0 stands for 1.
	Naming int `json:"naming,omitempty"`
	// Names are the target's name and then its others, if it had any. They count only while the step has the first.
	Names []string `json:"names,omitempty"`
	// Record is the row, list item or card that the target belonged to.
	Record *Record `json:"record,omitempty"`
	// Region is "dialog", "chrome" for a site's header, navigation or footer, or empty.
	Region string `json:"region,omitempty"`
	// Title is the page's first heading.
	Title string `json:"title,omitempty"`
	// Labels name the enclosing groups, sections and dialog, innermost first.
	Labels []string `json:"labels,omitempty"`
	// Text is that of the target's row, card or dialog, cell by cell.
	Text []string `json:"text,omitempty"`
	// Keys say which row or section it was. Each must be there again.
	Keys []string `json:"keys,omitempty"`
	// Others are controls, as "role name", that resembled the target and so can never stand in for it.
	Others []string `json:"others,omitempty"`
	// Row is set when the target belonged to a row or card.
	Row bool `json:"row,omitempty"`
	// Twins is set when other controls had the same role and name.
	Twins bool `json:"twins,omitempty"`
	// Verbatim is set when only a time, status or slight word told the keys from a twin's.
	Verbatim bool `json:"verbatim,omitempty"`
	// Varies is set when a param led to this place, so its headings change with the values.
	Varies bool `json:"varies,omitempty"`
	// OnSite is set for a link that did not lead to another site.
	OnSite bool `json:"on_site,omitempty"`
	// Unplaced is set when no text around the target is kept, as in a loop, where it differs each time.
	Unplaced bool `json:"unplaced,omitempty"`
	// Words is the context of a jev-ultrafast-mcp macro: a row as one line.
	Words string `json:"words,omitempty"`
}

// Record says which record a target belonged to.
type Record struct {
	// List is the label or heading of its table or list.
	List string `json:"list,omitempty"`
	// Keys are the cells that tell it from all others.
	Keys []observe.Key `json:"keys"`
	// Column is the one that the target stood in.
	Column string `json:"column,omitempty"`
}

// MapText returns a copy with change applied to each text.
func (c *Context) MapText(change func(string) string) *Context {
	if c == nil {
		return nil
	}
	mapped := *c
	mapped.Title, mapped.Words = change(c.Title), change(c.Words)
	for _, list := range []*[]string{&mapped.Names, &mapped.Labels, &mapped.Text, &mapped.Keys, &mapped.Others} {
		*list = mapEach(*list, change)
	}
	if c.Record != nil {
		mapped.Record = &Record{List: change(c.Record.List), Column: change(c.Record.Column)}
		for _, key := range c.Record.Keys {
			key.Column, key.Value = change(key.Column), change(key.Value)
			mapped.Record.Keys = append(mapped.Record.Keys, key)
		}
	}
	return &mapped
}

func mapEach(texts []string, change func(string) string) []string {
	var mapped []string
	for _, text := range texts {
		mapped = append(mapped, change(text))
	}
	return mapped
}
