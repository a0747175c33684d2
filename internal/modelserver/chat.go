package modelserver

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// Chat serves chat completions under /v1, or under /api/v1 as OpenRouter does.
type Chat struct {
	Key        string
	OpenRouter bool
	// NoSchemas refuses the json_schema format, as DeepSeek does.
	NoSchemas bool
	// Reply returns the content of the model's message.
	Reply func(messages []Message) string
}

// Message is one turn of a conversation.
type Message struct{ Role, Content string }

type chatRequest struct {
	Model           string
	Messages        []Message
	ReasoningEffort string `json:"reasoning_effort"`
	Stream          bool
	ResponseFormat  struct {
		Type       string
		JSONSchema struct {
			Name   string
			Strict bool
			Schema strictSchema
		} `json:"json_schema"`
	} `json:"response_format"`
	Provider *struct {
		RequireParameters bool `json:"require_parameters"`
	}
}

// strictSchema is the part of JSON Schema that OpenAI's strict mode takes.
type strictSchema struct {
	Type                 string
	Properties           map[string]strictSchema
	Required             []string
	AdditionalProperties *bool
	Items                *strictSchema
	Enum                 []string
}

func (c *Chat) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	path := "/v1/chat/completions"
	if c.OpenRouter {
		path = "/api" + path
	}
	var request chatRequest
	body, status := admit(r, c.Key, path)
	err := errors.New(http.StatusText(status))
	if status == http.StatusOK {
		if status, err = http.StatusBadRequest, decodeStrictly(body, &request); err == nil {
			err = c.check(request)
		}
	}
	if err != nil {
		reply(w, status, map[string]any{"error": map[string]any{"message": err.Error(), "type": "invalid_request_error"}})
		return
	}
	content := c.Reply(request.Messages)
	usage := map[string]any{"prompt_tokens": tokens(body), "completion_tokens": tokens([]byte(content))}
	if c.OpenRouter {
		usage["cost"] = 0.01
	}
	reply(w, http.StatusOK, map[string]any{"object": "chat.completion", "model": request.Model, "usage": usage, "choices": []any{
		map[string]any{"index": 0, "finish_reason": "stop", "message": map[string]any{"role": "assistant", "content": content}},
	}})
}

func (c *Chat) check(request chatRequest) error {
	format := request.ResponseFormat
	switch {
	case request.Model == "" || len(request.Messages) == 0 || request.Stream:
		return errors.New("model and messages are required, and streaming is not served")
	case slices.ContainsFunc(request.Messages, func(m Message) bool { return m.Content == "" }):
		return errors.New("a message has no content")
	case request.Provider != nil && !c.OpenRouter:
		return errors.New("unrecognized request argument: provider")
	case format.Type == "json_object" && !strings.Contains(request.Messages[0].Content, "JSON"):
		return errors.New("the messages must mention JSON")
	case format.Type != "json_schema":
		return nil
	case c.NoSchemas:
		return errors.New("this response_format type is unavailable")
	case c.OpenRouter && (request.Provider == nil || !request.Provider.RequireParameters):
		return errors.New("a provider that ignores the schema could be chosen")
	case format.JSONSchema.Name == "" || !format.JSONSchema.Strict || format.JSONSchema.Schema.Type != "object":
		return errors.New("the schema needs a name, strict, and an object at its root")
	}
	return format.JSONSchema.Schema.check()
}

func (s strictSchema) check() error {
	switch {
	case s.Type == "":
		return errors.New("a schema has no type")
	case s.Items != nil:
		return s.Items.check()
	case s.Type == "object" && (s.AdditionalProperties == nil || *s.AdditionalProperties):
		return errors.New("additionalProperties must be false")
	}
	for name, property := range s.Properties {
		if !slices.Contains(s.Required, name) {
			return fmt.Errorf("%s must be required", name)
		}
		if err := property.check(); err != nil {
			return err
		}
	}
	return nil
}
