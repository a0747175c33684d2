package rows

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"
)

func people(path string) File {
	return File{Path: path, Params: []Param{{Name: "full_name"}, {Name: "zip"}, {Name: "start", Date: true}}}
}

func write(t *testing.T, name, content string) File {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return people(path)
}

// read spells each row that is to run as its params, in order.
func read(file File) (string, error) {
	table, err := file.Read()
	if err != nil {
		return "", err
	}
	var got []string
	for _, row := range table.Rows {
		var cells []string
		for _, param := range file.Params {
			cells = append(cells, row.Cells[table.ParamColumn[param.Name]])
		}
		if !row.Skipped {
			got = append(got, strings.Join(cells, "/"))
		}
	}
	return strings.Join(got, " "), nil
}

const (
	clean = "full_name,zip,start\n\"Roy, Zoë\",00501,2026-03-25\nBo,10001,2026-04-04\n"
	want  = "Roy, Zoë/00501/2026-03-25 Bo/10001/2026-04-04"
)

func TestFilesAsPeopleSaveThemReadLikeTheCleanOne(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, content := range map[string]string{
		"clean.csv":      clean,
		"bom.csv":        "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"macintosh.csv":  strings.NewReplacer("\n", "\r", " ", "\u00a0").Replace(clean),
		"utf16.txt":      utf16,
		"semicolons.csv": "sep=;\nFull Name; ZIP ;Start\nRoy, Zoë;00501;25.03.2026\n;;\n\nBo;10001;4.4.2026",
		"tabs.tsv":       "notes\tStart\tfull-name\tzip\n\t3/25/2026\tRoy, Zoë\t00501\nx\t04/04/2026\tBo\t10001\n",
		"title.csv":      "The \"new\" staff\nMarch, 2026\n\n" + clean,
		"spaces.csv":     "full_name, zip, start,\n\"Roy, Zoë\", 00501, \"March 25th, 2026\",\nBo , 10001, Sat 4 Apr 2026,\n",
		"rows.jsonl":     `{"Full name":"Roy, Zoë","zip":"00501","start":"2026/3/25","x":[1]}` + "\n\n" + `{"full_name":"Bo","zip":10001,"start":"2026-04-04T00:00:00Z"}`,
	} {
		if got, err := read(write(t, name, content)); got != want || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestARefusalNamesTheRowAndTheCause(t *testing.T) {
	for _, c := range [][3]string{
		{"a.csv", "Staff\nfull_name,start\nBo,2026-01-01\n", `row 2 has no column "zip"`},
		{"a.csv", clean + "Cy,1,03/04/2026\n", `row 4, column start: the date "03/04/2026" is ambiguous`},
		{"a.csv", clean + "Cy,1,25/04/26\n", "row 4, column start: the date \"25/04/26\" is ambiguous: its year"},
		{"a.csv", clean + "Cy,1,2026-02-30\n", `"2026-02-30" is not a date`},
		{"a.csv", clean + "Roy, Cy,1,2026-02-03\n", "row 4 has 4 cells"},
		{"a.csv", clean + "Total: 2\n", "row 4 has 1 cells"},
		{"a.csv", clean + "\"Cy,1,2026-02-03\nDi,1,2026-02-03\n", "row 4 has a stray quote"},
		{"a.csv", clean + "\"Cy" + strings.Repeat("x\n", MaxRowBytes*2), "row 4 has a stray quote"},
		{"a.csv", clean + strings.Repeat("x", MaxRowBytes+1) + ",1,2026-02-03\n", "row 4 is over the limit"},
		{"a.csv", strings.Replace(clean, "\n", "\n,US,\n", 1), "row 2 looks like the units"},
		{"a.csv", clean + clean, "row 4 repeats the header"},
		{"a.csv", clean + "Total,10502,\n", "row 4 is a total"},
		{"a.csv", clean + "Cy,#N/A,\n", "the spreadsheet error #N/A"},
		{"a.csv", clean + "Cy,4.00638E+14,\n", "has cut short"},
		{"a.csv", clean + "Zo\xeb,1,2026-02-03\n", "row 4 is not UTF-8"},
		{"a.csv", "zip,full_name,ZIP,start\n", `two columns named "zip"`},
		{"a.csv", "id,full_name,zip,start\n7,,,\n", "row 2 has text, but none in the columns"},
		{"a.csv", "\n\n", "empty"},
		{"a.jsonl", `{"full_name":"Bo","start":null}`, `row 1 has no column "zip"`},
		{"a.jsonl", `[{"full_name":"Bo"}]`, "row 1 is not a JSON object"},
		{"a.xlsx", clean, "cannot be read as a workbook"},
	} {
		if _, err := read(write(t, c[0], c[1])); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("want %q, got %v", c[2], err)
		}
	}
}

func TestDateOrderSettlesAnAmbiguousDate(t *testing.T) {
	for order, want := range map[string]string{"dmy": "Bo/1/2026-04-03", "mdy": "Bo/1/2026-03-04"} {
		file := write(t, "a.csv", "full_name,zip,start\nBo,1,03/04/2026\n")
		file.Dates = order
		if got, err := read(file); got != want {
			t.Errorf("%s: got %q, %v", order, got, err)
		}
	}
}

func TestWorkbookKeepsZerosDatesAndLongNumbers(t *testing.T) {
	book := excelize.NewFile()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	fill := func(sheet string) {
		_, err := book.NewSheet(sheet)
		must(err)
		must(book.SetSheetRow(sheet, "A1", &[]any{"Staff"}))
		must(book.SetSheetRow(sheet, "B3", &[]any{"Full name", "ZIP", "Start"}))
		must(book.SetSheetRow(sheet, "B4", &[]any{"Roy, Zoë", 501, time.Date(2026, 3, 4, 0, 0, 0, 0, time.UTC)}))
		must(book.SetSheetRow(sheet, "B6", &[]any{"Bo", 400638133393125, "4 April 2026"}))
		must(book.SetSheetRow(sheet, "B7", &[]any{"Cy", "007"}))
		zeros, err := book.NewStyle(&excelize.Style{CustomNumFmt: new("00000")})
		must(err)
		must(book.SetCellStyle(sheet, "C4", "C4", zeros))
	}
	file := people(filepath.Join(t.TempDir(), "staff.xlsx"))
	fill("March")
	must(book.SaveAs(file.Path))
	const want = "Roy, Zoë/00501/2026-03-04 Bo/400638133393125/2026-04-04 Cy/007/"
	if got, err := read(file); got != want {
		t.Errorf("got %q, %v", got, err)
	}

	fill("April")
	must(book.SaveAs(file.Path))
	if _, err := read(file); err == nil || !strings.Contains(err.Error(), `"March" and "April" both`) {
		t.Errorf("two sheets: %v", err)
	}
	file.Sheet = "april"
	if got, err := read(file); got != want {
		t.Errorf("named sheet: got %q, %v", got, err)
	}
}

func TestAnEncodingIsNamedAndNeverGuessed(t *testing.T) {
	file := write(t, "a.csv", strings.Replace(clean, "ë", "\xeb", 1))
	file.Encoding = "windows-1252"
	if got, err := read(file); got != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestGuardedTextReadsBackExactly(t *testing.T) {
	for _, text := range []string{"=A1", "+47 22", "-12.5", "'t Hooft", "'=A1", "a;=b", "@x\n-y"} {
		if got := unguard(Guard(text)); got != text {
			t.Errorf("%q came back as %q", text, got)
		}
	}
}

func TestByValueSurvivesSavingAgain(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"1.50", "1.5", true}, {"007", "7", true}, {"2026-03-25", "3/25/2026", true}, {"TRUE", "true", true},
		{"1.5", "-1.5", false}, {"5%", "5", false}, {"$5", "€5", false}, {"A-1", "A1", false},
		{"2026-03-25 10:00", "2026-03-25 11:00", false}, {"12345678901234567", "12345678901234568", false},
	} {
		if same := ByValue(c.a, "") == ByValue(c.b, ""); same != c.same {
			t.Errorf("%q and %q: the same is %v", c.a, c.b, same)
		}
	}
}
