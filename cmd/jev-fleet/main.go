// Command jev-fleet replays a macro over rows on many machines, through Temporal.
package main

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"
	"golang.org/x/term"

	"jev/agent"
	"jev/cmd/internal/cli"
	"jev/cmd/internal/fleet"
	"jev/internal/fault"
)

// app is one invocation's world.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	env            cli.Env
	terminal       bool

	json                      bool
	address, namespace, queue string
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, env: os.Getenv, terminal: term.IsTerminal(int(os.Stderr.Fd()))}
	code := a.execute(ctx, os.Args[1:])
	stop()
	os.Exit(code)
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "jev-fleet",
		Short: "Replay a macro over rows on many machines, through Temporal",
		Long: `Replay a macro over rows on many machines, through Temporal.

The server is found as Temporal's own tools find it: TEMPORAL_ADDRESS, TEMPORAL_NAMESPACE,
TEMPORAL_API_KEY, TEMPORAL_TLS_* and TEMPORAL_PROFILE, or temporal.toml.`,
		Example: `  jev-fleet worker --jobs 4 --secret password=SITE_PASSWORD
  jev-fleet run invite --rows people.csv --out results.csv`,
		SilenceUsage: true, SilenceErrors: true,
	}
	flags := root.PersistentFlags()
	flags.BoolVar(&a.json, "json", false, "print the result as JSON")
	flags.StringVar(&a.address, "address", "", "Temporal's `HOST:PORT` (default: TEMPORAL_ADDRESS, or localhost:7233)")
	flags.StringVar(&a.namespace, "namespace", "", "Temporal's namespace (default: TEMPORAL_NAMESPACE, or default)")
	flags.StringVar(&a.queue, "task-queue", "jev", "the queue that joins a job to its workers")
	root.AddCommand(a.workerCommand(), a.runCommand(), a.statusCommand(), a.approveCommand(), a.cancelCommand())
	cli.ExplainUsage(root)
	return root
}

// execute runs a command line and returns its exit code.
func (a *app) execute(ctx context.Context, args []string) int {
	root := a.rootCommand()
	root.SetArgs(args)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	command, err := root.ExecuteContextC(ctx)
	if code, printed := errors.AsType[cli.ExitCode](err); err == nil || printed {
		return int(code)
	}
	cause := fault.From(err, fault.BadInput)
	if cause.Hint == "" {
		cause = cause.WithHint("see %s --help", command.CommandPath())
	}
	status := agent.Failure(cause).Status
	if cause.Code == fleet.Unavailable {
		status = agent.Unavailable
	}
	if a.json {
		_ = cli.PrintJSON(a.stdout, map[string]any{"status": status, "error": cause})
	}
	cli.PrintLines(a.stderr, cause.Error()+"\nhint: "+cause.Hint)
	return int(cli.ExitCodes[status])
}

// lookup lets Temporal's settings come from the invocation's environment.
type lookup struct{ env cli.Env }

func (l lookup) Environ() []string { return os.Environ() }

func (l lookup) LookupEnv(name string) (string, bool) { return l.env(name), l.env(name) != "" }

// withTemporal connects for the length of one command.
func (a *app) withTemporal(ctx context.Context, use func(client.Client) error) error {
	options, err := envconfig.LoadClientOptions(envconfig.LoadClientOptionsRequest{EnvLookup: lookup{a.env}})
	if err != nil {
		return fault.New(fault.BadInput, "Temporal's settings: %v", err).WithHint("check the TEMPORAL_ variables and temporal.toml")
	}
	if a.address != "" {
		options.HostPort = a.address
	}
	if a.namespace != "" {
		options.Namespace = a.namespace
	}
	options.Logger = log.NewStructuredLogger(slog.New(slog.NewTextHandler(a.stderr, &slog.HandlerOptions{Level: slog.LevelWarn})))
	temporal, err := client.DialContext(ctx, options)
	if err != nil {
		return fleet.Unreachable(err)
	}
	defer temporal.Close()
	return use(temporal)
}
