// Package pagejs holds every page script, behind typed functions.
package pagejs

import (
	_ "embed" // For the bundles.
	"encoding/json"
	"fmt"
	"strings"

	"jev/internal/browser"
)

//go:generate go run ./bundler

var (
	//go:embed bundles/main.js
	mainScript string
	//go:embed bundles/isolated.js
	isolatedScript string
	//go:embed js/hook/clipboard.js
	clipboardScript string
)

// Scripts returns what a browser must be started with.
func Scripts() browser.Scripts { return browser.Scripts{Main: mainScript, Isolated: isolatedScript} }

// OwnClipboard is a script for the page's own world, which gives it a clipboard that holds text.
func OwnClipboard(text string) string {
	quoted, _ := json.Marshal(text)
	return fmt.Sprintf("(%s)(%s)", strings.TrimRight(clipboardScript, ";\r\n"), quoted)
}
