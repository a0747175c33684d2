package toolbox

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"jev/act/runner"
	"jev/internal/fault"
)

const (
	maxStemBytes = 150
	maxNamesakes = 10_000
)

var (
	unsafeInName = regexp.MustCompile(`[^\pL\pN\pM ._()+,=@-]+`)
	// Windows takes these for devices, with any extension.
	deviceName = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

// safeName makes any text the name of a plain file that is not hidden, on any system.
func safeName(name string) string {
	name = strings.Trim(unsafeInName.ReplaceAllString(name, "_"), ". -")
	if deviceName.MatchString(name) {
		name = "_" + name
	}
	if extension := filepath.Ext(name); len(name) > maxStemBytes {
		name = strings.ToValidUTF8(name[:maxStemBytes-20]+extension[:min(len(extension), 20)], "")
	}
	return cmp.Or(name, "file")
}

// outputName is the op's path, or the usual name, ending in one of the extensions.
func outputName(s *runner.Step, usual string, extensions ...string) string {
	name := cmp.Or(s.Op.Path, usual)
	if !slices.Contains(extensions, strings.ToLower(filepath.Ext(name))) {
		name += extensions[0]
	}
	return name
}

// saveFile writes a new file that only the user can read, and returns its path.
// A name that is taken gets a number, which it loses once the file is whole if it may replace the old one.
func (t *Toolbox) saveFile(name string, content io.Reader) (string, error) {
	name = safeName(t.Secrets.Scrub(name))
	file, err := t.createFile(name)
	if err == nil {
		_, err = io.Copy(file, content)
		err = errors.Join(err, file.Close())
		path := file.Name()
		if err == nil && t.mayReplace(name) {
			path = filepath.Join(filepath.Dir(path), name)
			err = os.Rename(file.Name(), path)
		}
		if err == nil {
			return path, nil
		}
		_ = os.Remove(file.Name())
	}
	return "", fault.New(fault.StorageError, "the file cannot be written: %v", err).WithHint("give --out-dir a folder that you can write to")
}

func (t *Toolbox) mayReplace(name string) bool {
	return slices.ContainsFunc(t.Replace, func(glob string) bool {
		matches, _ := filepath.Match(glob, name)
		return matches
	})
}

func (t *Toolbox) createFile(name string) (*os.File, error) {
	folder, err := filepath.Abs(t.Folder)
	if err == nil {
		err = os.MkdirAll(folder, 0o700)
	}
	if err != nil {
		return nil, err
	}
	extension := filepath.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	for n := 2; ; n++ {
		file, err := os.OpenFile(filepath.Join(folder, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if !errors.Is(err, fs.ErrExist) || n > maxNamesakes {
			return file, err
		}
		name = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
}
