package toolbox

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"jev/act/runner"
	"jev/internal/browser"
	"jev/internal/pagejs"
	"jev/observe"
)

const (
	maxReadFrames = 50
	// maxSpan keeps one cell from standing for millions.
	maxSpan = 200
)

// reader joins the visible content of a page's frames into one tree.
type reader struct {
	snap       *observe.Snapshot
	secrets    Secrets
	framesLeft int
	// texts are the tree's text nodes that are not blank.
	texts []*html.Node
}

// readTree returns the page or the target. It is scrubbed now, before markup can split a secret.
func (t *Toolbox) readTree(ctx context.Context, s *runner.Step) (*html.Node, error) {
	defer forgetContainer(s)
	snap, err := t.subject(ctx, s)
	if err != nil {
		return nil, err
	}
	r, root := &reader{snap: snap, secrets: t.Secrets, framesLeft: maxReadFrames}, elementNode("body")
	if err := r.addFrame(ctx, root, s.Node(s.Element)); err != nil {
		return nil, err
	}
	texts := make([]string, len(r.texts))
	for i, node := range r.texts {
		texts[i] = node.Data
	}
	r.secrets.ScrubRun(texts)
	for i, node := range r.texts {
		node.Data = texts[i]
	}
	return root, nil
}

func elementNode(tag string) *html.Node {
	return &html.Node{Type: html.ElementNode, Data: tag, DataAtom: atom.Lookup([]byte(tag))}
}

func (r *reader) addFrame(ctx context.Context, parent *html.Node, from pagejs.Node) error {
	parts, err := from.ReadableTree(ctx)
	r.addParts(ctx, parent, from.Frame, parts)
	return err
}

func (r *reader) addParts(ctx context.Context, parent *html.Node, frame pagejs.Frame, parts []pagejs.Part) {
	for _, p := range parts {
		switch {
		case p.Tag != "":
			node := elementNode(p.Tag)
			for key, value := range p.Attributes {
				if strings.HasSuffix(key, "span") {
					span, _ := strconv.Atoi(value)
					value = strconv.Itoa(min(max(span, 1), maxSpan))
				} else {
					value = r.secrets.Scrub(value)
				}
				node.Attr = append(node.Attr, html.Attribute{Key: key, Val: value})
			}
			parent.AppendChild(node)
			r.addParts(ctx, node, frame, p.Children)
		case p.Frame != 0:
			r.addChild(ctx, parent, frame, p.Frame)
		case p.Ref != 0:
			r.addText(parent, " "+shownBy(r.snap.ByRef(strconv.Itoa(p.Ref)))+" ")
		default:
			r.addText(parent, p.Text)
		}
	}
}

func (r *reader) addChild(ctx context.Context, parent *html.Node, frame pagejs.Frame, number int) {
	node := elementNode("div")
	parent.AppendChild(node)
	if r.framesLeft--; r.framesLeft < 0 || browser.Within(ctx, frameWait, func(ctx context.Context) error {
		child, err := frame.ReadableFrame(ctx, number)
		if err != nil {
			return err
		}
		return r.addFrame(ctx, node, child.Node(0))
	}) != nil {
		r.addText(node, "(a frame could not be read)")
	}
}

func (r *reader) addText(parent *html.Node, text string) {
	node := &html.Node{Type: html.TextNode, Data: text}
	if parent.AppendChild(node); strings.TrimSpace(text) != "" {
		r.texts = append(r.texts, node)
	}
}

// shownBy is what a person reads in a field.
func shownBy(el *observe.Element) string {
	switch {
	case el == nil:
		return ""
	case el.Field == nil:
		return el.Name
	case el.Checkable:
		return map[bool]string{true: "☑", false: "☐"}[el.Checked]
	case el.Field.Secret && el.Value != "":
		return observe.Hidden
	}
	return el.Value
}

func (t *Toolbox) readMarkdown(ctx context.Context, s *runner.Step) error {
	root, err := t.readTree(ctx, s)
	if err != nil {
		return err
	}
	markdown, err := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(commonmark.WithListEndComment(false)),
		table.NewTablePlugin(
			table.WithHeaderPromotion(true), table.WithNewlineBehavior(table.NewlineBehaviorPreserve),
			table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal),
		),
	)).ConvertNode(root)
	text := []rune(t.Secrets.Scrub(string(markdown)))
	from := min(s.Op.Offset, len(text))
	to := min(from+maxOutput, len(text))
	if s.Output = printableLines(string(text[from:to])); to < len(text) {
		s.Output += fmt.Sprintf("\n\n(%d more characters: read on with \"offset\": %d)", len(text)-to, to)
	}
	return err
}

func printableLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = observe.Printable(line)
	}
	return strings.Join(lines, "\n")
}
