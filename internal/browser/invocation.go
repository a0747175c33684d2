package browser

import (
	"encoding/json"
	"fmt"
)

// Invocation is the expression that calls a method of the isolated world's jev
// object. It is false in a document that lacks Scripts.Isolated.
func Invocation(method, name string, args []any) (string, error) {
	encoded, err := json.Marshal(append([]any{}, args...))
	return fmt.Sprintf("globalThis.jev?.document === document && jev.%s(%q, %s)", method, name, encoded), err
}
