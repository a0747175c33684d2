//go:build unix

package daemon

import "syscall"

// detached keeps the terminal's Ctrl-C and hang-up from the session.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
