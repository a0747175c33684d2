package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"jev/internal/fault"
	"jev/macros"
	"jev/observe"
)

func (a *app) macroEditCommand() *cobra.Command {
	const short = "Open a macro as YAML in $VISUAL or $EDITOR, check it, and save a new version"
	var version int
	return versionFlag(a.onMacro("edit NAME", short, func(ctx context.Context, store *macros.Store, args []string) error {
		saved, err := store.Load(ctx, args[0], version)
		if err == nil {
			err = store.CheckWritable(ctx)
		}
		if err != nil {
			return err
		}
		return a.edit(ctx, store, saved.Macro)
	}), &version)
}

// edit deletes its file only when that holds no work which would be lost.
func (a *app) edit(ctx context.Context, store *macros.Store, macro macros.Macro) error {
	before, err := macro.ExportYAML()
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "jev-edit-")
	path := filepath.Join(folder, macro.Name+".yaml")
	if err == nil {
		err = os.WriteFile(path, before, 0o600)
	}
	if err != nil {
		return fault.From(err, fault.StorageError).WithHint("set TMPDIR to a folder that can be written")
	}
	for {
		err := a.runEditor(path)
		if after, _ := os.ReadFile(path); bytes.Equal(after, before) {
			fmt.Fprintln(a.stderr, "nothing was changed")
			return cmp.Or(err, os.RemoveAll(folder))
		}
		if err == nil {
			err = a.saveEdited(ctx, store, path, macro.Name)
		}
		if err == nil {
			return os.RemoveAll(folder)
		}
		cause := fault.From(err, fault.BadInput)
		if !a.interactive || !a.askYes(ctx, observe.Printable(cause.Message)+"\nEdit it again?") {
			return cause.WithHint("nothing was saved, and your edit is in %s: mend it, and give it to jev macro import", path)
		}
	}
}

// saveEdited leaves the paths in the macro as they are written, and not relative to the temporary file.
func (a *app) saveEdited(ctx context.Context, store *macros.Store, path, name string) error {
	edited, err := macros.ReadFile(path)
	if err != nil {
		return err
	}
	if edited.Name != name {
		return fault.New(fault.BadInput, "its name has changed from %q to %q", name, edited.Name)
	}
	edited.File = ""
	return a.saveAll(ctx, store, edited)
}

// runEditor goes through the shell, as git does, since the variable may hold flags: "code --wait".
func (a *app) runEditor(path string) error {
	editor := cmp.Or(a.getenv("VISUAL"), a.getenv("EDITOR"))
	if editor == "" {
		return fault.New(fault.BadInput, "no editor is set").WithHint(`set EDITOR, to nano or "code --wait" for example`)
	}
	command := exec.Command("sh", "-c", editor+` "$1"`, editor, path)
	if runtime.GOOS == "windows" {
		command = exec.Command("powershell", "-NoProfile", "-Command", "& "+editor+" $env:JEV_EDITED_FILE | Out-Null")
	}
	command.Env = append(a.environ(), "JEV_EDITED_FILE="+path)
	command.Stdin, command.Stdout, command.Stderr = a.stdin, a.stderr, a.stderr
	if err := command.Run(); err != nil {
		return fault.New(fault.BadInput, "the editor %s failed: %v", editor, err).WithHint("check VISUAL and EDITOR")
	}
	return nil
}
