package observe

import "slices"

// Scrubber hides secrets.
type Scrubber interface {
	Scrub(text string) string
	// ScrubRun also hides one that is spread over several of the texts.
	ScrubRun(texts []string)
}

// Redacted returns a copy in which the scrubber has rewritten every string that came from the page.
func (s *Snapshot) Redacted(scrubber Scrubber) *Snapshot {
	out := *s
	each := func(texts ...*string) {
		for _, text := range texts {
			if *text != "" {
				*text = scrubber.Scrub(*text)
			}
		}
	}
	each(&out.URL, &out.Title)
	out.Elements, out.Text, out.scopes = slices.Clone(s.Elements), slices.Clone(s.Text), slices.Clone(s.scopes)
	out.Dialogs, out.Messages = slices.Clone(s.Dialogs), slices.Clone(s.Messages)
	out.Frames, out.Notes = slices.Clone(s.Frames), slices.Clone(s.Notes)
	for i := range out.Elements {
		el := &out.Elements[i]
		el.Context = ""
		each(&el.Name, &el.Alias, &el.Former, &el.Value, &el.Href)
		if el.Field == nil {
			continue
		}
		el.Field = new(*el.Field)
		each(&el.Field.Placeholder, &el.Field.Hints, &el.Field.Group, &el.Field.Invalid)
		el.Field.Options = slices.Clone(el.Field.Options)
		for j := range el.Field.Options {
			each(&el.Field.Options[j].Label, &el.Field.Options[j].Value)
		}
		if el.Field.Secret && el.Value != "" {
			el.Value = Hidden
		}
	}
	texts := make([]string, len(s.Text))
	for i, piece := range s.Text {
		texts[i] = piece.Text
	}
	scrubber.ScrubRun(texts)
	for i, text := range texts {
		out.Text[i].Text = text
	}
	for i := range out.scopes {
		each(&out.scopes[i].label)
	}
	out.drawn = slices.Clone(s.drawn)
	for i := range out.drawn {
		each(&out.drawn[i].Label)
	}
	for i := range out.Dialogs {
		each(&out.Dialogs[i].Name)
	}
	for i := range out.Messages {
		each(&out.Messages[i].Text)
	}
	for _, texts := range [][]string{out.Frames, out.Notes} {
		for i := range texts {
			each(&texts[i])
		}
	}
	if s.Prompt != nil {
		out.Prompt = new(*s.Prompt)
		each(&out.Prompt.Message, &out.Prompt.Default)
	}
	// Contexts are cut short, and half a secret would not be recognised.
	out.interpret()
	return &out
}
