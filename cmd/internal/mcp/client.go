package mcp

import (
	"context"
	"fmt"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"jev/agent"
	"jev/observe"
)

// Clients give up on a call that shows no progress for a minute, and one step may take longer.
const heartbeat = 10 * time.Second

// client is the way back to whoever made a call.
type client struct {
	request *sdk.CallToolRequest

	mu      sync.Mutex
	reports int
	// unasked is why a question did not reach a person.
	unasked error
}

type clientKey struct{}

func withClient(ctx context.Context, c *client) context.Context {
	return context.WithValue(ctx, clientKey{}, c)
}

func (c *client) progress(ctx context.Context, message string) {
	token := c.request.Params.GetProgressToken()
	if token == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.reports++
	_ = c.request.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: float64(c.reports), Message: message})
}

func (c *client) keepAlive(ctx context.Context) (stop func()) {
	ctx, stop = context.WithCancel(ctx)
	go func() {
		for {
			select {
			case <-time.After(heartbeat):
				c.progress(ctx, "working")
			case <-ctx.Done():
				return
			}
		}
	}()
	return stop
}

// ask puts a question to the person behind the client. Only a ticked box is a
// yes, since some clients accept a form without fields on their own.
func (c *client) ask(ctx context.Context, question string) bool {
	reply, err := c.request.Session.Elicit(ctx, &sdk.ElicitParams{
		Message: question,
		RequestedSchema: map[string]any{
			"type": "object", "required": []string{"allow"},
			"properties": map[string]any{"allow": map[string]any{"type": "boolean", "title": "Allow"}},
		},
	})
	c.unasked = err
	return err == nil && reply.Action == "accept" && reply.Content["allow"] == true
}

func (c *client) askApproval(ctx context.Context, pending agent.Pending) bool {
	return c.ask(ctx, fmt.Sprintf("jev stopped before a %s, because %s.\nControl: %s %q\nThe page says: %q\nOrigin: %s",
		pending.Op.Op, observe.Printable(pending.Reason), pending.Role, pending.Name, pending.Context, observe.Printable(pending.Origin)))
}

// consents remembers the sites that a person has allowed, until the server ends.
type consents struct{ allowed sync.Map }

func (c *consents) ask(ctx context.Context, origin string) bool {
	if _, known := c.allowed.Load(origin); known {
		return true
	}
	asker, ok := ctx.Value(clientKey{}).(*client)
	if !ok || !asker.ask(ctx, fmt.Sprintf("Let jev read and use %s?", origin)) {
		return false
	}
	c.allowed.Store(origin, true)
	return true
}
