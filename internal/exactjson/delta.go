package exactjson

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"
)

// Delta returns the parts in which two values differ, as each value has them. An
// object keeps only the members that differ, and a list becomes an object of the items
// that do, named by their indexes. Both results are nil if the values are written alike.
func Delta(before, after []byte) (was, is json.RawMessage) {
	return delta(gjson.ParseBytes(before), gjson.ParseBytes(after))
}

func delta(before, after gjson.Result) (was, is json.RawMessage) {
	if before.Raw == after.Raw {
		return nil, nil
	}
	if (!before.IsObject() || !after.IsObject()) && (!before.IsArray() || !after.IsArray()) {
		return json.RawMessage(before.Raw), json.RawMessage(after.Raw)
	}
	older, newer := map[string]json.RawMessage{}, map[string]json.RawMessage{}
	left := partsOf(before)
	for name, part := range partsOf(after) {
		if earlier, ok := left[name]; !ok {
			newer[name] = json.RawMessage(part.Raw)
		} else if was, is := delta(earlier, part); was != nil {
			older[name], newer[name] = was, is
		}
		delete(left, name)
	}
	for name, part := range left {
		older[name] = json.RawMessage(part.Raw)
	}
	if len(older)+len(newer) == 0 {
		return nil, nil
	}
	was, _ = Marshal(older) // these hold parts of valid JSON
	is, _ = Marshal(newer)
	return was, is
}

// partsOf returns an object's members by name, or a list's items by index.
func partsOf(v gjson.Result) map[string]gjson.Result {
	if v.IsObject() {
		return v.Map()
	}
	parts := map[string]gjson.Result{}
	for i, item := range v.Array() {
		parts[strconv.Itoa(i)] = item
	}
	return parts
}

// Undo takes a [Delta] back. All three values come from [Unmarshal], and v is changed in place.
func Undo(v, was, is any) any {
	older, wasObject := was.(map[string]any)
	newer, isObject := is.(map[string]any)
	if !wasObject || !isObject {
		return was
	}
	switch v := v.(type) {
	case map[string]any:
		for name := range newer {
			if _, ok := older[name]; !ok {
				delete(v, name)
			}
		}
		for name, part := range older {
			v[name] = Undo(v[name], part, newer[name])
		}
	case []any:
		for i := range len(v) + len(older) {
			part, had := older[strconv.Itoa(i)]
			later, has := newer[strconv.Itoa(i)]
			switch {
			case had && i < len(v):
				v[i] = Undo(v[i], part, later)
			case had:
				v = append(v, part)
			case has: // this item was added, and so were all after it
				return slices.Clip(v[:min(i, len(v))])
			}
		}
		return v
	}
	return v
}
