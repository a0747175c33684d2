// Package mcp serves agent sessions to an MCP client, with the tools and the text of jev-ultrafast-mcp.
package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"jev/agent"
	"jev/cmd/internal/history"
	"jev/confirm"
	"jev/internal/egress"
	"jev/internal/fault"
	"jev/internal/secret"
	"jev/internal/spec"
	"jev/providers"
)

// From this version on, a server may not ask a question in the middle of a call.
const firstVersionWithoutQuestions = "2026-07-28"

// Config is what the operator decides. No tool call can widen it.
type Config struct {
	Version string
	// Home holds the macro store.
	Home    string
	History history.History
	Browser agent.Options
	// SpareProfile allows a throwaway profile while Browser.Profile is in use.
	SpareProfile bool
	// Inputs holds the params, secrets, approvals and files that every call gets.
	Inputs agent.Inputs
	// Look holds the caps on an observation.
	Look agent.Look
	// Timeout, if not 0, limits each call.
	Timeout time.Duration
	// AskPerson takes approval only from a person. AskSites asks one before each new site.
	AskPerson, AskSites bool

	Decider func() (providers.Decider, error)
	// Doctor returns the report of browser_doctor.
	Doctor func(context.Context) any
}

// check finds the operator's mistakes at the start, where the operator will see them and not the model.
func (c Config) check() error {
	_, badRules := egress.NewRules(c.Browser.AllowDomains, c.Browser.DenyDomains)
	_, badWords := confirm.New(confirm.Options{ExtraWords: c.Browser.GateWords, Patterns: c.Browser.GatePatterns})
	err := cmp.Or(badRules, badWords)
	for _, s := range c.Inputs.Secrets {
		err = cmp.Or(err, secret.NewVault().Add(secret.Secret{Name: s.Name, Value: s.Value, TOTP: s.TOTP, Origins: s.Origins}))
	}
	return err
}

type server struct {
	Config
	pool *pool
}

// Serve answers one client until its input or ctx ends, and then closes the browser.
func Serve(ctx context.Context, config Config, in io.Reader, out io.Writer) error {
	if err := config.check(); err != nil {
		return err
	}
	options := &sdk.ServerOptions{Instructions: instructions(config)}
	if config.AskPerson || config.AskSites {
		options.SupportedProtocolVersions = slices.DeleteFunc(sdk.SupportedProtocolVersions(), func(version string) bool {
			return version >= firstVersionWithoutQuestions
		})
	}
	if config.AskSites {
		config.Browser.Consent = new(consents).ask
	}
	s := &server{Config: config, pool: newPool(config.Browser, config.SpareProfile)}
	defer s.pool.shutDown()

	protocol := sdk.NewServer(&sdk.Implementation{Name: "jev", Version: config.Version}, options)
	for _, t := range tools() {
		protocol.AddTool(t.listing(), s.handler(ctx, t))
	}
	streams := newLines(in, out)
	err := protocol.Run(ctx, &sdk.IOTransport{Reader: streams, Writer: streams})
	if ctx.Err() != nil || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// call is one tool call in progress.
type call struct {
	*server
	arguments
	client *client
	// tab is set for a tool that works on a page.
	tab *tab
}

// answer is a tool's text, and whether it tells of a failure.
type answer struct {
	text   string
	failed bool
	images []sdk.Content
}

func (s *server) handler(serving context.Context, t tool) sdk.ToolHandler {
	validate := spec.Object(t.Def).Canonical
	return func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(serving, cancel)()
		if s.Timeout > 0 {
			ctx, cancel = context.WithTimeout(ctx, s.Timeout)
			defer cancel()
		}
		c := &call{server: s, client: &client{request: request}}
		defer c.client.keepAlive(ctx)()

		var said answer
		err := c.decode(request.Params.Arguments, validate)
		if err == nil {
			said, err = t.run(c, withClient(ctx, c.client))
		}
		if err != nil {
			said = answer{text: failureText(err, t.Name), failed: true}
		}
		content := append([]sdk.Content{&sdk.TextContent{Text: said.text}}, said.images...)
		return &sdk.CallToolResult{Content: content, IsError: said.failed}, nil
	}
}

// decode does not use the SDK's validation, whose errors repeat a value that may be secret.
func (c *call) decode(raw json.RawMessage, validate func(any) (any, error)) error {
	given := map[string]any{}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	if err := decoder.Decode(&given); err != nil && !errors.Is(err, io.EOF) {
		return fault.New(fault.BadInput, "the arguments are not an object").WithHint("see the tool's input schema")
	}
	// Validation sorts the keys, and what an op emits keeps their order.
	var written struct{ Ops json.RawMessage }
	_ = json.Unmarshal(raw, &written)
	valid, err := validate(given)
	if err == nil {
		raw, err = json.Marshal(valid)
	}
	c.arguments = arguments{IncludeText: true, StopOnError: true, ObserveAfter: true, MaxSteps: 20}
	if err == nil {
		err = json.Unmarshal(raw, &c.arguments)
	}
	if err != nil {
		return fault.New(fault.BadInput, "%v", err).WithHint("see the tool's input schema")
	}
	for _, secret := range c.Inputs.Secrets {
		if _, given := c.Params[secret.Name]; given {
			return fault.New(fault.BadInput, "%s is a secret of the operator's", secret.Name).WithHint("leave it out of params; it is filled in")
		}
	}
	c.Session, c.Ops = cmp.Or(c.Session, "default"), written.Ops
	return nil
}

// onPage runs a tool with its session to itself, so that the observation that it returns follows from its own ops.
func onPage(run func(*call, context.Context) (answer, error)) func(*call, context.Context) (answer, error) {
	return func(c *call, ctx context.Context) (said answer, err error) {
		if c.tab, err = c.pool.take(ctx, c.Session); err != nil {
			return answer{}, err
		}
		said, err = run(c, ctx)
		c.tab.release()
		// The next call then starts a browser in place of one that crashed, or that the user closed.
		if (err != nil || said.failed) && !c.tab.Alive() {
			c.pool.forgetDead()
		}
		return said, err
	}
}
