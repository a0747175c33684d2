package chat

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"

	"jev/internal/spec"
	"jev/providers"
	"jev/providers/internal/service"
)

// The ways to ask for JSON, from the one that binds the model most. A server
// that refuses one is asked in the next from then on.
const (
	formatSchema = iota
	formatObject
	formatNone
)

// exchange is one question to the model.
type exchange struct {
	name, instructions string
	// input gives what the model reads, in about size characters of page text and as many of controls.
	input func(size int) any
	size  int
	// schema is what the reply must meet. Unless it is loose, it keeps to OpenAI's strict subset.
	schema spec.Schema
	loose  bool
	// jpeg, if set, is a screenshot in base64.
	jpeg string
	// accept takes a reply that meets the schema, or says what is wrong with it.
	accept func(reply []byte) error
}

// invalidReply is a reply that was still wrong after its one repair.
type invalidReply struct{ cause error }

func (e invalidReply) Error() string {
	return "the chat model's reply was invalid twice: " + e.cause.Error()
}

// ask halves the input for as long as the service finds it too long.
func (d *Decider) ask(ctx context.Context, e exchange) (providers.Usage, error) {
	var usage providers.Usage
	for shrinks := range service.MaxShrinks + 1 {
		used, err := d.converse(ctx, e, e.size>>shrinks)
		usage.Add(used)
		if !errors.Is(err, service.ErrTooLong) {
			return usage, err
		}
	}
	return usage, d.service.StillTooLong()
}

// converse asks once, and once more to have an invalid reply repaired.
func (d *Decider) converse(ctx context.Context, e exchange, size int) (providers.Usage, error) {
	var usage providers.Usage
	schema, schemaErr := json.Marshal(e.schema)
	input, inputErr := json.Marshal(e.input(size))
	validator, err := spec.Compile(schema)
	if err := errors.Join(schemaErr, inputErr, err); err != nil {
		return usage, err
	}
	messages := []openai.ChatCompletionMessage{
		{Role: openai.ChatMessageRoleSystem, Content: e.instructions + "\n\nReply with one JSON object of this schema, and nothing else:\n" + string(schema)},
		{Role: openai.ChatMessageRoleUser, Content: string(input)},
	}
	if e.jpeg != "" {
		messages[1] = openai.ChatCompletionMessage{Role: openai.ChatMessageRoleUser, MultiContent: []openai.ChatMessagePart{
			{Type: openai.ChatMessagePartTypeText, Text: string(input)},
			{Type: openai.ChatMessagePartTypeImageURL, ImageURL: &openai.ChatMessageImageURL{URL: "data:image/jpeg;base64," + e.jpeg}},
		}}
	}
	for repaired := false; ; repaired = true {
		choice, used, err := d.complete(ctx, e, schema, messages)
		usage.Add(used)
		if err != nil {
			return usage, err
		}
		if err = check(choice, validator, e.accept); err == nil {
			return usage, nil
		}
		if repaired {
			return usage, invalidReply{err}
		}
		if choice.Message.Content != "" {
			messages = append(messages, openai.ChatCompletionMessage{Role: openai.ChatMessageRoleAssistant, Content: choice.Message.Content})
		}
		messages = append(messages, openai.ChatCompletionMessage{
			Role: openai.ChatMessageRoleUser, Content: fmt.Sprintf("That reply cannot be used: %v. Send the corrected JSON.", err),
		})
	}
}

func check(choice openai.ChatCompletionChoice, validator *spec.Validator, accept func([]byte) error) error {
	content := choice.Message.Content
	// Local models put their reasoning, or a code fence, around the JSON.
	if _, after, found := strings.Cut(content, "</think>"); found {
		content = after
	}
	var reply json.RawMessage
	var decoded any
	err := json.NewDecoder(strings.NewReader(content[max(0, strings.IndexByte(content, '{')):])).Decode(&reply)
	switch {
	case choice.Message.Refusal != "":
		return fmt.Errorf("it refused: %s", choice.Message.Refusal)
	case err != nil && choice.FinishReason == openai.FinishReasonLength:
		return errors.New("it ran out of tokens")
	case err != nil || json.Unmarshal(reply, &decoded) != nil:
		return errors.New("it is not JSON")
	}
	if err := validator.Validate(decoded); err != nil {
		return err
	}
	return accept(reply)
}

func (d *Decider) complete(ctx context.Context, e exchange, schema []byte, messages []openai.ChatCompletionMessage) (openai.ChatCompletionChoice, providers.Usage, error) {
	format := d.format.Load()
	if e.loose {
		format = max(format, formatObject)
	}
	for ; ; format++ {
		// Neither a temperature nor a token limit is sent: services disagree on their names and on what they allow.
		request := openai.ChatCompletionRequest{Model: d.options.Model, Messages: messages, ReasoningEffort: d.options.Reasoning}
		switch format {
		case formatSchema:
			request.ResponseFormat = &openai.ChatCompletionResponseFormat{
				Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
				JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: e.name, Schema: json.RawMessage(schema), Strict: true},
			}
		case formatObject:
			request.ResponseFormat = &openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONObject}
		}
		call := &call{service: d.service, requireParameters: d.options.OpenRouter && format == formatSchema}
		config := openai.DefaultConfig("")
		config.HTTPClient = call
		response, err := openai.NewClientWithConfig(config).CreateChatCompletion(ctx, request)
		refusesFormat := slices.Contains([]int{http.StatusBadRequest, http.StatusNotFound, http.StatusUnprocessableEntity}, call.status)
		switch {
		case refusesFormat && format < formatNone && !errors.Is(call.failure, service.ErrTooLong):
			continue
		case call.failure != nil:
			return openai.ChatCompletionChoice{}, providers.Usage{}, call.failure
		case err != nil || len(response.Choices) == 0:
			return openai.ChatCompletionChoice{}, providers.Usage{}, d.service.Unusable("sent JSON that is not a chat completion")
		case !e.loose:
			d.format.Store(format)
		}
		in, out := response.Usage.PromptTokens, response.Usage.CompletionTokens
		priced := (float64(in)*d.options.InputPrice + float64(out)*d.options.OutputPrice) / 1e6
		return response.Choices[0], providers.Usage{Requests: 1, InputTokens: in, OutputTokens: out, CostUSD: cmp.Or(call.cost, priced)}, nil
	}
}

// call carries one of go-openai's requests. The library has no retries, no
// deadline, and no fields for OpenRouter's routing and cost.
type call struct {
	service           *service.Client
	requireParameters bool

	status  int
	cost    float64
	failure error
}

func (c *call) Do(request *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return nil, err
	}
	if c.requireParameters {
		body = append([]byte(`{"provider":{"require_parameters":true},`), body[1:]...)
	}
	reply, err := c.service.Post(request.Context(), body)
	if err == nil {
		err = c.service.Refusal(reply)
	}
	if c.status, c.failure = reply.Status, err; err != nil {
		return nil, err
	}
	var priced struct{ Usage struct{ Cost float64 } }
	if json.Unmarshal(reply.Body, &priced) == nil {
		c.cost = priced.Usage.Cost
	}
	return &http.Response{StatusCode: reply.Status, Header: reply.Header, Body: io.NopCloser(bytes.NewReader(reply.Body))}, nil
}
