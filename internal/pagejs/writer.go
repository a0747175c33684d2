package pagejs

import (
	"context"
	"encoding/json"

	"jev/internal/browser"
)

// Writer holds the page functions that are input. It comes only with a tab's input, and so only with a permit.
type Writer interface {
	// TypeHere types into the element's frame or not at all.
	TypeHere(ctx context.Context, n Node, text string) error
	// SetValue sets a picker or a slider, unless the text is no value of it.
	SetValue(ctx context.Context, n Node, text string) (valid bool, err error)
	// ChooseOptions selects exactly these options of a native select.
	ChooseOptions(ctx context.Context, n Node, indexes []int) error
	SetFiles(ctx context.Context, n Node, paths []string) error
	// SetFilesOver gives files to the input that lies over an element.
	SetFilesOver(ctx context.Context, n Node, paths []string) error
	// Eval awaits an expression in the page's own world.
	Eval(ctx context.Context, f Frame, expression string) (json.RawMessage, error)
	Fetch(ctx context.Context, f Frame, request Request, answer *Fetched) error
	// CallPageTool calls a WebMCP tool, if it is still as it was judged.
	CallPageTool(ctx context.Context, f Frame, judged PageTool, input json.RawMessage) (ToolReply, error)
}

// WriterFor returns the Writer that goes with a tab's input.
func WriterFor(browser.Input) Writer { return writer{} }

type writer struct{}

func (writer) TypeHere(ctx context.Context, n Node, text string) error {
	return run(ctx, n.Frame, "typeHere", n.Ref, text)
}

func (writer) SetValue(ctx context.Context, n Node, text string) (bool, error) {
	valid, err := ask[*bool](ctx, n.Frame, "setValue", n.Ref, text)
	return valid == nil || *valid, err
}

func (writer) ChooseOptions(ctx context.Context, n Node, indexes []int) error {
	return run(ctx, n.Frame, "chooseOptions", n.Ref, indexes)
}

func (writer) SetFiles(ctx context.Context, n Node, paths []string) error {
	return n.frame.SetFiles(ctx, paths, "element", n.Ref)
}

func (writer) SetFilesOver(ctx context.Context, n Node, paths []string) error {
	return n.frame.SetFiles(ctx, paths, "fileInputOver", n.Ref)
}

func (writer) Eval(ctx context.Context, f Frame, expression string) (json.RawMessage, error) {
	return f.frame.Eval(ctx, expression)
}

func (writer) CallPageTool(ctx context.Context, f Frame, judged PageTool, input json.RawMessage) (reply ToolReply, err error) {
	err = f.frame.Call(ctx, &reply, "callPageTool", judged, input)
	return reply, err
}

func (writer) Fetch(ctx context.Context, f Frame, request Request, answer *Fetched) error {
	return f.frame.Call(ctx, answer, "fetchHere", request)
}
