package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"

	"jev/act"
	"jev/agent"
	"jev/observe"
)

// PrintLines prints text that may come from a page, without letting it steer the terminal.
func PrintLines(w io.Writer, text string) {
	for line := range strings.Lines(text) {
		fmt.Fprintln(w, observe.Printable(strings.TrimRight(line, "\r\n")))
	}
}

// PrintJSON prints a value indented.
func PrintJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// ExitCode is returned by a command that has already printed its outcome.
type ExitCode int

func (c ExitCode) Error() string { return "exit code " + strconv.Itoa(int(c)) }

// ExitCodes gives the code of each status.
var ExitCodes = map[agent.Status]ExitCode{
	agent.Done: 0, agent.Failed: 1, agent.Invalid: 2, agent.NeedsConfirmation: 3, agent.Blocked: 4, agent.Unavailable: 5,
}

// ReceiptLines words the site's answer to a step, to stand below it.
func ReceiptLines(receipt *act.Receipt) string {
	if receipt == nil {
		return ""
	}
	var lines strings.Builder
	for _, request := range receipt.Requests {
		answer := cmp.Or(request.Failure, "no answer yet")
		if request.Status != 0 {
			answer = strconv.Itoa(request.Status)
		}
		fmt.Fprintf(&lines, "      %s %s %s\n", request.Method, observe.Printable(request.Path), answer)
	}
	for _, message := range receipt.Messages {
		fmt.Fprintf(&lines, "      %s: %q\n", message.Kind, message.Text)
	}
	return lines.String()
}

// FlowWords says what a step of a flow came to, and is empty for any other.
func FlowWords(step agent.Step) string {
	switch {
	case step.Skipped:
		return "skipped"
	case step.Count != nil:
		return fmt.Sprintf("%d×", *step.Count)
	case step.Value != nil:
		return strconv.Quote(observe.Clip(*step.Value, 80))
	}
	return step.Branch
}

// OutputLines has a line for each value that a flow has kept.
func OutputLines(outputs act.Record) string {
	var lines strings.Builder
	for _, cell := range outputs {
		fmt.Fprintf(&lines, "%s = %q\n", cell.Name, cell.Text)
	}
	return lines.String()
}

// RecordLines is records as JSON Lines.
func RecordLines(records []act.Record) string {
	var lines strings.Builder
	encoder := json.NewEncoder(&lines)
	for _, record := range records {
		_ = encoder.Encode(record) // Texts always encode.
	}
	return lines.String()
}
