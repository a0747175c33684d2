//go:build !windows

package browser

import (
	"os"
	"syscall"
)

// killGroup ends the browser and its renderers, which diesWithUs put in one group.
func killGroup(process *os.Process) { _ = syscall.Kill(-process.Pid, syscall.SIGKILL) }
