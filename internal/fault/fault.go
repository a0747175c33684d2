// Package fault is the one error shape that users see: a stable code, what
// happened, and a next step.
package fault

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// Codes are part of the JSON result. Add to them; never rename one.
const (
	BadInput           = "bad_input"
	NotFound           = "not_found"
	Ambiguous          = "ambiguous"
	Occluded           = "occluded"
	Disabled           = "disabled"
	StaleRef           = "stale_ref"
	NoSuchOption       = "no_such_option"
	WrongTarget        = "wrong_target"
	NoEffect           = "no_effect"
	Refused            = "refused"
	SignedOut          = "signed_out"
	DialogOpen         = "dialog_open"
	Timeout            = "timeout"
	Canceled           = "canceled"
	BlockedByPolicy    = "blocked_by_policy"
	NeedsConfirmation  = "needs_confirmation"
	NeedsPerson        = "needs_person"
	NavigationFailed   = "navigation_failed"
	CheckFailed        = "check_failed"
	GoalNotReached     = "goal_not_reached"
	LimitReached       = "limit_reached"
	Unsupported        = "unsupported"
	BrowserError       = "browser_error"
	BrowserUnavailable = "browser_unavailable"
	ModelUnavailable   = "model_unavailable"
	StorageError       = "storage_error"
)

// Error is a failure that a user can act on.
type Error struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Hint    string `json:"hint"`
}

// New formats an Error's message.
func New(code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// WithHint returns a copy that names the next step.
func (e *Error) WithHint(format string, args ...any) *Error {
	return &Error{Code: e.Code, Message: e.Message, Hint: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Code + ": " + e.Message }

// From returns the Error inside err. Any other error gets the fallback code,
// apart from a deadline and a cancellation, which have their own.
func From(err error, fallback string) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return New(Timeout, "the time limit ran out").WithHint("raise --timeout, or check that the page responds")
	case errors.Is(err, context.Canceled):
		return New(Canceled, "interrupted").WithHint("check the steps that ran before you start again")
	}
	return New(fallback, "%v", err)
}

// Is reports whether err holds an Error with this code.
func Is(err error, code string) bool {
	known, ok := errors.AsType[*Error](err)
	return ok && known.Code == code
}

// CutsOff reports whether err is one after which nobody saw what the site made of an input.
func CutsOff(err error) bool {
	return slices.Contains([]string{Canceled, Timeout, BrowserError, BrowserUnavailable, NavigationFailed}, From(err, "").Code)
}
