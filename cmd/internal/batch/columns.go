package batch

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"jev/act"
	"jev/cmd/internal/batch/rows"
	"jev/confirm"
	"jev/internal/fault"
	"jev/internal/placeholder"
	"jev/macros"
	"jev/observe"
)

func (in *input) isUsed(column int) bool {
	return slices.Contains(slices.Collect(maps.Values(in.table.ParamColumn)), column)
}

// checkUnusedColumns speaks up for a column that is named after a value of the macro or a field that it fills.
func (in *input) checkUnusedColumns() error {
	meant := map[string]string{}
	act.Walk(in.Macro.Ops(), func(_ string, step *act.Op) {
		for _, op := range append([]act.Op{*step}, step.Fields...) {
			if text := op.Text + op.Value; text != "" && op.Name != "" {
				meant[rows.ColumnID(op.Name)] = text
			}
		}
	})
	for _, name := range slices.Concat(in.ParamNames(), in.Secrets()) {
		meant[rows.ColumnID(name)] = "{{" + name + "}}"
	}
	for i, column := range in.table.Columns {
		text, isMeant := meant[in.columnIDs[i]]
		if !isMeant || in.isUsed(i) {
			continue
		}
		names := placeholder.Names(text)
		source := strings.Join(names, " and ")
		switch {
		case slices.Contains(in.Secrets(), source) || slices.Contains(in.GivenSecrets, source):
			return fault.New(fault.BadInput, "the column %q is not used: every row would get the same secret %s", column, source).
				WithHint("for a secret in each row, name the column %s and give --secret-column %[1]s in place of --secret; "+
					"otherwise delete the column", source)
		case len(names) == 0:
			in.Note(fmt.Sprintf("the column %q is not used: the macro puts the same text in that field for every row", column))
		case in.isFixed(source) && slices.ContainsFunc(in.table.Rows, func(r rows.Row) bool { return r.Cells[i] != in.Params[source] }):
			in.Note(fmt.Sprintf("the column %q is not used: --param %s holds for every row", column, source))
		case !in.isFixed(source):
			in.Note(fmt.Sprintf("the column %q is not used: that field is filled from %s", column, source))
		}
	}
	return nil
}

// checkPlainSecrets keeps a password out of the results and the progress file. A recorded macro says which of
// its values are secrets, but one that was written by hand need not.
func (in *input) checkPlainSecrets() error {
	gate, err := confirm.New(confirm.Options{})
	if err != nil {
		return err
	}
	isSecret := func(label string) bool {
		return gate.SecretField(&observe.Element{Role: "textbox", Name: label, Field: &observe.Field{}})
	}
	var typedAsSecrets []string
	in.Walk(func(step *act.Op, _ bool) {
		for _, op := range append([]act.Op{*step}, step.Fields...) {
			if op.Is(act.TypesText) && isSecret(op.Name) {
				typedAsSecrets = append(typedAsSecrets, placeholder.Names(op.Text)...)
			}
		}
	})
	for _, param := range in.Rows.Params {
		declared := slices.ContainsFunc(in.Macro.Params, func(p macros.Param) bool { return p.Name == param.Name })
		if !param.Secret && !declared && (isSecret(param.Name) || slices.Contains(typedAsSecrets, param.Name)) {
			return fault.New(fault.BadInput, "the column %q looks like a secret, and would be written to the results", param.Name).
				WithHint("add --secret-column %s; if it is no secret, list it under params in the macro", param.Name)
		}
	}
	for i, column := range in.table.Columns {
		if !in.isUsed(i) && isSecret(column) {
			in.Note(fmt.Sprintf("the column %q is not used, and is copied to the results as it is", column))
		}
	}
	return nil
}
