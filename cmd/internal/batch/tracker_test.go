package batch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"jev/cmd/internal/batch/rows"
	"jev/cmd/internal/bundle"
	"jev/internal/fault"
	"jev/macros"
)

const addMacro = `{"format": 1, "name": "add", "params": [{"name": "name"}, {"name": "amount"}], "steps": [
	{"op": "type", "name": "Name", "text": "{{name}}"}, {"op": "type", "name": "Amount", "text": "{{amount}}"}]}`

// sitting is one run of the command, with a stand-in for the browser.
type sitting struct {
	// file is the rows, or "" for the results of the sitting before.
	file  string
	flags func(*Plan)
	// failing is the place, from 1, of a due row whose page does not load, and refused that of one which the site refuses.
	failing, refused int
	// want is the rows that are sent, and refusal part of the error that comes in their place.
	want, refusal string
}

func (s sitting) run(t *testing.T, dir string) (sent []string, err error) {
	macro, err := macros.Import(strings.NewReader(addMacro))
	if err != nil {
		t.Fatal(err)
	}
	plan := Plan{Job: Job{Bundle: bundle.Bundle{Macro: macro}}, Rows: rows.File{Path: "-"}, Out: "out.csv", Home: dir, Note: func(string) {}}
	if s.flags != nil {
		s.flags(&plan)
	}
	if s.file == "" {
		s.file = readFile(t, filepath.Join(dir, "out.csv"))
	}
	plan.Rows.Stdin, plan.Out = strings.NewReader(s.file), filepath.Join(dir, plan.Out)
	tracker, err := Open(t.Context(), plan)
	if err != nil {
		return nil, err
	}
	defer tracker.Close()
	place := 0
	for row := range tracker.Due() {
		place++
		outcome := Outcome{Status: Done, InputSent: true}
		switch place {
		case s.failing:
			outcome = Outcome{Status: Failed, Error: fault.New(fault.NavigationFailed, "503")}
		case s.refused:
			outcome = Outcome{Status: Failed, InputSent: true, Error: fault.New(fault.Refused, "too much")}
		default:
			sent = append(sent, row.Params["name"]+"="+row.Params["amount"]+row.Secrets["amount"])
		}
		if err := tracker.Settle(t.Context(), row, outcome); err != nil {
			t.Fatal(err)
		}
	}
	return sent, nil
}

func readFile(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestARowIsSentOnceWhateverBecomesOfItsFile(t *testing.T) {
	const two, keyed = "name,amount\nAnn,1\nBo,2\n", "id,name,amount\n1,Ann,1\n2,Bo,2\n"
	key := func(p *Plan) { p.Key = []string{"id"} }
	otherOut := func(p *Plan) { p.Out = "other.csv" }
	amount := func(value string) func(*Plan) {
		return func(p *Plan) { p.Params = map[string]string{"amount": value} }
	}
	for name, sittings := range map[string][]sitting{
		"saved again": {
			{file: "name,amount,due\nAnn,12.50,2026-03-25\nBo,7.00,2026-04-30\n", failing: 2, want: "Ann=12.50"},
			{file: "Due;Name;Amount\r\n4/30/2026;Bo;7\r\n3/25/2026;Ann;12.5\r\n", want: "Bo=7"},
		},
		"done rows deleted": {
			{file: "receipt,name,amount\n1,Ann,12\n2,Ann,12\n", failing: 2, want: "Ann=12"},
			{file: "receipt,name,amount\n2,Ann,12\n", want: "Ann=12"},
		},
		"one of two equal rows deleted": {
			{file: "name,amount\nAnn,1\nAnn,1\n", failing: 2, want: "Ann=1"},
			{file: "name,amount\nAnn,1\n", refusal: "one of 2 equal rows"},
		},
		"done row edited": {
			{file: keyed, want: "Ann=1 Bo=2"},
			{file: "id,name,amount\n1,Anne,1\n2,Bo,2\n3,Cy,3\n", refusal: "--key"},
			{file: "id,name,amount\n1,Anne,1\n2,Bo,2\n3,Cy,3\n", flags: key, want: "Cy=3"},
		},
		"refused row mended": {
			{file: keyed, flags: key, refused: 2, want: "Ann=1"},
			{file: keyed, flags: key},
			{file: "id,name,amount\n1,Ann,1\n2,Bo,1\n", flags: key, want: "Bo=1"},
		},
		"param changed": {
			{file: "name\nAnn\n", flags: amount("100"), want: "Ann=100"},
			{file: "name\nAnn\n", flags: amount("250"), refusal: `amount="100"`},
			{file: "name\nAnn\n", flags: amount("100")},
		},
		"column overruled by a param": {
			{file: two, want: "Ann=1 Bo=2"},
			{file: two, flags: amount("250"), refusal: "--param amount"},
		},
		"new results while unfinished": {
			{file: two, failing: 2, want: "Ann=1"},
			{file: two, flags: otherOut, refusal: "out.csv still has rows to run"},
			{file: two, flags: func(p *Plan) { p.Out, p.Restart = "other.csv", true }, want: "Ann=1 Bo=2"},
		},
		"results as the rows": {
			{file: "name,amount,status,row\n=A1,-1.5,new,7\n+47 22,2,old,8\n", failing: 2, want: "=A1=-1.5"},
			{want: "+47 22=2"},
			{flags: otherOut, want: "=A1=-1.5 +47 22=2"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for i, s := range sittings {
				sent, err := s.run(t, dir)
				said := ""
				if err != nil {
					said = err.Error() + " " + fault.From(err, "").Hint
				}
				if strings.Join(sent, " ") != s.want || (err != nil) != (s.refusal != "") || !strings.Contains(said, s.refusal) {
					t.Fatalf("run %d sent %q and said %q, want %q and %q", i+1, sent, said, s.want, s.refusal)
				}
			}
		})
	}
}

func TestResultsKeepEveryColumnButASecret(t *testing.T) {
	dir := t.TempDir()
	s := sitting{file: "Status,name,amount,remark\nnew,Ann,Quartz-71,by post\n"}
	s.flags = func(p *Plan) { p.SecretColumns = []string{"amount"} }
	if sent, err := s.run(t, dir); len(sent) != 1 || sent[0] != "Ann=Quartz-71" {
		t.Fatalf("sent %q: %v", sent, err)
	}
	results := readFile(t, filepath.Join(dir, "out.csv"))
	if !strings.Contains(results, ",param_Status,name,remark\n") || !strings.HasSuffix(results, ",new,Ann,by post\n") {
		t.Errorf("results:\n%s", results)
	}
	if strings.Contains(results+readFile(t, filepath.Join(dir, "out.csv.progress")), "Quartz") {
		t.Error("the secret was written")
	}
}

func TestAWrittenMacrosPasswordColumnIsNotTakenAsAParam(t *testing.T) {
	for text, refused := range map[string]bool{
		"steps: [{op: type, name: Password, text: '{{amount}}'}]":                     true,
		"steps: [{op: fill_form, fields: [{name: Card PIN, text: '{{amount}}'}]}]":    true,
		"{params: [amount], steps: [{op: type, name: Password, text: '{{amount}}'}]}": false,
		"steps: [{op: type, name: Total, text: '{{amount}}'}]":                        false,
	} {
		macro, err := macros.Import(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		_, err = sitting{file: "amount\n4417\n", flags: func(p *Plan) { p.Macro = macro }}.run(t, t.TempDir())
		if (err != nil) != refused || refused && !strings.Contains(err.Error(), "looks like a secret") {
			t.Errorf("%s: %v", text, err)
		}
	}
}
