package main

import (
	"fmt"
	"strings"

	"jev/agent"
	"jev/cmd/internal/cli"
	"jev/observe"
)

// ANSI colours.
const (
	faint  = "2"
	red    = "31"
	green  = "32"
	yellow = "33"
)

func (a *app) paint(colour, text string) string {
	if !a.colour {
		return text
	}
	return "\x1b[" + colour + "m" + text + "\x1b[0m"
}

func (a *app) printJSON(value any) error { return cli.PrintJSON(a.stdout, value) }

// printStep is the live line of a step.
func (a *app) printStep(step agent.Step) { fmt.Fprintln(a.stderr, a.stepLine(step)) }

func (a *app) stepLine(step agent.Step) string {
	mark, outcome := a.paint(green, "+"), fmt.Sprintf("%dms", step.MS)
	if said := cli.FlowWords(step); said != "" {
		outcome = observe.Printable(said) + "  " + outcome
	}
	if !step.OK {
		mark, outcome = a.paint(red, "x"), step.Error.Code
	}
	target := observe.Target{Role: step.Role, Name: observe.Clip(step.Name, 80), Within: observe.Clip(step.Within, 50)}.Describe()
	if target == "" {
		target = step.Ref
	}
	return fmt.Sprintf("  %s %s  %s", mark, observe.Printable(strings.TrimSpace(step.Op+" "+target)), a.paint(faint, outcome))
}

// finish prints a result, and returns its exit code as an error unless it is done.
func (a *app) finish(result agent.Result) error {
	if a.json {
		if err := a.printJSON(result); err != nil {
			fmt.Fprintln(a.stderr, "the result cannot be written:", err)
			return exitCode(1)
		}
	} else if len(result.Steps)+len(result.Checks) > 0 || result.Error == nil || result.Usage.Requests > 0 {
		a.printSummary(result)
	}
	if result.Error == nil {
		return nil
	}
	fmt.Fprint(a.stderr, a.paint(red, result.Error.Code), ": ")
	printLines(a.stderr, result.Error.Message+"\nhint: "+result.Error.Hint)
	return exitCodes[result.Status]
}

func (a *app) printSummary(result agent.Result) {
	for _, step := range result.Steps {
		printLines(a.stdout, step.Output)
	}
	for _, check := range result.Checks {
		mark := map[bool]string{true: a.paint(green, "ok"), false: a.paint(red, "X ")}[check.OK]
		fmt.Fprintf(a.stdout, "  %s %s: %s\n", mark, check.Type, observe.Printable(check.Detail))
	}
	if result.Answer != "" {
		printLines(a.stdout, "answer: "+result.Answer+"\nevidence: "+result.Evidence)
	}
	printLines(a.stdout, string(result.Data))
	printLines(a.stdout, cli.OutputLines(result.Outputs))
	if !a.recordsToFile {
		printLines(a.stdout, cli.RecordLines(result.Records))
	}
	status := a.paint(red, string(result.Status))
	switch {
	case result.Proof == agent.NoAnswer:
		status = a.paint(yellow, "done, "+result.Proof.Words())
	case result.Proof != "":
		status = a.paint(green, "done, "+result.Proof.Words())
	case result.Status == agent.Done:
		status = a.paint(yellow, "done")
	}
	fmt.Fprintf(a.stdout, "%s · %s · %.2fs · %s · $%.4f\n", status, count(len(result.Steps), "step"),
		float64(result.MS)/1000, count(result.Usage.Requests, "model request"), result.Usage.CostUSD)
	printLines(a.stdout, fmt.Sprintf("%s  %q", result.URL, result.Title))
	a.printSaved(result.Saved)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
