package schema_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/schema"
)

const order = `{"type":"object","additionalProperties":false,"required":["id"],"properties":{
	"id":{"type":"integer"},"note":{"type":"string"},"size":{"type":"string","enum":["s","l"]},
	"lines":{"type":["null","array"],"items":{"type":"object","properties":{"sku":{"type":"string"}}}}}}`

func TestDifferences(t *testing.T) {
	for _, c := range []struct{ name, old, with, want string }{
		{"a title is no difference", `"id":{`, `"id":{"title":"Id",`, ""},
		{"nor is strict mode's way to leave something out", `["id"],"properties":{`, `["id","lines"],"properties":{`, ""},
		{"nor its way with a default", `["id"],"properties":{
	"id":{"type":"integer"},"note":{`, `["id","note"],"properties":{"id":{"type":"integer"},"note":{"default":"none",`, ""},
		{"nor a union with null", `"note":{"type":"string"}`, `"note":{"anyOf":[{"type":"string"},{"type":"null"}]}`, ""},
		{"nor the order of an enum", `["s","l"]`, `["l","s"]`, ""},
		{"nor a reference", `"sku":{"type":"string"}`, `"sku":{"$ref":"#/properties/note"}`, ""},
		{"a name", `"note"`, `"memo"`, "the mock has no argument memo; only the mock has the argument note"},
		{"a type", `"integer"`, `"number"`, "id takes type number, and in the mock type integer"},
		{"an enum", `"l"`, `"m"`, `size takes one of "m", "s", and in the mock one of "l", "s"`},
		{"what is required", `["id"]`, `["note"]`, "only the mock requires id; the mock does not require note"},
		{"a member of a list's items", `"sku":{"type":"string"}`, `"sku":{}`, "lines[].sku takes anything, and in the mock type string"},
	} {
		t.Run(c.name, func(t *testing.T) {
			agent := strings.Replace(order, c.old, c.with, 1)
			if got := strings.Join(schema.Differences([]byte(agent), []byte(order)), "; "); got != c.want || agent == order {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
	if got := schema.Differences([]byte(order), []byte(`{"type":"object"}`)); got != nil {
		t.Errorf("a mock that takes anything differs in %q", got)
	}
}

func TestWithoutNulls(t *testing.T) {
	for args, want := range map[string]string{
		`{"id":9007199254740993,"note":null}`: `{"id":9007199254740993}`,
		`{"id":null,"lines":null}`:            `{"id":null,"lines":null}`,
		`{"lines":[{"sku":null},null]}`:       `{"lines":[{},null]}`,
		`{"note":"null"}`:                     `{"note":"null"}`,
		`{"note":null`:                        `{"note":null`,
	} {
		if got := schema.WithoutNulls([]byte(order), json.RawMessage(args)); string(got) != want {
			t.Errorf("%s became %s, want %s", args, got, want)
		}
	}
}
