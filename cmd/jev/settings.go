package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// home is the folder where everything is stored. It is not created here.
func (a *app) home() string {
	if home := cmp.Or(a.getenv("JEV_HOME"), a.getenv("JEVMCP_STATE_DIR")); home != "" {
		return home
	}
	user, _ := os.UserHomeDir()
	switch runtime.GOOS {
	case "windows":
		return filepath.Join(cmp.Or(a.getenv("LOCALAPPDATA"), user), "jev")
	case "darwin":
		return filepath.Join(user, "Library", "Application Support", "jev")
	}
	return filepath.Join(cmp.Or(a.getenv("XDG_DATA_HOME"), filepath.Join(user, ".local", "share")), "jev")
}

// envSwitch reads a yes-or-no variable; nil means that it is not set, or says "auto".
func (a *app) envSwitch(name string) *bool {
	value := strings.ToLower(strings.TrimSpace(a.getenv(name)))
	if value == "" || value == "auto" {
		return nil
	}
	return new(slices.Contains([]string{"1", "true", "yes", "on"}, value))
}

func (a *app) envIs(name string, want bool) bool {
	value := a.envSwitch(name)
	return value != nil && *value == want
}

// splitList splits each entry on commas and semicolons.
func splitList(entries ...string) []string {
	var items []string
	for item := range strings.FieldsFuncSeq(strings.Join(entries, ","), func(r rune) bool { return r == ',' || r == ';' }) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func parseSize(text string) (width, height int, ok bool) {
	_, err := fmt.Sscanf(strings.ToLower(text), "%dx%d", &width, &height)
	return width, height, err == nil && min(width, height) >= 100 && max(width, height) <= 10_000
}
