package runner

import (
	"context"
	"slices"
	"time"

	"jev/act/receipt"
	"jev/internal/browser"
	"jev/internal/pagejs"
	"jev/observe"
)

// memory is what a runner carries from one op to the next in order to judge them.
type memory struct {
	on          document
	judgedUntil time.Time
	// told is what the page has said about writes that are not yet judged.
	told []pagejs.Write
	// awaitsWrite is set while a write has no answer, and owing is a frame that has put one off.
	awaitsWrite bool
	owing       *pagejs.Frame
	// complaints are the errors that the page has shown since a write was last accepted, and refusedBy the control that drew one.
	complaints []string
	refusedBy  string
	// lastSaid is what the last input brought, and lastFrame where.
	lastSaid  []pagejs.Said
	lastFrame *pagejs.Frame
	// asked is the address that the current page came in place of, if it did.
	asked string
}

// document tells one loaded page from the next.
type document struct {
	page        *observe.Page
	navigations int
}

func (s *Step) document() document { return document{s.Page, s.Tracker().State().Navigations} }

// remember keeps what the next receipt needs.
func (r *Runner) remember(s *Step, f receipt.Facts, verdict receipt.Verdict) {
	r.lastSaid, r.on = f.Said, s.document()
	r.awaitsWrite = f.Traffic.Awaited() != nil
	if r.awaitsWrite {
		r.judgedUntil = s.evidence.began
	} else {
		r.judgedUntil, r.told = time.Now(), nil
	}
	wasTaken := verdict.Refusal == nil && f.Sends && f.Traffic.Accepted()
	if wasTaken || f.NewDocument {
		r.complaints, r.refusedBy, r.fields = nil, "", nil
	}
	if f.NewDocument {
		r.typing, r.owing, r.lastFrame, r.asked = nil, nil, nil, f.Traffic.RedirectedFrom()
	}
	for _, text := range verdict.Complaints {
		r.keepComplaint(text)
	}
	if verdict.Refusal != nil && s.Element != nil {
		r.refusedBy = s.Element.Ref
	}
}

func (r *Runner) keepComplaint(text string) {
	if !slices.Contains(r.complaints, text) {
		r.complaints = browser.KeepLatest(r.complaints, text, maxComplaints)
	}
}

// forgetPage is for an op that has opened another page.
func (r *Runner) forgetPage(asked string) {
	r.memory, r.fields, r.typing = memory{asked: asked}, nil, nil
}

// LastMessages returns what the last input made the page say, whether or not the page still shows it.
func (r *Runner) LastMessages(ctx context.Context) (messages []observe.Message) {
	said := r.lastSaid
	if r.lastFrame != nil {
		heard, _ := r.lastFrame.MessagesHeard(ctx)
		said = slices.Concat(said, heard)
	}
	for _, s := range said {
		message := observe.Message{Kind: "status", Text: s.Text}
		if s.Style == "error" || s.Live == "alert" && s.Style != "success" {
			message.Kind = "error"
		}
		isMessage := (s.Live != "" || s.Floats) && !s.InQuestion && !s.Invalid
		if isMessage && !receipt.IsProgress(s.Text) && !slices.Contains(messages, message) {
			messages = append(messages, message)
		}
	}
	return messages
}

// SignInPage says whether the current page asks for a sign-in, and whether it came in place of another address.
func (r *Runner) SignInPage(ctx context.Context) (is, instead bool) {
	page := r.tabs.Current()
	if page == nil {
		return false, false
	}
	address := r.tabs.Address()
	kind, err := pagejs.In(page.Tab.Top()).PageKind(ctx)
	if err != nil || !receipt.IsSignIn(kind, address) {
		return false, false
	}
	return true, r.asked != "" && !receipt.SamePage(r.asked, address) && !receipt.LeadsToSignIn(r.asked)
}
