package bidi

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"

	"github.com/coder/websocket"

	"jev/internal/browser/engine"
	"jev/internal/fault"
)

// Each script is one function expression.
var (
	//go:embed js/envelope.js
	envelopeScript string
	//go:embed js/clear.js
	clearScript string
	//go:embed js/binding.js
	bindingScript string
	//go:embed js/drag.js
	dragScript string
	//go:embed js/drop.js
	dropScript string
	//go:embed js/herald.js
	heraldScript string
)

func function(script string) string { return strings.TrimRight(script, ";\r\n") }

// connect opens the browser's one session, and prepares it.
func (b *firefox) connect(ctx context.Context) error {
	address, err := b.address(ctx)
	if err != nil {
		return err
	}
	socket, _, err := websocket.Dial(ctx, address+"/session", nil) //nolint:bodyclose // The library owns the body.
	if err != nil {
		return err
	}
	b.conn = conn{engine.NewConn(engine.WebSocket(socket), explain)}
	go func() {
		_ = b.conn.Serve(b.route)
		b.crashed()
	}()
	prompts := object{"default": "ignore", "alert": "accept", "beforeUnload": "accept", "file": "dismiss"}
	if b.options.Report != nil {
		prompts["file"] = "ignore"
	}
	var session struct {
		Capabilities struct{ BrowserVersion string }
	}
	// Firefox cannot accept one key alone. checkEnvelope sees to it that the proxy, which checks sites, is in use.
	wanted := object{"unhandledPromptBehavior": prompts, "acceptInsecureCerts": b.options.AnyCertificate || b.options.ProxyKey != ""}
	if err := b.conn.call(ctx, "session.new", object{"capabilities": object{"alwaysMatch": wanted}}, &session); err != nil {
		return err
	}
	var tree struct{ Contexts []struct{ Context string } }
	if err := b.conn.call(ctx, "browsingContext.getTree", object{"maxDepth": 0}, &tree); err != nil {
		return err
	}
	if len(tree.Contexts) == 0 {
		return errors.New("it opened no window")
	}
	b.version, b.home = "Firefox/"+session.Capabilities.BrowserVersion, tree.Contexts[0].Context
	return b.setUp(ctx)
}

// setUp prepares every tab that will ever open.
func (b *firefox) setUp(ctx context.Context) error {
	preload := func(params object) engine.Pending { return b.conn.start(ctx, "script.addPreloadScript", params) }
	channel := func(name string) []object { return []object{{"type": "channel", "value": object{"channel": name}}} }
	scripts := b.options.Scripts
	bind := func(name string) engine.Pending {
		return preload(object{"functionDeclaration": fmt.Sprintf("(%s)(%q)", function(bindingScript), name), "arguments": channel(name), "sandbox": worldName})
	}
	replies := []engine.Pending{bind(engine.DownloadBinding), bind(engine.CopyBinding)}
	if b.options.Report != nil {
		replies = append(replies, bind(reportBinding))
	}
	replies = append(replies,
		preload(object{"functionDeclaration": "() => {" + scripts.Main + "}"}),
		preload(object{"functionDeclaration": function(heraldScript), "arguments": channel("herald")}),
		preload(object{"functionDeclaration": "() => {" + scripts.Isolated + "}", "sandbox": worldName}),
		b.conn.start(ctx, "session.subscribe", object{"events": events}),
		b.conn.start(ctx, "network.addIntercept", object{"phases": []string{"authRequired"}}),
	)
	err := errors.Join(b.sizeViewports(ctx, defaultUser), b.checkEnvelope(ctx))
	for _, reply := range replies {
		err = errors.Join(err, reply(nil))
	}
	return err
}

// sizeViewports gives pages the whole size of a window that nobody sees, as Chromium's headless shell does.
func (b *firefox) sizeViewports(ctx context.Context, user string) error {
	if b.options.Headed {
		return nil
	}
	size := object{"width": b.options.Width, "height": b.options.Height}
	return b.conn.call(ctx, "browsingContext.setViewport", object{"userContexts": []string{user}, "viewport": size}, nil)
}

// checkEnvelope tries the settings out, since an administrator's policy overrides them without a word.
func (b *firefox) checkEnvelope(ctx context.Context) error {
	reply, err := b.evaluate(ctx, object{"context": b.home}, fmt.Sprintf("(%s)(%q)", function(envelopeScript), "http://"+b.options.Proxy+"/"))
	if err != nil || reply.text() == "" {
		return err
	}
	return fault.New(fault.Unsupported, "this Firefox would reach the network around jev's proxy: %s", reply.text()).
		WithHint("a policy overrides jev's settings (see about:policies); lift it, or use --browser chromium")
}
