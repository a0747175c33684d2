//go:build !linux && !windows

package browser

import "syscall"

// diesWithUs has no death signal to ask for here; Chromium exits when its pipe closes.
func diesWithUs() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
