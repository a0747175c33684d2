package main

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"jev/agent"
	"jev/cmd/internal/cli"
	"jev/internal/fault"
)

// app is one invocation's world. Commands touch the process only through it.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	getenv         func(string) string
	environ        func() []string
	// interactive is set when stdin is a terminal; nothing prompts otherwise.
	interactive bool
	colour      bool
	json        bool
	// command is the one that runs.
	command *cobra.Command
	// recordsToFile keeps records out of the printed summary.
	recordsToFile bool
	// kept is set in the background process of a --session.
	kept *keptSession
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "jev",
		Short: "Do tasks in a browser, prove the outcome, and replay them with no model",
		Example: `  jev demo
  jev run --url https://example.org/shop --goal 'Search for "teapot"'`,
		SilenceUsage: true, SilenceErrors: true, Version: version(),
	}
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print the result as JSON")
	root.AddCommand(
		a.runCommand(),
		a.observeCommand(),
		a.actCommand(),
		a.assertCommand(),
		a.sessionCommand(),
		a.mcpCommand(),
		a.skillCommand(),
		a.macroCommand(),
		a.runsCommand(),
		a.demoCommand(),
		a.evalCommand(),
		a.extensionCommand(),
		a.doctorCommand(),
		a.versionCommand(),
	)
	cli.ExplainUsage(root)
	return root
}

// execute runs a command line and returns its exit code.
func (a *app) execute(ctx context.Context, args []string) int {
	root := a.rootCommand()
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		a.command = command
		return a.forwardToSession(command, args)
	}
	root.SetArgs(args)
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	command, err := root.ExecuteContextC(ctx)
	code, printed := errors.AsType[exitCode](err)
	if err == nil || printed {
		return int(code)
	}
	// A flag after one that is wrong is never read.
	a.json = a.json || slices.Contains(args, "--json")
	cause := fault.From(err, fault.BadInput)
	if cause.Hint == "" {
		cause = cause.WithHint("see %s --help", command.CommandPath())
	}
	code, _ = errors.AsType[exitCode](a.finish(agent.Failure(cause)))
	return int(code)
}
