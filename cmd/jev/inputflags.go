package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"jev/agent"
	"jev/cmd/internal/cli"
	"jev/observe"
)

// inputFlags give values and approvals to a command that acts.
type inputFlags struct {
	cli.InputFlags
	trace, setup string
}

func (f *inputFlags) register(command *cobra.Command) {
	f.RegisterValues(command)
	f.RegisterAccess(command)
	command.Flags().StringVar(&f.setup, "setup", "", "emulate, header, auth and storage `OPS` to perform before the page is opened")
	command.Flags().StringVar(&f.trace, "trace", "", "write every step, with screenshots, to this `FILE.html`")
}

// inputs reads the flags. The caller calls done to write the trace.
func (a *app) inputs(f *inputFlags) (in agent.Inputs, done func(), err error) {
	if in, err = f.Resolve(a.getenv); err != nil {
		return in, nil, err
	}
	in.OnStep = a.printStep
	if a.kept != nil {
		in.OnStep = func(step agent.Step) {
			a.printStep(step)
			a.kept.hold()
		}
	}
	if in.Setup, err = a.readOps(f.setup); err != nil {
		return in, nil, err
	}
	if a.interactive {
		in.Ask = a.askApproval
	}
	if f.trace == "" {
		return in, func() {}, nil
	}
	var trace bytes.Buffer
	in.Trace = &trace
	done = func() {
		if trace.Len() > 0 {
			a.writeTrace(f.trace, trace.Bytes())
		}
	}
	return in, done, checkTracePath(f.trace)
}

func (a *app) askApproval(ctx context.Context, pending agent.Pending) bool {
	fmt.Fprintf(a.stderr, "%s %s\n  control: %s %q\n  context: %s\n  origin:  %s\n", a.paint(yellow, "stopped:"), observe.Printable(pending.Reason),
		pending.Role, pending.Name, observe.Printable(pending.Context), observe.Printable(pending.Origin))
	return a.askYes(ctx, "Go on with this "+pending.Op.Op+"?")
}

func (a *app) askYes(ctx context.Context, question string) bool {
	word := a.askLine(ctx, question+" [y/N] ")
	return word == "y" || word == "yes"
}

// askWhich lists options by number. Any other reply chooses none.
func (a *app) askWhich(ctx context.Context, question string, options []string) (int, bool) {
	fmt.Fprintln(a.stderr, observe.Printable(question))
	for i, option := range options {
		fmt.Fprintf(a.stderr, "  %d. %s\n", i+1, observe.Printable(option))
	}
	number, err := strconv.Atoi(a.askLine(ctx, "Number, or Enter for none: "))
	return number - 1, err == nil && number >= 1 && number <= len(options)
}

func (a *app) askLine(ctx context.Context, prompt string) string {
	fmt.Fprint(a.stderr, prompt)
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(a.stdin).ReadString('\n')
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case line := <-answer:
		return line
	case <-ctx.Done():
		return ""
	}
}
