package main

import (
	"cmp"
	"context"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/net/http/httpproxy"

	"jev/agent"
	"jev/internal/fault"
)

// browserFlags are those of every command that opens a browser.
type browserFlags struct {
	options   agent.Options
	gateWords string
	window    string
	timeout   duration
	session   sessionFlags
}

func (f *browserFlags) register(command *cobra.Command) {
	flags, o := command.Flags(), &f.options
	flags.StringVar(&o.Browser, "browser", "", "a path, chromium or firefox (default: JEV_BROWSER, or the first Chromium found)")
	flags.BoolVar(&o.Headed, "headed", false, "show the browser's window")
	flags.StringVar(&o.Profile, "profile", "", "keep sign-ins in this `DIR`")
	flags.StringVar(&o.CDPURL, "cdp-url", "", "attach to a running browser at this `URL`")
	flags.StringVar(&o.Tab, "tab", "", "with --cdp-url, work in the open tab of this title, URL or id")
	flags.StringVar(&f.window, "window", "", "the window's `WIDTHxHEIGHT` (default 1280x860)")
	flags.StringVar(&o.Folder, "out-dir", "", "put screenshots, PDFs and downloads in this `DIR` (default: the current one)")
	flags.StringArrayVar(&o.AllowDomains, "allow-domain", nil, "reach only this `DOMAIN` and its subdomains (repeats)")
	flags.StringArrayVar(&o.DenyDomains, "deny-domain", nil, "never reach this `DOMAIN` or its subdomains (repeats)")
	flags.BoolVar(&o.AllowJS, "allow-js", false, "allow the eval op and js checks")
	flags.BoolVar(&o.ReadOnly, "read-only", false, "refuse every op that changes a page")
	flags.StringVar(&f.gateWords, "gate-words", "", "add the words in this `FILE` to the confirmation gate")
	flags.Var(&f.timeout, "timeout", "give up after this long, such as 90s or 5m")
	f.session.register(command)
}

// browserOptions lays the flags over the environment.
func (a *app) browserOptions(f *browserFlags) (agent.Options, error) {
	o, env := f.options, a.getenv
	o.Browser = cmp.Or(o.Browser, env("JEV_BROWSER"), env("JEVMCP_CHROME"))
	o.Headed = o.Headed || a.envIs("JEVMCP_HEADLESS", false)
	o.Profile = cmp.Or(o.Profile, env("JEVMCP_PROFILE_DIR"))
	if o.CDPURL = cmp.Or(o.CDPURL, env("JEVMCP_CDP_URL")); env("JEVMCP_MODE") == "attach" {
		o.CDPURL = cmp.Or(o.CDPURL, "http://127.0.0.1:9222")
	}
	if o.Tab != "" && o.CDPURL == "" {
		return o, fault.New(fault.BadInput, "--tab names a tab of a running browser").WithHint("give --cdp-url too")
	}
	o.Sandbox = a.envSwitch("JEVMCP_SANDBOX")
	o.AllowJS = o.AllowJS || a.envIs("JEVMCP_ALLOW_JS", true)
	o.NoUploads = a.envIs("JEVMCP_ALLOW_UPLOADS", false)
	o.GatePatterns = splitList(env("JEVMCP_CONFIRM_PATTERNS"))
	if o.AllowDomains == nil {
		o.AllowDomains = splitList(env("JEVMCP_ALLOW_DOMAINS"))
	}
	o.DenyDomains = append(o.DenyDomains, splitList(env("JEVMCP_DENY_DOMAINS"))...)
	either := func(upper, lower string) string { return cmp.Or(env(upper), env(lower)) }
	o.Proxy = (&httpproxy.Config{
		HTTPProxy: either("HTTP_PROXY", "http_proxy"), HTTPSProxy: either("HTTPS_PROXY", "https_proxy"), NoProxy: either("NO_PROXY", "no_proxy"),
	}).ProxyFunc()
	if window := cmp.Or(f.window, env("JEVMCP_WINDOW")); window != "" {
		var ok bool
		if o.Width, o.Height, ok = parseSize(window); !ok {
			return o, fault.New(fault.BadInput, "%q is not a window size", window).WithHint("write it like 1280x860")
		}
	}
	var err error
	if path := cmp.Or(f.gateWords, env("JEV_GATE_WORDS")); path != "" {
		o.GateWords, err = readFile(path)
	}
	return o, err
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
	defer session.Close()
	return work(ctx, session)
}

// needURL refuses a command that has no page to work on.
func (f *browserFlags) needURL(url string) error {
	if f.session.needsPage = url == "" && f.options.Tab == ""; f.session.needsPage && f.session.name == "" {
		return fault.New(fault.BadInput, "--url is missing").WithHint("give the address of the page to start on")
	}
	return nil
}

// duration is a flag that also takes a bare number of seconds.
type duration time.Duration

func (d *duration) Type() string { return "duration" }

func (d *duration) String() string {
	if *d == 0 {
		return ""
	}
	return time.Duration(*d).String()
}

func (d *duration) Set(text string) error {
	parsed, err := time.ParseDuration(text + "s")
	if err != nil || text[len(text)-1] > '9' {
		parsed, err = time.ParseDuration(text)
	}
	if err == nil && parsed < 0 {
		return fault.New(fault.BadInput, "it is negative")
	}
	*d = duration(parsed)
	return err
}
