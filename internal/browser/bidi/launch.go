package bidi

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"jev/internal/browser"
	"jev/internal/fault"
)

const startLimit = 2 * time.Minute

//go:embed user.prefs
var fixedPrefs string

var listening = regexp.MustCompile(`WebDriver BiDi listening on (ws://\S+)\s`)

// Launch starts Firefox. It does not wait for the browser, so that the caller can do other work meanwhile.
func Launch(ctx context.Context, options browser.Options) (browser.Browser, error) {
	process, err := browser.NewProcess(options)
	if err != nil {
		return nil, err
	}
	if err := startProcess(process, options); err != nil {
		process.Stop(0)
		return nil, process.Explain(err)
	}
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	b := &firefox{options: options, process: process, ready: make(chan struct{}), abandon: cancel, byContext: map[string]*tab{}}
	go func() {
		defer close(b.ready)
		defer cancel()
		if b.failure = b.connect(ctx); b.failure == nil {
			return
		}
		b.stop()
		if !fault.Is(b.failure, fault.Unsupported) {
			b.failure = process.Explain(b.failure)
		}
	}()
	return b, nil
}

func startProcess(process *browser.Process, options browser.Options) error {
	// A folder of its own keeps these settings out of a profile that someone also uses without jev.
	profile, err := filepath.Abs(filepath.Join(process.Profile, "firefox"))
	if err != nil {
		return err
	}
	scratch := filepath.Dir(process.Log)
	if err := errors.Join(os.Mkdir(staging(process), 0o700), os.MkdirAll(profile, 0o700),
		os.WriteFile(filepath.Join(profile, "user.js"), prefs(options, staging(process)), 0o600)); err != nil {
		return err
	}
	process.Args = append(process.Args, "--no-remote", "--profile", profile, "--remote-debugging-port", "0",
		"--width", strconv.Itoa(options.Width), "--height", strconv.Itoa(options.Height))
	process.Env = append(process.Env, "MOZ_CRASHREPORTER_DISABLE=1", "XDG_CONFIG_HOME="+scratch, "MOZ_APP_DATA="+scratch, "MOZ_LOCAL_APP_DATA="+scratch,
		// Without this, a release build ignores the preference that turns off its settings server.
		"MOZ_REMOTE_SETTINGS_DEVTOOLS=1")
	if !options.Headed {
		process.Args = append(process.Args, "--headless")
		process.Env = append(process.Env, fmt.Sprint("MOZ_HEADLESS_WIDTH=", options.Width), fmt.Sprint("MOZ_HEADLESS_HEIGHT=", options.Height))
	}
	process.Args = append(process.Args, "about:blank")
	return process.Start()
}

func prefs(options browser.Options, downloads string) []byte {
	text := []byte(fixedPrefs)
	set := func(name string, value any) { text = fmt.Appendf(text, "user_pref(%q, %#v);\n", name, value) }
	host, portText, _ := net.SplitHostPort(options.Proxy)
	port, _ := strconv.Atoi(portText)
	for _, scheme := range []string{"http", "ssl"} {
		set("network.proxy."+scheme, host)
		set("network.proxy."+scheme+"_port", port)
	}
	set("browser.download.dir", downloads)
	set("media.volume_scale", map[bool]string{true: "1.0", false: "0.0"}[options.Headed])
	return text
}

// address waits until Firefox says where it listens.
func (b *firefox) address(ctx context.Context) (string, error) {
	for {
		log, err := os.ReadFile(b.process.Log)
		if match := listening.FindSubmatch(log); match != nil {
			return string(match[1]), nil
		}
		if err != nil {
			return "", err
		}
		select {
		case <-time.After(10 * time.Millisecond):
		case <-b.process.Exited():
			return "", errors.New("it exited")
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}
