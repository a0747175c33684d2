package agent_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"jev/act"
	"jev/agent"
	"jev/assert"
	"jev/observe"
	"jev/providers/builtin"
)

func guestBook() *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!DOCTYPE HTML><form onsubmit="this.textContent = 'Welcome, ' + guest.value; return false">
			<label>Name <input id="guest"></label> <button>Sign</button></form>`)
	}))
}

func ExampleSession_Run() {
	ctx, site := context.Background(), guestBook()
	defer site.Close()
	session, err := agent.Open(ctx, agent.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()

	result := session.Run(ctx, agent.Task{
		URL: site.URL, Goal: `Sign with the name "Kim"`, Decider: builtin.New(),
		Checks: []assert.Check{{Type: "text_contains", Text: "Welcome, Kim"}},
	})
	fmt.Println(result.Status, *result.Verified)
	// Output: done true
}

func ExampleSession_Act() {
	ctx, site := context.Background(), guestBook()
	defer site.Close()
	session, err := agent.Open(ctx, agent.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()

	seen, err := session.Observe(ctx, agent.Look{URL: site.URL})
	if err != nil {
		log.Fatal(err)
	}
	field := seen.Page.Elements[0]
	result := session.Act(ctx, agent.Batch{
		Ops:    []act.Op{{Op: "type", Target: observe.Target{Ref: field.Ref}, Text: "Kim", Submit: true}},
		Checks: []assert.Check{{Type: "text_contains", Text: "Welcome, Kim"}},
	})
	fmt.Println(field.Role, field.Name, result.Status)
	// Output: textbox Name done
}

func ExampleSession_Replay() {
	ctx, site := context.Background(), guestBook()
	defer site.Close()
	session, err := agent.Open(ctx, agent.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()

	session.StartRecording()
	session.Act(ctx, agent.Batch{
		URL:    site.URL,
		Ops:    []act.Op{{Op: "type", Target: observe.Target{Name: "Name"}, Text: "{{guest}}", Submit: true}},
		Checks: []assert.Check{{Type: "text_contains", Text: "Welcome, {{guest}}"}},
		Inputs: agent.Inputs{Params: map[string]string{"guest": "Kim"}},
	})
	draft, err := session.StopRecording("sign", "")
	if err != nil {
		log.Fatal(err)
	}

	result := session.Replay(ctx, agent.Replay{Macro: draft.Macro, Inputs: agent.Inputs{Params: map[string]string{"guest": "Ola"}}})
	fmt.Println(result.Status, result.Checks[0].Detail)
	// Output: done the page shows "Welcome, Ola"
}
