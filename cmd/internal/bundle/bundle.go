// Package bundle reads a macro together with all that it calls, before anything runs. Every row of a job then
// gets the same versions, and a fleet's worker needs neither the store nor the files.
package bundle

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"jev/act"
	"jev/internal/fault"
	"jev/macros"
)

// Bundle is a macro, and those that it needs.
type Bundle struct {
	Macro macros.Macro `json:"macro"`
	// SignIn runs when the site asks for a sign-in.
	SignIn *macros.Macro `json:"sign_in,omitempty"`
	// Called holds the macro of each call, by callKey.
	Called map[string]macros.Macro `json:"called,omitempty"`
}

func callKey(reference string, caller macros.Macro) string { return caller.File + "\n" + reference }

// Source finds macros in the store of a home folder, and in files.
type Source struct {
	Home string
	// StoredOnly refuses a path, for a caller that may not read this machine's files. A stored macro may name one.
	StoredOnly bool
}

// Find returns a stored macro, or the one in a file. A version of 0 is the newest.
func (s Source) Find(ctx context.Context, reference string, version int) (macros.Macro, error) {
	if version == 0 && !s.StoredOnly {
		return s.Resolve(ctx, reference, macros.Macro{})
	}
	store, err := macros.OpenStore(ctx, s.Home)
	if err != nil {
		return macros.Macro{}, err
	}
	defer store.Close()
	saved, err := store.Load(ctx, reference, version)
	return saved.Macro, err
}

// Resolve is an agent.Loader. It opens no store for a path, so that files run where nothing can be written.
func (s Source) Resolve(ctx context.Context, reference string, caller macros.Macro) (macro macros.Macro, err error) {
	var store *macros.Store
	if !macros.IsPath(reference) {
		store, err = macros.OpenStore(ctx, s.Home)
		if err != nil {
			return macro, err
		}
		defer store.Close()
	}
	saved, err := store.Resolve(ctx, reference, caller)
	return saved.Macro, err
}

// Gather adds to a macro what it calls, and its sign-in. signIn, if set, replaces the macro's own.
func (s Source) Gather(ctx context.Context, macro macros.Macro, signIn string) (b Bundle, err error) {
	b = Bundle{Macro: macro, Called: map[string]macros.Macro{}}
	var found macros.Macro
	switch {
	case signIn != "":
		found, err = s.Find(ctx, signIn, 0)
	case macro.SignIn != "":
		found, err = s.Resolve(ctx, macro.SignIn, macro)
	default:
		return b, s.addCalls(ctx, b, macro)
	}
	if err != nil {
		return b, err
	}
	b.SignIn = &found
	return b, cmp.Or(s.addCalls(ctx, b, macro), s.addCalls(ctx, b, found))
}

// GatherOps is Gather for ops that are in no macro.
func (s Source) GatherOps(ctx context.Context, ops []act.Op) (Bundle, error) {
	b := Bundle{Called: map[string]macros.Macro{}}
	for _, op := range ops {
		b.Macro.Steps = append(b.Macro.Steps, macros.Step{Op: op})
	}
	for _, reference := range calls(ops) {
		called, err := s.Find(ctx, reference, 0)
		if err == nil {
			b.Called[callKey(reference, macros.Macro{})] = called
			err = s.addCalls(ctx, b, called)
		}
		if err != nil {
			return b, err
		}
	}
	return b, nil
}

func calls(ops []act.Op) (references []string) {
	act.Walk(ops, func(_ string, op *act.Op) {
		if op.Macro != "" {
			references = append(references, op.Macro)
		}
	})
	return references
}

// addCalls ends at a cycle, which the replay then refuses.
func (s Source) addCalls(ctx context.Context, b Bundle, caller macros.Macro) error {
	for _, reference := range calls(caller.Ops()) {
		if _, known := b.Called[callKey(reference, caller)]; known {
			continue
		}
		called, err := s.Resolve(ctx, reference, caller)
		if err == nil {
			b.Called[callKey(reference, caller)] = called
			err = s.addCalls(ctx, b, called)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Load is an agent.Loader.
func (b Bundle) Load(_ context.Context, reference string, caller macros.Macro) (macros.Macro, error) {
	called, known := b.Called[callKey(reference, caller)]
	if !known {
		return called, fault.New(fault.BadInput, "there is no macro %q", reference).WithHint("jev macro list shows them")
	}
	return called, nil
}

// Walk visits each op of the macro and of those that it calls, and says whether the op is in a loop.
func (b Bundle) Walk(visit func(op *act.Op, inLoop bool)) { b.walk(b.Macro, false, nil, visit) }

func (b Bundle) walk(macro macros.Macro, inLoop bool, callers []string, visit func(*act.Op, bool)) {
	act.Walk(macro.Ops(), func(path string, op *act.Op) {
		looping, key := inLoop || strings.Contains(path, ".do."), callKey(op.Macro, macro)
		visit(op, looping)
		if op.Macro != "" && !slices.Contains(callers, key) {
			b.walk(b.Called[key], looping, append(callers, key), visit)
		}
	})
}

func add(names []string, name string) []string {
	if name == "" || slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

// Outputs names the values that are kept outside any loop.
func (b Bundle) Outputs() (names []string) {
	b.Walk(func(op *act.Op, inLoop bool) {
		if !inLoop && op.Do == nil {
			names = add(names, op.As)
		}
	})
	return names
}

// RecordColumns names the cells of all that is emitted.
func (b Bundle) RecordColumns() (names []string) {
	b.Walk(func(op *act.Op, _ bool) {
		for _, cell := range op.Emitted {
			names = add(names, cell.Name)
		}
	})
	return names
}

// ParamNames lists what the macro and those that it calls use, and that no step gives a value.
func (b Bundle) ParamNames() []string {
	kept := b.Secrets()
	b.Walk(func(op *act.Op, _ bool) { kept = add(kept, op.As) })
	names := b.Macro.ParamNames()
	for _, name := range b.unfilled(b.Macro, nil) {
		if !slices.Contains(kept, name) {
			names = add(names, name)
		}
	}
	return names
}

func (b Bundle) unfilled(macro macros.Macro, callers []string) []string {
	names := slices.DeleteFunc(macro.Placeholders(), func(name string) bool { return !macro.Takes(name) })
	act.Walk(macro.Ops(), func(_ string, op *act.Op) {
		key := callKey(op.Macro, macro)
		if op.Macro == "" || slices.Contains(callers, key) {
			return
		}
		for _, name := range b.unfilled(b.Called[key], append(callers, key)) {
			if _, passed := op.Params[name]; !passed {
				names = add(names, name)
			}
		}
	})
	return names
}

// Takes reports whether the macro, or one that it calls, has a use for a param.
func (b Bundle) Takes(name string) bool {
	return b.Macro.Takes(name) || slices.Contains(b.unfilled(b.Macro, nil), name)
}

// Secrets names those that any of the macros declares.
func (b Bundle) Secrets() (names []string) {
	all := append(slices.Collect(maps.Values(b.Called)), b.Macro, *cmp.Or(b.SignIn, &macros.Macro{}))
	for _, macro := range all {
		names = append(names, macro.Secrets...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
