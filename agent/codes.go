package agent

import "jev/internal/fault"

// The values of Error.Code. A later release may add to them.
const (
	CodeBadInput           = fault.BadInput
	CodeNotFound           = fault.NotFound
	CodeAmbiguous          = fault.Ambiguous
	CodeOccluded           = fault.Occluded
	CodeDisabled           = fault.Disabled
	CodeStaleRef           = fault.StaleRef
	CodeNoSuchOption       = fault.NoSuchOption
	CodeWrongTarget        = fault.WrongTarget
	CodeNoEffect           = fault.NoEffect
	CodeRefused            = fault.Refused
	CodeSignedOut          = fault.SignedOut
	CodeDialogOpen         = fault.DialogOpen
	CodeTimeout            = fault.Timeout
	CodeCanceled           = fault.Canceled
	CodeBlockedByPolicy    = fault.BlockedByPolicy
	CodeNeedsConfirmation  = fault.NeedsConfirmation
	CodeNeedsPerson        = fault.NeedsPerson
	CodeNavigationFailed   = fault.NavigationFailed
	CodeCheckFailed        = fault.CheckFailed
	CodeGoalNotReached     = fault.GoalNotReached
	CodeLimitReached       = fault.LimitReached
	CodeUnsupported        = fault.Unsupported
	CodeBrowserError       = fault.BrowserError
	CodeBrowserUnavailable = fault.BrowserUnavailable
	CodeModelUnavailable   = fault.ModelUnavailable
	CodeStorageError       = fault.StorageError
)
