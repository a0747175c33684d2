package providers_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"jev/agent"
	"jev/internal/fault"
	"jev/internal/modelserver"
	"jev/providers"
	"jev/providers/chat"
	"jev/providers/systemone"
)

// stage is a page that reports its effects, and a model service that keeps its requests.
type stage struct {
	*testing.T
	browser *agent.Browser

	mu                sync.Mutex
	effects, requests []string
}

func (s *stage) serve(handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	s.Cleanup(server.Close)
	return server.URL
}

func (s *stage) keep(list *[]string, r *http.Request) string {
	body, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	defer s.mu.Unlock()
	*list = append(*list, string(body))
	return string(body)
}

// run works on a page whose report(text) is refused for the text "taken".
func (s *stage) run(page string, task agent.Task) (agent.Result, *agent.Session) {
	task.Goal, task.URL = "Do it", s.serve(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			fmt.Fprint(w, `<!doctype html><script>const report = body => fetch("/", {method: "POST", body})</script>`, page)
		} else if s.keep(&s.effects, r) == "taken" {
			w.WriteHeader(http.StatusUnprocessableEntity)
		}
	})
	session, err := s.browser.Open(s.Context())
	if err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() { _ = session.Close() })
	session.StartRecording()
	return session.Run(s.Context(), task), session
}

// chatModel plays turns of "op|name of the target|text" joined by ";", or an ending, and repeats the last.
func (s *stage) chatModel(turns ...string) providers.Decider {
	address := s.serve(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			return
		}
		asked := s.keep(&s.requests, r)
		ending, ops := turns[min(len(s.requests), len(turns))-1], []map[string]string{}
		if strings.Contains(ending, "|") {
			for op := range strings.SplitSeq(ending, ";") {
				parts := strings.Split(op, "|")
				ref := append(regexp.MustCompile(`(e\d+) \w+ \\+"`+parts[1]+`\\`).FindStringSubmatch(asked), "", "")[1]
				ops = append(ops, map[string]string{"op": parts[0], "ref": ref, "text": parts[2]})
			}
			ending = "continue"
		}
		content, _ := json.Marshal(map[string]any{
			"reason": "r", "ops": ops, "irreversible": false, "evidence": "", "answer": "", "ending": ending, "notes": "",
		})
		fmt.Fprintf(w, `{"choices": [{"message": {"role": "assistant", "content": %q}}]}`, content)
	})
	decider, err := chat.New(chat.Options{BaseURL: address, Model: "test"})
	if err != nil {
		s.Fatal(err)
	}
	return decider
}

// stuckJev finds nothing in the table, and sees its target at the top left of a screenshot.
func (s *stage) stuckJev() providers.Decider {
	table := &modelserver.SystemOne{Answer: func(_ json.RawMessage, question modelserver.Question) modelserver.Answer {
		if question.ID == "next" {
			return modelserver.Answer{Choice: "stuck", P: 0.95}
		}
		return question.Idle()
	}}
	address := s.serve(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("TypeSafe-Danger-Zone-Images") != "true" {
			table.ServeHTTP(w, r)
			return
		}
		s.keep(&s.requests, r)
		fmt.Fprintf(w, `{"answers": {"visible": {"noul": %d}, "where": {"box": {"top": 0, "left": 0, "right": 0.1, "bottom": 0.1}}}}`,
			max(0, 2-len(s.requests)))
	})
	decider, err := systemone.New(systemone.Options{BaseURL: address})
	if err != nil {
		s.Fatal(err)
	}
	return decider
}

func (s *stage) want(result agent.Result, status agent.Status, effects ...string) {
	s.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if result.Status != status || !slices.Equal(s.effects, effects) {
		s.Errorf("%s (%v) with %q, want %s with %q", result.Status, result.Error, s.effects, status, effects)
	}
}

const (
	drawnPage = `<body style="margin:0"><svg width=300 height=300><circle cx=60 cy=50 r=45 fill=red onclick="report('red')"/></svg>`
	formPage  = `<input id=n aria-label=Login><button onclick="report(n.value)">Save</button>`
	listPage  = `<table><tr><th>Name<th>Status<th><tr><td>Ann<td>Late<td><button onclick="report('Ann')">Remind</button>
		<tr><td>Bo<td>Paid<td><button onclick="report('Bo')">Remind</button>
		<tr><td>Cy<td>Late<td><button onclick="report('Cy')">Remind</button></table>`
)

func TestModelsInTheGoalLoop(t *testing.T) {
	browser, err := agent.Launch(t.Context(), agent.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = browser.Close() })
	for name, test := range map[string]func(s *stage){
		"a shape is told of, and no screenshot is sent unasked": func(s *stage) {
			result, _ := s.run(drawnPage, agent.Task{Decider: s.chatModel("click_at||60,50", "done")})
			s.want(result, agent.Done, "red")
			if all := strings.Join(s.requests, ""); !strings.Contains(all, "circle in rgb(255, 0, 0), centre 60,50") || strings.Contains(all, "base64") {
				s.Error(all)
			}
		},
		"with vision the chat model sees the screen before it gives up": func(s *stage) {
			result, _ := s.run(formPage, agent.Task{Vision: true, Decider: s.chatModel("gave_up")})
			s.want(result, agent.Failed)
			if len(s.requests) != 2 || strings.Contains(s.requests[0], "base64") || !strings.Contains(s.requests[1], "data:image/jpeg;base64,/9j/") {
				s.Errorf("%.300q", s.requests)
			}
		},
		"with vision Jev points at a screenshot": func(s *stage) {
			result, _ := s.run(drawnPage, agent.Task{Vision: true, Decider: s.stuckJev()})
			s.want(result, agent.Failed, "red")
		},
		"without it Jev gets none": func(s *stage) {
			result, _ := s.run(drawnPage, agent.Task{Decider: s.stuckJev()})
			s.want(result, agent.Failed)
		},
		"a loop is run and saved as one": func(s *stage) {
			result, session := s.run(listPage, agent.Task{Decider: s.chatModel("each|Remind|Status: Late;click|Remind|", "done")})
			s.want(result, agent.Done, "Ann", "Cy")
			if draft, err := session.StopRecording("remind", ""); err != nil || len(draft.Macro.Steps) != 1 || len(draft.Macro.Ops()[0].Do) != 1 {
				s.Errorf("%+v, %v", draft.Macro, err)
			}
		},
		"a refusal may be corrected": func(s *stage) {
			result, _ := s.run(formPage, agent.Task{Decider: s.chatModel("type|Login|taken;click|Save|", "type|Login|free;click|Save|", "done")})
			s.want(result, agent.Done, "taken", "free")
		},
		"a refusal is neither done nor sent again": func(s *stage) {
			for _, next := range []string{"done", "click|Save|"} {
				s.effects, s.requests = nil, nil
				result, _ := s.run(formPage, agent.Task{Decider: s.chatModel("type|Login|taken;click|Save|", next)})
				if s.want(result, agent.Failed, "taken"); result.Error == nil || result.Error.Code != fault.Refused {
					s.Errorf("%v", result.Error)
				}
			}
		},
	} {
		t.Run(name, func(t *testing.T) { test(&stage{T: t, browser: browser}) })
	}
}
