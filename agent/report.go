package agent

import (
	"context"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"jev/act"
	"jev/act/toolbox"
	"jev/internal/placeholder"
	"jev/internal/secret"
	"jev/observe"
)

const (
	maxReportSteps   = 500
	maxReportRecords = 1000
	// lastLookLimit bounds what a report adds to the time of a call that has failed.
	lastLookLimit = 2 * time.Second
)

// Report is what may be kept of a call that has ended. It is bounded, and holds no secret.
type Report struct {
	// What is the goal, or the macro's name.
	What    string    `json:"what"`
	Started time.Time `json:"started"`
	Result
	// EarlierSteps were left out, to make room for the last ones.
	EarlierSteps int `json:"earlier_steps,omitempty"`
	// Table and Picture, a JPEG, show the page that a call which is not done ended on.
	Table   string `json:"table,omitempty"`
	Picture []byte `json:"-"`
}

// Report makes the report of the session's last call.
func (s *Session) Report(ctx context.Context, what string, result Result) Report {
	s.mu.Lock()
	defer s.mu.Unlock()
	report := Report{Started: time.Now().Add(-time.Duration(result.MS) * time.Millisecond), Result: result}
	if result.Status != Done && s.tabs.Address() != "" {
		s.lastLook(ctx, &report)
	}
	report.What, report.URL, report.Error = s.keptText(what), s.keptText(result.URL), s.keptError(result.Error)
	// A page without a title goes by its address.
	report.Title = s.keptText(result.Title)
	if s.maySpellSecret(what) {
		report.What = "(a goal that may hold a secret)"
		// A decider's reason may quote the goal.
		if report.Error != nil && result.Pending == nil {
			report.Error.Message, report.Error.Hint = "left out with the goal", "give a secret with --secret, and name it as {{NAME}}"
		}
	}
	report.EarlierSteps = max(0, len(result.Steps)-maxReportSteps)
	report.Steps, report.Checks = slices.Clone(result.Steps[report.EarlierSteps:]), slices.Clone(result.Checks)
	for i := range report.Steps {
		step := &report.Steps[i]
		step.Name, step.Within = s.keptText(step.Name), s.keptText(step.Within)
		if step.Value != nil {
			step.Value = new(s.keptText(*step.Value))
		}
		step.Output, step.Error = s.keptText(step.Output), s.keptError(step.Error)
		step.Receipt = cleanReceipt(step.Receipt, s.keptText)
	}
	report.Outputs, report.Records = s.keptRecord(result.Outputs), nil
	for _, record := range result.Records[:min(len(result.Records), maxReportRecords)] {
		report.Records = append(report.Records, s.keptRecord(record))
	}
	for i := range report.Checks {
		report.Checks[i].Detail = s.keptText(report.Checks[i].Detail)
	}
	// These hold the values that were typed, or were about to be.
	report.Saved, report.Approved = nil, nil
	for _, glob := range result.Approved {
		report.Approved = append(report.Approved, s.keptText(glob))
	}
	if result.Pending != nil {
		report.Pending = new(*result.Pending)
		report.Pending.Op = act.Op{Op: result.Pending.Op.Op}
		report.Pending.Name, report.Pending.Reason = s.keptText(result.Pending.Name), s.keptText(result.Pending.Reason)
	}
	return report
}

func (s *Session) lastLook(ctx context.Context, report *Report) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastLookLimit)
	defer cancel()
	snap, err := s.read(ctx, observe.Query{})
	if err != nil {
		return
	}
	report.Table = withoutTokens(s.redact(snap).Delta(nil, observe.View{Budget: observe.DefaultBudget}))
	picture, _ := s.toolbox.Picture(ctx, nil)
	report.Picture = picture.JPEG
}

// maySpellSecret is true of a goal that speaks of a password or the like with no placeholder beside it.
// The vault knows such a one only once it has been typed.
func (s *Session) maySpellSecret(goal string) bool {
	words := strings.Fields(goal)
	for i := range words {
		// As the label of a field, these words would be judged by the gate.
		label := observe.Element{Role: "textbox", Name: strings.Join(words[i:min(len(words), i+2)], " "), Field: &observe.Field{}}
		around := strings.Join(words[max(0, i-3):min(len(words), i+4)], " ")
		if len(words) > 1 && s.browser.gate.SecretField(&label) && len(placeholder.Names(around)) == 0 {
			return true
		}
	}
	return false
}

// A query, a fragment or a path may hold a site's own token, which the vault does not know.
var addressWithQuery = regexp.MustCompile(`(https?://[^\s"?#]*)[?#][^\s"]+`)

func withoutTokens(text string) string {
	return secret.HidePathTokens(addressWithQuery.ReplaceAllString(text, "$1?…"))
}

// keptText scrubs again, since a later step may have made a secret of it.
func (s *Session) keptText(text string) string {
	return observe.Clip(withoutTokens(s.vault.Scrub(text)), maxMessage)
}

func (s *Session) keptRecord(record act.Record) (kept act.Record) {
	for _, cell := range record {
		kept = append(kept, act.Cell{Name: cell.Name, Text: s.keptText(cell.Text)})
	}
	return kept
}

func (s *Session) keptError(cause *Error) *Error {
	if cause == nil {
		return nil
	}
	return &Error{Code: cause.Code, Message: s.keptText(cause.Message), Hint: s.keptText(cause.Hint)}
}

// WriteHTML writes the report as one self-contained page, like a trace with no picture but the last.
func (r Report) WriteHTML(w io.Writer) error {
	page := tracePage{Result: r.Result, Goal: r.What, Started: r.Started, Last: toolbox.Picture{JPEG: r.Picture}, Table: r.Table, Brief: true}
	for i, step := range r.Steps {
		page.Entries = append(page.Entries, traceEntry{Step: &tracedStep{Step: step, Number: r.EarlierSteps + i + 1}})
	}
	return page.write(w, func(text string) string { return text })
}
