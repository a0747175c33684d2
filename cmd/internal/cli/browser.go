package cli

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"golang.org/x/net/http/httpproxy"

	"jev/agent"
	"jev/internal/browser/cdp"
	"jev/internal/browser/relay"
	"jev/internal/fault"
)

// BrowserFlags say which browser to use and what it may do.
type BrowserFlags struct {
	gateWords, window, storageState, maxDownload, caCert, myTab string
	noSandbox                                                   bool
}

// Register adds the flags. Those that need no reading go straight into o.
func (f *BrowserFlags) Register(command *cobra.Command, o *agent.Options) {
	flags := command.Flags()
	flags.StringVar(&o.Browser, "browser", "", "a path, chromium or firefox (default: JEV_BROWSER, or the first Chromium found)")
	flags.BoolVar(&o.Headed, "headed", false, "show the browser's window")
	flags.StringVar(&o.Profile, "profile", "", "keep sign-ins in this `DIR`")
	flags.StringVar(&o.CDPURL, "cdp-url", "", "attach to a running browser at this `URL`; auto finds your own Chrome")
	flags.StringVar(&o.Tab, "tab", "", "with --cdp-url, work in the open tab of this title, URL or id")
	flags.StringVar(&f.myTab, "my-tab", "", "work in the tab lent through jev's extension; --my-tab=`NAME` chooses among several browsers")
	flags.Lookup("my-tab").NoOptDefVal = anyLentTab
	flags.BoolVar(&f.noSandbox, "no-sandbox", false, "start Chromium without its sandbox, on a system that offers none")
	flags.StringVar(&f.caCert, "ca-cert", "", "also trust the certificate authorities in this `FILE`")
	flags.BoolVar(&o.IgnoreHTTPSErrors, "ignore-https-errors", false, "accept any certificate, a forged one too")
	flags.StringVar(&f.window, "window", "", "the window's `WIDTHxHEIGHT` (default 1280x860)")
	flags.StringVar(&o.Folder, "out-dir", "", "put screenshots, PDFs and downloads in this `DIR` (default: the current one)")
	flags.StringArrayVar(&o.Replace, "replace", nil, "let a saved file or a download replace the one of this `NAME` or glob in --out-dir (repeats)")
	flags.StringVar(&o.HAR, "har", "", "write the requests, without bodies or credentials, to this `FILE`.har")
	flags.StringVar(&o.Video, "video", "", "write a video of the steps, with secrets masked, to this `FILE`.webm, .mp4 or .gif (needs ffmpeg)")
	flags.StringVar(&f.maxDownload, "max-download", "", "stop a download that is over this `SIZE` (default 500MB)")
	flags.StringVar(&f.storageState, "storage-state", "", "start signed in, from a `FILE` that the storage op or Playwright saved")
	flags.StringArrayVar(&o.AllowDomains, "allow-domain", nil, "reach only this `DOMAIN` and its subdomains (repeats)")
	flags.StringArrayVar(&o.DenyDomains, "deny-domain", nil, "never reach this `DOMAIN` or its subdomains (repeats)")
	flags.BoolVar(&o.AllowJS, "allow-js", false, "allow the eval op and js checks")
	flags.BoolVar(&o.ReadOnly, "read-only", false, "refuse every op that changes a page")
	flags.StringVar(&f.gateWords, "gate-words", "", "add the words in this `FILE` to the confirmation gate")
}

const anyLentTab = "any"

// MyTab reports whether --my-tab is given.
func (f *BrowserFlags) MyTab() bool { return f.myTab != "" }

// LentFolder is where the browsers that lend a tab can be reached.
func (env Env) LentFolder() string {
	folder, _ := filepath.Abs(filepath.Join(env.Home(), "lent"))
	return folder
}

// Resolve lays the flags over the environment.
func (f *BrowserFlags) Resolve(o agent.Options, env Env) (agent.Options, error) {
	if f.MyTab() && o.CDPURL+o.Tab+o.Profile != "" {
		return o, fault.New(fault.BadInput, "--my-tab names the browser already").WithHint("leave out --cdp-url, --tab and --profile")
	}
	o.Browser = cmp.Or(o.Browser, env("JEV_BROWSER"), env("JEVMCP_CHROME"))
	o.Headed = o.Headed || env.Is("JEVMCP_HEADLESS", false)
	o.Profile = cmp.Or(o.Profile, env("JEVMCP_PROFILE_DIR"))
	if o.CDPURL = cmp.Or(o.CDPURL, env("JEVMCP_CDP_URL")); env("JEVMCP_MODE") == "attach" {
		o.CDPURL = cmp.Or(o.CDPURL, announcedEndpoint(env("JEVMCP_ATTACH_PROFILE_DIR")), "http://127.0.0.1:9222")
	}
	if f.myTab == anyLentTab {
		o.CDPURL = relay.Address(env.LentFolder(), "")
	} else if f.MyTab() {
		o.CDPURL = relay.Address(env.LentFolder(), f.myTab)
	}
	if o.Tab != "" && o.CDPURL == "" {
		return o, fault.New(fault.BadInput, "--tab names a tab of a running browser").WithHint("give --cdp-url too")
	}
	for _, glob := range o.Replace {
		if _, err := filepath.Match(glob, ""); err != nil || filepath.Base(glob) != glob {
			return o, fault.New(fault.BadInput, "--replace %s is not a bare file name or a glob", glob).WithHint("--out-dir sets the folder")
		}
	}
	o.Sandbox = env.Switch("JEVMCP_SANDBOX")
	if f.noSandbox {
		o.Sandbox = new(false)
	}
	o.AllowJS = o.AllowJS || env.Is("JEVMCP_ALLOW_JS", true)
	o.NoUploads = env.Is("JEVMCP_ALLOW_UPLOADS", false)
	o.GatePatterns = SplitList(env("JEVMCP_CONFIRM_PATTERNS"))
	if o.AllowDomains == nil {
		o.AllowDomains = SplitList(env("JEVMCP_ALLOW_DOMAINS"))
	}
	o.DenyDomains = append(o.DenyDomains, SplitList(env("JEVMCP_DENY_DOMAINS"))...)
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
	if f.maxDownload != "" {
		size, err := humanize.ParseBytes(f.maxDownload)
		if o.MaxDownload = int64(size); err != nil || o.MaxDownload <= 0 {
			return o, fault.New(fault.BadInput, "%q is not a size", f.maxDownload).WithHint("write it like 20MB")
		}
	}
	var err error
	if f.caCert != "" {
		if o.CACert, err = readCertificates(f.caCert); err != nil {
			return o, err
		}
	}
	if f.storageState != "" {
		if o.StorageState, err = ReadFile(f.storageState); err != nil {
			return o, err
		}
	}
	if path := cmp.Or(f.gateWords, env("JEV_GATE_WORDS")); path != "" {
		o.GateWords, err = ReadFile(path)
	}
	return o, err
}

// Duration is a flag that also takes a bare number of seconds.
type Duration time.Duration

// Type implements pflag.Value.
func (d *Duration) Type() string { return "duration" }

func (d *Duration) String() string {
	if *d == 0 {
		return ""
	}
	return time.Duration(*d).String()
}

// Set implements pflag.Value.
func (d *Duration) Set(text string) error {
	parsed, err := time.ParseDuration(text + "s")
	if err != nil || text[len(text)-1] > '9' {
		parsed, err = time.ParseDuration(text)
	}
	if err != nil || parsed < 0 {
		return errors.New("write it like 90s, 5m or 2h")
	}
	*d = Duration(parsed)
	return nil
}

func announcedEndpoint(profile string) string {
	if profile == "" {
		return ""
	}
	return cdp.Announced(profile)
}

// readCertificates reads PEM as any text is read, and DER as it is.
func readCertificates(path string) ([]byte, error) {
	text, err := ReadFile(path)
	if bytes.Contains(text, []byte("-----BEGIN")) {
		return text, nil
	}
	if info, missing := os.Stat(path); missing == nil && info.Mode().IsRegular() && info.Size() < 1<<20 {
		return os.ReadFile(path)
	}
	return append([]byte{}, text...), err
}
