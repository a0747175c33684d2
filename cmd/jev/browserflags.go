package main

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"jev/agent"
	"jev/cmd/internal/cli"
	"jev/internal/fault"
)

// browserFlags are those of every command that opens a browser.
type browserFlags struct {
	options agent.Options
	shared  cli.BrowserFlags
	timeout duration
	session sessionFlags
}

func (f *browserFlags) register(command *cobra.Command) {
	f.shared.Register(command, &f.options)
	command.Flags().Var(&f.timeout, "timeout", "give up after this long, such as 90s or 5m")
	f.session.register(command)
}

func (a *app) browserOptions(f *browserFlags) (agent.Options, error) {
	return f.shared.Resolve(f.options, a.getenv)
}

// withSession opens the browser for one command, under its time limit.
func (a *app) withSession(ctx context.Context, f *browserFlags, work func(context.Context, *agent.Session) error) error {
	options, err := a.browserOptions(f)
	if err != nil {
		return err
	}
	if f.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(f.timeout))
		defer cancel()
	}
	if a.kept != nil {
		return a.kept.use(ctx, options, f.session, work)
	}
	session, err := agent.Open(ctx, options)
	if err != nil {
		return err
	}
	defer a.closeBrowser(session)
	return work(ctx, session)
}

// closeBrowser tells of a HAR file or a video that could not be written. The run's own outcome stands.
func (a *app) closeBrowser(browser io.Closer) {
	if err := browser.Close(); fault.Is(err, fault.StorageError) {
		fmt.Fprintln(a.stderr, "warning:", err)
	}
}

// needURL refuses a command that has no page to work on.
func (f *browserFlags) needURL(url string) error {
	if f.session.needsPage = url == "" && f.options.Tab == "" && !f.shared.MyTab(); f.session.needsPage && f.session.name == "" {
		return fault.New(fault.BadInput, "--url is missing").WithHint("give the address of the page to start on")
	}
	return nil
}
