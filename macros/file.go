package macros

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"jev/act"
	"jev/internal/fault"
	"jev/internal/spec"
	"jev/internal/textfile"
)

// Import reads and validates a macro in YAML or JSON, or a macro file of jev-ultrafast-mcp. An error gives the line.
func Import(file io.Reader) (Macro, error) {
	data, err := textfile.ReadAll(file, spec.MaxBytes)
	if err != nil {
		return Macro{}, invalidFile("the macro", err)
	}
	macro, err := decode(data)
	if err != nil {
		return Macro{}, invalidFile("the macro", err)
	}
	return macro, nil
}

// ReadFile is Import for a path. A macro with no name gets the file's, if a macro may have that.
func ReadFile(path string) (Macro, error) {
	data, err := textfile.Read(path, spec.MaxBytes)
	if err != nil {
		return Macro{}, fault.New(fault.BadInput, "%s cannot be read: %v", path, err).
			WithHint("give the path of a macro in YAML or JSON")
	}
	macro, err := decode(data)
	if err == nil {
		macro.File, err = filepath.Abs(path)
	}
	if err != nil {
		return Macro{}, invalidFile(path, err)
	}
	if name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)); CheckName(name) == nil {
		macro.Name = cmp.Or(macro.Name, name)
	}
	return macro, nil
}

func invalidFile(file string, err error) error {
	hint := "`jev macro export --schema` prints what a macro may hold"
	if known, ok := errors.AsType[*fault.Error](err); ok {
		err, hint = errors.New(known.Message), known.Hint
	}
	return fault.New(fault.BadInput, "%s: %v", file, err).WithHint("%s", hint)
}

// IsPath reports whether a reference to a macro can only mean a file.
func IsPath(reference string) bool {
	return strings.ContainsAny(reference, "/"+string(filepath.Separator))
}

// Resolve returns the newest version of a stored macro, or a file as version 0. A path is relative to
// the caller's file, if it has one. A bare "remind.yaml" is a file unless a macro is stored under that name.
// For a path, the store may be nil.
func (s *Store) Resolve(ctx context.Context, reference string, caller Macro) (Saved, error) {
	path, isFile := caller.fileOf(reference)
	if !IsPath(reference) && (!isFile || caller.File == "") {
		saved, err := s.Load(ctx, reference, 0)
		if !isFile || !fault.Is(err, fault.BadInput) {
			return saved, err
		}
	}
	macro, err := ReadFile(path)
	return Saved{Macro: macro}, err
}

// fileOf returns the path that a reference in the macro would be, and whether it is one.
func (m Macro) fileOf(reference string) (path string, isFile bool) {
	path = reference
	if m.File != "" && !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(m.File), path)
	}
	if IsPath(reference) {
		return path, true
	}
	_, err := os.Stat(path)
	return path, err == nil && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
}

// withoutFile returns the macro as it is stored. Paths that were relative to its file become absolute.
func (m Macro) withoutFile() Macro {
	if m.File == "" {
		return m
	}
	anchor := func(reference *string) {
		if path, isFile := m.fileOf(*reference); isFile {
			*reference = path
		}
	}
	// Mapping makes a deep copy.
	stored := m.MapText(func(text string) string { return text })
	anchor(&stored.SignIn)
	ops := stored.Ops()
	act.Walk(ops, func(_ string, op *act.Op) { anchor(&op.Macro) })
	for i, op := range ops {
		stored.Steps[i].Op = op
	}
	stored.File = ""
	return stored
}
