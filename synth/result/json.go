package result

import (
	"bytes"
	"encoding/json"
)

// MarshalJSON writes the members in order.
func (o Object) MarshalJSON() ([]byte, error) { return JSON(o), nil }

// JSON serialises a value as JavaScript would. The values of this package's
// callers are plain data, so it panics on one that JSON cannot hold.
func JSON(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	write(&out, encoder, value)
	return out.Bytes()
}

// write takes objects apart itself, since the library would check the text of each again at every level.
func write(out *bytes.Buffer, encoder *json.Encoder, value any) {
	object, isObject := value.(Object)
	if !isObject {
		if err := encoder.Encode(value); err != nil {
			panic(err)
		}
		out.Truncate(out.Len() - len("\n"))
		return
	}
	out.WriteByte('{')
	for i := range object {
		if i > 0 {
			out.WriteByte(',')
		}
		write(out, encoder, &object[i].Key)
		out.WriteByte(':')
		write(out, encoder, object[i].Value)
	}
	out.WriteByte('}')
}
