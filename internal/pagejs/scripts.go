// Package pagejs holds every page script, behind typed functions.
package pagejs

import (
	_ "embed" // For the bundles.

	"jev/internal/browser"
)

//go:generate go run ./bundler

var (
	//go:embed bundles/main.js
	mainScript string
	//go:embed bundles/isolated.js
	isolatedScript string
)

// Scripts returns what a browser must be started with.
func Scripts() browser.Scripts { return browser.Scripts{Main: mainScript, Isolated: isolatedScript} }
