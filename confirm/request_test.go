package confirm

import (
	"net/http"
	"testing"

	"jev/act"
)

func TestRequestsThatDelete(t *testing.T) {
	g := newGate(t, Options{})
	for _, c := range []struct {
		method, path, override, body string
		deletes                      bool
	}{
		{"DELETE", "/api/users/7", "", "", true},
		{"POST", "/users/7", "delete", "", true},
		{"POST", "/users/7", "", "name=a&_method=delete", true},
		{"POST", "/users/7", "", "--x\r\nContent-Disposition: form-data; name=\"_method\"\r\n\r\nDELETE\r\n--x--", true},
		{"POST", "/users/7/delete", "", "", true},
		{"POST", "/index.php?action=delete", "", "", true},
		{"POST", "/api/deleteUser", "", "{}", true},
		{"POST", "/rpc", "", `{"arguments": {"ids": [1]}, "method": "torrent-remove"}`, true},
		{"POST", "/graphql", "", `{"query": "mutation Go($id: ID!) { deleteIssue(id: $id) { id } }"}`, true},
		{"GET", "/help/delete", "", "", false},
		{"DELETE", "/cart/items/3", "", "", false},
		{"DELETE", "/session", "", "", false},
		{"POST", "/notes", "", "text=please+delete+this", false},
		{"POST", "/notes", "", `{"title": "delete", "method": "save"}`, false},
		{"POST", "/posts/how-to-delete-your-old-backup-files", "", "", false},
		{"POST", "/graphql", "", `{"query": "query { deletedIssues { id } }"}`, false},
	} {
		header := http.Header{"X-Http-Method-Override": {c.override}}
		if got := g.Deletes(c.method, "https://site.example"+c.path, header, c.body); got != c.deletes {
			t.Errorf("%s %s %q: deletes is %v", c.method, c.path, c.body, got)
		}
	}
}

func TestAnAddressIsJudgedAsALinkToIt(t *testing.T) {
	g := newGate(t, Options{})
	for path, want := range map[string]Ruling{
		"/users/3/delete": Ask, "/index.php?title=A&action=delete": Ask, "/users/3": Allow, "/docs/delete": Allow, "/?q=delete": Allow,
	} {
		address := "https://site.example" + path
		wantRuling(t, g, want, act.Control{Role: "link", Name: "Open", Href: address})
		intent := act.Intent{Op: "nav", Effect: act.Navigates, URL: address}
		if got := g.Judge(intent, Grant{}); got.Ruling != want {
			t.Errorf("nav %s: ruling %d, want %d", path, got.Ruling, want)
		}
		if got := g.Judge(intent, Grant{Starts: true}); got.Ruling != Allow {
			t.Errorf("the start URL %s is stopped: %s", path, got.Reason)
		}
	}
}
