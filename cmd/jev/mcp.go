package main

import (
	"cmp"
	"context"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"jev/cmd/internal/mcp"
	"jev/internal/fault"
	"jev/providers"
)

type mcpFlags struct {
	browser   browserFlags
	inputs    inputFlags
	provider  string
	askPerson bool
	askSites  bool
	isolated  bool
}

func (a *app) mcpCommand() *cobra.Command {
	var f mcpFlags
	command := &cobra.Command{
		Use:     "mcp",
		Short:   "Serve the browser to a coding agent, over MCP on standard input and output",
		Example: "  claude mcp add jev -- jev mcp\n  jev mcp --ask-person --allow-domain example.org",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			config, err := a.mcpConfig(&f)
			if err != nil {
				return err
			}
			// A server lives long, and the snapshots of a huge page are most of its heap.
			debug.SetGCPercent(50)
			return mcp.Serve(command.Context(), config, a.stdin, a.stdout)
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.provider, "provider", "", "typesafe, openrouter, chat or builtin (default: the first that is set up)")
	flags.BoolVar(&f.askPerson, "ask-person", false, "take approval only from a person, through the client, and ignore the model's confirm")
	flags.BoolVar(&f.askSites, "ask-sites", false, "ask a person before each new site")
	flags.BoolVar(&f.isolated, "isolated", false, "throw the profile away at exit, and do not use the one under JEV_HOME")
	f.inputs.register(command)
	f.browser.register(command)
	withoutSession(command)
	flags.Lookup("trace").Hidden = true
	flags.Lookup("timeout").Usage = "give each tool call this long at most, such as 90s or 5m"
	flags.Lookup("out-dir").Usage = "put screenshots, PDFs and downloads in this `DIR` (default: shots under JEV_HOME)"
	return command
}

func (a *app) mcpConfig(f *mcpFlags) (config mcp.Config, err error) {
	config = mcp.Config{
		Version: version(), Home: a.home(), History: a.history(),
		Timeout: time.Duration(f.browser.timeout), AskPerson: f.askPerson, AskSites: f.askSites,
		Decider: func() (providers.Decider, error) {
			decider, _, err := chooseDecider(f.provider, a.getenv)
			return decider, err
		},
	}
	options, err := a.browserOptions(&f.browser)
	if err != nil {
		return config, err
	}
	options.Folder = cmp.Or(options.Folder, filepath.Join(a.home(), "shots"))
	// The doctor starts a browser of its own, which must leave the profile to the server's.
	probe := options
	probe.Profile = ""
	config.Doctor = func(ctx context.Context) any { return a.diagnose(ctx, probe, f.provider) }
	if config.SpareProfile = options.Profile == "" && options.CDPURL == "" && !f.isolated; config.SpareProfile {
		options.Profile = filepath.Join(a.home(), "chrome-profile")
	}
	config.Browser = options

	for name, limit := range map[string]*int{"JEVMCP_MAX_ACTIONS": &config.Look.MaxElements, "JEVMCP_MAX_TEXT": &config.Look.MaxText} {
		if *limit, err = strconv.Atoi(cmp.Or(a.getenv(name), "0")); err != nil || *limit < 0 {
			return config, fault.New(fault.BadInput, "%s is not a whole number", name).WithHint("set it to a count, such as 250")
		}
	}
	if f.inputs.trace != "" || f.inputs.setup != "" {
		return config, fault.New(fault.BadInput, "jev mcp does not take --trace or --setup")
	}
	if config.Inputs, _, err = a.inputs(&f.inputs); err != nil {
		return config, err
	}
	// Standard input belongs to the protocol, even on a terminal.
	config.Inputs.Ask = nil
	for i, secret := range config.Inputs.Secrets {
		if config.Inputs.Secrets[i].OnlyOrigins = true; len(secret.Origins) == 0 {
			return config, fault.New(fault.BadInput, "the secret %s has no origin, and here a model chooses the pages", secret.Name).
				WithHint("say where it may be typed: --secret-origin %s=https://login.example.com", secret.Name)
		}
	}
	return config, nil
}
