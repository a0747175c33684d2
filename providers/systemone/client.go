package systemone

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"jev/providers"
	"jev/providers/internal/service"
)

const (
	// Probabilities have two decimals, so they may sum to 0.99 and the choice may sit 0.01 under the top.
	rounding = 0.01 + 1e-9
	// About one real reply in a thousand fails validation, so it is asked for again.
	maxAsks = 3
)

// client speaks the System One protocol.
type client struct {
	*service.Client
	model string
	// dollarsPerToken prices the input of a service that reports no cost.
	dollarsPerToken float64
}

// wireQuestion is a choice, or a noul (yes or no) when it has no options.
type wireQuestion struct {
	id, instructions string
	options          []option
}

type wireAnswer struct {
	Choice        string             `json:"choice"`
	Probabilities map[string]float64 `json:"probabilities"`
	Confidence    *float64           `json:"confidence"`
	Noul          *float64           `json:"noul"`
	// Box has its edges as fractions of an image.
	Box *struct{ Top, Bottom, Left, Right float64 } `json:"box"`
}

type wireReply struct {
	Answers map[string]wireAnswer `json:"answers"`
	Usage   struct {
		InputTokens  int      `json:"input_tokens"`
		OutputTokens int      `json:"output_tokens"`
		Cost         *float64 `json:"cost"`
	} `json:"usage"`
}

// ask returns a valid answer to every question, or none.
func (c *client) ask(ctx context.Context, state json.RawMessage, questions []wireQuestion) (map[string]wireAnswer, providers.Usage, error) {
	body := c.encode(state, questions)
	var usage providers.Usage
	var invalid error
	for range maxAsks {
		reply, err := c.post(ctx, body)
		if err != nil {
			return nil, usage, err
		}
		usage.Add(c.usage(reply))
		if invalid = validate(questions, reply.Answers); invalid == nil {
			return reply.Answers, usage, nil
		}
	}
	return nil, usage, c.Unusable("gave an invalid answer %d times, so it was not acted on: %v", maxAsks, invalid)
}

func (c *client) usage(reply wireReply) providers.Usage {
	used := reply.Usage
	cost := float64(used.InputTokens) * c.dollarsPerToken
	if used.Cost != nil {
		cost = *used.Cost
	}
	return providers.Usage{Requests: 1, InputTokens: used.InputTokens, OutputTokens: used.OutputTokens, CostUSD: cost}
}

func (c *client) post(ctx context.Context, body []byte, headers ...service.Header) (wireReply, error) {
	var decoded wireReply
	reply, err := c.Post(ctx, body, headers...)
	if err != nil {
		return decoded, err
	}
	if err := c.Refusal(reply); err != nil {
		return decoded, err
	}
	if json.Unmarshal(reply.Body, &decoded) != nil {
		return decoded, c.Unusable("sent JSON that is not a System One reply")
	}
	return decoded, nil
}

// encode keeps the order of the options, which a Go map would sort; the model is swayed by it.
func (c *client) encode(state json.RawMessage, questions []wireQuestion) []byte {
	body := fmt.Appendf(nil, `{"model":%s,"state":%s,"questions":{`, marshal(c.model), state)
	for i, question := range questions {
		if i > 0 {
			body = append(body, ',')
		}
		body = fmt.Appendf(body, `%s:%s`, marshal(question.id), question.encode())
	}
	return append(body, "}}"...)
}

func (q wireQuestion) encode() []byte {
	if len(q.options) == 0 {
		return fmt.Appendf(nil, `{"type":"noul","instructions":%s}`, marshal(q.instructions))
	}
	criteria := make([][]byte, len(q.options))
	for i, option := range q.options {
		criteria[i] = fmt.Appendf(nil, "%s:%s", marshal(option.name), marshal(option.text))
	}
	return fmt.Appendf(nil, `{"type":"choice","instructions":%s,"criteria":{%s}}`, marshal(q.instructions), bytes.Join(criteria, []byte(",")))
}

// marshal is for strings and structs of them, which cannot fail.
func marshal(value any) json.RawMessage {
	data, _ := json.Marshal(value)
	return data
}

func validate(questions []wireQuestion, answers map[string]wireAnswer) error {
	for _, question := range questions {
		answer, ok := answers[question.id]
		if !ok {
			return fmt.Errorf("question %s has no answer", question.id)
		}
		if err := answer.validate(question.options); err != nil {
			return fmt.Errorf("question %s: %w", question.id, err)
		}
	}
	return nil
}

func (a wireAnswer) validate(options []option) error {
	inRange := func(p float64) bool { return p >= 0 && p <= 1 }
	offered := func(name string) bool {
		return slices.ContainsFunc(options, func(o option) bool { return o.name == name })
	}
	switch {
	case len(options) == 0 && (a.Noul == nil || !inRange(*a.Noul)):
		return errors.New("no probability of yes")
	case len(options) == 0:
		return nil
	case !offered(a.Choice):
		return errors.New("the choice was not offered")
	case a.Probabilities == nil && a.Confidence != nil && !inRange(*a.Confidence):
		return errors.New("the confidence is not between 0 and 1")
	case a.Probabilities == nil:
		return nil
	}
	sum := 0.0
	for name, p := range a.Probabilities {
		switch {
		case !offered(name) || !inRange(p):
			return errors.New("a probability is out of range or of an option that was not offered")
		case p > a.Probabilities[a.Choice]+rounding:
			return errors.New("the choice is not the likeliest option")
		}
		sum += p
	}
	// Each of many small probabilities may have been rounded away.
	if math.Abs(sum-1) > max(2*rounding, min(0.5, float64(len(options))*rounding/2)) {
		return fmt.Errorf("the probabilities sum to %.2f", sum)
	}
	return nil
}

// probability of an option. OpenRouter's schema lets a reply leave out both
// the probabilities and the confidence; its choice is then taken at its word.
func (a wireAnswer) probability(name string, among int) float64 {
	if a.Probabilities != nil {
		return a.Probabilities[name]
	}
	chosen := 1.0
	if a.Confidence != nil {
		chosen = *a.Confidence + (1-*a.Confidence)/float64(among)
	}
	if name == a.Choice {
		return chosen
	}
	return (1 - chosen) / float64(among-1)
}
