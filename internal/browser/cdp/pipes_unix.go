//go:build !windows

package cdp

import (
	"os"
	"os/exec"
)

// passPipes makes the pipes descriptors 3 and 4, where Chromium looks for them.
func passPipes(cmd *exec.Cmd, in, out *os.File) error {
	cmd.ExtraFiles = []*os.File{in, out}
	return nil
}
