package cdp

import (
	"context"
	"encoding/json"
	"maps"

	"github.com/go-rod/rod/lib/proto"

	"jev/internal/browser"
	"jev/internal/browser/engine"
)

const worldName = "jev"

// world is one of a frame's JavaScript contexts. Its id is unique across
// processes, so a call held up by a navigation cannot land in the next document.
type world struct {
	session, id string
	number      proto.RuntimeExecutionContextID
}

type worldKey struct {
	frame    string
	isolated bool
}

func (t *tab) handleRuntime(event *engine.Event) {
	switch event.Method {
	case "Runtime.executionContextCreated":
		created := decode[struct {
			Context struct {
				ID             proto.RuntimeExecutionContextID
				UniqueID, Name string
				AuxData        struct {
					FrameID   string
					IsDefault bool
				}
			}
		}](event).Context
		if created.AuxData.IsDefault || created.Name == worldName {
			t.mu.Lock()
			t.worlds[worldKey{created.AuxData.FrameID, !created.AuxData.IsDefault}] = world{event.SessionID, created.UniqueID, created.ID}
			t.mu.Unlock()
		}
	case "Runtime.executionContextDestroyed":
		id := decode[proto.RuntimeExecutionContextDestroyed](event).ExecutionContextUniqueID
		t.forgetWorlds(func(w world) bool { return w.id == id })
	case "Runtime.executionContextsCleared":
		t.forgetWorlds(func(w world) bool { return w.session == event.SessionID })
	}
}

func (t *tab) forgetWorlds(gone func(world) bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	maps.DeleteFunc(t.worlds, func(_ worldKey, w world) bool { return gone(w) })
}

func (t *tab) world(key worldKey) (world, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	w, ok := t.worlds[key]
	return w, ok
}

// frame implements browser.Frame.
type frame struct {
	tab *tab
	id  string
}

// world finds a context of the frame. A document that was there before we were has no isolated one yet.
func (f frame) world(ctx context.Context, isolated bool) (world, error) {
	if w, ok := f.tab.world(worldKey{f.id, isolated}); ok {
		return w, nil
	}
	session := f.tab.session
	if main, ok := f.tab.world(worldKey{f.id, false}); ok {
		session = main.session
	}
	err := f.tab.call(ctx, session, proto.PageCreateIsolatedWorld{FrameID: proto.PageFrameID(f.id), WorldName: worldName}, nil)
	if w, ok := f.tab.world(worldKey{f.id, isolated}); ok {
		return w, nil
	}
	if err == nil || ctx.Err() == nil && f.id != f.tab.id && f.tab.tracker.State().Dialog == nil {
		err = browser.ErrGone
	}
	return world{}, err
}

type evaluation struct {
	Result struct {
		Type     string
		Value    engine.Raw
		ObjectID proto.RuntimeRemoteObjectID
	}
	ExceptionDetails *struct {
		Text      string
		Exception struct{ Description string }
	}
}

func (f frame) evaluate(ctx context.Context, w world, expression string, byValue bool) (evaluation, error) {
	var reply evaluation
	request := proto.RuntimeEvaluate{Expression: expression, UniqueContextID: w.id, AwaitPromise: true, ReturnByValue: byValue}
	if err := f.tab.call(ctx, w.session, request, &reply); err != nil {
		return reply, err
	}
	if thrown := reply.ExceptionDetails; thrown != nil {
		return reply, browser.ScriptError(thrown.Text + " " + thrown.Exception.Description)
	}
	return reply, nil
}

// invoke calls a method of the isolated world's jev object, installing it if this document lacks it.
func (f frame) invoke(ctx context.Context, method, name string, args []any) (world, evaluation, error) {
	w, err := f.world(ctx, true)
	if err != nil {
		return w, evaluation{}, err
	}
	expression, err := browser.Invocation(method, name, args)
	if err != nil {
		return w, evaluation{}, err
	}
	reply, err := f.evaluate(ctx, w, expression, false)
	if err == nil && reply.Result.Type == "boolean" {
		reply, err = f.evaluate(ctx, w, f.tab.browser.options.Scripts.Isolated+";"+expression, false)
	}
	return w, reply, err
}

func (f frame) Call(ctx context.Context, result any, name string, args ...any) error {
	_, reply, err := f.invoke(ctx, "call", name, args)
	if err != nil || result == nil {
		return err
	}
	return reply.Result.Value.DecodeText(result)
}

// onNode sends a request about the element that a page function returns.
func (f frame) onNode(ctx context.Context, name string, args []any, request func(proto.RuntimeRemoteObjectID) proto.Request, result any) error {
	w, reply, err := f.invoke(ctx, "node", name, args)
	if err != nil {
		return err
	}
	if reply.Result.ObjectID == "" {
		return browser.ErrGone
	}
	defer f.tab.browser.post(w.session, proto.RuntimeReleaseObject{ObjectID: reply.Result.ObjectID})
	return f.tab.call(ctx, w.session, request(reply.Result.ObjectID), result)
}

func (f frame) Child(ctx context.Context, name string, args ...any) (browser.Frame, error) {
	var described struct{ Node struct{ FrameID string } }
	err := f.onNode(ctx, name, args, func(id proto.RuntimeRemoteObjectID) proto.Request {
		return proto.DOMDescribeNode{ObjectID: id}
	}, &described)
	if err == nil && described.Node.FrameID == "" {
		err = browser.ErrGone
	}
	return frame{f.tab, described.Node.FrameID}, err
}

func (f frame) SetFiles(ctx context.Context, paths []string, name string, args ...any) error {
	return f.onNode(ctx, name, args, func(id proto.RuntimeRemoteObjectID) proto.Request {
		return proto.DOMSetFileInputFiles{ObjectID: id, Files: paths}
	}, nil)
}

func (f frame) Eval(ctx context.Context, expression string) (json.RawMessage, error) {
	w, err := f.world(ctx, false)
	if err != nil {
		return nil, err
	}
	reply, err := f.evaluate(ctx, w, expression, true)
	if err == nil && reply.Result.Value == nil {
		return json.RawMessage("null"), nil
	}
	return json.RawMessage(reply.Result.Value), err
}
