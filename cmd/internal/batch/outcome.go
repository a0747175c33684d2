package batch

import (
	"fmt"
	"strings"

	"jev/act"
	"jev/agent"
	"jev/internal/fault"
)

// The statuses of a row. All but Unknown are those of any result.
const (
	Done        = "done"
	Failed      = "failed"
	Waiting     = "needs_confirmation"
	Unavailable = "unavailable"
	// Unknown is a row that was cut off after input was sent. The site may or may not have it.
	Unknown = "unknown"
)

// Row is one replay to do.
type Row struct {
	// Key identifies it in the progress file, wherever it stands in the file.
	Key    string            `json:"key"`
	Number int               `json:"row"`
	Params map[string]string `json:"params"`
	// Secrets are the row's own. They are never encoded.
	Secrets map[string]string `json:"-"`
}

// Outcome is what became of a row: one line of the results.
type Outcome struct {
	Row    int               `json:"row"`
	Status string            `json:"status"`
	Params map[string]string `json:"params,omitempty"`
	// Verified is null when the macro has no checks.
	Verified *bool `json:"verified"`
	// Proof is what stands behind a row that is done.
	Proof agent.Proof `json:"proof,omitempty"`
	// InputSent is set once anything was typed, chosen or pressed, unless a sign-in page came before any write.
	InputSent bool         `json:"input_sent"`
	URL       string       `json:"url,omitempty"`
	MS        int64        `json:"ms"`
	Error     *fault.Error `json:"error,omitempty"`
	// Output is what the steps that read or download returned.
	Output string `json:"output,omitempty"`
	// Outputs are the values that a flow kept, and Records what it emitted.
	Outputs act.Record   `json:"outputs,omitempty"`
	Records []act.Record `json:"records,omitempty"`
	Pending *Pending     `json:"pending,omitempty"`
	// Trace is the file that shows a failed row's steps.
	Trace string `json:"trace,omitempty"`
}

func (o Outcome) hasCode(code string) bool { return o.Error != nil && o.Error.Code == code }

// Withdrawn reports whether the row was stopped before it began, and so is still to be run.
func (o Outcome) Withdrawn() bool { return !o.InputSent && o.hasCode(fault.Canceled) }

// Pending is the op before which a row waits.
type Pending struct {
	Name    string `json:"name"`
	Reason  string `json:"reason"`
	Context string `json:"context"`
	// Pressed is set when an earlier step pressed something, which starting the row again would repeat.
	Pressed bool `json:"pressed_before"`
}

// CutOff is the outcome of a row that was lost after input was sent.
func CutOff(cause string) Outcome {
	return Outcome{Status: Unknown, InputSent: true, Error: fault.New(fault.Canceled, "cut off after input was sent: %s", cause).
		WithHint("look for this row on the site; if it is not there, run again with --retry unknown")}
}

// Streak returns how many rows have failed one after another, given the count before this one.
func (o Outcome) Streak(before int) int {
	switch o.Status {
	case Done:
		return 0
	case Waiting:
		return before
	}
	return before + 1
}

// Tally counts the rows of a file by their status.
type Tally struct {
	Rows    int `json:"rows"`
	Done    int `json:"done"`
	Failed  int `json:"failed"`
	Waiting int `json:"needs_confirmation"`
	Unknown int `json:"unknown"`
	// Remaining have not run. Earlier were settled by an earlier run, and are counted under their status too.
	Remaining int `json:"remaining"`
	Earlier   int `json:"earlier"`
}

// Count moves one of the remaining rows to its status. A row that met a sign-in page is untouched, and remains.
func (t *Tally) Count(outcome Outcome) {
	if outcome.hasCode(fault.SignedOut) && !outcome.InputSent {
		return
	}
	t.Remaining--
	switch outcome.Status {
	case Done:
		t.Done++
	case Waiting:
		t.Waiting++
	case Unknown:
		t.Unknown++
	default:
		t.Failed++
	}
}

// Add counts another file's rows in.
func (t *Tally) Add(other Tally) {
	t.Rows, t.Done, t.Failed = t.Rows+other.Rows, t.Done+other.Done, t.Failed+other.Failed
	t.Waiting, t.Unknown, t.Remaining = t.Waiting+other.Waiting, t.Unknown+other.Unknown, t.Remaining+other.Remaining
}

func (t Tally) String() string {
	parts := []string{fmt.Sprintf("%d of %d rows done", t.Done, t.Rows)}
	for _, part := range []struct {
		count int
		words string
	}{{t.Failed, "failed"}, {t.Unknown, "unknown"}, {t.Waiting, "waiting for approval"}, {t.Remaining, "to go"}} {
		if part.count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", part.count, part.words))
		}
	}
	return strings.Join(parts, ", ")
}
