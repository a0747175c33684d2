package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"jev/agent"
	"jev/cmd/internal/demo"
	"jev/internal/fault"
	"jev/macros"
	"jev/providers/builtin"
)

func (a *app) demoCommand() *cobra.Command {
	var f browserFlags
	var serve bool
	command := &cobra.Command{
		Use:   "demo",
		Short: "Book a ferry on a built-in sample site, with no key",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if serve {
				return a.serveDemo(command.Context())
			}
			return a.demo(command.Context(), &f)
		},
	}
	command.Flags().StringVar(&f.options.Browser, "browser", "", "a path, chromium or firefox (default: JEV_BROWSER, or the first Chromium found)")
	command.Flags().BoolVar(&f.options.Headed, "headed", false, "show the browser's window")
	command.Flags().BoolVar(&serve, "serve", false, "only serve the sample site at http://"+demoAddress+", until interrupted")
	return command
}

const demoAddress = "127.0.0.1:8722"

func (a *app) serveDemo(ctx context.Context) error {
	listener, err := net.Listen("tcp", demoAddress)
	if err != nil {
		return fault.New(fault.BadInput, "%v", err).WithHint("the sample site may be running already: open http://%s", demoAddress)
	}
	defer listener.Close()
	go func() { _ = http.Serve(listener, demo.Site()) }()
	fmt.Fprintf(a.stderr, "The sample site is at http://%s. Ctrl-C stops it.\n", demoAddress)
	<-ctx.Done()
	return nil
}

func (a *app) demo(ctx context.Context, f *browserFlags) error {
	site := httptest.NewServer(demo.Site())
	defer site.Close()
	return a.withSession(ctx, f, func(ctx context.Context, session *agent.Session) error {
		first, second := demo.FirstBooking(), demo.SecondBooking()
		a.announce("1. Reach a goal on a sample site, with the built-in decider", demo.GoalFor(first))
		session.StartRecording()
		run := session.Run(ctx, agent.Task{
			URL: site.URL, Goal: demo.Goal, Checks: demo.Checks(), Decider: builtin.New(),
			Inputs: agent.Inputs{Params: first, OnStep: a.printStep},
		})
		if run.Status != agent.Done {
			return a.finish(run)
		}
		if !a.json {
			a.printSummary(run)
		}
		macro, err := saveForNow(ctx, session)
		if err != nil {
			return err
		}
		a.announce("\n2. Replay the saved path with other values, with no decider", demo.GoalFor(second))
		replay := session.Replay(ctx, agent.Replay{Macro: macro, Inputs: agent.Inputs{Params: second, OnStep: a.printStep}})
		if replay.Status != agent.Done {
			return a.finish(replay)
		}
		if !a.json {
			a.printSummary(replay)
		}
		if err := a.demoFlow(ctx, session, site.URL); err != nil {
			return err
		}
		fmt.Fprintf(a.stderr, "\nThe run took %.2fs and the replay %.2fs. Nothing was kept.\n", float64(run.MS)/1000, float64(replay.MS)/1000)
		fmt.Fprintln(a.stderr, "Next: jev run --url URL --goal TEXT --save NAME, and then jev macro run NAME")
		return nil
	})
}

func (a *app) demoFlow(ctx context.Context, session *agent.Session, site string) error {
	flow, err := macros.Import(strings.NewReader(demo.Flow))
	if err != nil {
		return err
	}
	a.announce("\n3. Run a flow: hold a seat on each sailing of the Fulmar, and collect the references", demo.Flow)
	return a.finish(session.Replay(ctx, agent.Replay{Macro: flow, URL: site + "/timetable", Inputs: agent.Inputs{OnStep: a.printStep}}))
}

func (a *app) announce(title, goal string) {
	fmt.Fprintf(a.stderr, "%s\n%s\n\n", title, a.paint(faint, goal))
}

// saveForNow passes the recording through a store of its own, which leaves the user's untouched.
func saveForNow(ctx context.Context, session *agent.Session) (macros.Macro, error) {
	draft, err := session.StopRecording("ferry", demo.Goal)
	if err != nil {
		return macros.Macro{}, err
	}
	home, err := os.MkdirTemp("", "jev-demo-")
	if err != nil {
		return macros.Macro{}, fault.From(err, fault.StorageError).WithHint("set TMPDIR to a folder that can be written")
	}
	defer os.RemoveAll(home)
	store, err := macros.OpenStore(ctx, home)
	if err != nil {
		return macros.Macro{}, err
	}
	defer store.Close()
	saved, err := store.Save(ctx, draft.Macro)
	if err == nil {
		saved, err = store.Load(ctx, saved.Macro.Name, saved.Version)
	}
	return saved.Macro, err
}
