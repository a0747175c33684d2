package mcp

import (
	"bytes"
	"image"
	_ "image/jpeg" // The formats of a screenshot.
	_ "image/png"
	"os"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"jev/agent"
)

// A model's API refuses the whole conversation over one picture that is too large.
const (
	maxImages     = 4
	maxImageBytes = 3 << 20
	maxImageSide  = 8000
)

// screenshots returns the last pictures that the steps took, and a note if any is left out.
func screenshots(steps []agent.Step) (images []sdk.Content, note string) {
	for _, step := range slices.Backward(steps) {
		if step.Op != "screenshot" || step.Output == "" {
			continue
		}
		data, _ := os.ReadFile(step.Output)
		size, format, err := image.DecodeConfig(bytes.NewReader(data))
		if err != nil || len(images) == maxImages || len(data) > maxImageBytes || max(size.Width, size.Height) > maxImageSide {
			note = "\nnote: not every screenshot fits in this reply; the files are whole"
			continue
		}
		images = append(images, &sdk.ImageContent{Data: data, MIMEType: "image/" + format})
	}
	slices.Reverse(images)
	return images, note
}
