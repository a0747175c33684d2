package act

import (
	"embed"
	"errors"
	"io/fs"

	"jev/internal/browser"
	"jev/observe"
)

//go:embed js
var scripts embed.FS

// Scripts returns the page scripts that a browser must be started with.
func Scripts() (browser.Scripts, error) {
	packages := map[string]fs.FS{"observe": observe.Scripts, "act": scripts}
	main, mainErr := browser.Bundle(packages, "act/js/hook/entry.js")
	isolated, isolatedErr := browser.Bundle(packages, "act/js/entry.js")
	return browser.Scripts{Main: main, Isolated: isolated}, errors.Join(mainErr, isolatedErr)
}
