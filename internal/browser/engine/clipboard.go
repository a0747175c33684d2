package engine

import (
	"sync/atomic"
)

// CopyBinding is called by the isolated world with the text that a page has copied.
const CopyBinding = "jevCopied"

// Clipboard implements browser.Clipboard.
type Clipboard struct{ text atomic.Value }

// Copied implements browser.Clipboard.
func (c *Clipboard) Copied() string {
	text, _ := c.text.Load().(string)
	return text
}

// Copy implements browser.Clipboard.
func (c *Clipboard) Copy(text string) { c.text.Store(text) }
