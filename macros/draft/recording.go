// Package draft turns the steps that a run performed into a macro. None of it is promised.
package draft

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"jev/act"
	"jev/assert"
	"jev/internal/fault"
	"jev/internal/placeholder"
	"jev/macros"
	"jev/macros/internal/around"
	"jev/observe"
)

// Performed is an op that succeeded.
type Performed struct {
	// Op holds secrets as {{NAME}}. Params may be filled in or not.
	Op act.Op
	// Page is the snapshot in which Element, and for a drag To, was found.
	Page        *observe.Snapshot
	Element, To *observe.Element
	// Question is the message of a native dialog that the op accepted.
	Question string
	// IntoSecret is set when the op's text went into a secret field.
	IntoSecret bool
	// Decided is set for a decider's op, whose text comes from the goal with its params filled in.
	Decided bool
	// Accepted is how the site took the op, if a replay can be held to that.
	Accepted *act.Acceptance
	// Inner holds the ops nested in Op that were performed, each as it first was, by paths such as "do.1".
	Inner map[string]Performed
}

// Recording is all that a run leaves for making a macro.
type Recording struct {
	Name, Goal, URL string
	Params          map[string]string
	// Secrets are names.
	Secrets []string
	Steps   []Performed
	Checks  []assert.Check
	// Final is the page after the last step, for checks that name a ref.
	Final *observe.Snapshot
	// ParamsFromGoal also makes a param of each entered value that stands in the goal.
	ParamsFromGoal bool
	// Scrub, if set, has the last word on every text, to hide a secret that is still in it.
	Scrub func(string) string
}

// recorder is the state of turning one Recording into a Draft.
type recorder struct {
	Recording
	macro    macros.Macro
	warnings []string
	known    knownValues
	fill     func(string) string
	// hidden maps the name of a new secret to the text that was typed into its field.
	hidden map[string]string
	// written marks the params whose {{NAME}} the caller wrote in an op, the start URL or the goal.
	written map[string]bool
	// typedAt is the first step that entered a param; chosen is set once one has picked a target or an address.
	typedAt map[string]int
	chosen  map[string]bool
	// searched is the param that was last searched for, until a step has picked a row.
	searched string
	// doubts are why the macro may not be saved.
	doubts []string
	// doubted names the params that they are about.
	doubted []string
	// led is set once a param may have decided what the page shows, and before is the page's text until then.
	led    bool
	before map[string]bool
}

// Draft turns the recording into a macro. If a param has two readings it fails with fault.Ambiguous,
// and still returns a macro, in which that param's value is fixed text.
func (r Recording) Draft() (macros.Draft, error) {
	if err := macros.CheckName(r.Name); err != nil {
		return macros.Draft{}, err
	}
	rec := r.read()
	if len(rec.macro.Steps) == 0 {
		return macros.Draft{}, fault.New(fault.BadInput, "there is no step to save").WithHint("a macro needs at least one op that succeeded")
	}
	if len(rec.doubts) == 0 {
		return rec.finish(), nil
	}
	doubt := fault.New(fault.Ambiguous, "%s", rec.scrub(strings.Join(rec.doubts, "; "))).
		WithHint("write {{NAME}} in each place that the param belongs, or record with a value that nothing else has")
	r.ParamsFromGoal = false
	for fewer := true; fewer && len(rec.doubts) > 0; {
		given := len(r.Params)
		r = r.withFixed(rec.doubted)
		rec, fewer = r.read(), len(r.Params) < given
	}
	return rec.finish(), doubt
}

// withFixed returns the recording with the values of these params in the place of their names.
func (r Recording) withFixed(names []string) Recording {
	values, inAddress := map[string]string{}, map[string]string{}
	r.Params = maps.Clone(r.Params)
	for _, name := range names {
		if value, isParam := r.Params[name]; isParam {
			values[name], inAddress[name] = value, value
			if !origin.MatchString(value) {
				inAddress[name] = placeholder.ForAddress(value)
			}
			delete(r.Params, name)
		}
	}
	fix := func(key, text string) string {
		if key == "url" {
			return macros.Filler(inAddress)(text)
		}
		return macros.Filler(values)(text)
	}
	r.Goal, r.URL = fix("goal", r.Goal), fix("url", r.URL)
	r.Steps, r.Checks = slices.Clone(r.Steps), slices.Clone(r.Checks)
	for i, step := range r.Steps {
		r.Steps[i].Op = step.Op.MapText(fix)
	}
	for i, check := range r.Checks {
		r.Checks[i] = check.MapText(fix)
	}
	return r
}

// read makes the steps and the checks, and notes its doubts.
func (r Recording) read() *recorder {
	rec := &recorder{Recording: r, hidden: map[string]string{}, typedAt: map[string]int{}, chosen: map[string]bool{}}
	rec.Params, rec.Steps = map[string]string{}, slices.Clone(r.Steps)
	maps.Copy(rec.Params, r.Params)
	rec.hideSecrets()
	rec.hideTokens()
	rec.noteWritten()
	rec.known, rec.fill = newKnownValues(rec.Params), macros.Filler(rec.Params)
	rec.traceToGoal()
	if r.ParamsFromGoal {
		rec.takeParamsFromGoal()
	}
	rec.known = newKnownValues(rec.Params)
	rec.doubtReadings()
	rec.replaceEntries()
	rec.macro = macros.Macro{Format: macros.Format, Name: r.Name, URL: rec.byValue().inURL(rec.URL), Steps: []macros.Step{}}
	rec.noteChosen(rec.macro.URL)
	rec.led = len(rec.chosen) > 0
	for i := range rec.Steps {
		rec.addStep(i)
	}
	for _, check := range r.Checks {
		rec.addCheck(check)
	}
	return rec
}

func (r *recorder) warn(format string, args ...any) {
	r.warnings = append(r.warnings, fmt.Sprintf(format, args...))
}

func (r *recorder) taken(name string) bool {
	_, isParam := r.Params[name]
	return isParam || r.hidden[name] != "" || slices.Contains(r.Secrets, name)
}

func (r *recorder) noteChosen(texts ...string) {
	for _, name := range placeholder.Names(joinLines(texts)) {
		if _, isParam := r.Params[name]; isParam && !strings.Contains(r.Params[name], "://") {
			r.chosen[name] = true
		}
	}
}

func joinLines(texts []string) string { return strings.Join(texts, "\n") }

func (r *recorder) addStep(index int) {
	done := r.Steps[index]
	if done.Op.Is(act.Composite) {
		r.addFlow(done)
		return
	}
	step := macros.Step{Op: r.portable(done), Accepted: r.landingWithoutTokens(done.Accepted)}
	switch {
	case done.Op.Op == "click_at":
		r.warn("step %d clicks a point, and a replay cannot tell whether the same thing is there", len(r.macro.Steps)+1)
	case done.Element == nil && done.Op.Ref != "":
		r.warn("the %s of %s is not saved: name its target by role and name", done.Op.Op, done.Op.Ref)
		return
	case done.Element == nil:
		step.Op.Name, step.Op.Within = r.forStep(done).inPageText(done.Op.Name), r.forStep(done).inPageText(done.Op.Within)
	}
	if done.Element != nil {
		step.Op.Target, step.Context = r.describe(index, done.Element, done.Op.Target)
	}
	if done.To != nil && done.Op.To != nil {
		to, context := r.describe(index, done.To, *done.Op.To)
		step.Op.To, step.ToContext = &to, context
	}
	if done.Question != "" {
		step.Context = r.describeQuestion(done.Question)
	}
	r.noteChosen(step.Op.URL)
	r.followSearch(done, step)
	r.warnOfLiterals(fmt.Sprint("step ", len(r.macro.Steps)+1), step.Op.Name, step.Op.Within)
	r.noteLead(done, step)
	r.macro.Steps = append(r.macro.Steps, step)
}

// portable returns the op without what holds for this run alone: refs, approval and a state that it only flipped.
func (r *recorder) portable(done Performed) act.Op {
	op, el := done.Op, done.Element
	op.Confirm, op.Ref = false, ""
	isPlainClick := op.Op == "click" && op.Button == "" && op.Modifiers == nil
	flips := op.Op == "toggle" && op.State == nil || isPlainClick && el != nil && (el.Role == "checkbox" || el.Role == "switch")
	if flips && el != nil && el.Checkable {
		op.Op, op.State = "toggle", new(!el.Checked || observe.RoleIs(el.Role, observe.Excludes))
	}
	known := r.inEntries(done)
	op.Text, op.Value, op.URL = known.in(op.Text), known.in(op.Value), r.forStep(done).inURL(op.URL)
	op.Values = mapEach(op.Values, func(value string) string {
		if names := known.whole(value); len(names) > 0 {
			return placeholderOf(names[0])
		}
		return known.in(optionLabel(el, value))
	})
	op.Paths = mapEach(op.Paths, known.in)
	return op
}

func (r *recorder) describeQuestion(question string) *macros.Context {
	message := r.choosing().inPageText(observe.Clip(question, around.MaxCellLength))
	return &macros.Context{Region: "dialog", Text: []string{message}, Keys: mapEach(placeholder.Names(message), placeholderOf), Varies: r.led}
}

// noteLead remembers the page as it was before a param first had a say. A name typed to sign in has none.
func (r *recorder) noteLead(done Performed, step macros.Step) {
	entersParam := r.fill(step.Op.Text+step.Op.Value) != step.Op.Text+step.Op.Value
	if r.led || done.Page == nil || len(r.chosen) == 0 && (!entersParam || signsIn(done.Page, done.Element)) {
		return
	}
	r.led, r.before = true, map[string]bool{}
	for _, piece := range done.Page.Text {
		r.before[observe.Clip(piece.Text, around.MaxCellLength)] = true
	}
}

func signsIn(page *observe.Snapshot, el *observe.Element) bool {
	if el == nil {
		return false
	}
	secrets, others := 0, 0
	for _, other := range page.Elements {
		switch {
		case other.Form != el.Form || !other.Editable || other.Field == nil:
		case other.Field.Secret:
			secrets++
		default:
			others++
		}
	}
	return secrets == 1 && others == 1
}

func (r *recorder) addCheck(check assert.Check) {
	byRef := check.Ref != ""
	if byRef {
		var el *observe.Element
		if r.Final != nil {
			el = r.Final.ByRef(check.Ref)
		}
		for _, step := range r.Steps {
			if el == nil && step.Element != nil && r.Final != nil && step.Page.Document == r.Final.Document {
				el = step.Page.ByRef(check.Ref)
			}
		}
		if el == nil {
			r.warn("the %s check of %s is not saved: name its target by role and name", check.Type, check.Ref)
			return
		}
		check.Target = targetOf(el)
	}
	known := r.byValue()
	if byRef {
		check.Name, check.Within = r.choosing().inPageText(check.Name), r.choosing().inPageText(check.Within)
	}
	check.Name, check.Within = known.inPageText(check.Name), known.inPageText(check.Within)
	if check.Value != nil {
		check.Value = new(known.in(*check.Value))
	}
	if strings.HasPrefix(check.Type, "url_") {
		check.Text, check.Pattern = known.inURL(check.Text), known.inURL(check.Pattern)
	} else {
		check.Text, check.Pattern = known.inPageText(check.Text), known.inPageText(check.Pattern)
	}
	r.warnOfLiterals("the check "+check.Type, check.Text, check.Name, check.Within)
	r.macro.Checks = append(r.macro.Checks, check)
}

func (r *recorder) finish() macros.Draft {
	r.macro.Goal = r.Goal
	r.macro = r.macro.MapText(r.scrub)
	r.warnOfHidden()
	goal, values := r.macro.Goal, map[string]string{}
	r.macro.Goal = ""
	for _, name := range r.macro.Placeholders() {
		if value, isParam := r.Params[name]; isParam {
			values[name] = r.scrub(value)
			r.macro.Params = append(r.macro.Params, macros.Param{Name: name, Type: r.typeOf(name)})
		} else if r.taken(name) {
			r.macro.Secrets = append(r.macro.Secrets, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Params)) {
		if _, used := values[name]; !used {
			r.warn("no step holds the value of %s, so it is not a param of the macro", name)
			goal = macros.Filler(map[string]string{name: r.Params[name]})(goal)
		}
	}
	byValue := newKnownValues(values).only(func(name string) bool { return !r.written[name] })
	r.macro.Goal = byValue.replace(goal, anyCase)
	return macros.Draft{Macro: r.macro, Values: values, Warnings: mapEach(r.warnings, r.scrub)}
}

func (r *recorder) typeOf(name string) string {
	if at, typed := r.typedAt[name]; typed {
		if el := r.Steps[at].Element; el != nil && el.Field != nil && el.Field.Type == "date" {
			return "date"
		}
	}
	return ""
}
