package main

import (
	"context"
	"fmt"
	"os"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"jev/agent"
	"jev/cmd/internal/daemon"
	"jev/internal/fault"
	"jev/observe"
)

type sessionFlags struct {
	name string
	idle duration
	// needsPage is set for a command that has no URL of its own.
	needsPage bool
}

func (f *sessionFlags) register(command *cobra.Command) {
	command.Flags().StringVar(&f.name, "session", "", "keep the browser open under this `NAME`, for the next command; --url is then optional")
	command.Flags().Var(&f.idle, "session-idle", "close the session after this long without a command (default 30m)")
}

// withoutSession takes the session flags from a command that manages its own browser.
func withoutSession(command *cobra.Command) {
	for _, name := range []string{"session", "session-idle"} {
		command.Flags().Lookup(name).Hidden = true
	}
}

// forwardToSession runs a command line that names a session in that session's process, and ends it here.
func (a *app) forwardToSession(command *cobra.Command, args []string) error {
	flag := command.Flags().Lookup("session")
	if flag == nil || !flag.Changed || a.kept != nil {
		return nil
	}
	if flag.Hidden {
		return fault.New(fault.BadInput, "%s does not take --session", command.CommandPath())
	}
	place, err := daemon.At(a.home(), flag.Value.String())
	if err != nil {
		return err
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	forwarded := daemon.Command{Args: args, Env: a.environ(), Dir: dir, Terminal: a.interactive, Colour: a.colour}
	if limit := *command.Flags().Lookup("timeout").Value.(*duration); limit > 0 {
		forwarded.Deadline = time.Now().Add(time.Duration(limit))
	}
	exit, err := place.Run(command.Context(), forwarded,
		daemon.Streams{Stdin: a.stdin, Stdout: a.stdout, Stderr: a.stderr},
		[]string{program, "session", "serve", place.Name()})
	if err != nil {
		return err
	}
	if exitCode(exit) == exitCodes[agent.NeedsConfirmation] || exitCode(exit) == exitCodes[agent.Blocked] {
		how := "give the same goal, or the remaining ops, without --url"
		if command.Flags().Lookup("resume") != nil {
			how = "add --resume"
		}
		fmt.Fprintf(a.stderr, "the session %s waits on this page: to go on, %s\n", place.Name(), how)
	}
	return exitCode(exit)
}

func (a *app) sessionCommand() *cobra.Command {
	group := &cobra.Command{
		Use: "session", Short: "List, close, pause or resume the browsers that --session keeps open",
		Example: "  jev observe --session work --url https://example.org\n  jev session list\n  jev session close work",
		Args:    cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	group.AddCommand(
		&cobra.Command{
			Use: "list", Short: "List the running sessions", Args: cobra.NoArgs,
			RunE: func(command *cobra.Command, _ []string) error {
				return a.askAllSessions(command.Context(), daemon.Describe)
			},
		},
		a.sessionVerb(daemon.Close, "Close a session and its browser"),
		a.sessionVerb(daemon.Pause, "Hold a session after its current op, so that a person can use its window"),
		a.sessionVerb(daemon.Resume, "Let a paused session go on"),
		&cobra.Command{
			Use: "serve NAME", Hidden: true, Args: cobra.ExactArgs(1),
			RunE: func(command *cobra.Command, args []string) error {
				place, err := daemon.At(a.home(), args[0])
				if err != nil {
					return err
				}
				return daemon.Serve(command.Context(), place, &keptSession{idle: defaultIdle})
			},
		},
	)
	return group
}

func (a *app) sessionVerb(verb daemon.Verb, short string) *cobra.Command {
	var all bool
	command := &cobra.Command{
		Use: string(verb) + " NAME", Short: short, Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if all == (len(args) == 1) {
				return fault.New(fault.BadInput, "give a session's name, or --all").WithHint("jev session list shows the names")
			}
			if all {
				return a.askAllSessions(command.Context(), verb)
			}
			place, err := daemon.At(a.home(), args[0])
			if err != nil {
				return err
			}
			status, err := place.Ask(command.Context(), verb)
			if err != nil {
				return err
			}
			return a.printSessions([]daemon.Status{status})
		},
	}
	command.Flags().BoolVar(&all, "all", false, "every running session")
	return command
}

func (a *app) askAllSessions(ctx context.Context, verb daemon.Verb) error {
	sessions := []daemon.Status{}
	for _, place := range daemon.Places(a.home()) {
		status, err := place.Ask(ctx, verb)
		if err == nil {
			sessions = append(sessions, status)
		} else if !fault.Is(err, fault.NotFound) {
			fmt.Fprintln(a.stderr, err)
		}
	}
	return a.printSessions(sessions)
}

func (a *app) printSessions(sessions []daemon.Status) error {
	if a.json {
		return a.printJSON(map[string]any{"status": agent.Done, "sessions": sessions})
	}
	if len(sessions) == 0 {
		fmt.Fprintln(a.stderr, "no session is running; --session NAME starts one")
		return nil
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tSTATE\tLAST USED\tURL")
	for _, s := range sessions {
		fmt.Fprintf(table, "%s\t%s\t%s ago\t%s\n", s.Name, s.State, time.Since(s.LastUsed).Round(time.Second), observe.Printable(s.URL))
	}
	return table.Flush()
}
