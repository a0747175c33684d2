package browser

import (
	"os"
	"syscall"
)

// diesWithUs has no death signal to ask for here; Chromium exits when its pipe closes.
func diesWithUs() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func killGroup(process *os.Process) { _ = process.Kill() }
