// Package providers defines the decider: whatever chooses the next ops towards a goal.
//
// Only the names in docs/api.txt are promised; the rest are for jev's other packages.
package providers

import (
	"context"
	"encoding/json"
	"strings"

	"jev/act"
	"jev/observe"
)

// Decider chooses among what was observed. It never approves an op, sees a
// secret or verifies a result. One decider may serve several runs at once, so
// what it learns in a run goes into Decision.Memo.
type Decider interface {
	// Decide returns an error only when it cannot work at all; giving up is a Decision.
	Decide(ctx context.Context, request Request) (Decision, error)
}

// Preparer is a decider with work to do while the browser starts and the page loads.
type Preparer interface {
	// Prepare gets a request with no Page. Its Memo and Usage go to the first
	// Decide; it reports no failure, since Decide will meet the same one.
	Prepare(ctx context.Context, request Request) Decision
}

// Request is one moment of a run. Secrets are already scrubbed from all of it.
type Request struct {
	// Goal has its params filled in. Secrets stay as {{NAME}}.
	Goal   string
	Params map[string]string
	// Secrets are the names that an op's text may hold as {{NAME}}.
	Secrets []string
	// Files are the paths that an upload may name.
	Files []string
	// Schema, if set, is the JSON Schema that Answer.Data must meet.
	Schema json.RawMessage

	// Page is the whole page, not cut to a budget.
	Page *observe.Snapshot
	// Previous is the page of the last decision, if there was one.
	Previous *observe.Snapshot
	// Delta is what the last decision's ops changed, as text.
	Delta   string
	History []Step
	// Withdrawn are steps that had no effect twice or that go in a cycle. Choosing one ends the run.
	Withdrawn []Step
	// Objection says why the last Done was not accepted.
	Objection string
	// Memo is that of the last decision.
	Memo any
	// Drawings, if set, lists what the page draws. Screenshot is set only if the user allows screenshots to be sent.
	Drawings   func(ctx context.Context) []Drawing
	Screenshot func(ctx context.Context) (Screenshot, error)
	// Ask, if set, has a person choose one of the options. It returns false if they choose none.
	Ask func(ctx context.Context, question string, options []string) (int, bool)
}

// Step is an op that was tried.
type Step struct {
	// Op has the target's Ref, Role and Name, and in Within its context.
	Op  act.Op
	URL string
	OK  bool
	// Error is the code and message of a step that failed.
	Error string
	// Changed is set when the page was different after the batch that held it.
	Changed bool
	// Receipt is what the site made of it, if it answered.
	Receipt *act.Receipt
}

// Ending says whether and how a decider ends the run.
type Ending string

// The endings.
const (
	Continue Ending = ""
	Done     Ending = "done"
	GaveUp   Ending = "gave_up"
	// Blocked needs a person: a CAPTCHA, a second factor, missing credentials.
	Blocked Ending = "blocked"
)

// Decision is either ops to run or an ending.
type Decision struct {
	// Ops run in order and name their targets by ref. The batch stops at a
	// failure and when the page changes under it, so the rest may not run.
	Ops    []act.Op
	Ending Ending
	// Reason tells the user why it ended, or what is needed.
	Reason string
	// Hint, if set, is what the user could try after it gave up.
	Hint string
	// Irreversible makes the gate stop the batch's last op unless the caller approves it.
	Irreversible bool
	Answer       *Answer
	// Usage is counted even when Decide also returns an error.
	Usage Usage
	// Questions are what a model was asked and answered, for the trace.
	Questions []Question
	Memo      any
}

// Answer replies to a goal that asks a question.
type Answer struct {
	Text string
	// Evidence is the supporting page text. Several passages stand one to a line.
	// A run fails if one is not on the page.
	Evidence string
	Data     json.RawMessage
}

// Supports reports whether evidence has a passage, and the page shows each of them.
func Supports(page *observe.Snapshot, evidence string) bool {
	shown := []string{page.PageText()}
	for _, passage := range page.Passages() {
		if passage.Row != nil {
			shown = append(shown, passage.Text)
		}
	}
	text := observe.Fold(strings.Join(shown, " "))
	for line := range strings.Lines(evidence) {
		// A row of a table is shown to models with bars between its cells.
		for passage := range strings.SplitSeq(line, "|") {
			if !strings.Contains(text, observe.Fold(passage)) {
				return false
			}
		}
	}
	return strings.Trim(evidence, "| \n") != ""
}

// Usage is what models were asked for.
type Usage struct {
	Requests     int     `json:"requests"`
	InputTokens  int     `json:"input_tokens"`
	OutputTokens int     `json:"output_tokens"`
	CostUSD      float64 `json:"cost_usd"`
}

// Add counts other in.
func (u *Usage) Add(other Usage) {
	u.Requests += other.Requests
	u.InputTokens += other.InputTokens
	u.OutputTokens += other.OutputTokens
	u.CostUSD += other.CostUSD
}

// Question is one thing that a model chose among.
type Question struct {
	Text   string  `json:"text"`
	Offers []Offer `json:"offers"`
}

// Offer is one option of a Question.
type Offer struct {
	Label       string  `json:"label"`
	Probability float64 `json:"probability"`
	Chosen      bool    `json:"chosen"`
}
