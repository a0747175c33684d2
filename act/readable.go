package act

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

	"jev/internal/browser"
	"jev/observe"
)

const (
	maxReadFrames = 50
	// maxSpan keeps one cell from standing for millions.
	maxSpan = 200
)

// part is mirrored by ReadablePart in js/tools/readable.js.
type part struct {
	Text       string
	Ref, Frame int
	Tag        string
	Attributes map[string]string
	Children   []part
}

// reader joins the visible content of a page's frames into one tree.
type reader struct {
	snap       *observe.Snapshot
	secrets    Secrets
	framesLeft int
	// texts are the tree's text nodes that are not blank.
	texts []*html.Node
}

// readTree returns the page or the target. It is scrubbed now, before markup can split a secret.
func (s *step) readTree(ctx context.Context) (*html.Node, error) {
	defer s.forgetContainer()
	snap, err := s.subject(ctx)
	if err != nil {
		return nil, err
	}
	frame, ref := s.page.Top(), 0
	if s.Element != nil {
		frame, ref = observe.Node(s.Element)
	}
	r, root := &reader{snap: snap, secrets: s.Tools.Secrets, framesLeft: maxReadFrames}, elementNode("body")
	if err := r.addFrame(ctx, root, frame, ref); err != nil {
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

func (r *reader) addFrame(ctx context.Context, parent *html.Node, frame browser.Frame, ref int) error {
	var parts []part
	err := call(ctx, frame, &parts, "readableTree", ref)
	r.addParts(ctx, parent, frame, parts)
	return err
}

func (r *reader) addParts(ctx context.Context, parent *html.Node, frame browser.Frame, parts []part) {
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

func (r *reader) addChild(ctx context.Context, parent *html.Node, frame browser.Frame, number int) {
	node := elementNode("div")
	parent.AppendChild(node)
	if r.framesLeft--; r.framesLeft < 0 || within(ctx, frameWait, func(ctx context.Context) error {
		child, err := frame.Child(ctx, "readableFrame", number)
		if err != nil {
			return err
		}
		return r.addFrame(ctx, node, child, 0)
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

func (s *step) readMarkdown(ctx context.Context) error {
	root, err := s.readTree(ctx)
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
	text := []rune(s.Tools.Secrets.Scrub(string(markdown)))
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
