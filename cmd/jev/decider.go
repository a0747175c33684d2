package main

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"jev/internal/fault"
	"jev/providers"
	"jev/providers/builtin"
	"jev/providers/chat"
	"jev/providers/systemone"
)

const (
	openRouterHost = "openrouter.ai"
	openRouterBase = "https://openrouter.ai/api"
	// DeepSeek is the default of jev-ultrafast-mcp, whose settings carry over.
	deepSeekBase  = "https://api.deepseek.com/v1"
	deepSeekModel = "deepseek-flash"
)

// modelSettings reads the environment's model settings.
type modelSettings func(name string) string

// chooseDecider returns the decider that the flag or the environment names, or
// else the first that is set up, and words for it that hold no key.
func chooseDecider(provider string, getenv func(string) string) (providers.Decider, string, error) {
	// A key pasted with a line break would make an invalid header.
	env := modelSettings(func(name string) string { return strings.TrimSpace(getenv(name)) })
	switch name := strings.ToLower(cmp.Or(provider, env("JEV_PROVIDER"), env.firstSetUp())); name {
	case "typesafe", "openrouter":
		return env.decisionModel(name == "openrouter" || env.typeSafeURLIsOpenRouters())
	case "chat":
		model, words, err := env.chatModel()
		if err != nil {
			return nil, "", err
		}
		return model, words, nil
	case "builtin":
		if env.firstSetUp() == name {
			return builtin.New(), "the built-in decider (no model is set)", nil
		}
		return builtin.New(), "the built-in decider", nil
	default:
		return nil, "", fault.New(fault.BadInput, "there is no provider %q", name).
			WithHint("set --provider or JEV_PROVIDER to typesafe, openrouter, chat or builtin")
	}
}

func (env modelSettings) firstSetUp() string {
	switch {
	case env("TYPESAFE_API_KEY") != "" || env("TYPESAFE_BASE_URL") != "":
		return "typesafe"
	case env("OPENROUTER_API_KEY") != "":
		return "openrouter"
	case env.hasChatModel():
		return "chat"
	}
	return "builtin"
}

func (env modelSettings) hasChatModel() bool {
	return env("TEXT_MODEL") != "" || env("TEXT_MODEL_API_KEY") != "" || env("TEXT_MODEL_BASE_URL") != ""
}

func (env modelSettings) typeSafeURLIsOpenRouters() bool {
	return origin(env("TYPESAFE_BASE_URL")) == "https://"+openRouterHost
}

func origin(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(parsed.Scheme + "://" + parsed.Host)
}

func (env modelSettings) decisionModel(openRouter bool) (providers.Decider, string, error) {
	options := systemone.Options{OpenRouter: openRouter, Model: cmp.Or(env("TYPESAFE_MODEL"), env("TYPESAFE_DEFAULT_MODEL"))}
	service := "through TypeSafe"
	if openRouter {
		options.APIKey, options.BaseURL, service = env("OPENROUTER_API_KEY"), env("OPENROUTER_BASE_URL"), "through OpenRouter"
		if options.BaseURL == "" && env.typeSafeURLIsOpenRouters() {
			options.BaseURL = env("TYPESAFE_BASE_URL")
		}
		if options.APIKey == "" {
			return nil, "", fault.New(fault.ModelUnavailable, "OPENROUTER_API_KEY is not set").WithHint("set it, or use --provider builtin")
		}
	} else {
		options.APIKey, options.BaseURL = env("TYPESAFE_API_KEY"), env("TYPESAFE_BASE_URL")
		if options.BaseURL != "" {
			service = "at " + origin(options.BaseURL)
		}
	}
	var err error
	if options.Timeout, err = env.timeout(); err != nil {
		return nil, "", err
	}
	if options.MaxOptions, err = strconv.Atoi(cmp.Or(env("TYPESAFE_MAX_OPTIONS"), "0")); err != nil {
		return nil, "", fault.New(fault.BadInput, "TYPESAFE_MAX_OPTIONS is not a whole number").WithHint("set it to the server's limit, such as 52")
	}
	words := cmp.Or(options.Model, "jev-latest") + " " + service
	if env.hasChatModel() {
		assistant, more, err := env.chatModel()
		if err != nil {
			return nil, "", err
		}
		options.Assistant, words = assistant, words+", with "+more
	}
	decider, err := systemone.New(options)
	return decider, words, err
}

func (env modelSettings) chatModel() (*chat.Decider, string, error) {
	options := chat.Options{Model: env("TEXT_MODEL"), BaseURL: env("TEXT_MODEL_BASE_URL"), APIKey: env("TEXT_MODEL_API_KEY"), Reasoning: env("TEXT_MODEL_REASONING")}
	openRouter := cmp.Or(env("OPENROUTER_BASE_URL"), openRouterBase)
	forDeepSeek := strings.HasPrefix(cmp.Or(options.Model, deepSeekModel), "deepseek-")
	switch {
	case options.BaseURL != "":
	case options.APIKey == "" && options.Model != "" && env("OPENROUTER_API_KEY") != "":
		options.BaseURL = openRouterChatBase(openRouter)
	case options.APIKey != "" && forDeepSeek && !strings.HasPrefix(options.APIKey, "sk-or-"):
		options.BaseURL, options.Model = deepSeekBase, cmp.Or(options.Model, deepSeekModel)
	case options.Model == "" && options.APIKey == "":
		return nil, "", fault.New(fault.ModelUnavailable, "no chat model is set").WithHint("set TEXT_MODEL, with TEXT_MODEL_BASE_URL or OPENROUTER_API_KEY")
	default:
		// A guess could send the key to a service that it is not for.
		return nil, "", fault.New(fault.ModelUnavailable, "the chat model's service is not known").
			WithHint("set TEXT_MODEL_BASE_URL; or set only TEXT_MODEL and OPENROUTER_API_KEY")
	}
	options.OpenRouter = origin(options.BaseURL) == origin(openRouter)
	if options.OpenRouter {
		options.APIKey = cmp.Or(options.APIKey, env("OPENROUTER_API_KEY"))
	}
	var err error
	if options.Timeout, err = env.timeout(); err != nil {
		return nil, "", err
	}
	_, err = fmt.Sscanf(cmp.Or(env("TEXT_MODEL_PRICE"), "0/0")+"\n", "%g/%g\n", &options.InputPrice, &options.OutputPrice)
	if total := options.InputPrice + options.OutputPrice; err != nil || !(total < 1e6) || min(options.InputPrice, options.OutputPrice) < 0 {
		return nil, "", fault.New(fault.BadInput, "TEXT_MODEL_PRICE is not two prices").WithHint("give the dollars for a million input and output tokens, such as 0.25/2")
	}
	model, err := chat.New(options)
	return model, fmt.Sprintf("the chat model %s at %s", options.Model, origin(options.BaseURL)), err
}

// openRouterChatBase turns OpenRouter's base, or one of its decision endpoints, into the base of its chat API.
func openRouterChatBase(address string) string {
	if address = strings.TrimRight(address, "/"); address == "https://"+openRouterHost {
		address = openRouterBase
	}
	for _, suffix := range []string{"/systemone", "/alpha/decisions", "/v1"} {
		address = strings.TrimSuffix(address, suffix)
	}
	return address + "/v1"
}

func (env modelSettings) timeout() (time.Duration, error) {
	text := cmp.Or(env("JEV_MODEL_TIMEOUT"), "0")
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	timeout, err := time.ParseDuration(text)
	if err != nil || timeout < 0 {
		return 0, fault.New(fault.BadInput, "JEV_MODEL_TIMEOUT is not a length of time").WithHint("write it as 30s or 2m")
	}
	return timeout, nil
}
