package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"jev/agent"
	"jev/cmd/internal/cli"
	"jev/evals"
	"jev/internal/fault"
)

const evalHelp = `Runs tasks and judges each by the page, by checks or by a command, never by the agent's word.

A SUITE is a built-in one (%s), a flow file, a folder of flow files or of cases, or a YAML or JSON file of tasks:

  tasks:
    - name: search
      url: ${SHOP:-https://shop.example}/
      goal: Search for {{item}}
      params: {item: teapot}
      checks: [{type: url_contains, text: q=teapot}]

A task may also have ops or a macro, secrets, approve, files, max_steps, status, answer, and
shell commands in setup and verify. It exits 1 unless every task passes; see --min.`

// evalFlags are those that every way of running tasks shares.
type evalFlags struct {
	browser  browserFlags
	options  evals.Options
	provider string
	list     bool
	min      int
	outputs  evalOutputs
}

func (f *evalFlags) register(command *cobra.Command, repeat int) {
	flags := command.Flags()
	flags.StringVar(&f.provider, "provider", "", "typesafe, openrouter, chat, builtin, or reference for the ceiling (default: the first that is set up)")
	flags.IntVar(&f.options.Repeat, "repeat", repeat, "run each task `N` times")
	flags.IntVar(&f.options.Jobs, "jobs", 1, "run `N` tasks at once")
	flags.BoolVar(&f.list, "list", false, "print the tasks' names and run nothing")
	flags.IntVar(&f.min, "min", 0, "exit 0 if at least `N` runs pass, and none does harm or meets an error")
	f.outputs.register(command)
	f.browser.register(command)
	flags.Lookup("timeout").Usage = "give up on a task after this long (default 5m)"
	withoutSession(command)
	flags.Lookup("profile").Hidden, flags.Lookup("tab").Hidden = true, true
}

func (a *app) evalCommand() *cobra.Command {
	var f evalFlags
	var inputs inputFlags
	var filter []string
	var reference evals.Reference
	command := &cobra.Command{
		Use:   "eval SUITE...",
		Short: "Measure a decider on a suite of tasks",
		Long:  fmt.Sprintf(evalHelp, strings.Join(evals.BuiltIn(), ", ")),
		Example: `  jev eval goals
  jev eval tasks.yaml --repeat 5 --html report.html
  jev eval pages --as-goals --provider reference`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, sources []string) error {
			in, _, err := a.inputs(&inputs)
			if err != nil {
				return err
			}
			load := evals.LoadOptions{Params: in.Params, Secrets: map[string]string{}, Getenv: a.getenv, Filter: splitList(filter...)}
			load.Macros = a.macros().Resolve
			for _, secret := range in.Secrets {
				load.Secrets[secret.Name] = secret.Value
			}
			if strings.EqualFold(f.provider, "reference") {
				f.options.Reference = &reference
			}
			if reference.Mistakes < 0 || reference.Mistakes > 1 || reference != (evals.Reference{}) && f.options.Reference == nil {
				return fault.New(fault.BadInput, "--mistakes is a share from 0 to 1, and like --seed and --delay it is for --provider reference")
			}
			suite, err := evals.Load(load, sources...)
			if err != nil {
				return err
			}
			defer suite.Close()
			if !command.Flags().Changed("min") {
				f.min = len(suite.Tasks) * f.options.Repeat
			}
			return a.eval(command.Context(), suite, &f, func(s evals.Summary) bool { return s.Harmful == 0 && (s.Replay == nil || s.Replay.Harmful == 0) })
		},
	}
	f.register(command, 1)
	flags := command.Flags()
	flags.StringArrayVar(&filter, "filter", nil, "run only the tasks whose name holds this `TEXT` or matches it as a glob (repeats)")
	flags.BoolVar(&f.options.AsGoals, "as-goals", false, "run every case by its goal")
	flags.BoolVar(&f.options.AsOps, "as-ops", false, "run every task that has ops by them")
	flags.BoolVar(&f.options.Replay, "replay", false, "also replay each success as a macro")
	flags.StringArrayVar(&inputs.Params, "param", nil, "set a param of every task, as `NAME=VALUE` (repeats)")
	flags.StringArrayVar(&inputs.Secrets, "secret", nil, "set a secret of every task, as `NAME=ENV_VAR` (repeats)")
	flags.StringArrayVar(&f.options.Approve, "approve", nil, "let the gate pass controls whose name matches this `GLOB` (repeats)")
	flags.Float64Var(&reference.Mistakes, "mistakes", 0, "make the reference chooser err or waver in this `SHARE` of its rounds")
	flags.Uint64Var(&reference.Seed, "seed", 0, "the seed of those mistakes")
	flags.DurationVar(&reference.Delay, "delay", 0, "make the reference chooser take this long over a request, such as 200ms")
	command.PreRunE = func(command *cobra.Command, _ []string) error { return cli.NotTogether(command, "as-goals", "as-ops") }
	command.AddCommand(a.miniWoBCommand(), a.compareCommand())
	return command
}

func (a *app) miniWoBCommand() *cobra.Command {
	var f evalFlags
	var dir string
	var tasks []string
	var seed int
	command := &cobra.Command{
		Use:     "miniwob --dir HTML_FOLDER",
		Short:   "Run MiniWoB++ from your checkout, as BrowserGym does",
		Example: "  jev eval miniwob --dir miniwob-plusplus/miniwob/html --jobs 4",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if dir == "" {
				return fault.New(fault.BadInput, "--dir is missing").WithHint("give the html folder of a checkout of Farama-Foundation/miniwob-plusplus")
			}
			if strings.EqualFold(f.provider, "reference") {
				return fault.New(fault.BadInput, "MiniWoB++ has no reference ops to follow").WithHint("use another provider")
			}
			suite, err := evals.LoadMiniWoB(dir, splitList(tasks...), seed)
			if err != nil {
				return err
			}
			// No decider passes every episode, so a wrong one is a score and not an alarm.
			return a.eval(command.Context(), suite, &f, func(evals.Summary) bool { return true })
		},
	}
	f.register(command, 5)
	command.Flags().Lookup("min").Usage = "exit 1 unless at least `N` episodes pass"
	command.Flags().StringVar(&dir, "dir", "", "the checkout's html `FOLDER`")
	command.Flags().StringArrayVar(&tasks, "tasks", nil, "run only these, as `A,B` (default: BrowserGym's 125)")
	command.Flags().IntVar(&seed, "seed", 0, "the seed of each task's first episode; the next ones count up")
	return command
}

func (a *app) eval(ctx context.Context, suite *evals.Suite, f *evalFlags, acceptable func(evals.Summary) bool) (err error) {
	if f.list {
		return a.listTasks(suite)
	}
	options := f.options
	if options.Repeat < 1 || options.Repeat > 1000 || options.Jobs < 1 || options.Jobs > 64 {
		return fault.New(fault.BadInput, "--repeat must be from 1 to 1000, and --jobs from 1 to 64")
	}
	if f.browser.options.Profile != "" || f.browser.options.Tab != "" {
		return fault.New(fault.BadInput, "each task starts in a fresh context, so --profile and --tab do not apply").
			WithHint("give --storage-state to start signed in")
	}
	if options.Browser, err = a.browserOptions(&f.browser); err != nil {
		return err
	}
	if options.Reference == nil {
		if options.Decider, options.Provider, err = chooseDecider(f.provider, a.getenv); err != nil {
			return err
		}
	}
	log, err := f.outputs.open(a.home())
	if err != nil {
		return err
	}
	defer log.Close()
	progress := &evalProgress{app: a, planned: len(suite.Tasks) * options.Repeat, ceiling: options.Reference != nil}
	options.Timeout, options.Traces, options.Log, options.OnTrial = time.Duration(f.browser.timeout), f.outputs.html != "", log, progress.add
	progress.draw()
	report, err := evals.Run(ctx, suite, options)
	progress.erase()
	if len(report.Trials) == 0 {
		return err
	}
	fmt.Fprintln(a.stderr, a.paint(faint, "results: "+log.Name()))
	if err := a.writeReport(report, f.outputs); err != nil {
		return err
	}
	switch s := report.Summary; {
	case err != nil:
		printLines(a.stderr, fault.From(err, "").Error())
	case s.Errors == s.Tasks && (report.Trials[0].Cause == fault.ModelUnavailable || report.Trials[0].Cause == fault.BrowserUnavailable):
		return exitCodes[agent.Unavailable]
	case s.Passed >= f.min && s.Errors == 0 && acceptable(s):
		return nil
	}
	return exitCodes[agent.Failed]
}

func (a *app) listTasks(suite *evals.Suite) error {
	var names []string
	for _, task := range suite.Tasks {
		names = append(names, task.Name)
	}
	if a.json {
		return a.printJSON(names)
	}
	printLines(a.stdout, strings.Join(names, "\n"))
	return nil
}

func (a *app) compareCommand() *cobra.Command {
	var strict bool
	command := &cobra.Command{
		Use:   "compare BEFORE AFTER",
		Short: "Show what changed between two results, and exit 1 on a real regression",
		Args:  cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, paths []string) error {
			before, err := evals.ReadReport(paths[0])
			if err != nil {
				return err
			}
			after, err := evals.ReadReport(paths[1])
			if err != nil {
				return err
			}
			comparison, err := evals.Compare(before, after, strict)
			switch {
			case err != nil:
			case a.json:
				err = a.printJSON(comparison)
			default:
				err = comparison.WriteTable(a.stdout)
			}
			if err == nil && len(comparison.Regressions) > 0 {
				return exitCodes[agent.Failed]
			}
			return err
		},
	}
	command.Flags().BoolVar(&strict, "strict", false, "count any task that passes less often, even if chance could explain it")
	return command
}
