package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// Admits reports why a tool with an input schema could never be sent args, which
// are decoded JSON with canonical numbers. Unless whole is set, args are only a
// part of what is sent: their objects may have more members, at any depth.
//
// Unlike [Schema.Check], it refuses a name that is missing from a list of
// properties, unless the schema says that there may be others. What it cannot
// read, it admits. The error's text is written to follow the tool's name.
func Admits(inputSchema json.RawMessage, args map[string]any, whole bool) error {
	root := gjson.ParseBytes(inputSchema)
	return admission{root, whole}.check(alternativesOf(root, root), args, "")
}

type admission struct {
	root  gjson.Result
	whole bool
}

// check reports why v, which stands at path in the arguments, meets none of the alternatives.
func (ad admission) check(ways []alternative, v any, path string) error {
	var fitting []alternative
	var types, reasons []string
	for _, way := range ways {
		if !slices.Contains(way.types(), typeOf(v)) {
			types = append(types, way.types()...)
		} else if err := ad.fit(way, v, path); err == nil {
			fitting = append(fitting, way)
		} else if !slices.Contains(reasons, err.Error()) {
			reasons = append(reasons, err.Error())
		}
	}
	if len(fitting) > 0 {
		err := checkListed(fitting, v, path)
		if err == nil {
			return nil
		}
		reasons = slices.Insert(reasons, 0, err.Error())
	}
	if len(reasons) == 0 {
		return cannotTake(v, path, describeTypes(types))
	}
	return errors.New(strings.Join(reasons[:min(len(reasons), 3)], "; by another alternative it "))
}

// checkListed reports a member of v that none of the alternatives that it fits knows of.
func checkListed(fitting []alternative, v any, path string) error {
	object, _ := v.(map[string]any)
	var listed []string
	for _, way := range fitting {
		if way.isOpen() {
			return nil
		}
		listed = append(listed, way.names()...)
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if !slices.Contains(listed, name) {
			return noArgument(path, name, listed)
		}
	}
	return nil
}

// fit checks a value against an alternative that allows its type.
func (ad admission) fit(way alternative, v any, path string) error {
	for _, k := range way {
		if takes := ad.unmet(k, v); takes != "" {
			return cannotTake(v, path, takes)
		}
	}
	switch v := v.(type) {
	case map[string]any:
		return ad.fitObject(way, v, path)
	case []any:
		for i, item := range v {
			if err := ad.check(alternativesOf(ad.root, way.item(i)...), item, fmt.Sprintf("%s[%d]", path, i)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (ad admission) fitObject(way alternative, object map[string]any, path string) error {
	for _, name := range slices.Sorted(maps.Keys(object)) {
		ways := alternativesOf(ad.root, way.member(name)...)
		if len(ways) == 0 {
			return noArgument(path, name, way.names())
		}
		for _, k := range way {
			if err := ad.check(alternativesOf(ad.root, k["propertyNames"]), name, within(path, name)); err != nil {
				return err
			}
		}
		if err := ad.check(ways, object[name], within(path, name)); err != nil {
			return err
		}
	}
	for _, name := range way.required() {
		if _, ok := object[name]; ad.whole && !ok {
			return fmt.Errorf("requires the argument %s, which is left out", display.Quote(within(path, name), 200))
		}
	}
	return nil
}

// bounds are the keywords that are left to the validator. They hold for a part of a value as for the whole.
var bounds = []string{
	"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
	"minLength", "maxLength", "pattern", "minItems", "maxItems", "maxProperties",
}

// unmet describes the constant, enum or bound of a schema that v does not meet, or returns "".
func (ad admission) unmet(k keywords, v any) string {
	raw, _ := exactjson.Marshal(v) // it was decoded from JSON
	mayBe := func(option gjson.Result) bool {
		isPart := !ad.whole && slices.Contains([]string{"object", "array"}, typeOf(v))
		return exactjson.Equal(raw, []byte(option.Raw)) || isPart && option.Type == gjson.JSON
	}
	if only := k["const"]; only.Exists() && !mayBe(only) {
		return "only " + only.Raw
	}
	if enum := k["enum"]; enum.IsArray() && !slices.ContainsFunc(enum.Array(), mayBe) {
		return "one of " + enum.Raw
	}
	for _, keyword := range bounds {
		bound, ok := k[keyword]
		// The validator divides floats, so to it 0.07 is no multiple of 0.01.
		if !ok || keyword == "multipleOf" && bound.Num != float64(bound.Int()) {
			continue
		}
		if s, err := Compile(fmt.Appendf(nil, "{%q:%s}", keyword, bound.Raw)); err == nil && s.Check(raw) != nil {
			return "values with " + keyword + " " + bound.Raw
		}
	}
	return ""
}

func describeTypes(types []string) string {
	named := slices.DeleteFunc(slices.Clone(allTypes), func(name string) bool {
		return !slices.Contains(types, name) || name == "integer" && slices.Contains(types, "number")
	})
	if len(named) == 0 {
		return "nothing there"
	}
	return "type " + strings.Join(named, " or ")
}

func cannotTake(v any, path, takes string) error {
	raw, _ := exactjson.Marshal(v) // it was decoded from JSON
	place := "its arguments"
	if path != "" {
		place = display.Quote(path, 200)
	}
	return fmt.Errorf("cannot take %s for %s; it takes %s", display.Line(string(raw), 100), place, display.Line(takes, 300))
}

func noArgument(path, name string, listed []string) error {
	place, takes := "", "none"
	if path != "" {
		place = "in " + display.Quote(path, 200) + " "
	}
	if len(listed) > 0 {
		takes = display.Line(strings.Join(slices.Compact(slices.Sorted(slices.Values(listed))), ", "), 600)
	}
	return fmt.Errorf("has no argument %s; %sit takes %s", display.Quote(within(path, name), 200), place, takes)
}

func within(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}
