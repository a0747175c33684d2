package mcp

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strings"

	"jev/agent"
	"jev/cmd/internal/bundle"
	"jev/internal/fault"
	"jev/internal/secret"
	"jev/macros"
)

func (c *call) macro(ctx context.Context) (answer, error) {
	if c.Action == "record_start" {
		return onPage((*call).startRecording)(c, ctx)
	}
	store, err := macros.OpenStore(ctx, c.Home)
	if err != nil {
		return answer{}, err
	}
	defer store.Close()
	switch c.Action {
	case "list":
		return listMacros(ctx, store)
	case "record_stop":
		return onPage(func(c *call, ctx context.Context) (answer, error) { return c.stopRecording(ctx, store) })(c, ctx)
	case "delete":
		return answer{text: fmt.Sprintf("deleted '%s'", c.Name)}, store.Delete(ctx, c.Name)
	}
	saved, err := store.Load(ctx, c.Name, 0)
	if err != nil {
		return answer{}, fault.From(err, fault.StorageError).WithHint(`the action "list" shows the saved macros`)
	}
	if c.Action == "inspect" {
		return answer{text: printableLines(fmt.Sprintf("'%s', version %d\n%s", c.Name, saved.Version, saved.Macro.Describe()))}, nil
	}
	return onPage(func(c *call, ctx context.Context) (answer, error) { return c.replay(ctx, saved.Macro) })(c, ctx)
}

// macros lets the client name no file: it is a model that reads strangers' pages.
func (c *call) macros() bundle.Source { return bundle.Source{Home: c.Home, StoredOnly: true} }

func listMacros(ctx context.Context, store *macros.Store) (answer, error) {
	all, err := store.List(ctx)
	var lines []string
	for _, saved := range all {
		m := saved.Macro
		lines = append(lines, printable(fmt.Sprintf("%s  %s  %s  %s", m.Name, macroSize(m), m.URL, m.Goal)))
	}
	return answer{text: cmp.Or(strings.Join(lines, "\n"), "no macros saved")}, err
}

func macroSize(m macros.Macro) string {
	return fmt.Sprintf("%d steps, params [%s], secrets [%s]", len(m.Steps), strings.Join(m.ParamNames(), ", "), strings.Join(m.Secrets, ", "))
}

func (c *call) startRecording(context.Context) (answer, error) {
	c.tab.StartRecording()
	c.tab.RecordParams(c.Params)
	c.tab.recording = c.arguments
	return answer{text: fmt.Sprintf("recording session %q: every op that succeeds is kept until record_stop", c.Session)}, nil
}

// stopRecording takes from record_start what record_stop leaves out.
func (c *call) stopRecording(ctx context.Context, store *macros.Store) (answer, error) {
	started := c.tab.recording
	c.tab.RecordParams(c.Params)
	draft, err := c.tab.StopRecording(cmp.Or(c.Name, started.Name), cmp.Or(c.Goal, started.Goal))
	if err != nil {
		return answer{}, macros.KeepUnsaved(c.Home, draft.Macro, err)
	}
	start := c.tab.Scrub(cmp.Or(c.StartURL, started.StartURL))
	if secret.HoldsToken(start) {
		start = ""
		draft.Warnings = append(draft.Warnings, "start_url holds what looks like a token, so the macro starts where the recording did")
	}
	draft.Macro.URL = cmp.Or(start, draft.Macro.URL)
	saved, err := store.Save(context.WithoutCancel(ctx), draft.Macro)
	if err != nil {
		return answer{}, macros.KeepUnsaved(c.Home, draft.Macro, err)
	}
	text := fmt.Sprintf("saved macro '%s', version %d: %s", draft.Macro.Name, saved.Version, macroSize(draft.Macro))
	for _, warning := range draft.Warnings {
		text += "\nwarning: " + printable(warning)
	}
	return answer{text: text}, nil
}

func (c *call) replay(ctx context.Context, macro macros.Macro) (answer, error) {
	flow, err := c.macros().Gather(ctx, macro, c.SignIn)
	if err != nil {
		return answer{}, err
	}
	inputs := c.inputs(ctx)
	// The operator's params are for every macro, so one that this macro lacks is no mistake.
	maps.DeleteFunc(inputs.Params, func(name, _ string) bool {
		_, fromClient := c.Params[name]
		return !fromClient && !flow.Takes(name) && (flow.SignIn == nil || !flow.SignIn.Takes(name))
	})
	result := c.tab.Replay(ctx, agent.Replay{
		Macro: macro, URL: c.StartURL, Inputs: inputs, Untrusted: true,
		Load: flow.Load, SignIn: flow.SignIn, Resume: c.Resume, From: c.From, DryRun: c.DryRun,
	})
	if !c.DryRun {
		c.History.KeepCall(ctx, c.tab.Session, "macro", c.Name, result)
	}
	if len(result.Steps) == 0 && result.Error != nil {
		return answer{}, result.Error
	}
	var lines []string
	for i, step := range result.Steps {
		switch {
		case step.At != "":
		case step.Ref != "":
			// A target matches or is refused, so the score that clients parse is always 1.
			lines = append(lines, fmt.Sprintf("\n  step %d %s → %s '%s' (1.0)", i+1, step.Op, step.Ref, printable(step.Name)))
		case step.OK:
			lines = append(lines, fmt.Sprintf("\n  step %d %s", i+1, step.Op))
		}
	}
	report := fmt.Sprintf("replayed '%s': resolved %d steps from %d%s\n%s%s", macro.Name, len(lines), len(macro.Steps), strings.Join(lines, ""),
		c.actReport(result, len(macro.Steps), `run it again with "resume": true and "approve": [its name]`), verifiedLines(result))
	return c.withPage(ctx, report, result), nil
}
