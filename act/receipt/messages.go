package receipt

import (
	"slices"
	"strings"
	"unicode/utf8"

	"jev/act"
	"jev/internal/pagejs"
	"jev/observe"
)

// A text this long that the page held before is taken to be the same message.
const distinctiveLength = 16

// weighMessages returns all that is worth telling, those that refuse the op, and the errors among them.
func (f Facts) weighMessages() (all, refusing []act.Message, complaints []string) {
	said := slices.Clone(f.Said)
	for _, alert := range f.Alerts {
		said = append(said, pagejs.Said{Text: alert, Live: "alert", Floats: true})
	}
	var before []string
	if len(f.Said) > 0 {
		before = textBefore(f.Before)
	}
	for i, s := range said {
		isNative := i >= len(f.Said)
		if !isNative && f.stoodBefore(s, before) || s.Text == "invalid" && f.isExplained(s.Field) {
			continue
		}
		message := act.Message{Kind: "status", Text: s.Text}
		refuses := f.refuses(s)
		switch {
		case s.Invalid:
			message = act.Message{Kind: "invalid", Text: s.Field + ": " + s.Text}
		case isNative:
			message.Kind = "alert"
		case refuses || s.Style == "error" && !s.InRow && !s.InQuestion && !s.Embedded:
			message.Kind = "error"
		case s.Live == "" && !s.Floats && s.Style != "success" || s.InRow || s.InQuestion:
			continue
		}
		if refuses || !s.Gone && (s.Invalid || s.Field != "" && looksWrong(s)) {
			complaints = append(complaints, s.Text)
		}
		all = addMessage(all, message)
		if refuses {
			refusing = addMessage(refusing, message)
		}
	}
	for _, message := range f.Unanswered {
		all, refusing = addMessage(all, message), addMessage(refusing, message)
	}
	return all, refusing, complaints
}

// addMessage keeps the longer of two that say the same, as a field's message does with and without its name.
func addMessage(list []act.Message, message act.Message) []act.Message {
	for i, known := range list {
		if strings.HasSuffix(known.Text, message.Text) {
			return list
		}
		if strings.HasSuffix(message.Text, known.Text) {
			list[i] = message
			return list
		}
	}
	if len(list) == maxMessages {
		return list
	}
	return append(list, message)
}

func (f Facts) isExplained(field string) bool {
	return slices.ContainsFunc(f.Said, func(s pagejs.Said) bool { return s.Field == field && !s.Invalid && looksWrong(s) })
}

func looksWrong(s pagejs.Said) bool { return s.Style == "error" || s.Style == "" && s.Red }

// stoodBefore is true of a banner. An error that is given a second time is an answer again.
func (f Facts) stoodBefore(s pagejs.Said, before []string) bool {
	if s.Invalid || slices.Contains(f.Complaints, s.Text) {
		return false
	}
	text := observe.Letters(s.Text)
	if utf8.RuneCountInString(text) >= distinctiveLength && strings.Contains(strings.Join(before, ""), text) {
		return true
	}
	return slices.Contains(before, text) || slices.Contains(f.Banners, s.Text)
}

// textBefore lists the page's lines, their pieces, and all of it without the buttons.
func textBefore(snap *observe.Snapshot) (lines []string) {
	if snap == nil {
		return nil
	}
	var pieces []string
	var prose strings.Builder
	for _, piece := range snap.Text {
		letters := observe.Letters(piece.Text)
		// A message is read without its buttons.
		if !piece.InControl || piece.InLink {
			prose.WriteString(letters)
		}
		if piece.StartsLine || lines == nil {
			lines = append(lines, "")
		}
		pieces = append(pieces, letters)
		lines[len(lines)-1] += letters
	}
	return append(append(lines, pieces...), prose.String())
}

// refuses decides whether a new message says no to the op.
func (f Facts) refuses(s pagejs.Said) bool {
	isData := s.InRow && s.Field == "" && s.Live == "" && !s.Floats
	wasReplaced := s.Gone && !s.Floats
	switch {
	case s.Style == "success" || isData || wasReplaced:
		return false
	case f.Traffic.Wrote():
		return f.refusesWrite(s)
	case f.NewDocument:
		// A form sent by GET is answered as any other. A link may lead to a page about errors.
		return f.FormSent && s.Style == "error" && !f.movedOn() && (s.Field != "" || s.Live == "alert")
	case f.Sends:
		return f.refusesUnsent(s)
	}
	// A tick or a choice that is refused gets an alert.
	return s.Live == "alert" && s.Field == "" && s.Floats && f.toneOf(s.Text) == failure
}

// movedOn reports whether the site has sent the browser to another page, as most do once a form is taken.
func (f Facts) movedOn() bool {
	isDirectAnswer := f.NewDocument && f.Traffic.Wrote() && len(f.Traffic.page) == 1 && f.Traffic.page[0].Method != "GET"
	return !isDirectAnswer && pathOf(f.To) != pathOf(f.From)
}

// refusesUnsent judges the page's own validation.
func (f Facts) refusesUnsent(s pagejs.Said) bool {
	tone := f.toneOf(s.Text)
	isBesideField := s.Field != "" && f.FormSent
	switch {
	case s.InQuestion || tone == success || f.movedOn() && !s.Floats:
		return false
	case s.Invalid:
		return f.FormSent && !f.Cleared
	case s.Embedded && !isBesideField:
		return false
	case s.Style == "error":
		return !f.Cleared || tone == failure
	case s.Red && !s.Floats && (isBesideField || s.Live == "alert"):
		return !f.Cleared
	case s.Red || s.Live == "alert" || s.Style == "warning":
		return tone == failure || f.FormSent && f.FocusOnField && !f.Cleared && !f.Traffic.asked
	}
	return s.Live != "" && f.FormSent && !f.Traffic.asked && tone == failure
}

// refusesWrite judges what came with the answer to a write, which may have had a good status.
func (f Facts) refusesWrite(s pagejs.Said) bool {
	tone := f.toneOf(s.Text)
	isNewPage := f.NewDocument || f.Traffic.LoadedFrame()
	formIsDone := f.movedOn() || f.Cleared
	cameBack := isNewPage && f.Sends && !f.Traffic.Redirected() && f.ByDefaultButton
	switch {
	case tone == success || s.InQuestion && f.Traffic.Accepted() && tone != failure:
		return false
	case s.Invalid || s.Field != "" && looksWrong(s):
		// A form that is emptied after success may mark its required fields. Typing is not refused by a hint beside it.
		return !formIsDone && (f.Sends || !f.Traffic.Accepted())
	case s.Embedded && !isNewPage && f.movedOn():
		return false
	case s.Style == "error":
		return tone == failure || isNewPage || !formIsDone && f.Sends
	case s.Style == "warning":
		return f.Sends && (cameBack && f.FormSent || tone == failure && !formIsDone && f.ByDefaultButton)
	case s.Red && s.Live == "alert" && !s.Floats:
		return tone == failure || !formIsDone
	case s.Live == "alert" || s.Heading || s.Red && (s.Floats || isNewPage):
		return tone == failure
	}
	return tone == failure && !formIsDone && (s.Live != "" || s.Floats || cameBack)
}

// Suspects lists the errors on a page that a write was redirected to. Each is a flash message or a standing banner.
func (f Facts) Suspects() (texts []string) {
	if !f.NewDocument || !f.movedOn() || !f.Traffic.Accepted() {
		return nil
	}
	for _, s := range f.Said {
		if !s.Heading && f.refuses(s) {
			texts = append(texts, s.Text)
		}
	}
	return texts
}
