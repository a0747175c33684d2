package browser

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var snapCommand = regexp.MustCompile(`/snap/bin/([a-z0-9-]+)`)

// snapOf names the snap that a program starts, or is "". Ubuntu's are in /snap/bin, behind short scripts in /usr/bin.
func snapOf(program string) string {
	start := []byte(program + "\n")
	if file, err := os.Open(program); err == nil {
		defer file.Close()
		if text, _ := io.ReadAll(io.LimitReader(file, 8<<10)); strings.HasPrefix(string(text), "#!") {
			start = append(start, text...)
		}
	}
	if match := snapCommand.FindSubmatch(start); match != nil {
		return string(match[1])
	}
	return ""
}

// reachableFolders returns where a program's scratch folder goes, and the folder of a profile to keep.
// A snap has a /tmp of its own, and of the home folder it may use only what is not hidden.
func reachableFolders(program, profile string) (temp, kept string) {
	snap := snapOf(program)
	home, err := os.UserHomeDir()
	if snap == "" || err != nil {
		return os.TempDir(), profile
	}
	temp = filepath.Join(home, "snap", snap, "common", "jev")
	// If this fails, so does making the scratch folder, which says why.
	_ = os.MkdirAll(temp, 0o700)
	absolute, _ := filepath.Abs(profile)
	below, _ := filepath.Rel(home, absolute)
	if profile == "" || filepath.IsLocal(below) && !strings.HasPrefix(below, ".") {
		return temp, profile
	}
	return temp, filepath.Join(temp, fmt.Sprintf("profile-%.6x", sha256.Sum256([]byte(absolute))))
}
