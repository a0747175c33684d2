// Package daemon keeps a named session alive in a background process, and
// carries commands to it over a socket that only the user can open.
package daemon

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"jev/internal/fault"
)

const (
	socketSuffix = ".sock"
	// macOS has room for 104 bytes of a socket's path, Linux and Windows for 108.
	maxSocketPath = 100
)

var validName = regexp.MustCompile(`^[a-z0-9][a-z0-9_.-]{0,39}$`)

// Place is where one named session is found.
type Place struct{ dir, name string }

// At names a session under home. Letter case does not count, as in some file systems.
func At(home, name string) (Place, error) {
	if !validName.MatchString(strings.ToLower(name)) {
		return Place{}, fault.New(fault.BadInput, "%q is not a session name", name).
			WithHint("use up to 40 letters, digits, dots, hyphens and underscores")
	}
	dir, err := filepath.Abs(filepath.Join(home, "sessions"))
	return Place{dir, strings.ToLower(name)}, err
}

// Places lists the sessions under home that may be running.
func Places(home string) []Place {
	entries, _ := os.ReadDir(filepath.Join(home, "sessions"))
	var places []Place
	for _, entry := range entries {
		name, isSocket := strings.CutSuffix(entry.Name(), socketSuffix)
		if place, err := At(home, name); isSocket && err == nil {
			places = append(places, place)
		}
	}
	return places
}

// Name is the session's name.
func (p Place) Name() string { return p.name }

func (p Place) file(suffix string) string { return filepath.Join(p.dir, p.name+suffix) }

// prepare makes the folder, whose mode is what keeps other users from the socket.
func (p Place) prepare() error {
	err := os.MkdirAll(p.dir, 0o700)
	if err == nil {
		err = os.Chmod(p.dir, 0o700)
	}
	if err != nil {
		return fault.New(fault.StorageError, "cannot prepare the sessions folder: %v", err).WithHint("set JEV_HOME to a folder that you own")
	}
	return nil
}

// viaSocket calls use with a path to the socket that is short enough to bind or dial.
func viaSocket[T any](p Place, use func(path string) (T, error)) (result T, err error) {
	if path := p.file(socketSuffix); len(path) <= maxSocketPath {
		return use(path)
	}
	shortcut, err := os.MkdirTemp("", "jev")
	if err != nil {
		return result, err
	}
	defer os.RemoveAll(shortcut)
	if err := os.Symlink(p.dir, filepath.Join(shortcut, "s")); err != nil {
		return result, err
	}
	return use(filepath.Join(shortcut, "s", p.name+socketSuffix))
}
