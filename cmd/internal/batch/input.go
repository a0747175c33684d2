package batch

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"jev/agent"
	"jev/cmd/internal/batch/rows"
	"jev/internal/fault"
	"jev/macros"
)

// input is a plan whose file has been read, and fits the macro.
type input struct {
	Plan
	table *rows.Table
	// columnIDs has "" for a column of secrets, which nothing stores or shows.
	columnIDs       []string
	keyIDs          []string
	secretsDeclared []string
}

func readInput(plan Plan) (*input, error) {
	in := &input{Plan: plan}
	in.Rows.Outputs, in.secretsDeclared = in.Outputs(), in.Secrets()
	if err := cmp.Or(in.checkFlags(), in.takeSignInParams(), in.listParams()); err != nil {
		return nil, err
	}
	table, err := in.Rows.Read()
	if err != nil {
		return nil, err
	}
	in.table = table
	for _, column := range table.Columns {
		in.columnIDs = append(in.columnIDs, rows.ColumnID(column))
	}
	for _, name := range in.SecretColumns {
		in.columnIDs[table.ParamColumn[name]] = ""
	}
	for _, check := range []func() error{in.checkUnusedColumns, in.checkPlainSecrets, in.checkRows, in.checkKey} {
		if err := check(); err != nil {
			cause := fault.From(err, fault.BadInput)
			return nil, fault.New(cause.Code, "%s: %s", in.Rows.Name(), cause.Message).WithHint("%s", cause.Hint)
		}
	}
	return in, nil
}

func (in *input) checkFlags() error {
	for _, status := range in.Retry {
		if !slices.Contains([]string{Failed, Unknown, Waiting}, status) {
			return fault.New(fault.BadInput, "--retry takes failed, unknown or needs_confirmation, not %q", status).
				WithHint("a row that is done never runs again")
		}
	}
	if in.Records != "" {
		if err := CheckRecords(in.Records, in.Bundle, in.Rows.Path, in.Out, in.Out+progressSuffix); err != nil {
			return err
		}
	}
	if in.DryRun && in.Out == "" {
		return nil
	}
	return checkResultsName(in.Out)
}

// takeSignInParams parts the values that hold for every row between the macro and its sign-in.
func (in *input) takeSignInParams() error {
	if in.SignIn == nil {
		return nil
	}
	given := in.Params
	in.Params, in.SignInParams = map[string]string{}, map[string]string{}
	for name, value := range given {
		if in.SignIn.Takes(name) {
			in.SignInParams[name] = value
		}
		if in.Takes(name) || !in.SignIn.Takes(name) {
			in.Params[name] = value
		}
	}
	return in.SignIn.CheckValues(in.SignInParams, in.GivenSecrets)
}

// listParams says which of the macro's values the rows must give.
func (in *input) listParams() error {
	names := slices.Concat(in.ParamNames(), in.Secrets())
	given := slices.Clone(in.SecretColumns)
	in.SecretColumns = nil
	for _, column := range given {
		i := slices.IndexFunc(names, func(name string) bool { return rows.ColumnID(name) == rows.ColumnID(column) })
		if i < 0 || slices.Contains(in.SecretColumns, names[i]) {
			return fault.New(fault.BadInput, "--secret-column %s is no param or secret of macro %s, or is given twice", column, in.Macro.Name).
				WithHint("name the column after one of %q", names)
		}
		if in.isFixed(names[i]) {
			return fault.New(fault.BadInput, "%s is given both as a column and for every row", names[i]).WithHint("give it once")
		}
		in.SecretColumns = append(in.SecretColumns, names[i])
		in.Rows.Params = append(in.Rows.Params, rows.Param{Name: names[i], Secret: true})
	}
	sample := map[string]string{}
	for _, name := range in.ParamNames() {
		if !in.isFixed(name) && !slices.Contains(in.SecretColumns, name) {
			isDate := slices.Contains(in.Macro.Params, macros.Param{Name: name, Type: "date"})
			in.Rows.Params, sample[name] = append(in.Rows.Params, rows.Param{Name: name, Date: isDate}), "any"
		}
	}
	maps.Copy(sample, in.Params)
	trial := in.replay(agent.Inputs{Params: sample})
	for _, name := range in.secretNames() {
		trial.Secrets = append(trial.Secrets, agent.Secret{Name: name})
	}
	if err := trial.Check(); err != nil {
		cause := fault.From(err, fault.BadInput)
		return cause.WithHint("%s", strings.Replace(cause.Hint, "=VARIABLE", "=VARIABLE, or name its column with --secret-column", 1))
	}
	if len(in.Rows.Params) == 0 {
		return fault.New(fault.BadInput, "macro %s has no param left for the rows to fill", in.Macro.Name).
			WithHint("record it with a --param for each value that differs from row to row")
	}
	return nil
}

// isFixed reports whether the caller gave one value for every row.
func (in *input) isFixed(name string) bool {
	_, given := in.Params[name]
	return given || slices.Contains(in.GivenSecrets, name)
}

func (in *input) secretNames() []string { return slices.Concat(in.GivenSecrets, in.SecretColumns) }

func (in *input) checkRows() error {
	count := 0
	forOthers := slices.DeleteFunc(in.ParamNames(), in.Macro.Takes)
	for _, row := range in.table.Rows {
		if row.Skipped {
			continue
		}
		count++
		own := in.params(row)
		maps.DeleteFunc(own, func(name, _ string) bool { return slices.Contains(forOthers, name) })
		if err := in.Macro.CheckValues(own, in.secretNames()); err != nil {
			cause := fault.From(err, fault.BadInput)
			return fault.New(cause.Code, "row %d: %s", row.Number, cause.Message).WithHint("%s", cause.Hint)
		}
	}
	if count == 0 {
		return fault.New(fault.BadInput, "it has no rows").WithHint("add a row for each replay below the header")
	}
	return nil
}

func (in *input) checkKey() error {
	for _, name := range in.Key {
		column := in.table.Column(name)
		if column < 0 || in.columnIDs[column] == "" {
			return fault.New(fault.BadInput, "--key %s is not one of its columns, or is a secret", name).WithHint("it has %.40q", in.table.Columns)
		}
		in.keyIDs = append(in.keyIDs, in.columnIDs[column])
	}
	if len(in.Key) == 0 {
		return nil
	}
	seen := map[string]int{}
	for _, row := range in.table.Rows {
		key := in.cells(row).only(in.keyIDs).exact()
		switch {
		case row.Skipped:
			continue
		case key == "":
			return fault.New(fault.BadInput, "row %d has no key", row.Number).WithHint("fill in %s", strings.Join(in.Key, " or "))
		case seen[key] > 0:
			return fault.New(fault.BadInput, "rows %d and %d have the same key", seen[key], row.Number).
				WithHint("delete one, or add a --key that tells them apart")
		}
		seen[key] = row.Number
	}
	return nil
}

// params returns the row's own values and those that hold for every row.
func (in *input) params(row rows.Row) map[string]string {
	params := map[string]string{}
	maps.Copy(params, in.Params)
	for name, column := range in.table.ParamColumn {
		if in.columnIDs[column] != "" {
			params[name] = row.Cells[column]
		}
	}
	return params
}

func (in *input) secrets(row rows.Row) map[string]string {
	secrets := map[string]string{}
	for _, name := range in.SecretColumns {
		secrets[name] = row.Cells[in.table.ParamColumn[name]]
	}
	return secrets
}

// cells returns what the row is known by. Results repeat each fixed param as a column, which adds nothing.
func (in *input) cells(row rows.Row) cells {
	known := cells{}
	for i, cell := range row.Cells {
		fixed, isFixed := in.Params[in.table.Columns[i]]
		if in.columnIDs[i] != "" && cell != "" && (!isFixed || cell != fixed) {
			known[in.columnIDs[i]] = cell
		}
	}
	return known
}
