package cdp

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"jev/internal/browser"
)

const startLimit = time.Minute

// Launch starts Chromium on a pipe: no port is open, and it exits when we do, however we do.
// It does not wait for the browser, so that the caller can do other work meanwhile.
func Launch(ctx context.Context, options browser.Options) (browser.Browser, error) {
	if err := refuseOwnProfile(options.Profile); err != nil {
		return nil, err
	}
	process, err := browser.NewProcess(options)
	if err != nil {
		return nil, err
	}
	wire, err := startOnPipe(process, options)
	if err != nil {
		process.Stop(0)
		return nil, process.Explain(err)
	}
	b := newBrowser(wire, options, process)
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	reply := b.conn.start(ctx, "", proto.TargetSetAutoAttach{
		AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: true, Filter: proto.TargetTargetFilter{{Type: "page"}},
	})
	b.started = sync.OnceValue(func() error {
		defer cancel()
		if err := reply(nil); err != nil {
			_ = b.Close()
			return process.Explain(err)
		}
		return nil
	})
	return b, nil
}

func startOnPipe(process *browser.Process, options browser.Options) (*pipe, error) {
	if err := preferSavingPDFs(process.Profile); err != nil {
		return nil, err
	}
	browserIn, send, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer browserIn.Close()
	receive, browserOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, send.Close())
	}
	defer browserOut.Close()
	wire := &pipe{send: send, receive: receive, reader: bufio.NewReaderSize(receive, 64<<10)}
	process.Args = append(process.Args, flags(options, process.Profile)...)
	if err = passPipes(process.Cmd, browserIn, browserOut); err == nil {
		err = process.Start()
	}
	if err != nil {
		return nil, errors.Join(err, wire.Close())
	}
	return wire, nil
}

func flags(options browser.Options, profile string) []string {
	flags := []string{
		"--remote-debugging-pipe", "--user-data-dir=" + profile, "--no-startup-window",
		fmt.Sprintf("--window-size=%d,%d", options.Width, options.Height),
		"--no-first-run", "--no-default-browser-check", "--disable-search-engine-choice-screen",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic",
		"--disable-extensions", "--disable-default-apps", "--disable-component-extensions-with-background-pages",
		"--disable-breakpad", "--disable-field-trial-config", "--disable-dev-shm-usage", "--disable-hang-monitor",
		"--password-store=basic", "--use-mock-keychain", "--disable-back-forward-cache", "--disable-smooth-scrolling",
		"--disable-background-timer-throttling", "--disable-renderer-backgrounding", "--disable-backgrounding-occluded-windows",
		"--disable-ipc-flooding-protection", "--allow-pre-commit-input", "--enable-features=WebMCP",
		"--disable-features=Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,HttpsUpgrades,PaintHolding," +
			"RenderDocument,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIReloadButton,InitialWebUI,PreloadTopChromeWebUI",
	}
	if !options.Headed {
		// Without a mouse, headless tells pages that nothing can hover.
		flags = append(flags, "--headless", "--mute-audio", "--disable-gpu", "--hide-scrollbars",
			"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4")
	}
	if options.Headed {
		// Some sign-in pages refuse a window that says it is automated, also when a person is at it.
		flags = append(flags, "--disable-blink-features=AutomationControlled")
	}
	if options.ProxyKey != "" {
		flags = append(flags, "--ignore-certificate-errors-spki-list="+options.ProxyKey)
	}
	if options.AnyCertificate {
		flags = append(flags, "--ignore-certificate-errors")
	}
	if options.NoSandbox {
		flags = append(flags, "--no-sandbox")
	}
	if options.Proxy != "" {
		// Loopback and link-local addresses, and WebRTC, would each go around the proxy.
		flags = append(flags, "--proxy-server=http://"+options.Proxy, "--proxy-bypass-list=<-loopback>",
			"--webrtc-ip-handling-policy=disable_non_proxied_udp", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp")
	}
	return flags
}

// pipe carries NUL-ended messages.
type pipe struct {
	send, receive *os.File
	reader        *bufio.Reader
}

func (p *pipe) Send(message []byte) error {
	_, err := p.send.Write(append(message, 0))
	return err
}

func (p *pipe) Read() ([]byte, error) {
	message, err := p.reader.ReadBytes(0)
	if err != nil {
		return nil, err
	}
	return message[:len(message)-1], nil
}

func (p *pipe) Close() error { return errors.Join(p.send.Close(), p.receive.Close()) }
