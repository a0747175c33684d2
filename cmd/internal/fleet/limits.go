package fleet

import (
	"cmp"
	"encoding/json"

	"jev/cmd/internal/batch"
	"jev/internal/fault"
	"jev/observe"
)

// Temporal refuses a payload over 2 MB. A part's holds the macro, the rows and their outcomes, so these sizes,
// all of JSON, add up to less. An activity carries its row alone, which keeps a message and the history small too.
const (
	maxMacroBytes    = 256 << 10
	maxRowBytes      = 512 << 10
	maxOutcomesBytes = 900 << 10
	// A part is closed once its rows come to fullPartBytes, unless one row alone is larger.
	fullPartBytes = 256 << 10

	// MaxPartRows is the most rows in one workflow.
	MaxPartRows = 500
	// A flow's outputs are data, and get more room by there being fewer rows in a part.
	maxPartRowsWithOutputs = 50
)

func jsonSize(value any) int {
	data, _ := json.Marshal(value) // What cannot be encoded is reported by the call that sends it.
	return len(data)
}

// shortened cuts what came from a page until the outcome fits. Values and records are data, and are never cut:
// they are left out, and the outcome says so.
func shortened(outcome batch.Outcome, room int) batch.Outcome {
	if jsonSize([]any{outcome.Outputs, outcome.Records}) > room*3/4 {
		outcome.Outputs, outcome.Records = nil, nil
		outcome.Error = cmp.Or(outcome.Error, fault.New(fault.LimitReached, "its outputs and records were too large, and are left out").
			WithHint("a smaller --part-rows gives each row more room"))
	}
	for length := room; jsonSize(outcome) > room && length > 1; length = length * 2 / 3 {
		outcome.URL, outcome.Output = observe.Clip(outcome.URL, length), observe.Clip(outcome.Output, length)
		if cause := outcome.Error; cause != nil {
			cause.Message, cause.Hint = observe.Clip(cause.Message, length), observe.Clip(cause.Hint, length)
		}
		if pending := outcome.Pending; pending != nil {
			pending.Reason, pending.Context = observe.Clip(pending.Reason, length), observe.Clip(pending.Context, length)
		}
	}
	return outcome
}
