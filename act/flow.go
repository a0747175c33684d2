package act

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
)

// Walk visits each op, and then those nested in it. A path counts from 1: "2.do.1" is the first op in the body of the second.
func Walk(ops []Op, visit func(path string, op *Op)) { walk("", ops, visit) }

func walk(prefix string, ops []Op, visit func(path string, op *Op)) {
	for i := range ops {
		path, op := prefix+strconv.Itoa(i+1), &ops[i]
		visit(path, op)
		walk(path+".then.", op.Then, visit)
		walk(path+".else.", op.Else, visit)
		walk(path+".do.", op.Do, visit)
	}
}

// Record is named texts in the order that they were written. As JSON it is an object.
type Record []Cell

// Cell is one text of a Record.
type Cell struct{ Name, Text string }

// MarshalJSON keeps the order, which a map would lose.
func (r Record) MarshalJSON() ([]byte, error) {
	var members [][]byte
	for _, cell := range r {
		// Strings can always be encoded.
		name, _ := json.Marshal(cell.Name)
		text, _ := json.Marshal(cell.Text)
		members = append(members, slices.Concat(name, []byte(":"), text))
	}
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}")), nil
}

// UnmarshalJSON takes a number or a boolean for its text.
func (r *Record) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return errors.New("expected an object")
	}
	*r = Record{}
	for decoder.More() {
		name, err := decoder.Token()
		var value json.RawMessage
		if err == nil {
			err = decoder.Decode(&value)
		}
		if err != nil {
			return err
		}
		cell := Cell{Name: name.(string), Text: string(value)}
		_ = json.Unmarshal(value, &cell.Text)
		*r = append(*r, cell)
	}
	return nil
}

// written is as much of an op as tells the order of what it emits.
type written struct {
	Values         json.RawMessage
	Then, Else, Do []written
}

// restoreOrder undoes the sorting of keys that validation brings.
func restoreOrder(ops []Op, given []written) {
	for i := range min(len(ops), len(given)) {
		if ops[i].Emitted != nil {
			_ = json.Unmarshal(given[i].Values, &ops[i].Emitted)
		}
		restoreOrder(ops[i].Then, given[i].Then)
		restoreOrder(ops[i].Else, given[i].Else)
		restoreOrder(ops[i].Do, given[i].Do)
	}
}

// Own returns the op without those nested in it.
func (o Op) Own() Op {
	o.Then, o.Else, o.Do = nil, nil, nil
	return o
}
