package bidi

import (
	"context"
	"encoding/json"
	"errors"

	"jev/internal/browser"
	"jev/internal/browser/engine"
)

const worldName = "jev"

// remoteValue is a JavaScript value as BiDi spells it.
type remoteValue struct {
	Type, SharedID string
	Value          engine.Raw
}

// text returns a string's value, and "" for anything else.
func (v remoteValue) text() string {
	var text string
	_ = json.Unmarshal(v.Value, &text)
	return text
}

// plain turns the value into what JSON can hold. Anything else becomes null.
func (v remoteValue) plain() any {
	switch v.Type {
	case "string", "boolean", "number", "bigint", "date":
		return json.RawMessage(v.Value)
	case "array":
		var items []remoteValue
		_ = json.Unmarshal(v.Value, &items)
		list := make([]any, len(items))
		for i, item := range items {
			list[i] = item.plain()
		}
		return list
	case "object":
		var pairs [][2]engine.Raw
		_ = json.Unmarshal(v.Value, &pairs)
		members := object{}
		for _, pair := range pairs {
			var member remoteValue
			_ = json.Unmarshal(pair[1], &member)
			members[remoteValue{Value: pair[0]}.text()] = member.plain()
		}
		return members
	}
	return nil
}

func (b *firefox) evaluate(ctx context.Context, target object, expression string) (remoteValue, error) {
	var reply struct {
		Result           remoteValue
		ExceptionDetails *struct{ Text string }
	}
	err := b.conn.call(ctx, "script.evaluate", object{"expression": expression, "target": target, "awaitPromise": true}, &reply)
	if err == nil && reply.ExceptionDetails != nil {
		err = browser.ScriptError(reply.ExceptionDetails.Text)
	}
	return reply.Result, err
}

// frame implements browser.Frame.
type frame struct {
	tab *tab
	id  string
}

func (f frame) evaluate(ctx context.Context, isolated bool, expression string) (value remoteValue, err error) {
	target := object{"context": f.id}
	if isolated {
		target["sandbox"] = worldName
	}
	err = f.tab.tracker.Race(ctx, func(ctx context.Context) error {
		value, err = f.tab.browser.evaluate(ctx, target, expression)
		return err
	})
	if errors.Is(err, browser.ErrCrashed) {
		f.tab.discard()
	}
	return value, err
}

// invoke calls a method of the isolated world's jev object, installing it if this document lacks it.
// The suffix goes on from what the method returns.
func (f frame) invoke(ctx context.Context, method, name string, args []any, suffix string) (remoteValue, error) {
	expression, err := browser.Invocation(method, name, args)
	if err != nil {
		return remoteValue{}, err
	}
	value, err := f.evaluate(ctx, true, expression+suffix)
	if err == nil && value.Type == "boolean" {
		return f.evaluate(ctx, true, f.tab.browser.options.Scripts.Isolated+";"+expression+suffix)
	}
	return value, err
}

func (f frame) Call(ctx context.Context, result any, name string, args ...any) error {
	if f.id != f.tab.id {
		// A frame of another origin can take the focus only in the active window.
		if err := f.tab.activate(ctx); err != nil {
			return err
		}
	}
	value, err := f.invoke(ctx, "call", name, args, "")
	if err != nil || result == nil {
		return err
	}
	return value.Value.DecodeText(result)
}

// child returns a frame with no id if the page function returns no frame's element.
func (f frame) child(ctx context.Context, name string, args ...any) (frame, error) {
	value, err := f.invoke(ctx, "node", name, args, "?.contentWindow")
	var window struct{ Context string }
	_ = json.Unmarshal(value.Value, &window)
	return frame{f.tab, window.Context}, err
}

func (f frame) Child(ctx context.Context, name string, args ...any) (browser.Frame, error) {
	child, err := f.child(ctx, name, args...)
	if err == nil && child.id == "" {
		err = browser.ErrGone
	}
	return child, err
}

func (f frame) SetFiles(ctx context.Context, paths []string, name string, args ...any) error {
	input, err := f.invoke(ctx, "node", name, args, "")
	if err != nil {
		return err
	}
	if input.SharedID == "" {
		return browser.ErrGone
	}
	return f.tab.setFiles(ctx, chooser{f.id, input.SharedID}, paths)
}

func (f frame) Eval(ctx context.Context, expression string) (json.RawMessage, error) {
	value, err := f.evaluate(ctx, false, expression)
	if err != nil {
		return nil, err
	}
	return json.Marshal(value.plain())
}
