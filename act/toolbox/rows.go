package toolbox

import (
	"context"
	"encoding/json"
	"iter"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"jev/act/runner"
	"jev/internal/fault"
	"jev/observe"
)

const (
	maxColumns = 200
	maxCell    = 2000
)

// tableListing is the output of the table op. Offsets count rows across all tables.
type tableListing struct {
	Tables     []listedTable `json:"tables"`
	NextOffset int           `json:"next_offset,omitempty"`
}

type listedTable struct {
	Caption string     `json:"caption,omitempty"`
	Rows    [][]string `json:"rows"`
	// Partial is set when the page draws only some rows. TotalRows is then how many it says there are, headers included.
	Partial   bool `json:"partial,omitempty"`
	TotalRows int  `json:"total_rows,omitempty"`
}

func (t *Toolbox) readTables(ctx context.Context, s *runner.Step) error {
	root, err := t.readTree(ctx, s)
	if err != nil {
		return err
	}
	listing, rows := listTables(root, s.Op.Offset)
	if rows == 0 {
		return fault.New(fault.NotFound, "no table shows there").WithHint(`{"op": "read"} gives whatever text it has`)
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(listing)
	s.Output = strings.TrimSpace(out.String())
	return err
}

// listTables also returns how many rows it came to.
func listTables(root *html.Node, offset int) (listing tableListing, seen int) {
	listing.Tables = []listedTable{}
	room := maxOutput
	for node := range root.Descendants() {
		if !isTag(node, "table") {
			continue
		}
		var listed *listedTable
		for row := range rowsOf(node) {
			if seen++; seen <= offset {
				continue
			}
			size := fitRow(row)
			if size > room && room < maxOutput {
				listing.NextOffset = seen - 1
				return listing, seen
			}
			if room -= size; listed == nil {
				listing.Tables = append(listing.Tables, listedTable{})
				listed = &listing.Tables[len(listing.Tables)-1]
				for caption := range partsOf(node, "caption") {
					listed.Caption = cellText(caption)
				}
				if at := slices.IndexFunc(node.Attr, func(a html.Attribute) bool { return a.Key == "partial" }); at >= 0 {
					listed.Partial = true
					listed.TotalRows, _ = strconv.Atoi(node.Attr[at].Val)
					room -= len(`,"partial":true,"total_rows":`) + len(node.Attr[at].Val)
				}
				room -= len(listed.Caption) + len(`{"rows":[]},`)
			}
			listed.Rows = append(listed.Rows, row)
		}
	}
	return listing, seen
}

// fitRow shortens the cells of a row that alone is over the limit, and returns about how long it is as JSON.
func fitRow(row []string) int {
	size := func() int { return len(strings.Join(row, `","`)) + len(`[""],`) }
	if size() > maxOutput {
		for i, cell := range row {
			row[i] = observe.Clip(cell, maxOutput/len(row))
		}
	}
	return size()
}

func isTag(node *html.Node, tag string) bool {
	return node.Type == html.ElementNode && node.Data == tag
}

// partsOf finds the elements of some tags below a node, but not in them or in an inner table.
func partsOf(outer *html.Node, tags ...string) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		var search func(*html.Node) bool
		search = func(parent *html.Node) bool {
			for node := range parent.ChildNodes() {
				wanted := node.Type == html.ElementNode && slices.Contains(tags, node.Data)
				if wanted && !yield(node) || !wanted && !isTag(node, "table") && !search(node) {
					return false
				}
			}
			return true
		}
		search(outer)
	}
}

// rowsOf repeats a cell in every place that it spans.
func rowsOf(table *html.Node) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		// hanging is, for each column, the cell from above and how many more rows it fills.
		var hanging [maxColumns]struct {
			text string
			rows int
		}
		for tr := range partsOf(table, "tr") {
			row := []string{}
			takeHanging := func() {
				for len(row) < maxColumns && hanging[len(row)].rows > 0 {
					hanging[len(row)].rows--
					row = append(row, hanging[len(row)].text)
				}
			}
			takeHanging()
			for cell := range partsOf(tr, "td", "th") {
				text := cellText(cell)
				for range min(spanOf(cell, "colspan"), maxColumns-len(row)) {
					hanging[len(row)].text, hanging[len(row)].rows = text, spanOf(cell, "rowspan")-1
					row = append(row, text)
				}
				takeHanging()
			}
			if !yield(row) {
				return
			}
		}
	}
}

func spanOf(cell *html.Node, key string) int {
	for _, attribute := range cell.Attr {
		if span, err := strconv.Atoi(attribute.Val); attribute.Key == key && err == nil {
			return span
		}
	}
	return 1
}

func cellText(cell *html.Node) string {
	var text strings.Builder
	var add func(*html.Node)
	add = func(parent *html.Node) {
		for node := range parent.ChildNodes() {
			if node.Type == html.TextNode {
				text.WriteString(node.Data)
			} else if slices.Contains([]string{"a", "b", "strong", "i", "em", "code"}, node.Data) {
				add(node)
			} else {
				text.WriteByte(' ')
				add(node)
				text.WriteByte(' ')
			}
		}
	}
	add(cell)
	return observe.Clip(strings.Join(strings.Fields(observe.Printable(text.String())), " "), maxCell)
}
