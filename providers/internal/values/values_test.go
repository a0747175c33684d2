package values

import (
	"slices"
	"strings"
	"testing"

	"jev/observe"
)

func TestFindOffersValues(t *testing.T) {
	for goal, wants := range map[string][]string{
		`I'm at leo@example.net; say 'It's cracked, sadly.'`:       {"email leo@example.net", "quoted It's cracked, sadly."},
		"a table for four at 7:30 pm on 2027-03-12, under Okonkwo": {"number four", "time 7:30 pm", "date 2027-03-12", "datetime 7:30 pm on 2027-03-12", "name Okonkwo"},
		"Change Dev Patel's plate to KX21 ABD":                     {"name Dev Patel", "code KX21 ABD"},
		"RSVP yes. meal: no nuts, phone=+44 20 7946 0958":          {"labelled no nuts", "phone +44 20 7946 0958"},
		"rename notes-2.txt to old.txt at 1.5x":                    {"code notes-2.txt", "code old.txt", "code 1.5x"},
		"add call the plumber to my list":                          {"span call the plumber"},
		"ship to 12 Elm Road by March 3rd, 2027":                   {"span 12 Elm Road", "date March 3rd, 2027"},
		"link https://example.org/a?b=1.":                          {"url https://example.org/a?b=1"},
		"在“城市”里填 東京 🌸，然后点击“保存”":                                    {"quoted 城市", "labelled 東京 🌸", "quoted 保存"},
		"名前に山田太郎と入力して「保存」を押す":                                      {"labelled 山田太郎", "quoted 保存"},
		"Setze den Titel auf „Neue Welt“, Ort: Bad Ems":            {"quoted Neue Welt", "name Bad Ems"},
		"Écris « bonne nuit », ville : aix en provence":            {"quoted bonne nuit", "labelled aix en provence"},
		"Reserva el 3 de mayo de 2027, nota: sin gluten":           {"date 3 de mayo de 2027", "labelled sin gluten"},
	} {
		var got []string
		for _, v := range Find(goal, nil, nil) {
			got = append(got, string(v.Kind)+" "+v.Text)
		}
		for _, want := range wants {
			if !slices.Contains(got, want) {
				t.Errorf("%s: no %q in %q", goal, want, got)
			}
		}
	}
}

func TestFindNamesParamsAndSecrets(t *testing.T) {
	got := Find(`Log in as anna, with the password "{{PW}}"`, map[string]string{"user": "anna", "short": "ann"}, []string{"PW", "OTP"})
	for _, want := range []Value{
		{Text: "{{PW}}", Kind: Secret, Name: "PW", Lead: "with the password", Start: 34, End: 42},
		{Text: "{{OTP}}", Kind: Secret, Name: "OTP"},
		{Text: "anna", Kind: Param, Name: "user", Lead: "Log in as", Start: 10, End: 14},
		{Text: "ann", Kind: Param, Name: "short"},
	} {
		if !slices.Contains(got, want) {
			t.Errorf("no %+v in %+v", want, got)
		}
	}
}

func TestForConvertsOrRefuses(t *testing.T) {
	const refused = "refused"
	for _, c := range []struct{ text, kind, detail, want string }{
		{"14 March 2031", "date", "", "2031-03-14"},
		{"03/14/2031", "date", "", "2031-03-14"},
		{"3.4.2031", "date", "", "2031-04-03"},
		{"2031年3月4日", "date", "", "2031-03-04"},
		{"03/04/2031", "date", "", refused},
		{"30 February 2031", "date", "", refused},
		{"March 14", "date", "", refused},
		{"March 2031", "date", "", refused},
		{"March 2031", "month", "", "2031-03"},
		{"12:05 AM", "time", "", "00:05"},
		{"25:00", "time", "", refused},
		{"7 pm on 2 May 2027", "datetime-local", "", "2027-05-02T19:00"},
		{"twenty-one", "number", "", "21"},
		{"$1,200.50", "number", "", "1200.50"},
		{"many", "number", "", refused},
		{"2027-05-02", "text", "TT.MM.JJJJ", "02.05.2027"},
		{"03/04/2031", "text", "mm/dd/yyyy", "03/04/2031"},
		{"03/04/2031", "text", "yyyy-mm-dd", refused},
		{"7:30 pm", "select", "07:30|19:30", "19:30"},
		{"four", "select", "14 people|4 people", "4 people"},
		{"4", "select", "4 adults|4 children", refused},
		{"guinea", "select", "Guinea-Bissau|Guinea", "Guinea"},
		{"Large", "select", "Extra large", refused},
	} {
		field := &observe.Field{Type: c.kind, Placeholder: c.detail}
		for label := range strings.SplitSeq(c.detail, "|") {
			field.Options = append(field.Options, observe.Option{Label: label})
		}
		got, ok := Value{Text: c.text}.For(&observe.Element{Field: field})
		if !ok {
			got = refused
		}
		if got != c.want {
			t.Errorf("%q for %s %s = %q, want %q", c.text, c.kind, c.detail, got, c.want)
		}
	}
}

func FuzzFindOffersOnlyTheGoalsText(f *testing.F) {
	f.Add(`Book 'a b' for four at 7:30 pm on 2 May 2027, note: {{PW}} “x”`, "four")
	f.Add("名前に山田と入力、填 \xff", "\xe5")
	f.Fuzz(func(t *testing.T, goal, param string) {
		for _, v := range Find(goal, map[string]string{"p": param}, []string{"PW"}) {
			if v.Text == "" || v.End > 0 && !strings.Contains(goal[v.Start:v.End], v.Text) {
				t.Fatalf("%+v is not in %q", v, goal)
			}
			for _, kind := range []string{"date", "time", "datetime-local", "number", "text"} {
				v.For(&observe.Element{Field: &observe.Field{Type: kind, Placeholder: "dd/mm/yy"}})
			}
		}
	})
}
