package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"strings"
	"time"

	"jev/agent"
	"jev/cmd/internal/daemon"
	"jev/internal/fault"
)

const defaultIdle = 30 * time.Minute

// keptSession is the browser of a --session, in its background process. It implements daemon.Host.
type keptSession struct {
	session *agent.Session
	options agent.Options
	idle    time.Duration
	// hold waits while the session is paused.
	hold func()
}

// Run runs a command line as the client's own process would have.
func (k *keptSession) Run(ctx context.Context, call daemon.Call) daemon.Outcome {
	k.hold = call.Hold
	a := &app{
		stdin: call.Stdin, stdout: call.Stdout, stderr: call.Stderr, getenv: getenvOf(call.Env), environ: func() []string { return call.Env },
		interactive: call.Terminal, colour: call.Colour, kept: k,
	}
	outcome := daemon.Outcome{Exit: int(exitCodes[agent.Invalid])}
	if err := os.Chdir(call.Dir); err != nil {
		fmt.Fprintln(a.stderr, "the session cannot enter the current folder:", err)
	} else {
		outcome.Exit = a.execute(ctx, call.Args)
	}
	if k.session != nil && outcome.Exit != 0 && !k.session.Alive() {
		fmt.Fprintln(a.stderr, "the session's browser is gone, so the session is closed; --url starts it again")
		k.Close()
	}
	if k.session != nil {
		outcome.URL, outcome.Keep = k.session.URL(), k.idle
	}
	return outcome
}

// Close ends the browser.
func (k *keptSession) Close() {
	if k.session != nil {
		_ = k.session.Close()
		k.session = nil
	}
}

func (k *keptSession) use(ctx context.Context, options agent.Options, f sessionFlags, work func(context.Context, *agent.Session) error) (err error) {
	switch {
	case k.session == nil && f.needsPage:
		return fault.New(fault.BadInput, "--url is missing, and no session named %s is running", f.name).
			WithHint("give --url to start it; a session ends after %s without a command, unless --session-idle says otherwise", defaultIdle)
	case k.session == nil:
		if k.session, err = agent.Open(ctx, options); err != nil {
			return err
		}
		k.options = options
	default:
		if setting := changedSetting(k.options, options); setting != "" {
			return fault.New(fault.BadInput, "the session %s was started with another setting for %s", f.name, setting).
				WithHint("a session keeps the browser and the policy of its first command: leave the setting out, or run jev session close %s", f.name)
		}
	}
	k.idle = cmp.Or(time.Duration(f.idle), k.idle)
	return work(ctx, k.session)
}

// changedSetting names an option that is given now and differs from the session's.
// Ignoring it could leave the caller believing in a limit that does not hold.
func changedSetting(kept, given agent.Options) string {
	for field, value := range reflect.ValueOf(given).Fields() {
		before := reflect.ValueOf(kept).FieldByIndex(field.Index)
		if value.Kind() != reflect.Func && !value.IsZero() && !reflect.DeepEqual(value.Interface(), before.Interface()) {
			return cmp.Or(settingNames[field.Name], "its browser")
		}
	}
	return ""
}

// settingNames says how a user gives each field of agent.Options.
var settingNames = map[string]string{
	"Browser": "--browser", "Headed": "--headed", "Profile": "--profile", "CDPURL": "--cdp-url or --my-tab", "Tab": "--tab",
	"Sandbox": "the sandbox", "Width": "--window", "Height": "--window", "Folder": "--out-dir", "Replace": "--replace",
	"MaxDownload": "--max-download", "StorageState": "--storage-state", "AllowDomains": "--allow-domain", "DenyDomains": "--deny-domain",
	"AllowJS": "--allow-js", "ReadOnly": "--read-only", "NoUploads": "JEVMCP_ALLOW_UPLOADS",
	"CACert": "--ca-cert", "IgnoreHTTPSErrors": "--ignore-https-errors", "HAR": "--har", "Video": "--video",
	"GateWords": "--gate-words", "GatePatterns": "JEVMCP_CONFIRM_PATTERNS",
}

func getenvOf(environ []string) func(string) string {
	return func(name string) string {
		for _, entry := range environ {
			if key, value, _ := strings.Cut(entry, "="); key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
				return value
			}
		}
		return ""
	}
}
