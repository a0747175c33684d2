package mcp

import (
	"fmt"
	"slices"
	"strings"

	"jev/agent"
	"jev/cmd/internal/cli"
	"jev/internal/fault"
	"jev/observe"
)

// Page text passes through printable, so that it cannot forge a line of a report.
func printable(text string) string { return observe.Printable(text) }

func printableLines(text string) string {
	lines := strings.Split(text, "\n")
	for i := range lines {
		lines[i] = printable(lines[i])
	}
	return strings.Join(lines, "\n")
}

// unknownOp is the bad input that jev-ultrafast-mcp has a code of its own for.
const unknownOp = "bad_op"

// opCode is a code as jev-ultrafast-mcp spells it.
func opCode(cause *agent.Error) string {
	switch cause.Code {
	case fault.StaleRef:
		return "stale"
	case fault.BadInput:
		return "invalid_request"
	case fault.NoSuchOption, fault.WrongTarget:
		return "invalid_request: " + cause.Code
	}
	return cause.Code
}

// failureText words a call that did nothing, under the prefixes that clients of jev-ultrafast-mcp know.
func failureText(err error, toolName string) string {
	cause := fault.From(err, fault.BrowserError)
	prefix := opCode(cause)
	switch {
	case cause.Code == fault.ModelUnavailable:
		prefix = "turbo_unavailable"
	case cause.Code == fault.NavigationFailed || cause.Code == fault.Timeout:
		prefix = "browser_error: " + cause.Code
	case toolName == "browser_macro" && (cause.Code == fault.BadInput || cause.Code == fault.StorageError):
		prefix = "error(MacroError)"
	case cause.Code == fault.BadInput || cause.Code == unknownOp:
		prefix = "error(ValueError): " + prefix
	}
	return prefix + ": " + printableLines(cause.Message) + "\nhint: " + printable(cause.Hint)
}

func stepLine(step agent.Step) string {
	subject := strings.TrimSpace(step.Op + " " + step.Ref)
	if step.Name != "" {
		subject += " → " + printable(observe.Clip(step.Name, 100))
	}
	if said := cli.FlowWords(step); said != "" && step.OK {
		subject += "  " + printable(said)
	}
	if step.OK {
		return fmt.Sprintf("  + %s  %dms", subject, step.MS)
	}
	return fmt.Sprintf("  x %s  %s: %s", subject, opCode(step.Error), printable(step.Error.Message))
}

const (
	maxStepLines  = 100
	maxRecordText = 40_000
)

// siteLines gives the site's answer to the last step that it took a write from. They end a reply, since clients
// of jev-ultrafast-mcp expect the page right after the steps.
func siteLines(result agent.Result) string {
	for _, step := range slices.Backward(result.Steps) {
		if step.OK && step.Receipt != nil && step.Receipt.Accepted {
			return "\n\nthe site accepted the " + step.Op + ":\n" + strings.TrimRight(cli.ReceiptLines(step.Receipt), "\n")
		}
	}
	return ""
}

// flowLines gives what a flow has kept and emitted.
func flowLines(result agent.Result) (text string) {
	if result.Outputs != nil {
		text += "\noutputs:\n" + strings.TrimSpace(cli.OutputLines(result.Outputs))
	}
	records := cli.RecordLines(result.Records)
	if len(records) > maxRecordText {
		records = records[:strings.LastIndex(records[:maxRecordText], "\n")+1] + "(the rest are left out; jev macro run --records writes them all)"
	}
	if records != "" {
		text += fmt.Sprintf("\nrecords: %d\n%s", len(result.Records), strings.TrimSpace(records))
	}
	return printableLines(text)
}

func stepLines(result agent.Result) string {
	var text strings.Builder
	for i, step := range result.Steps {
		// A long loop would fill the client's context.
		if step.At != "" && i >= maxStepLines/2 && i < len(result.Steps)-maxStepLines/2 && step.OK && step.Output == "" {
			continue
		}
		text.WriteString("\n" + stepLine(step))
		for line := range strings.Lines(step.Output) {
			text.WriteString("\n    " + printable(strings.TrimRight(line, "\r\n")))
		}
	}
	return text.String()
}

// actReport takes what a client that has the user's leave does after a stop at the gate.
func (c *call) actReport(result agent.Result, planned int, toApprove string) string {
	succeeded := 0
	for _, step := range result.Steps {
		if step.OK && step.At == "" {
			succeeded++
		}
	}
	text := fmt.Sprintf("%d/%d ops ok", succeeded, planned)
	switch {
	case c.DryRun:
		text += "  (dry run)"
	case result.Error != nil && (c.StopOnError || len(result.Steps) < planned):
		text += "  (stopped early)"
	}
	return text + stepLines(result) + flowLines(result) + c.remedy(result, toApprove)
}

func (c *call) remedy(result agent.Result, toApprove string) string {
	pending := result.Pending
	if result.Error == nil {
		return ""
	}
	if pending == nil {
		return "\nhint: " + printable(result.Error.Hint)
	}
	hint := "if the user wants this, " + toApprove
	switch {
	case c.client.unasked != nil:
		hint = "only a person may approve this, and your client could not ask one; tell the user"
	case c.AskPerson && c.DryRun:
		hint = "the user will be asked when this runs"
	case c.AskPerson:
		hint = "the user did not approve this; do not try another way"
	}
	return fmt.Sprintf("\npending: %s %s %q on %s, where the page says %q\nhint: %s",
		pending.Op.Op, pending.Role, pending.Name, printable(pending.Origin), pending.Context, hint)
}

func passOrFail(result agent.Result) string {
	if *result.Verified {
		return "PASS"
	}
	return "FAIL"
}

func checkLines(result agent.Result) string {
	var text strings.Builder
	for _, check := range result.Checks {
		mark := map[bool]string{true: "ok", false: "X "}[check.OK]
		fmt.Fprintf(&text, "\n  %s %s: %s", mark, check.Type, printable(check.Detail))
	}
	return text.String()
}

func verifiedLines(result agent.Result) string {
	if result.Verified == nil {
		return ""
	}
	return "\nverified: " + passOrFail(result) + checkLines(result)
}

func (c *call) goalReport(result agent.Result) string {
	seconds := func(ms int64) float64 { return float64(ms) / 1000 }
	text := fmt.Sprintf("goal: %s\nstatus: %s\nsteps: %d\nturbo: %d decisions · %d tokens · %.1fs model + %.1fs page · %.1fs wall",
		printable(c.tab.Scrub(c.Goal)), c.goalStatus(result), len(result.Steps), result.Usage.Requests, result.Usage.InputTokens,
		seconds(result.ModelMS), seconds(result.MS-result.ModelMS), seconds(result.MS))
	if c.Verbose {
		text += "\ntrace:" + stepLines(result)
	}
	if result.Answer != "" {
		text += "\nanswer: " + printable(result.Answer) + "\nevidence: " + printable(result.Evidence)
	}
	if text += verifiedLines(result); result.Error != nil {
		text += "\nreason: " + printable(result.Error.Message)
	} else if result.Verified == nil {
		text += "\nunverified: no checks were given"
		if result.Proof != "" {
			text += "; " + result.Proof.Words()
		}
	}
	return text + c.remedy(result, `call again with the same goal and "confirm": true`)
}

func (c *call) goalStatus(result agent.Result) string {
	cause := result.Error
	switch {
	case cause == nil || result.Status == agent.Blocked:
		return string(result.Status)
	case cause.Code == fault.ModelUnavailable:
		return "turbo_unavailable: " + printable(cause.Message)
	case cause.Code == fault.CheckFailed:
		return "unconfirmed: a check failed"
	case cause.Code == fault.LimitReached && len(result.Steps) >= c.MaxSteps:
		return fmt.Sprint("stopped: hit max_steps=", c.MaxSteps)
	case cause.Code == fault.GoalNotReached && result.Stuck:
		return "stopped: no progress"
	}
	code, _, _ := strings.Cut(opCode(cause), ":")
	return "failed:" + code
}
