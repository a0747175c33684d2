package browser

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"
)

var importStatement = regexp.MustCompile(`^import\s(?:\{[^}]*\}\s+from\s)?"([^"]+)";\s*`)

// Bundle joins an ES module and all that it imports into one script, so that
// page code needs no build step. Paths start with a key of packages. Modules
// may use only named imports, at their top and unrenamed, and share one scope:
// a name declared twice is a syntax error.
func Bundle(packages map[string]fs.FS, entry string) (string, error) {
	var script strings.Builder
	added := map[string]bool{}
	var add func(file string) error
	add = func(file string) error {
		if added[file] {
			return nil
		}
		added[file] = true
		owner, name, _ := strings.Cut(file, "/")
		if packages[owner] == nil {
			return fmt.Errorf("bundle %s: no such package", file)
		}
		source, err := fs.ReadFile(packages[owner], name)
		if err != nil {
			return err
		}
		body := string(source)
		for strings.HasPrefix(body, "//") || strings.HasPrefix(body, "\n") {
			_, body, _ = strings.Cut(body, "\n")
		}
		for match := importStatement.FindStringSubmatch(body); match != nil; match = importStatement.FindStringSubmatch(body) {
			if err := add(path.Join(path.Dir(file), match[1])); err != nil {
				return err
			}
			body = body[len(match[0]):]
		}
		script.WriteString(strings.ReplaceAll("\n"+body, "\nexport ", "\n"))
		return nil
	}
	if err := add(entry); err != nil {
		return "", err
	}
	return `(() => { "use strict"; {` + script.String() + "\n} })()", nil
}

// Invocation is the expression that calls a method of the isolated world's jev
// object. It is false in a document that lacks Scripts.Isolated.
func Invocation(method, name string, args []any) (string, error) {
	encoded, err := json.Marshal(append([]any{}, args...))
	return fmt.Sprintf("globalThis.jev?.document === document && jev.%s(%q, %s)", method, name, encoded), err
}
