package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"jev/internal/testsite"
)

func TestTheTypeScriptSDKDrivesTwoSessions(t *testing.T) {
	site := testsite.Serve(t, `<title>Team</title><form onsubmit="event.preventDefault(); report(email.value); show('Invited ' + email.value)">
		<label>Email <input id="email" type="email"></label><button>Invite</button></form>`)
	sh := newShell(t)
	node := exec.Command("node", "testdata/mcp-client.mjs", sh.command().Path, site.URL)
	node.Env = sh.env
	if output, err := node.CombinedOutput(); err != nil {
		t.Fatalf("%v (the client needs npm ci)\n%s", err, output)
	}
	site.WantReports(t, "kim@example.org", "lee@example.org", "ada@example.org")
}

type mcpClient struct {
	*sdk.ClientSession
	t *testing.T
}

// connect starts jev mcp. person, if not nil, answers its questions.
func connect(sh *shell, person func(question string) bool, flags ...string) mcpClient {
	options := &sdk.ClientOptions{}
	if person != nil {
		options.ElicitationHandler = func(_ context.Context, request *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
			return &sdk.ElicitResult{Action: "accept", Content: map[string]any{"allow": person(request.Params.Message)}}, nil
		}
	}
	transport := &sdk.CommandTransport{Command: sh.command(append([]string{"mcp"}, flags...)...)}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, options).Connect(context.Background(), transport, nil)
	if err != nil {
		sh.t.Fatal(err)
	}
	sh.t.Cleanup(func() { session.Close() })
	return mcpClient{session, sh.t}
}

func (c mcpClient) call(wantError bool, tool, arguments string, values ...any) string {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: "browser_" + tool, Arguments: json.RawMessage(fmt.Sprintf(arguments, values...))})
	if err != nil {
		c.t.Fatal(err)
	}
	text := result.Content[0].(*sdk.TextContent).Text
	if result.IsError != wantError || wantError && !strings.Contains(text, "\nhint: ") {
		c.t.Fatalf("%s: isError is %v:\n%s", tool, result.IsError, text)
	}
	return text
}

func (c mcpClient) ok(tool, arguments string, values ...any) string {
	c.t.Helper()
	return c.call(false, tool, arguments, values...)
}

func (c mcpClient) fails(tool, arguments string, values ...any) string {
	c.t.Helper()
	return c.call(true, tool, arguments, values...)
}

const billPage = `<title>Bill</title><p>Amount due: $12</p><button onclick="report('paid'); this.remove(); show('Paid')">Pay now</button>`

func TestMCPToolsAreSmallAndFailAsResults(t *testing.T) {
	client := connect(newShell(t, "JEV_BROWSER=/no/such/browser"), nil)
	tools, err := client.ListTools(t.Context(), nil)
	listing, _ := json.Marshal(tools)
	// The limit is 4,000 tokens. This JSON takes 4.1 bytes a token in o200k_base.
	if err != nil || len(listing) > 14_000 {
		t.Errorf("the tools take %d bytes: %v", len(listing), err)
	}
	if strings.Contains(string(listing), `{"type":"object"}`) {
		t.Errorf("an object has no properties:\n%s", listing)
	}
	wantText(t, client.fails("open", `{"url": "about:blank"}`), "browser_unavailable: ")
	wantText(t, client.fails("open", `{}`), "error(ValueError): ", `"url" is missing`)
	wantText(t, client.fails("macro", `{"action": "run", "name": "none"}`), "error(MacroError): ")
	if text := client.fails("goal", `{"goal": "x", "max_steps": "Quartz-Heron-71"}`); strings.Contains(text, "Quartz") {
		t.Errorf("a bad value is repeated: %s", text)
	}
}

func TestMCPGoalGoesOnAfterConfirmation(t *testing.T) {
	site, client := testsite.Serve(t, billPage+`<script>report("loaded")</script>`), connect(newShell(t), nil)
	const goal = `{"goal": "Click Pay now", "url": %q, "confirm": %v}`
	client.fails("goal", goal, site.URL, true)
	wantText(t, client.fails("goal", goal, site.URL, false), "status: failed:needs_confirmation", "Amount due: $12")
	site.WantReports(t, "loaded")
	wantText(t, client.ok("goal", goal, site.URL, true), "status: done")
	site.WantReports(t, "loaded", "paid")
}

func TestMCPCanRequireAPersonsApproval(t *testing.T) {
	site := testsite.Serve(t, billPage)
	const pay = `{"ops": [{"op": "click", "name": "Pay now", "confirm": true}]}`
	answers := make(chan bool, 1)
	client := connect(newShell(t), func(question string) bool {
		wantText(t, question, "Pay now", "$12", strings.TrimSuffix(site.URL, "/"))
		return <-answers
	}, "--ask-person")
	client.ok("open", `{"url": %q}`, site.URL)
	answers <- false
	wantText(t, client.fails("act", pay), "x click e1 → Pay now  needs_confirmation: ")
	answers <- false
	client.fails("goal", `{"goal": "Click Pay now", "approve": ["*"]}`)

	mute := connect(newShell(t), nil, "--ask-person")
	mute.ok("open", `{"url": %q}`, site.URL)
	wantText(t, mute.fails("act", pay), "could not ask")
	site.WantReports(t)

	answers <- true
	client.ok("act", pay)
	wantText(t, client.fails("act", `{"ops": [{"op": "zap"}]}`), "bad_op")
	site.WantReports(t, "paid")
}

func TestMCPAsksOnceForEachSite(t *testing.T) {
	site := testsite.Serve(t, `<a href="OTHER/bill">Link</a><button onclick="location = 'OTHER/bill'">Script</button>`, "/bill", billPage)
	asked := make(chan string, 20)
	client := connect(newShell(t), func(question string) bool {
		asked <- question
		return strings.Contains(question, "127.0.0.1")
	}, "--ask-sites")
	client.ok("open", `{"url": %q}`, site.URL)
	if client.ok("observe", `{}`); len(asked) != 1 {
		t.Errorf("%d questions for one site", len(asked))
	}
	wantText(t, client.fails("act", `{"ops": [{"op": "click", "name": "Link"}]}`), "blocked_by_policy")
	said := client.ok("act", `{"ops": [{"op": "click", "name": "Script"}]}`)
	said += client.fails("observe", `{}`) + client.fails("act", `{"ops": [{"op": "click", "name": "Pay now", "confirm": true}]}`)
	if strings.Contains(said, "$12") {
		t.Errorf("a site without consent was read:\n%s", said)
	}
	client.ok("act", `{"ops": [{"op": "back"}]}`)
	site.WantReports(t)
}

func TestMCPClientGetsOnlyTheSecretsAndFilesOffered(t *testing.T) {
	site := testsite.Serve(t, signInPage+`<input type="file" aria-label="Receipt" onchange="report(this.files[0].name)">`)
	sh := newShell(t, "PW=Quartz-Heron-71")
	offered := filepath.Join(sh.dir, "offered")
	for _, err := range []error{
		os.Mkdir(offered, 0o700), os.WriteFile(filepath.Join(offered, "a.txt"), nil, 0o600),
		os.WriteFile(filepath.Join(sh.dir, "private.txt"), nil, 0o600), os.Symlink("../private.txt", filepath.Join(offered, "link.txt")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	wantText(t, sh.run(2, "mcp", "--secret", "pw=PW"), "--secret-origin")
	client := connect(sh, nil, "--secret", "pw=PW", "--secret-origin", site.URL, "--file", offered)

	const signIn = `{"goal": "Sign in with user name dana and password {{pw}}", "secrets": ["pw"], "url": %q}`
	const typing = `{"ops": [{"op": "type", "name": "Password", "text": "{{pw}}", "submit": true, "confirm": true}]}`
	client.fails("goal", signIn, site.OtherURL)
	wantText(t, client.fails("act", typing), "blocked_by_policy")
	client.ok("goal", signIn, site.URL)

	const upload = `{"ops": [{"op": "upload", "name": "Receipt", "path": %q, "confirm": true}]}`
	for _, path := range []string{"private.txt", "offered/link.txt", "offered/../private.txt"} {
		wantText(t, client.fails("act", upload, path), "blocked_by_policy")
	}
	client.ok("act", upload, "offered/a.txt")
	site.WantReports(t, "loaded", "loaded", "dana:Quartz-Heron-71", "a.txt")
}

func TestMCPCallCanBeCancelled(t *testing.T) {
	site := testsite.Serve(t, `<button onclick="fetch('/started')">First</button><button onclick="report('second')">Second</button>`)
	ctx, cancel := context.WithCancel(t.Context())
	site.Mux.HandleFunc("/started", func(http.ResponseWriter, *http.Request) { cancel() })
	sh := newShell(t)
	client := connect(sh, nil)
	client.ok("open", `{"url": %q}`, site.URL)
	ops := `{"ops": [{"op": "click", "name": "First"}, {"op": "wait", "ms": 15000}, {"op": "click", "name": "Second"}]}`
	if _, err := client.CallTool(ctx, &sdk.CallToolParams{Name: "browser_act", Arguments: json.RawMessage(ops)}); err == nil {
		t.Fatal("the call was not cancelled")
	}
	// This waits for the session's turn, so the batch has ended.
	client.ok("observe", `{}`)
	site.WantReports(t)

	wantText(t, connect(sh, nil).ok("open", `{"url": %q}`, site.URL), "another jev is using the saved profile")
}

func TestMCPReturnsAScreenshotAndOutlivesAnOversizedCall(t *testing.T) {
	t.Parallel()
	site := testsite.Serve(t, `<label>Name <input onchange="report(value)"></label>`)
	client := connect(newShell(t), nil)
	client.ok("open", `{"url": %q}`, site.URL)
	act := func(ops string) (*sdk.CallToolResult, error) {
		return client.CallTool(t.Context(), &sdk.CallToolParams{Name: "browser_act", Arguments: json.RawMessage(`{"ops": [` + ops + `]}`)})
	}
	if _, err := act(`{"op": "type", "name": "Name", "text": "` + strings.Repeat("x", 17<<20) + `"}`); err == nil {
		t.Error("17 MiB were taken")
	}
	result, err := act(`{"op": "screenshot", "format": "png"}`)
	if err != nil || len(result.Content) != 2 {
		t.Fatalf("got %v, %v", result, err)
	}
	if picture := result.Content[1].(*sdk.ImageContent); picture.MIMEType != "image/png" || string(picture.Data[1:4]) != "PNG" {
		t.Errorf("the picture is a %s that starts with %.8q", picture.MIMEType, picture.Data)
	}
	client.ok("goal", `{"goal": "Type {{who}} into Name", "params": [{"name": "who", "value": "Kim"}],
		"verify": [{"type": "value_equals", "name": "Name", "value": "Kim"}]}`)
}
