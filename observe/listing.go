package observe

// Listing is the table as JSON.
type Listing struct {
	URL      string          `json:"url"`
	Title    string          `json:"title"`
	Elements []ListedElement `json:"elements"`
	Text     string          `json:"text,omitempty"`
	// Omitted counts the elements that the budget left out.
	Omitted int `json:"omitted"`
}

// ListedElement is one row of a Listing.
type ListedElement struct {
	Ref      string `json:"ref"`
	Role     string `json:"role"`
	Name     string `json:"name"`
	Value    string `json:"value"`
	Editable bool   `json:"editable"`
	Occluded bool   `json:"occluded"`
	Disabled bool   `json:"disabled"`
	// Checked is nil for what has no on and off.
	Checked *bool    `json:"checked"`
	Current bool     `json:"current"`
	Options []Option `json:"options,omitempty"`
	Context string   `json:"context"`
	Href    string   `json:"href,omitempty"`
}

// Listing returns what Table would print for this view.
func (s *Snapshot) Listing(view View) Listing {
	shown := s.fit(view, 0)
	listing := Listing{URL: s.URL, Title: s.Title, Elements: []ListedElement{}, Text: shown.text, Omitted: shown.elementsLeft}
	for _, i := range shown.elements {
		el := &s.Elements[i]
		listed := ListedElement{
			Ref: el.Ref, Role: el.Role, Name: el.Name, Value: el.Value, Editable: el.Editable, Occluded: el.Covered,
			Disabled: el.Disabled, Current: el.Current, Context: el.Context, Href: el.Href,
		}
		if el.Checkable {
			listed.Checked = new(el.Checked)
		}
		if el.Field != nil {
			listed.Options = el.Field.Options
		}
		listing.Elements = append(listing.Elements, listed)
	}
	return listing
}
