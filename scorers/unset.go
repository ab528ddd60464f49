package scorers

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
)

// dropUnset deletes from decoded, which is v as decoded JSON, the members that
// come from a struct's fields with the zero value. It returns their names.
func dropUnset(v reflect.Value, decoded any) (names []string) {
	object, _ := decoded.(map[string]any)
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return dropUnset(v.Elem(), decoded)
	case reflect.Slice, reflect.Array:
		list, _ := decoded.([]any)
		for i := range min(v.Len(), len(list)) {
			names = append(names, dropUnset(v.Index(i), list[i])...)
		}
	case reflect.Map:
		for key, member := range v.Seq2() {
			names = append(names, dropUnset(member, object[key.String()])...)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			tag, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			name := cmp.Or(tag, field.Name)
			switch member, encoded := object[name]; {
			case field.Anonymous && tag == "" && !encoded:
				names = append(names, dropUnset(value, decoded)...)
			case !encoded || !field.IsExported():
			case value.IsZero():
				delete(object, name)
				names = append(names, name)
			default:
				names = append(names, dropUnset(value, member)...)
			}
		}
	}
	return names
}

// withoutUnset returns the patterns as they would be if the zero fields of the
// structs given to With had been left out, and the names of those fields.
func withoutUnset(patterns []Pattern) (wider []Pattern, names []string) {
	for _, p := range patterns {
		p.conditions = slices.Clone(p.conditions)
		for i, c := range p.conditions {
			if len(c.unset) > 0 {
				p.conditions[i], names = argsCondition(c.set, false), append(names, c.unset...)
			}
		}
		wider = append(wider, p)
	}
	slices.Sort(names)
	return wider, slices.Compact(names)
}
