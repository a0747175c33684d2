package origin

import "testing"

func TestComplete(t *testing.T) {
	for given, want := range map[string]string{
		"example.org/a": "https://example.org/a", "localhost:8080": "http://localhost:8080", " 127.0.0.1/a ": "http://127.0.0.1/a",
		"about:blank": "about:blank", "file:///etc": "file:///etc", "javascript:alert(1)": "javascript:alert(1)",
	} {
		if got := Complete(given); got != want {
			t.Errorf("%q became %q, want %q", given, got, want)
		}
	}
}

func TestOf(t *testing.T) {
	for given, want := range map[string]string{
		"HTTPS://Example.ORG:443/a?b": "https://example.org", "http://example.org:8080": "http://example.org:8080",
		"https://bücher.example/": "https://xn--bcher-kva.example", "http://[::1]:80/": "http://[::1]",
		`https://good.example\@evil.example/`: "https://good.example", "https://kim:pw@example.org/%zz": "https://example.org",
		"blob:https://example.org/1": "https://example.org", "about:blank": "", "file:///etc": "", "example.org": "",
	} {
		if got := Of(given); got != want {
			t.Errorf("%q has the origin %q, want %q", given, got, want)
		}
	}
}
