package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"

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
