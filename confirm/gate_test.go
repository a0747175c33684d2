package confirm

import (
	"path/filepath"
	"strings"
	"testing"

	"jev/act"
	"jev/internal/egress"
	"jev/internal/fault"
	"jev/observe"
)

func TestGrantsAndOptions(t *testing.T) {
	named := func(name string) act.Control { return act.Control{Role: "button", Name: name} }
	pay, save := press(named("Pay $5 [card]")), press(named("Save"))
	password := &observe.Element{Role: "textbox", Name: "Password:", Field: &observe.Field{Type: "password"}}
	types := act.Intent{Effect: act.Types, Field: password}
	dir := t.TempDir()
	upload := func(path string) act.Intent {
		return act.Intent{Effect: act.Uploads, Paths: []string{dir + filepath.FromSlash(path)}}
	}
	offers := Grant{Untrusted: true, Confirmed: true, Files: []string{filepath.Join(dir, "in"), filepath.Join(dir, "a.txt")}}
	rules, _ := egress.NewRules([]string{"shop.example"}, nil)
	yes := Grant{Confirmed: true, Approve: []string{"*"}}

	for name, c := range map[string]struct {
		options Options
		intent  act.Intent
		grant   Grant
		want    Ruling
	}{
		"confirmed":                   {intent: pay, grant: Grant{Confirmed: true}},
		"glob":                        {intent: pay, grant: Grant{Approve: []string{"pay $? [*"}}},
		"glob is of the whole name":   {intent: pay, grant: Grant{Approve: []string{"Pay", ""}}, want: Ask},
		"glob of the harmless child":  {intent: press(named("Visa"), named("Pay now")), grant: Grant{Approve: []string{"Visa"}}, want: Ask},
		"glob of one of two":          {intent: press(named("Pay"), named("Delete")), grant: Grant{Approve: []string{"Pay"}}, want: Ask},
		"secret approves no press":    {intent: pay, grant: Grant{SendsSecret: true}, want: Ask},
		"model adds a stop":           {intent: save, grant: Grant{Irreversible: true}, want: Ask},
		"caller lifts model's stop":   {intent: save, grant: Grant{Irreversible: true, Approve: []string{"Save"}}},
		"secret field":                {intent: types, want: Ask},
		"secret field with a secret":  {intent: types, grant: Grant{SendsSecret: true}},
		"secret field by glob":        {intent: types, grant: Grant{Approve: []string{"Password"}}},
		"key into a secret field":     {intent: act.Intent{Effect: act.Types, Field: password, Character: true}, grant: yes, want: Refuse},
		"code":                        {intent: act.Intent{Effect: act.RunsCode}, grant: yes, want: Refuse},
		"code allowed":                {options: Options{AllowJS: true}, intent: act.Intent{Effect: act.RunsCode}},
		"read-only press":             {options: Options{ReadOnly: true}, intent: save, grant: yes, want: Refuse},
		"read-only nav":               {options: Options{ReadOnly: true}, intent: act.Intent{Effect: act.Navigates, URL: "https://a.example"}},
		"read-only dismissal":         {options: Options{ReadOnly: true}, intent: act.Intent{Op: "dialog", Effect: act.Presses}},
		"nav outside":                 {options: Options{Rules: rules}, intent: act.Intent{Effect: act.Navigates, URL: "https://a.example"}, grant: yes, want: Refuse},
		"link outside":                {options: Options{Rules: rules}, intent: press(act.Control{Role: "link", Href: "https://a.example"}), grant: yes, want: Refuse},
		"script link":                 {options: Options{Rules: rules}, intent: press(act.Control{Role: "link", Href: "javascript:void(0)"})},
		"offered file":                {intent: upload("/a.txt"), grant: offers},
		"file in an offered folder":   {intent: upload("/in/b.txt"), grant: offers},
		"file beside the folder":      {intent: upload("/inner.txt"), grant: offers, want: Refuse},
		"file above the folder":       {intent: upload("/in/../b.txt"), grant: offers, want: Refuse},
		"uploads off":                 {options: Options{NoUploads: true}, intent: upload("/a.txt"), want: Refuse},
		"pattern":                     {options: Options{Patterns: []string{`\bSAVE\b`}}, intent: save, want: Ask},
		"patterns replace the words":  {options: Options{Patterns: []string{"save"}}, intent: pay},
		"user's words":                {options: Options{ExtraWords: []byte("\ufeff# ours\r\n\r\nDeploy; SAVE\r\n")}, intent: save, want: Ask},
		"user's words keep built-in":  {options: Options{ExtraWords: []byte("deploy")}, intent: pay, want: Ask},
		"user's language":             {options: Options{ExtraWords: []byte("[Pays]\nОплатить")}, intent: press(named("оплатить заказ")), want: Ask},
		"user's look-alike is passed": {options: Options{ExtraWords: []byte("[harmless]\ndelete row")}, intent: press(named("Delete row"))},
	} {
		if got := newGate(t, c.options).Judge(c.intent, c.grant); got.Ruling != c.want {
			t.Errorf("%s: %+v, want ruling %d", name, got, c.want)
		}
	}
}

func TestBadWordsNameTheirLine(t *testing.T) {
	for _, line := range []string{"[pay]", "@nothing now", "a||b", "(only)", "d\x00e\x00", "l\xf6schen"} {
		if _, err := New(Options{ExtraWords: []byte("deploy\n" + line)}); !fault.Is(err, fault.BadInput) || !strings.Contains(err.Error(), "line 2") {
			t.Errorf("%q: %v", line, err)
		}
	}
}

func TestSecretFields(t *testing.T) {
	g := newGate(t, Options{})
	want := func(secret bool, name string, field observe.Field) {
		t.Helper()
		if g.SecretField(&observe.Element{Role: "textbox", Name: name, Field: &field}) != secret {
			t.Errorf("%q %+v: want secret %v", name, field, secret)
		}
	}
	for _, name := range each(`Password | Confirm new password | PIN | Card PIN | One-time code | 6-digit code | Verification code | Card number | CVV2 | Security code | API key | Secret
		Client secret | Access token | SSN | IBAN | Routing number | Security answer | Passwort | Kundenkennwort | Kartennummer | TAN | Mot de passe | Code de vérification | Numéro de carte
		Contraseña | Código de seguridad | Número de tarjeta | パスワード | 暗証番号 | カード番号 | 密码 | 短信验证码 | 银行卡号`) {
		want(true, name, observe.Field{Type: "text"})
	}
	for _, name := range each(`Postal code | Pin to top | Secret Santa name | Promo code | Password hint | Token name | API key name | Name on card | Library card number | Shipping address
		Opinion | Spinner | Passenger | Passport country | Keywords | Country code | Tracking number | Code postal | Código postal | Palabra clave | Postleitzahl | 郵便番号 | 邮政编码`) {
		want(false, name, observe.Field{Type: "text"})
	}
	want(true, "Six digits", observe.Field{Autocomplete: "one-time-code"})
	want(true, "Number", observe.Field{Autocomplete: "billing cc-number"})
	want(true, "", observe.Field{Hints: "userPassword"})
	want(true, "Digit 1", observe.Field{Group: "Verification code"})
	want(false, "Email", observe.Field{Group: "Reset your password"})
	want(false, "Email", observe.Field{Type: "text", Hints: "forgot_password_email"})
	want(false, "Street", observe.Field{Autocomplete: "new-password"})
	want(false, "Show password", observe.Field{Type: "checkbox"})
	want(false, "PIN code", observe.Field{Autocomplete: "postal-code"})
	want(false, "Postal code", observe.Field{Hints: "pin"})
}

func FuzzJudge(f *testing.F) {
	f.Add("Pay $5", "Delete it? 確定")
	g := newGate(f, Options{})
	f.Fuzz(func(t *testing.T, name, around string) {
		controls := []act.Control{{Role: "button", Name: name, Around: around, InDialog: true}, {Role: "button", Name: "Pay now"}}
		if got := g.Judge(press(controls...), Grant{}); got.Ruling != Ask {
			t.Errorf("a child hid its paying parent: %+v", got)
		}
	})
}

func BenchmarkSecretField(b *testing.B) {
	g := newGate(b, Options{})
	el := &observe.Element{Role: "textbox", Name: "Delivery address", Field: &observe.Field{Type: "text", Hints: "addressLine1 id_address"}}
	for b.Loop() {
		g.SecretField(el)
	}
}
