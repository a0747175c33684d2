package browser

import "syscall"

// diesWithUs also keeps a terminal's Ctrl-C from reaching the browser before we have closed it.
func diesWithUs() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
