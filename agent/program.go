package agent

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"jev/act"
	"jev/assert"
	"jev/internal/fault"
	"jev/internal/placeholder"
	"jev/internal/secret"
	"jev/macros"
)

// Loader returns the macro that a call or a sign-in names. A path is relative to the caller's file.
type Loader func(ctx context.Context, reference string, caller macros.Macro) (macros.Macro, error)

const maxCallDepth = 20

// program is a batch or a macro that has been validated, with all the macros that it calls.
type program struct {
	macro   macros.Macro
	isMacro bool
	ops     []act.Op
	checks  []assert.Check
	// calls holds the callees by the paths of their calls.
	calls map[string]*program
	// keeps names the values that its steps keep, and the records of its loops.
	keeps []string
}

// compiler checks all that can be known of a run before the browser starts.
type compiler struct {
	load Loader
	// params and secrets are the names that the caller has given.
	params, secrets []string
	// untrusted lets a placeholder that nothing fills stand as text.
	untrusted bool
	callers   []string
	// taken collects the names that some program has a use for.
	taken map[string]bool
}

func newCompiler(in Inputs, load Loader, knownSecrets []string, untrusted bool) *compiler {
	c := &compiler{load: load, secrets: slices.Concat(in.SecretNames(), knownSecrets), untrusted: untrusted, taken: map[string]bool{}}
	for name := range in.Params {
		c.params = append(c.params, name)
	}
	return c
}

func (c *compiler) batch(ctx context.Context, batch Batch) (p *program, err error) {
	p = &program{}
	if len(batch.Ops) > 0 || len(batch.Checks) == 0 {
		if p.ops, err = act.Canonical(batch.Ops); err != nil {
			return nil, err
		}
	}
	if p.checks, err = canonicalChecks(batch.Checks); err != nil {
		return nil, err
	}
	return p, c.link(ctx, p, c.params, 0)
}

// macro compiles a macro that is given these values, and starts at this step of its top level.
func (c *compiler) macro(ctx context.Context, macro macros.Macro, given []string, from int) (p *program, err error) {
	identity := cmp.Or(macro.File, macro.Name)
	if slices.Contains(c.callers, identity) || len(c.callers) > maxCallDepth {
		return nil, fault.New(fault.BadInput, "macros call each other in a circle: %s", strings.Join(append(c.callers, identity), " → ")).
			WithHint("use while or each to do something again")
	}
	c.callers = append(c.callers, identity)
	defer func() { c.callers = c.callers[:len(c.callers)-1] }()
	if err := macro.Validate(); err != nil {
		return nil, err
	}
	p = &program{macro: macro, isMacro: true}
	if p.ops, err = act.Canonical(macro.Ops()); err != nil {
		return nil, err
	}
	if p.checks, err = canonicalChecks(macro.Checks); err != nil {
		return nil, err
	}
	return p, c.link(ctx, p, given, from)
}

// link loads what a program calls, and refuses a placeholder that neither the caller nor an earlier step can fill.
func (c *compiler) link(ctx context.Context, p *program, given []string, from int) (err error) {
	p.calls = map[string]*program{}
	known := slices.Clone(given)
	if len(c.callers) > 1 {
		err = c.checkOp(act.Op{Op: "nav", URL: p.macro.URL}, known)
	}
	topLevel := -1
	act.Walk(p.ops, func(path string, op *act.Op) {
		if !strings.Contains(path, ".") {
			topLevel++
		}
		kept, refusal := c.linkOp(ctx, p, path, *op)
		err, p.keeps = cmp.Or(err, refusal), append(p.keeps, kept...)
		if topLevel >= from {
			err, known = cmp.Or(err, c.checkOp(*op, known)), append(known, kept...)
		}
	})
	return cmp.Or(err, c.checkOp(act.Op{Op: "check", Checks: p.checks}, known))
}

// linkOp returns the names that an op keeps values under.
func (c *compiler) linkOp(ctx context.Context, p *program, path string, op act.Op) ([]string, error) {
	if slices.Contains(c.secrets, op.As) {
		return nil, fault.New(fault.BadInput, "step %s keeps a value as %q, which names a secret", path, op.As).WithHint("choose another name")
	}
	if op.As != "" {
		c.taken[op.As] = true
		return []string{op.As}, nil
	}
	if op.Macro == "" {
		return nil, nil
	}
	callee, err := c.callee(ctx, p.macro, op)
	if err != nil {
		return nil, err
	}
	p.calls[path] = callee
	return callee.keeps, nil
}

func (c *compiler) callee(ctx context.Context, caller macros.Macro, call act.Op) (*program, error) {
	if c.load == nil {
		return nil, fault.New(fault.BadInput, "the macro %q cannot be called from here", call.Macro).WithHint("set Load")
	}
	macro, err := c.load(ctx, call.Macro, caller)
	if err != nil {
		return nil, err
	}
	given := slices.Clone(c.params)
	for name, text := range call.Params {
		if !macro.Takes(name) {
			return nil, fault.New(fault.BadInput, "the macro %q has no param %q", call.Macro, name).
				WithHint("it takes: %s", cmp.Or(strings.Join(macro.ParamNames(), ", "), "none"))
		}
		if !c.isOneSecret(text) {
			given = append(given, name)
			continue
		}
		// A secret is handed on by its name, and never by its value.
		macro = macro.MapText(macros.Filler(map[string]string{name: text}))
	}
	if len(c.callers) == 0 {
		c.callers = []string{"the ops"}
		defer func() { c.callers = nil }()
	}
	return c.macro(ctx, macro, given, 0)
}

func (c *compiler) isOneSecret(text string) bool {
	return slices.ContainsFunc(c.secrets, func(name string) bool { return text == "{{"+name+"}}" })
}

// checkOp refuses a placeholder that nothing fills, rather than send it to the page as text, and a secret out of its place.
func (c *compiler) checkOp(op act.Op, known []string) (err error) {
	mayHoldSecret := op.Is(act.TakesSecrets) || op.Effect() == act.Navigates
	op.Own().MapText(func(key, text string) string {
		for _, name := range placeholder.Names(text) {
			c.taken[name] = true
			record, _, _ := strings.Cut(name, ".")
			fits := mayHoldSecret && (key == "text" || key == "url" && onlyAfterSite(text, name)) || key == "params" && c.isOneSecret(text)
			switch isSecret := slices.Contains(c.secrets, name); {
			case slices.Contains(known, name) || slices.Contains(known, record) && !slices.Contains(c.params, record):
			case isSecret && !fits:
				err = fault.New(fault.BadInput, "the secret {{%s}} stands in %q", name, key).
					WithHint("a secret can only be typed, or stand in an address after its origin")
			case !isSecret && !c.untrusted && fits && (secret.IsCredentialName(name) || secret.IsCredentialName(op.Name)):
				err = fault.New(fault.BadInput, "nothing fills {{%s}}", name).
					WithHint("put it in an environment variable and give --secret %s=ENV_VAR", name)
			case !isSecret && !c.untrusted:
				err = fault.New(fault.BadInput, "nothing fills {{%s}}", name).
					WithHint("give --param %[1]s=VALUE or --secret %[1]s=ENV_VAR; to keep it as text, --param '%[1]s={{%[1]s}}'", name)
			}
		}
		return text
	})
	return err
}
