package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"jev/agent"
	"jev/internal/fault"
)

// finding is one thing that the doctor looked at.
type finding struct {
	OK     bool         `json:"ok"`
	Detail string       `json:"detail"`
	Error  *agent.Error `json:"error,omitempty"`
}

func findingOf(detail string, err error) finding {
	if err == nil {
		return finding{OK: true, Detail: detail}
	}
	cause := fault.From(err, fault.BrowserUnavailable)
	return finding{Detail: cause.Message, Error: cause}
}

type diagnosis struct {
	Status  agent.Status `json:"status"`
	Version string       `json:"version"`
	Home    string       `json:"home"`
	Browser finding      `json:"browser"`
	Decider finding      `json:"decider"`
	Policy  finding      `json:"policy"`
	Error   *agent.Error `json:"error,omitempty"`
}

func (a *app) doctorCommand() *cobra.Command {
	var browser browserFlags
	var provider string
	command := &cobra.Command{
		Use: "doctor", Short: "Tell whether the browser, the model and the policy are ready", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			options, err := a.browserOptions(&browser)
			if err != nil {
				return err
			}
			return a.printDiagnosis(a.diagnose(command.Context(), options, provider))
		},
	}
	command.Flags().StringVar(&provider, "provider", "", "the decider to look at (default: the first that is set up)")
	browser.register(command)
	withoutSession(command)
	return command
}

func (a *app) diagnose(ctx context.Context, options agent.Options, provider string) diagnosis {
	d := diagnosis{Status: agent.Done, Version: version(), Home: a.home(), Policy: findingOf(describePolicy(options), nil)}
	name, err := browserVersion(ctx, options)
	if fault.Is(err, fault.BadInput) || fault.Is(err, fault.Unsupported) {
		d.Policy = findingOf("", err)
		name, err = browserVersion(ctx, agent.Options{Browser: options.Browser, CDPURL: options.CDPURL, Sandbox: options.Sandbox})
	}
	d.Browser = findingOf(name, err)
	_, decider, err := chooseDecider(provider, a.getenv)
	d.Decider = findingOf(decider, err)
	if d.Error = cmp.Or(d.Browser.Error, d.Decider.Error, d.Policy.Error); d.Error != nil {
		d.Status = agent.Failure(d.Error).Status
	}
	return d
}

func browserVersion(ctx context.Context, options agent.Options) (string, error) {
	browser, err := agent.Launch(ctx, options)
	if err != nil {
		return "", err
	}
	defer browser.Close()
	return browser.Version(ctx)
}

func describePolicy(o agent.Options) string {
	onOff := map[bool]string{true: "on", false: "off"}
	return fmt.Sprintf("allowed domains: %s; denied: %s; JavaScript ops %s; uploads %s; read-only %s",
		cmp.Or(strings.Join(o.AllowDomains, ", "), "all"), cmp.Or(strings.Join(o.DenyDomains, ", "), "none"),
		onOff[o.AllowJS], onOff[!o.NoUploads], onOff[o.ReadOnly])
}

func (a *app) printDiagnosis(d diagnosis) error {
	if a.json {
		if err := a.printJSON(d); err != nil {
			return err
		}
		return exitCodes[d.Status]
	}
	fmt.Fprintf(a.stdout, "jev %s, storing in %s\n", d.Version, d.Home)
	for i, found := range []finding{d.Browser, d.Decider, d.Policy} {
		mark := map[bool]string{true: a.paint(green, "ok"), false: a.paint(red, "X ")}[found.OK]
		fmt.Fprintf(a.stdout, "  %s %-8s ", mark, []string{"browser", "decider", "policy"}[i])
		printLines(a.stdout, found.Detail)
		if !found.OK {
			printLines(a.stdout, "     hint: "+found.Error.Hint)
		}
	}
	return exitCodes[d.Status]
}
