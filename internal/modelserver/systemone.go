package modelserver

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
)

// SystemOne serves the decision protocol as TypeSafe does, or as OpenRouter does.
type SystemOne struct {
	// Key is the only one accepted; without it the server is a local one.
	Key        string
	OpenRouter bool
	// MaxOptions and MaxTokens replace the hosted limits of 255 and 64,000.
	MaxOptions, MaxTokens int
	// Answer gets each question of a valid request.
	Answer func(state json.RawMessage, question Question) Answer
}

// Question is a choice, or a noul when it has no options.
type Question struct {
	ID, Instructions string
	Options          []Option
}

// Option is one of a choice's criteria, which keep the order of the wire.
type Option struct{ Name, Text string }

// Answer is the probability of yes, or of Choice. The rest of a choice's goes
// to RunnerUp, or evenly to the other options.
type Answer struct {
	Choice, RunnerUp string
	P                float64
}

var errTooLong = errors.New("max_tokens_exceeded")

func (s *SystemOne) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	paths := []string{"/v1/systemone"}
	if s.OpenRouter {
		paths = []string{"/api/v1/systemone", "/api/alpha/decisions"}
	}
	body, status := admit(r, s.Key, paths...)
	if status != http.StatusOK {
		s.refuse(w, status, errors.New(http.StatusText(status)))
		return
	}
	state, questions, err := s.parse(body)
	if err != nil {
		s.refuse(w, http.StatusBadRequest, err)
		return
	}
	answers := map[string]any{}
	for _, question := range questions {
		answers[question.ID] = s.Answer(state, question).encode(question)
	}
	usage := map[string]any{"input_tokens": tokens(body), "output_tokens": 20 * len(questions)}
	if s.OpenRouter {
		usage["cost"] = float64(tokens(body)) * 0.042 / 1e6
	}
	reply(w, http.StatusOK, map[string]any{"model": "jev-1.14.0", "answers": answers, "usage": usage})
}

func (s *SystemOne) refuse(w http.ResponseWriter, status int, cause error) {
	detail := map[string]any{"error_type": "api_usage_error", "message": cause.Error()}
	if status == http.StatusUnauthorized {
		detail["error_type"] = "authentication_error"
	} else if errors.Is(cause, errTooLong) {
		detail = map[string]any{"error_type": cause.Error()}
	}
	body := map[string]any{"detail": detail}
	if s.OpenRouter {
		inner, _ := json.Marshal(body) // Maps of strings cannot fail.
		body = map[string]any{"error": map[string]any{"code": status, "message": fmt.Sprintf("HTTP %d: %s", status, inner)}}
	}
	reply(w, status, body)
}

func (s *SystemOne) parse(body []byte) (json.RawMessage, []Question, error) {
	var request struct {
		Model     string
		State     json.RawMessage
		Questions map[string]json.RawMessage
	}
	limit := cmp.Or(s.MaxTokens, 64_000)
	switch err := decodeStrictly(body, &request); {
	case err != nil:
		return nil, nil, err
	case !s.knows(request.Model):
		return nil, nil, fmt.Errorf("unknown model %q", request.Model)
	case len(request.State) == 0 || !strings.ContainsRune(`"{[`, rune(request.State[0])):
		return nil, nil, errors.New("state must be a string, an object or an array")
	case len(request.Questions) == 0 || s.Key == "" && len(request.Questions) > 64:
		return nil, nil, fmt.Errorf("%d questions", len(request.Questions))
	case tokens(body) > limit:
		return nil, nil, errTooLong
	}
	var questions []Question
	for id, raw := range request.Questions {
		if tokens(request.State)+tokens(raw) > limit/2 {
			return nil, nil, errTooLong
		}
		question, err := s.parseQuestion(id, raw)
		if err != nil {
			return nil, nil, fmt.Errorf("question %s: %w", id, err)
		}
		questions = append(questions, question)
	}
	slices.SortFunc(questions, func(a, b Question) int { return cmp.Compare(a.ID, b.ID) })
	return request.State, questions, nil
}

func (s *SystemOne) knows(model string) bool {
	if s.OpenRouter {
		return slices.Contains([]string{"~typesafe/jev-latest", "typesafe/jev-1.14", "typesafe/jev-1.13", "jev-latest"}, model)
	}
	return s.Key == "" && model != "" || slices.Contains([]string{"jev-latest", "jev-preview", "jev-1.14.0", "jev-1.13.0"}, model)
}

// parseQuestion holds a question to what every server takes: strings only, and two or more options.
func (s *SystemOne) parseQuestion(id string, raw []byte) (Question, error) {
	var wire struct {
		Type, Instructions string
		Criteria           json.RawMessage
	}
	err := decodeStrictly(raw, &wire)
	question := Question{ID: id, Instructions: wire.Instructions}
	switch {
	case err != nil:
		return question, err
	case wire.Instructions == "":
		return question, errors.New("instructions are required")
	case wire.Type == "noul" && wire.Criteria == nil:
		return question, nil
	case wire.Type != "choice":
		return question, fmt.Errorf("type %q is not served", wire.Type)
	}
	var texts map[string]string
	if err := json.Unmarshal(wire.Criteria, &texts); err != nil {
		return question, err
	}
	decoder := json.NewDecoder(bytes.NewReader(wire.Criteria))
	for _, err := decoder.Token(); err == nil && decoder.More(); _, err = decoder.Token() {
		token, _ := decoder.Token() // Unmarshal has shown that this is an object of strings.
		name, _ := token.(string)
		if name == "" || texts[name] == "" {
			return question, errors.New("an option lacks its name or its description")
		}
		question.Options = append(question.Options, Option{name, texts[name]})
	}
	if most := cmp.Or(s.MaxOptions, 255); len(texts) < 2 || len(texts) > most || len(texts) != len(question.Options) {
		return question, fmt.Errorf("must have 2 to %d choices, of different names", most)
	}
	return question, nil
}

func (a Answer) encode(question Question) map[string]any {
	round := func(p float64) float64 { return math.Round(100*p) / 100 }
	if question.Options == nil {
		return map[string]any{"type": "noul", "noul": round(a.P)}
	}
	n := float64(len(question.Options))
	probabilities := map[string]float64{}
	for _, option := range question.Options {
		switch {
		case option.Name == a.Choice:
			probabilities[option.Name] = round(a.P)
		case a.RunnerUp == "":
			probabilities[option.Name] = round((1 - a.P) / (n - 1))
		case option.Name == a.RunnerUp:
			probabilities[option.Name] = round(1 - a.P)
		default:
			probabilities[option.Name] = 0
		}
	}
	return map[string]any{"type": "choice", "choice": a.Choice, "probabilities": probabilities, "confidence": round((a.P - 1/n) / (1 - 1/n))}
}
