package observe

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
)

// DefaultBudget is the size of an observation, in tokens, unless the caller names another.
const DefaultBudget = 4000

// View says how to print a snapshot.
type View struct {
	// Budget is about how many tokens to print; 0 prints everything.
	Budget int
	// Number is the observation's number in its session.
	Number int
	NoText bool
	// MaxOptions is how many of a select's options to show. The default is 8, or all with no budget.
	MaxOptions int
	// MaxElements and MaxText, if not 0, cap the rows and the characters of text.
	MaxElements, MaxText int
}

func (v View) maxOptions() int {
	if v.Budget == 0 {
		return cmp.Or(v.MaxOptions, 1<<30)
	}
	return cmp.Or(v.MaxOptions, 8)
}

// lines collects output. Page text passes through it, so it cannot forge a line.
type lines struct{ strings.Builder }

func (l *lines) add(parts ...string) {
	if l.Len() > 0 {
		l.WriteByte('\n')
	}
	for _, part := range parts {
		l.WriteString(Printable(part))
	}
}

// usualRowLength is in bytes. A huge table that outgrows its buffer is copied many times.
const usualRowLength = 56

// Table prints the snapshot: what is in dialogs and on screen first, as far as the budget goes.
func (s *Snapshot) Table(view View) string {
	var out lines
	s.writeHeader(&out, "obs", view)
	shown := s.fit(view, estimateTokens(out.String()))
	out.Grow(len(shown.elements)*usualRowLength + len(shown.text))
	context := ""
	for _, i := range shown.elements {
		el := &s.Elements[i]
		switch row := el.row(view.maxOptions()); el.Context {
		case "":
			out.add(row)
		case context:
			out.add(row, "  @^")
		default:
			out.add(row, "  @", el.Context)
		}
		context = el.Context
	}
	if shown.text != "" {
		out.add("text:")
		out.add(shown.text)
	}
	if shown.elementsLeft+shown.charactersLeft > 0 {
		out.add(fmt.Sprintf("… left out: %d controls, %d characters of text. Scroll, name a control to use it, or set the budget to 0 for everything.",
			shown.elementsLeft, shown.charactersLeft))
	}
	return out.String()
}

// Reachable counts the controls that are on screen and not covered.
func (s *Snapshot) Reachable() int {
	return len(s.indexes(func(el *Element) bool { return !el.Offscreen && !el.Covered }))
}

const maxNotices = 8

func (s *Snapshot) writeHeader(out *lines, kind string, view View) {
	out.add(fmt.Sprintf("[%s#%d] %s  %q  scroll=%d/%d  reachable=%d/%d", kind, max(1, view.Number),
		Clip(s.URL, 300), Clip(s.Title, maxShownName), s.ScrollY, s.ScrollMax, s.Reachable(), len(s.Elements)))
	var notices []string
	if s.Prompt != nil {
		notices = append(notices, fmt.Sprintf("%s open: %q (answer it with a dialog op)", s.Prompt.Kind, Clip(s.Prompt.Message, maxShownValue)))
	}
	for _, dialog := range s.Dialogs {
		notice := "dialog open: " + Clip(dialog.Name, maxShownName)
		if dialog.Modal {
			notice += " [modal]"
		}
		notices = append(notices, notice)
	}
	notices = append(notices, s.Notes...)
	for _, message := range s.Messages {
		notices = append(notices, message.Kind+": "+message.Text)
	}
	for _, frame := range s.Frames {
		if host := hostOf(frame); host != "" && host != hostOf(s.URL) {
			notices = append(notices, "cross-origin frame (its controls are listed): "+host)
		}
	}
	for _, notice := range notices[:min(len(notices), maxNotices)] {
		out.add("  ! ", Clip(notice, 300))
	}
}

func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Host
}
