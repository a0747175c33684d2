// Package systemone is the decider for Jev and other decision models, reached
// through TypeSafe, OpenRouter or a local server. It decides a page in one request.
//
// Only the names in docs/api.txt are promised; the rest are for jev's other packages.
package systemone

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"strings"
	"sync"
	"time"

	"jev/internal/fault"
	"jev/observe"
	"jev/providers"
	"jev/providers/internal/service"
)

const (
	dollarsPerToken = 0.042 / 1e6
	mostOptions     = 255
	// leastOptions leaves room for the fixed options of a question and some of its own.
	leastOptions = 16
	// Ollama gives each option a letter, and its model tev1 takes only 24.
	ollamaOptions = 24
	ollamaPort    = "11434"
)

// Options says which service to ask. With only an APIKey it is TypeSafe.
type Options struct {
	// OpenRouter selects that service's address and model names.
	OpenRouter bool
	// BaseURL is a base or a whole endpoint. A local server needs no APIKey.
	BaseURL string
	APIKey  string
	// Model defaults to the latest Jev.
	Model string
	// MaxOptions is the most options that the server takes in one question.
	MaxOptions int
	// Timeout is for one attempt: 10 s by default, and 60 s without a key.
	Timeout time.Duration
	// Assistant, if set, does what a decision model cannot. chat.New returns one.
	Assistant Assistant
}

// Assistant is a model that can write. Its Decide takes over one step.
type Assistant interface {
	providers.Decider
	// Plan splits a goal into sub-goals.
	Plan(ctx context.Context, goal string) ([]string, providers.Usage, error)
	// Write returns a text for each field, empty where it cannot know one.
	// Earlier is text of pages that the run has left.
	Write(ctx context.Context, request providers.Request, fields []*observe.Element, earlier []string) ([]string, providers.Usage, error)
	// Answer replies to the goal from the page, or returns nil.
	Answer(ctx context.Context, request providers.Request) (*providers.Answer, providers.Usage, error)
}

type decider struct {
	client     *client
	maxOptions int
	assistant  Assistant
}

// New returns a decider that is also a providers.Preparer. It makes no request.
func New(options Options) (providers.Decider, error) {
	settings := service.Settings{Key: "TYPESAFE_API_KEY", URL: "TYPESAFE_BASE_URL", Model: "TYPESAFE_MODEL"}
	base, model := "https://api.typesafe.ai", "jev-latest"
	if options.OpenRouter {
		settings.Key, settings.URL = "OPENROUTER_API_KEY", "OPENROUTER_BASE_URL"
		base, model = "https://openrouter.ai/api", "~typesafe/jev-latest"
	}
	if options.APIKey == "" && options.BaseURL == "" {
		return nil, fault.New(fault.ModelUnavailable, "%s is not set", settings.Key).WithHint("set it, or use --provider builtin")
	}
	endpoint, err := service.ParseURL(cmp.Or(options.BaseURL, base), settings.URL)
	if err != nil {
		return nil, err
	}
	completePath(endpoint)
	maxOptions, timeout, price := mostOptions, 10*time.Second, dollarsPerToken
	if endpoint.Port() == ollamaPort {
		maxOptions = ollamaOptions
	}
	if maxOptions = cmp.Or(options.MaxOptions, maxOptions); maxOptions < leastOptions || maxOptions > mostOptions {
		return nil, fault.New(fault.BadInput, "a question cannot be limited to %d options", maxOptions).
			WithHint("set TYPESAFE_MAX_OPTIONS to between %d and %d", leastOptions, mostOptions)
	}
	if options.APIKey == "" {
		timeout, price = time.Minute, 0
	}
	return &decider{maxOptions: maxOptions, assistant: options.Assistant, client: &client{
		Client: service.New(endpoint, options.APIKey, cmp.Or(options.Timeout, timeout), settings),
		model:  cmp.Or(options.Model, model), dollarsPerToken: price,
	}}, nil
}

func completePath(address *url.URL) {
	path := strings.TrimRight(address.Path, "/")
	if path == "" && address.Hostname() == "openrouter.ai" {
		path = "/api"
	}
	if !strings.HasSuffix(path, "/systemone") && !strings.HasSuffix(path, "/decisions") {
		path = strings.TrimSuffix(path, "/v1") + "/v1/systemone"
	}
	address.Path = path
}

// Prepare opens the connection and has a long goal split, while the page loads.
func (d *decider) Prepare(ctx context.Context, request providers.Request) providers.Decision {
	var warming sync.WaitGroup
	defer warming.Wait()
	warming.Go(func() { d.client.Warm(ctx) })
	if d.assistant == nil || !isLong(request.Goal) {
		return providers.Decision{}
	}
	// A run can do without a plan, so a failure here is none of the run's.
	plan, usage, _ := d.assistant.Plan(ctx, request.Goal)
	if len(plan) < 2 {
		plan = nil
	}
	return providers.Decision{Usage: usage, Memo: memo{plan: plan}}
}

// Decide asks about everything on the page at once, and again with less if that was too long.
func (d *decider) Decide(ctx context.Context, request providers.Request) (providers.Decision, error) {
	if request.Schema != nil && d.assistant == nil {
		return providers.Decision{}, fault.New(fault.ModelUnavailable, "--schema needs a chat model, and none is set").
			WithHint("set TEXT_MODEL; a decision model cannot write JSON")
	}
	r := newRound(d, request)
	decision, err := r.decide(ctx)
	for errors.Is(err, service.ErrTooLong) && r.memo.shrinks < service.MaxShrinks {
		r.memo.shrinks++
		decision, err = r.decide(ctx)
	}
	if errors.Is(err, service.ErrTooLong) {
		err = d.client.StillTooLong()
	}
	if err != nil {
		decision = providers.Decision{}
	}
	r.remember()
	decision.Usage, decision.Questions, decision.Memo = r.usage, r.asked, r.memo
	return decision, err
}
