package receipt

import (
	"testing"

	"jev/internal/pagejs"
)

func TestToneOf(t *testing.T) {
	facts := Facts{Typed: []string{"Error budget"}}
	for text, want := range map[string]tone{
		"Saved":                          success,
		"Imported with 0 errors, done":   success,
		"Error budget was created":       success,
		`“Failed jobs” was deleted`:      success,
		"The change was not saved":       failure,
		"3 errors":                       failure,
		"Это имя уже существует":         failure,
		"保存できません":                        failure,
		"Le nom n'a pas été enregistré":  failure,
		"No results":                     neutral,
		"Terror in the archive, 3 pages": neutral,
	} {
		if got := facts.toneOf(text); got != want {
			t.Errorf("%q: %d, want %d", text, got, want)
		}
	}
}

func TestAReplayMustLandOnTheSameKindOfPage(t *testing.T) {
	for _, c := range []struct {
		from, to, value, fromNow, toNow string
		same                            bool
	}{
		{"/orders/new", "/orders/12", "", "/orders/new", "/orders/907", true},
		{"/orders/new", "/orders/12", "", "/orders/new", "/orders/rejected", false},
		{"/orders/new", "/orders/12", "", "/orders/new", "/orders/new", false},
		{"/orders/new", "/orders/12", "", "/staging/orders/new", "/staging/orders/3", true},
		{"/repo/create", "/ada/my-notes", "My notes", "/repo/create", "/ada/kiln", true},
		{"/wiki/Kiln", "/wiki/Kiln", "", "/wiki/Glaze", "/wiki/Glaze", true},
		{"/wiki/Kiln", "/wiki/Kiln", "", "/wiki/Glaze", "/error", false},
		{"/north/tasks/new", "/north/tasks", "", "/south/tasks/new", "/south/tasks", true},
		{"/form", "/", "", "/form", "/sorry", false},
	} {
		recorded := Remember(c.from, c.to, []string{c.value})
		if LandedAsRecorded(*recorded, c.fromNow, c.toNow) != c.same {
			t.Errorf("%+v, remembered as %q", c, recorded.Page)
		}
	}
}

func TestIsSignIn(t *testing.T) {
	for _, c := range []struct {
		page    pagejs.PageKind
		address string
		want    bool
	}{
		{pagejs.PageKind{Fields: 2, Passwords: 1}, "/kirjaudu", true},
		{pagejs.PageKind{Fields: 1, Title: "Acme - Sign in"}, "/start", true},
		{pagejs.PageKind{Title: "Log in"}, "/sso/", true},
		{pagejs.PageKind{Fields: 3, Passwords: 2}, "/users/add", false},
		{pagejs.PageKind{Fields: 1, Title: "Error: login failed", Links: 60}, "/issues/1", false},
		{pagejs.PageKind{Fields: 1, Title: "Cannot log in since Monday"}, "/tickets/4", false},
		{pagejs.PageKind{Fields: 1, Title: "Methods"}, "/settings/auth", false},
	} {
		if IsSignIn(c.page, "https://site.example"+c.address) != c.want {
			t.Errorf("%+v", c)
		}
	}
}
