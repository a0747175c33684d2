package act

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

	"jev/internal/fault"
	"jev/internal/spec"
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

// fileName is the name of a file to write. The folder is the operator's choice, never the op's.
var fileName = spec.Type{
	Label: "file name", Schema: spec.NonEmpty.Schema,
	Canonical: func(value any) (any, error) {
		if strings.ContainsAny(value.(string), `/\`) {
			return nil, errors.New("give a bare file name; --out-dir sets the folder")
		}
		return value, nil
	},
}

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
func (s *step) outputName(usual string, extensions ...string) string {
	name := cmp.Or(s.Op.Path, usual)
	if !slices.Contains(extensions, strings.ToLower(filepath.Ext(name))) {
		name += extensions[0]
	}
	return name
}

// saveFile writes a new file that only the user can read, and returns its path. A name that is taken gets a number.
func (t *Tools) saveFile(name string, content io.Reader) (string, error) {
	file, err := t.createFile(safeName(t.Secrets.Scrub(name)))
	if err == nil {
		_, err = io.Copy(file, content)
		if err = errors.Join(err, file.Close()); err == nil {
			return file.Name(), nil
		}
		_ = os.Remove(file.Name())
	}
	return "", fault.New(fault.StorageError, "the file cannot be written: %v", err).WithHint("give --out-dir a folder that you can write to")
}

func (t *Tools) createFile(name string) (*os.File, error) {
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
