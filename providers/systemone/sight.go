package systemone

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"jev/act"
	"jev/providers"
	"jev/providers/internal/describe"
	"jev/providers/internal/service"
)

// Jev refuses an image with a side outside these limits, and wants a header for its image questions.
const (
	minImageSide = 280
	maxImageSide = 1568
	imagesHeader = "TypeSafe-Danger-Zone-Images"
	imageName    = "jev-screenshot"
)

func clickAt(x, y int) act.Op { return act.Op{Op: "click_at", X: new(float64(x)), Y: new(float64(y))} }

// points offers the centre of each shape, and nine points of each canvas or picture.
func (r *round) points() []option {
	var options []option
	add := func(text string, x, y int) {
		options = append(options, option{name: fmt.Sprint("d", len(options)+1), text: text, op: clickAt(x, y), place: len(options)})
	}
	for _, d := range r.drawings {
		if d.Kind != "canvas" && d.Kind != "svg" {
			add(describe.Drawing(d), d.X+d.Width/2, d.Y+d.Height/2)
			continue
		}
		for row, height := range strings.Fields("top middle bottom") {
			for column, side := range strings.Fields("left centre right") {
				add(fmt.Sprintf("%s %s of the %s", height, side, describe.Drawing(d)), d.X+d.Width*(2*column+1)/6, d.Y+d.Height*(2*row+1)/6)
			}
		}
	}
	return options
}

// lookAtScreen asks where on a screenshot to click. A box always comes back, so a second question asks whether there is any such place.
func (r *round) lookAtScreen(ctx context.Context) (act.Op, error) {
	if r.request.Screenshot == nil {
		return act.Op{}, nil
	}
	shot, err := r.request.Screenshot(ctx)
	if err != nil {
		return act.Op{}, err
	}
	side := func(pixels int) int { return min(max(pixels, minImageSide), maxImageSide) }
	data, err := describe.Base64(shot, side(shot.Width), side(shot.Height))
	if err != nil {
		return act.Op{}, err
	}
	var state map[string]any
	if err := json.Unmarshal(r.state, &state); err != nil {
		return act.Op{}, err
	}
	state["screen"] = imageName
	const visible = "Does `screen` show the thing to click next for `goal`?"
	reply, err := r.client.post(ctx, marshal(map[string]any{
		"model": r.client.model, "state": state,
		"assets": map[string]any{imageName: map[string]string{"type": "image", "format": "jpeg", "data_base64": data}},
		"questions": map[string]any{
			"visible": map[string]string{"type": "noul", "instructions": visible},
			"where":   map[string]string{"type": "box", "instructions": "the thing in `screen` to click next for `goal`"},
		},
	}), service.Header{Name: imagesHeader, Value: "true"})
	if err != nil {
		return act.Op{}, err
	}
	r.usage.Add(r.client.usage(reply))
	yes, box := reply.Answers["visible"].Noul, reply.Answers["where"].Box
	if yes == nil || box == nil || min(box.Left, box.Top) < 0 || max(box.Right, box.Bottom) > 1 || box.Left > box.Right || box.Top > box.Bottom {
		return act.Op{}, r.client.Unusable("gave an invalid answer about a screenshot, so it was not acted on")
	}
	r.asked = append(r.asked, providers.Question{Text: visible, Offers: []providers.Offer{{Label: "yes", Probability: *yes, Chosen: *yes >= surelyDone}}})
	op := clickAt(int((box.Left+box.Right)/2*float64(shot.Width)), int((box.Top+box.Bottom)/2*float64(shot.Height)))
	if *yes < surelyDone || r.withdrawn(op) {
		return act.Op{}, nil
	}
	return op, nil
}
