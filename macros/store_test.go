package macros_test

import (
	"bufio"
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"jev/act"
	"jev/internal/fault"
	"jev/macros"
	"jev/observe"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func clicking(name, button string) macros.Macro {
	return macros.Macro{Name: name, Steps: []macros.Step{{Op: act.Op{Op: "click", Target: observe.Target{Role: "button", Name: button}}}}}
}

func openStore(t *testing.T, home string) *macros.Store {
	store := must(macros.OpenStore(t.Context(), home))
	t.Cleanup(func() { store.Close() })
	return store
}

func TestStoreKeepsEveryVersion(t *testing.T) {
	ctx, home := t.Context(), filepath.Join(t.TempDir(), "a home?#%")
	store := openStore(t, home)
	for _, button := range []string{"One", "Two", "Two", "One"} {
		must(store.Save(ctx, clicking("m", button)))
	}
	must(store.Save(ctx, clicking("a", "Other")))
	var got []string
	for _, saved := range append(must(store.Versions(ctx, "m")), must(store.List(ctx))...) {
		got = append(got, fmt.Sprint(saved.Macro.Name, saved.Version, saved.Macro.Steps[0].Op.Name))
	}
	if want := "m1One m2Two m3One a1Other m3One"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
	if name := must(store.Load(ctx, "m", 2)).Macro.Steps[0].Op.Name; name != "Two" {
		t.Errorf("version 2 clicks %q", name)
	}
	if _, err := store.Load(ctx, "m", 4); err == nil || !strings.Contains(err.Error(), "no version 4") {
		t.Errorf("version 4: %v", err)
	}
	if err := store.Delete(ctx, "m"); err != nil || !fault.Is(store.Delete(ctx, "m"), fault.BadInput) || len(must(store.List(ctx))) != 1 {
		t.Errorf("delete: %v", err)
	}
	for path, want := range map[string]os.FileMode{home: 0o700, filepath.Join(home, "macros.db"): 0o600} {
		if mode := must(os.Stat(path)).Mode().Perm(); mode != want {
			t.Errorf("%s has mode %o", path, mode)
		}
	}
}

func TestStoreLeavesWhatItCannotUseUntouched(t *testing.T) {
	execute := func(statement string) func(string) {
		return func(path string) {
			db := must(sql.Open("sqlite", path))
			must(db.Exec(statement))
			db.Close()
		}
	}
	overwrite := func(offset int64) func(string) {
		return func(path string) {
			file := must(os.OpenFile(path, os.O_WRONLY, 0))
			must(file.WriteAt(bytes.Repeat([]byte{0xee}, 200), offset))
			file.Close()
		}
	}
	for _, c := range []struct {
		spoil func(path string)
		want  string
	}{
		{execute("PRAGMA user_version=99"), "newer jev"},
		{execute("PRAGMA application_id=7"), "another program's"},
		{overwrite(0), "damaged"},
		{overwrite(4096), "damaged"},
	} {
		home := t.TempDir()
		store, path := openStore(t, home), filepath.Join(home, "macros.db")
		must(store.Save(t.Context(), clicking("m", "One")))
		store.Close()
		c.spoil(path)
		before := must(os.ReadFile(path))
		if _, err := macros.OpenStore(t.Context(), home); !fault.Is(err, fault.StorageError) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("want %q, got %v", c.want, err)
		}
		if !bytes.Equal(before, must(os.ReadFile(path))) {
			t.Errorf("%s: the file was changed", c.want)
		}
	}
}

// Each writer is this test in another process. It prints a line once a save has returned, until it is killed.
func TestStoreLosesNothingToKilledWriters(t *testing.T) {
	if home := os.Getenv("WRITE_TO"); home != "" {
		store := openStore(t, home)
		for n := 0; ; n++ {
			button := fmt.Sprint(os.Getpid(), "-", n)
			fmt.Println(must(store.Save(t.Context(), clicking("m", button))).Version, button)
		}
	}
	home := t.TempDir()
	acknowledged := make(chan []string)
	const writers, saves = 4, 10
	for range writers {
		writer := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		writer.Env, writer.Stderr = append(os.Environ(), "WRITE_TO="+home), os.Stderr
		output := bufio.NewScanner(must(writer.StdoutPipe()))
		if err := writer.Start(); err != nil {
			t.Fatal(err)
		}
		go func() {
			var lines []string
			for output.Scan() {
				if lines = append(lines, output.Text()); len(lines) == saves {
					_ = writer.Process.Kill()
				}
			}
			_ = writer.Wait()
			acknowledged <- lines
		}()
	}
	var lines []string
	for range writers {
		lines = append(lines, <-acknowledged...)
	}
	stored := map[string]bool{}
	for _, saved := range must(openStore(t, home).Versions(t.Context(), "m")) {
		stored[fmt.Sprint(saved.Version, " ", saved.Macro.Steps[0].Op.Name)] = true
	}
	for _, line := range lines {
		if !stored[line] {
			t.Errorf("%q was acknowledged and is not stored", line)
		}
	}
	if len(lines) < writers*saves {
		t.Errorf("only %d saves", len(lines))
	}
}

// The files of testdata/v1 were written by the first release. Never write them again.
func TestVersion1StoreAndExportStillOpen(t *testing.T) {
	home := t.TempDir()
	if err := os.CopyFS(home, os.DirFS("testdata/v1")); err != nil {
		t.Fatal(err)
	}
	export := must(os.ReadFile("testdata/v1/remind.json"))
	imported := must(macros.Import(bytes.NewReader(export)))
	stored := must(openStore(t, home).Load(t.Context(), "remind", 0))
	if stored.Version != 2 || !reflect.DeepEqual(stored.Macro, imported) {
		t.Errorf("version %d of the store holds\n%+v\nand the export\n%+v", stored.Version, stored.Macro, imported)
	}
	var before, after map[string]any
	if err := errors.Join(json.Unmarshal(export, &before), json.Unmarshal(must(json.Marshal(imported)), &after)); err != nil {
		t.Fatal(err)
	}
	before["format"] = after["format"]
	if !reflect.DeepEqual(before, after) {
		t.Errorf("the export was read as\n%v", after)
	}
}
