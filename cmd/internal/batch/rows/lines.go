package rows

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"jev/internal/fault"
)

// readLines reads JSON Lines. The columns are the keys of all of the lines.
func (f File) readLines(data []byte) (g grid, err error) {
	text, err := f.decode(data)
	if err != nil {
		return g, err
	}
	var columns []string
	places, number := map[string]int{}, 0
	for line := range bytes.Lines(text) {
		number++
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		object, err := f.decodeLine(number, line)
		if err != nil {
			return g, err
		}
		row := Row{Number: number, Cells: make([]string, len(columns))}
		for _, key := range slices.Sorted(maps.Keys(object)) {
			id := ColumnID(key)
			if _, known := places[id]; !known {
				places[id], columns, row.Cells = len(columns), append(columns, key), append(row.Cells, "")
			}
			row.Cells[places[id]] = jsonText(object[key])
		}
		g.rows = append(g.rows, row)
	}
	if g.rows == nil {
		return g, f.check(g.header)
	}
	g.header = f.asHeader(Row{Number: g.rows[0].Number, Cells: columns})
	return g, nil
}

func (f File) decodeLine(number int, line []byte) (map[string]json.RawMessage, error) {
	var object map[string]json.RawMessage
	if err := json.Unmarshal(line, &object); err != nil {
		return nil, fault.New(fault.BadInput, "row %d is not a JSON object: %v", number, err).WithHint("write one object on each line")
	}
	// A line of results keeps its input in two objects.
	var result struct{ Params, Columns map[string]json.RawMessage }
	if object["input_sent"] != nil && json.Unmarshal(line, &result) == nil {
		clear(object)
		maps.Copy(object, result.Columns)
		maps.Copy(object, result.Params)
	}
	keys := slices.Sorted(maps.Keys(object))
	h := f.asHeader(Row{Number: number, Cells: keys})
	for name, i := range h.at {
		if first := object[keys[i]][0]; first == '{' || first == '[' {
			return nil, fault.New(fault.BadInput, "row %d, column %s holds a list or an object", number, name).WithHint("give text or a number")
		}
	}
	return object, f.check(h)
}

// jsonText is a string's text, "" for null, and any other value as it is written.
func jsonText(raw json.RawMessage) string {
	var text string
	if json.Unmarshal(raw, &text) != nil {
		return string(raw)
	}
	return text
}
