package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"jev/agent"
	"jev/internal/fault"
	"jev/internal/placeholder"
	"jev/observe"
)

// inputFlags give values and approvals to a command that acts.
type inputFlags struct {
	params, secrets, totps, origins, approve, files []string
	trace                                           string
}

func (f *inputFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringArrayVar(&f.params, "param", nil, "fill {{NAME}}, as `NAME=VALUE` (repeats)")
	flags.StringArrayVar(&f.secrets, "secret", nil, "type {{NAME}} from a variable and never show it, as `NAME=ENV_VAR` (repeats)")
	flags.StringArrayVar(&f.totps, "totp", nil, "as --secret, for the key of one-time codes: `NAME=ENV_VAR` (repeats)")
	flags.StringArrayVar(&f.origins, "secret-origin", nil, "let secrets also be typed on this `ORIGIN`, or one secret with NAME=ORIGIN (repeats)")
	flags.StringArrayVar(&f.approve, "approve", nil, "let the gate pass controls whose name matches this `GLOB` (repeats)")
	flags.StringArrayVar(&f.files, "file", nil, "offer this `PATH` to the decider for uploading (repeats)")
	flags.StringVar(&f.trace, "trace", "", "write every step, with screenshots, to this `FILE.html`")
}

// inputs reads the flags. The caller closes the trace file with done.
func (a *app) inputs(f *inputFlags) (in agent.Inputs, done func(), err error) {
	in = agent.Inputs{Params: map[string]string{}, Approve: f.approve, OnStep: a.printStep}
	for _, param := range f.params {
		name, value, ok := strings.Cut(param, "=")
		if _, twice := in.Params[name]; !ok || twice {
			return in, nil, fault.New(fault.BadInput, "--param %s is not NAME=VALUE, or is given twice", name).WithHint("write it like --param city=Oslo")
		}
		in.Params[name] = value
	}
	for i, given := range append(f.secrets, f.totps...) {
		// The message leaves out what follows the name, which may be the secret itself.
		name, variable, ok := strings.Cut(given, "=")
		if !ok || a.getenv(variable) == "" {
			return in, nil, fault.New(fault.BadInput, "secret %d does not name an environment variable that is set", i+1).
				WithHint("export MY_PASSWORD=…, then give --secret PASSWORD=MY_PASSWORD")
		}
		in.Secrets = append(in.Secrets, agent.Secret{Name: name, Value: a.getenv(variable), TOTP: i >= len(f.secrets), Origins: originsFor(name, f.origins)})
	}
	if in.Files, err = existingPaths(f.files); err != nil {
		return in, nil, err
	}
	if a.kept != nil {
		in.OnStep = func(step agent.Step) {
			a.printStep(step)
			a.kept.hold()
		}
	}
	if a.interactive {
		in.Ask = a.askApproval
	}
	if f.trace == "" {
		return in, func() {}, nil
	}
	file, err := os.OpenFile(f.trace, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return in, nil, fault.New(fault.BadInput, "the trace cannot be written: %v", err).WithHint("give a path in a folder that exists")
	}
	in.Trace = file
	return in, func() { _ = file.Close() }, nil
}

// originsFor picks those that are for every secret, and those written NAME=ORIGIN for this one.
func originsFor(name string, given []string) (origins []string) {
	for _, origin := range given {
		if owner, rest, named := strings.Cut(origin, "="); !named || !placeholder.ValidName(owner) {
			origins = append(origins, origin)
		} else if owner == name {
			origins = append(origins, rest)
		}
	}
	return origins
}

func (a *app) askApproval(ctx context.Context, pending agent.Pending) bool {
	fmt.Fprintf(a.stderr, "%s %s\n  control: %s %q\n  context: %s\n  origin:  %s\n", a.paint(yellow, "stopped:"), observe.Printable(pending.Reason),
		pending.Role, pending.Name, observe.Printable(pending.Context), observe.Printable(pending.Origin))
	return a.askYes(ctx, "Go on with this "+pending.Op.Op+"?")
}

func (a *app) askYes(ctx context.Context, question string) bool {
	fmt.Fprint(a.stderr, question, " [y/N] ")
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(a.stdin).ReadString('\n')
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case word := <-answer:
		return word == "y" || word == "yes"
	case <-ctx.Done():
		return false
	}
}
