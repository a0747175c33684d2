package service

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
)

// No service has a status of its own for these, so their documented words decide.
var (
	tooLongWords = regexp.MustCompile(`max_tokens_exceeded|context_length_exceeded|exceed_context_size|` +
		`maximum context length|exceeds the available context size|too large to process|has \d+ tokens; expected`)
	moderationWords = regexp.MustCompile(`(?i)moderation|flagged`)
)

// complaint is the error that a reply's body reports.
type complaint struct {
	made bool
	text string
	// kind is its code or type, such as insufficient_quota.
	kind string
	// status is the HTTP status that it names, or 0.
	status int
}

// errorBody has the error shapes of TypeSafe, OpenRouter, OpenAI, Ollama and llama.cpp.
type errorBody struct {
	Detail, Error any
	Choices       []struct {
		FinishReason string `json:"finish_reason"`
		Error        any
	}
}

func (r Reply) complaint() complaint {
	// Gemini puts its error in a list.
	bodies := make([]errorBody, 1)
	if json.Unmarshal(r.Body, &bodies[0]) != nil && json.Unmarshal(r.Body, &bodies) != nil || len(bodies) == 0 {
		return complaint{}
	}
	switch body := bodies[0]; {
	case body.Error != nil:
		return complaintOf(body.Error)
	case body.Detail != nil:
		return complaintOf(body.Detail)
	case len(body.Choices) > 0 && body.Choices[0].FinishReason == "error":
		cut := complaintOf(body.Choices[0].Error)
		if cut.status == 0 {
			cut.status = http.StatusBadGateway
		}
		return cut
	}
	return complaint{}
}

// complaintOf takes named keys only: the "input" of a 422 echoes the request, and so the page.
func complaintOf(value any) complaint {
	found := complaint{made: true}
	switch value := value.(type) {
	case string:
		found.text = value
	case []any:
		if len(value) > 0 {
			return complaintOf(value[0])
		}
	case map[string]any:
		found.text = firstText(value, "message", "msg", "error_type")
		found.kind = firstText(value, "code", "error_type", "type")
		// OpenRouter keeps the provider's own words apart.
		if metadata, ok := value["metadata"].(map[string]any); ok && firstText(metadata, "raw") != "" {
			found.text += ": " + firstText(metadata, "raw")
		}
		if code, ok := value["code"].(float64); ok && code >= 400 && code < 600 {
			found.status = int(code)
		}
	}
	found.text = strings.Join(strings.Fields(found.text), " ")
	return found
}

func firstText(object map[string]any, keys ...string) string {
	for _, key := range keys {
		if text, ok := object[key].(string); ok && text != "" {
			return text
		}
	}
	return ""
}

func (r Reply) tooLong() bool {
	complaint := r.complaint()
	return r.Status == http.StatusRequestEntityTooLarge || tooLongWords.MatchString(complaint.kind+" "+complaint.text)
}

func (r Reply) outOfCredit() bool { return r.complaint().kind == "insufficient_quota" }

func (r Reply) moderated() bool { return moderationWords.MatchString(r.complaint().text) }
