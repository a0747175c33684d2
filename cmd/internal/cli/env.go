// Package cli holds the flags, settings and printing that jev and jev-fleet share.
package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"jev/cmd/internal/history"
)

// Env reads an environment variable.
type Env func(name string) string

// Home is the folder where everything is stored. It is not created here.
func (env Env) Home() string {
	if home := cmp.Or(env("JEV_HOME"), env("JEVMCP_STATE_DIR")); home != "" {
		return home
	}
	user, _ := os.UserHomeDir()
	switch runtime.GOOS {
	case "windows":
		return filepath.Join(cmp.Or(env("LOCALAPPDATA"), user), "jev")
	case "darwin":
		return filepath.Join(user, "Library", "Application Support", "jev")
	}
	return filepath.Join(cmp.Or(env("XDG_DATA_HOME"), filepath.Join(user, ".local", "share")), "jev")
}

// History is where runs are kept, for as many days as JEV_HISTORY says. A value that is no count switches it off.
func (env Env) History() history.History {
	days, err := strconv.Atoi(strings.TrimSuffix(env("JEV_HISTORY"), "d"))
	if on := env.Switch("JEV_HISTORY"); err != nil && (on == nil || *on) {
		days = history.DefaultDays
	}
	return history.History{Home: env.Home(), Days: max(0, days)}
}

// Switch reads a yes-or-no variable; nil means that it is not set, or says "auto".
func (env Env) Switch(name string) *bool {
	value := strings.ToLower(strings.TrimSpace(env(name)))
	if value == "" || value == "auto" {
		return nil
	}
	return new(slices.Contains([]string{"1", "true", "yes", "on"}, value))
}

// Is reports whether a yes-or-no variable is set to want.
func (env Env) Is(name string, want bool) bool {
	value := env.Switch(name)
	return value != nil && *value == want
}

// SplitList splits each entry on commas and semicolons.
func SplitList(entries ...string) []string {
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
