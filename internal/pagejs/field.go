package pagejs

import "context"

// Typing is how a field takes text.
type Typing struct {
	// Method is "insert", "keys", "boxes", "set", "readonly" or "none".
	Method            string
	Multiline, Editor bool
	// Code is set for an editor in which every character counts.
	Code bool
}

// Focus gives the element the focus.
func (n Node) Focus(ctx context.Context) error { return run(ctx, n.Frame, "focus", n.Ref) }

// HasFocus is false of an element that cannot be asked.
func (n Node) HasFocus(ctx context.Context) bool {
	has, _ := ask[bool](ctx, n.Frame, "hasFocus", n.Ref)
	return has
}

// TypingOnFocus gives a field the focus, and says how it takes text then.
func (n Node) TypingOnFocus(ctx context.Context) (Typing, error) {
	return ask[Typing](ctx, n.Frame, "typingOnFocus", n.Ref)
}

// Focused is a field that is about to get text.
type Focused struct{ Focused, Filled, AmongFrames bool }

// FocusForTyping gives a field the focus and guards it. With replace, its text is selected.
func (n Node) FocusForTyping(ctx context.Context, replace bool) (Focused, error) {
	return ask[Focused](ctx, n.Frame, "focusForTyping", n.Ref, replace)
}

// BetweenKeys gives the page time to answer a key.
func (n Node) BetweenKeys(ctx context.Context, slow bool) error {
	return run(ctx, n.Frame, "betweenKeys", n.Ref, slow)
}

// Value returns a field's text, or nil if it is gone.
func (n Node) Value(ctx context.Context) (*string, error) {
	return ask[*string](ctx, n.Frame, "value", n.Ref)
}

// ShownText returns the text that an element shows, or for a term or a row's header the value beside it.
func (n Node) ShownText(ctx context.Context) (string, error) {
	return ask[string](ctx, n.Frame, "shownText", n.Ref)
}

// WidgetText returns the text of the widget that the control is part of, or nil if it is gone.
func (n Node) WidgetText(ctx context.Context) (*string, error) {
	return ask[*string](ctx, n.Frame, "widgetText", n.Ref)
}

// Options lists those of a native select.
func Options[Option any](ctx context.Context, n Node) ([]Option, error) {
	return ask[[]Option](ctx, n.Frame, "options", n.Ref)
}

// Suggestions lists the options of a field's datalist.
func Suggestions[Option any](ctx context.Context, n Node) ([]Option, error) {
	return ask[[]Option](ctx, n.Frame, "suggestions", n.Ref)
}

// CheckState is read from the page, since checking a box changes no attribute and a snapshot may be behind.
type CheckState struct {
	Checked bool `json:"checked"`
	Mixed   bool `json:"mixed"`
}

func (c CheckState) String() string {
	switch {
	case c.Mixed:
		return "partly on"
	case c.Checked:
		return "on"
	}
	return "off"
}

// CheckState returns that of a checkbox, radio or switch.
func (n Node) CheckState(ctx context.Context) (CheckState, error) {
	return ask[CheckState](ctx, n.Frame, "checkState", n.Ref)
}

// NextCheckState waits a moment for the state to change. It is nil if the element is gone.
func (n Node) NextCheckState(ctx context.Context, before CheckState) (*CheckState, error) {
	return ask[*CheckState](ctx, n.Frame, "nextCheckState", n.Ref, before)
}
