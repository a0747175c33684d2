package macros

import (
	"errors"
	"os"
	"path/filepath"

	"jev/internal/fault"
)

// KeepUnsaved writes a recording that could not be saved to a file of its own, and returns
// the cause with a hint that names the file. It is not promised.
func KeepUnsaved(home string, macro Macro, cause error) error {
	failure := *fault.From(cause, fault.StorageError)
	text, err := macro.ExportYAML()
	if err != nil || len(macro.Steps) == 0 {
		return cause
	}
	// What broke the store may have broken its folder too.
	for _, folder := range []string{filepath.Join(home, "unsaved"), os.TempDir()} {
		path, err := writeNew(folder, macro.Name+"-*.yaml", text)
		if err != nil {
			continue
		}
		if failure.Code == fault.Ambiguous {
			return failure.WithHint("the steps are kept in %s, with that value as fixed text; "+
				"write {{NAME}} where it should vary, and save the file with `jev macro import`", path)
		}
		if failure.Hint != "" {
			failure.Hint += "; "
		}
		return failure.WithHint("%sthe steps are kept in %s, which `jev macro run` and `import` take", failure.Hint, path)
	}
	return failure.WithHint("no file could be written either; keep this text as one:\n%s", text)
}

func writeNew(folder, pattern string, text []byte) (path string, err error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(folder, pattern)
	if err != nil {
		return "", err
	}
	_, err = file.Write(text)
	return file.Name(), errors.Join(err, file.Close())
}
