package act

import (
	"encoding/json"

	"jev/internal/fault"
)

// Decode reads and validates a JSON array of ops. An error names the op's index and field.
func Decode(data []byte) ([]Op, error) {
	var ops []Op
	if err := Table.Decode(data, &ops); err != nil {
		return nil, err
	}
	var given []written
	// The table has read it already.
	_ = json.Unmarshal(data, &given)
	restoreOrder(ops, given)
	return ops, nil
}

// Validate holds ops that were built in Go to the same definitions.
func Validate(ops []Op) error {
	_, err := Canonical(ops)
	return err
}

// Canonical validates ops and returns a copy with aliases resolved.
func Canonical(ops []Op) ([]Op, error) {
	data, err := json.Marshal(append([]Op{}, ops...))
	if err != nil {
		return nil, fault.From(err, fault.BadInput)
	}
	return Decode(data)
}
