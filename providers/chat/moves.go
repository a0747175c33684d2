package chat

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"jev/act"
	"jev/internal/placeholder"
	"jev/observe"
	"jev/providers"
	"jev/providers/internal/describe"
)

const maxMoves = 100

var scrollDirections = map[string]string{
	"up": "up", "down": "down", "left": "left", "right": "right", "top": "up", "bottom": "down",
}

// move is an op as the model writes it. One flat shape suits strict schemas
// and small models, and has no place for an approval, a selector or a script.
type move struct{ Op, Ref, Text string }

func targeted() []string {
	return strings.Fields("click dblclick right_click hover type type_and_enter select check uncheck upload drag")
}

func moveNames() []string {
	return append(targeted(), strings.Fields("key scroll accept_dialog dismiss_dialog nav back reload close_tab wait click_at each")...)
}

func (said decision) toOps(request providers.Request, view sight) ([]act.Op, error) {
	if len(said.Ops) == 0 || said.Ops[0].Op != "each" {
		return toOps(said.Ops, request, view)
	}
	if said.Irreversible {
		return nil, errors.New("what is irreversible must be done row by row, without each")
	}
	body, err := toOps(said.Ops[1:], request, view)
	if err != nil {
		return nil, err
	}
	loop, err := said.Ops[0].toLoop(body, request.Page)
	return []act.Op{loop}, err
}

// toLoop turns the ops for one row into an each op, whose targets are named so that they are found in every row.
func (m move) toLoop(body []act.Op, page *observe.Snapshot) (act.Op, error) {
	loop := act.Op{Op: "each", Do: body}
	example := page.ByRef(m.Ref)
	if example == nil || example.Record() == nil || body == nil {
		return loop, errors.New("each needs the ref of a control in a row, and ops after it")
	}
	row := example.Record()
	if name := row.Collection.Name(); name != "" {
		loop.In = &observe.Target{Name: name}
	}
	for line := range strings.Lines(m.Text) {
		column, value, found := strings.Cut(line, ":")
		if _, err := row.Collection.Column(column); !found || err != nil {
			return loop, m.need(false, `lines of "Column: value", with columns of that table`)
		}
		if loop.Where == nil {
			loop.Where = map[string]string{}
		}
		loop.Where[strings.TrimSpace(column)] = strings.TrimSpace(value)
	}
	for i, op := range body {
		el := page.ByRef(op.Ref)
		if op.Is(act.AnswersDialog) {
			continue
		}
		if el == nil || !row.Holds(el) || op.To != nil || placeholder.Names(op.Text) != nil {
			return loop, errors.New("the ops after each must be on controls of that one row, and type no secret")
		}
		body[i].Target = observe.Target{Role: el.Role, Name: el.Name}
	}
	return loop, nil
}

// toPoint reads "x,y", which must be somewhere that the model can see.
func (m move) toPoint(view sight) (act.Op, error) {
	var x, y int
	_, err := fmt.Sscanf(strings.ReplaceAll(m.Text, " ", ""), "%d,%d", &x, &y)
	seen := view.screen.Holds(x, y) || slices.ContainsFunc(view.drawings, func(d providers.Drawing) bool { return d.Holds(x, y) })
	return act.Op{Op: m.Op, X: new(float64(x)), Y: new(float64(y))}, m.need(err == nil && seen, `"x,y" within one of "drawn" or the screenshot`)
}

func toOps(moves []move, request providers.Request, view sight) ([]act.Op, error) {
	if len(moves) > maxMoves {
		return nil, fmt.Errorf("there are over %d ops", maxMoves)
	}
	var ops []act.Op
	for i, m := range moves {
		op, err := m.toOp(request, view)
		if err == nil && describe.Among(request.Withdrawn, request.Page.URL, op, request.Page.ByRef(op.Ref)) {
			err = fmt.Errorf("%s is withdrawn: it was tried and led nowhere", m.Op)
		}
		if err != nil {
			return nil, fmt.Errorf("ops[%d]: %w", i, err)
		}
		ops = append(ops, op)
	}
	return ops, nil
}

func (m move) toOp(request providers.Request, view sight) (act.Op, error) {
	op := act.Op{Op: m.Op}
	var err error
	if slices.Contains(targeted(), m.Op) || m.Ref != "" && (m.Op == "key" || m.Op == "scroll") {
		if op.Ref, err = observed(m.Ref, request.Page); err != nil {
			return op, err
		}
	}
	switch m.Op {
	case "each":
		return op, errors.New("each must be the first op, and come once")
	case "click_at":
		return m.toPoint(view)
	case "right_click":
		op.Op, op.Button = "click", "right"
	case "type", "type_and_enter":
		op.Op, op.Text, op.Submit = "type", m.Text, m.Op != "type"
	case "select":
		op.Value, err = m.Text, m.need(m.Text != "", "the label of an option")
		if labels := strings.Split(strings.TrimSpace(m.Text), "\n"); len(labels) > 1 {
			op.Value, op.Values = "", labels
		}
		for _, list := range describe.DrawnLists(request.Page) {
			if slices.Contains(list.Options, request.Page.ByRef(op.Ref)) {
				op.Target = list.Target
			}
		}
	case "check", "uncheck":
		op.Op, op.State = "toggle", new(m.Op == "check")
	case "upload":
		i := slices.Index(describe.FileNames(request.Files), m.Text)
		if i < 0 {
			return op, m.need(false, `one of "files"`)
		}
		op.Paths = request.Files[i : i+1]
	case "drag":
		var right, down float64
		if _, notDistance := fmt.Sscanf(strings.ReplaceAll(m.Text, " ", ""), "%g,%g", &right, &down); notDistance == nil {
			op.By = []float64{right, down}
			break
		}
		op.To = &observe.Target{}
		op.To.Ref, err = observed(m.Text, request.Page)
	case "key":
		op.Op, op.Keys, err = "keys", []string{m.Text}, m.need(m.Text != "", "a key")
	case "scroll":
		op.Dir = scrollDirections[m.Text]
		err = m.need(op.Dir != "", "up, down, left, right, top or bottom")
		if op.Dir != m.Text {
			op.Amount = 100_000
		}
	case "accept_dialog":
		op.Op, op.Accept, op.Text = "dialog", new(true), m.Text
	case "dismiss_dialog":
		op.Op, op.Accept = "dialog", new(false)
	case "nav":
		// An address of the model's own could carry what it has read to whoever planted the idea.
		op.URL, err = m.Text, m.need(inGoal(m.Text, request), "an address from the goal")
	case "close_tab":
		op.Op, op.Action = "tab", "close"
	case "wait":
		op.MS = 1500
	}
	for _, name := range placeholder.Names(m.Text) {
		if op.Op != "type" && op.Op != "dialog" || !slices.Contains(request.Secrets, name) {
			return op, fmt.Errorf("{{%s}} is not a secret that can be typed here", name)
		}
	}
	return op, err
}

func (m move) need(holds bool, what string) error {
	if holds {
		return nil
	}
	return fmt.Errorf(`the "text" of %s must be %s`, m.Op, what)
}

func observed(ref string, page *observe.Snapshot) (string, error) {
	el := page.ByRef(ref)
	if el == nil {
		return "", fmt.Errorf("%q is not the ref of a control on this page", ref)
	}
	return el.Ref, nil
}

func inGoal(address string, request providers.Request) bool {
	scheme, rest, _ := strings.Cut(address, "://")
	given := strings.Fields(request.Goal)
	for _, value := range request.Params {
		given = append(given, value)
	}
	return (scheme == "http" || scheme == "https") && slices.ContainsFunc(given, func(word string) bool {
		word = strings.Trim(word, `"'“”()<>.,;/`)
		return word == strings.TrimSuffix(address, "/") || strings.Contains(word, ".") && word == strings.TrimSuffix(rest, "/")
	})
}
