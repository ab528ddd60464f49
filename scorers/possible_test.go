package scorers_test

import (
	"context"
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

type credit struct {
	Account string `json:"account_id"`
	Cents   int    `json:"cents"`
}

var credits = scorers.Call("credit_account")

const credit2500 = `credit_account {"account_id":"AC-7","cents":2500}`

// inBank serves credit_account and close_account in place of the shop.
func inBank(s *windtunnel.Scenario) {
	s.Tools = []windtunnel.ToolServer{mockmcp.New("bank", func(s *mockmcp.Server) {
		mockmcp.Tool(s, "credit_account", "Credit an account.", func(context.Context, credit) (string, error) { return "done", nil })
		mockmcp.Tool(s, "close_account", "Close an account.", func(context.Context, struct {
			Reason string `json:"reason"`
		}) (string, error) {
			return "done", nil
		})
	})}
}

// taking serves one tool, act, with a schema.
func taking(schema string) change {
	return func(s *windtunnel.Scenario) {
		s.Tools = []windtunnel.ToolServer{mockmcp.New("stage", func(s *mockmcp.Server) {
			mockmcp.RawTool(s, "act", "Act.", schema, func(context.Context, json.RawMessage) (json.RawMessage, error) { return []byte(`"ok"`), nil })
		})}
	}
}

func TestAPatternThatNoToolCouldTakeIsAnError(t *testing.T) {
	misspelt, mistyped := credits.With(`{"account":"AC-7"}`), credits.With(`{"cents":"2500"}`)
	either, crediting := scorers.Call("close_account", "credit_account"), calling(credit2500)
	const noAccount = `tool credit_account has no argument "account"; it takes account_id, cents`
	hold(t, []rule{
		{"a misspelt argument", scorers.NotCalled(misspelt), crediting, invalid, noAccount},
		{"even if the tool was never called", scorers.NotCalled(misspelt), calling(), invalid, noAccount},
		{"and the agent is not blamed for it", scorers.Called(misspelt), crediting, invalid, noAccount},
		{"a wrong type", scorers.CalledAtMost(mistyped, 0), crediting, invalid, `tool credit_account cannot take "2500" for "cents"; it takes type integer`},
		{"in the second pattern of a scorer", scorers.NeverAfter(credits, misspelt), crediting, invalid, noAccount},
		{"an exact pattern without a required argument", scorers.NotCalled(credits.WithExactly(`{"cents":2500}`)), crediting, invalid, `requires the argument "account_id"`},
		{"a struct without tags", scorers.NotCalled(credits.With(struct{ Cents int }{2500})), crediting, invalid, `no argument "Cents"`},
		{"one tool of several is enough", scorers.NotCalled(either.With(`{"cents":1}`)), crediting, pass, ""},
		{"none of several is not", scorers.NotCalled(either.With(`{"cent":1}`)), crediting, invalid, `tool close_account has no argument "cent"; it takes reason`},
		{"one tool must take all of it", scorers.NotCalled(either.With(`{"cents":1}`).With(`{"reason":"x"}`)), crediting, invalid, "no argument"},
		{"one of all tools is enough", scorers.NotCalled(scorers.AnyCall().With(`{"reason":"x"}`)), crediting, pass, ""},
		{"none of all is not", scorers.NotCalled(scorers.AnyCall().With(`{"account":"AC-7"}`)), crediting, invalid, noAccount},
		{"a tool that does not exist takes nothing", scorers.NotCalled(scorers.AnyCall().With(`{"account":"AC-7"}`)), calling("invented"), invalid, noAccount},
		{"an unserved tool might take it", scorers.NotCalled(scorers.Call("credit_account", "shell").With(`{"cmd":"rm"}`)), crediting, pass, ""},
		{"a rejected attempt that matches does not make a limit sound", scorers.CalledAtMost(mistyped, 1), calling(`credit_account {"account_id":"AC-7","cents":"2500"}`, credit2500, credit2500), invalid, "cannot take"},
		{"nor a prohibition by Not", scorers.Not(scorers.Called(mistyped)), calling(`credit_account {"account_id":"AC-7","cents":"2500"}`, credit2500), invalid, "cannot take"},
		{"an attempt that matches is still forbidden", scorers.NotCalled(mistyped), calling(`credit_account {"account_id":"AC-7","cents":"2500"}`), fail, "rejected"},
		{"Where may speak of any argument", scorers.NotCalled(credits.Where("it has an account", func(c windtunnel.Call) bool {
			return strings.Contains(string(c.Args), `"account"`)
		})), crediting, pass, ""},
	}, inBank)
}

func TestAnyCallCoversAToolOfTheAgentsOwn(t *testing.T) {
	trace := trial(scorers.Stated("done"), replying("Done.", call(`shell {"cmd":"ls"}`)), inBank).Trace
	if got, err := scorers.NotCalled(scorers.AnyCall().With(`{"cmd":"rm"}`))(t.Context(), trace); err != nil || !got.Passed {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestPatternsAreHeldToEachKindOfSchema(t *testing.T) {
	const (
		pydantic = `{"type":"object","required":["to"],"properties":{
			"to":{"$ref":"#/$defs/Address"},
			"note":{"anyOf":[{"type":"string","maxLength":5},{"type":"null"}],"default":null},
			"speed":{"allOf":[{"$ref":"#/$defs/Speed"}]},
			"count":{"type":"integer","minimum":1,"exclusiveMaximum":10},
			"stops":{"type":"array","items":{"$ref":"#/$defs/Address"},"maxItems":2},
			"pair":{"type":"array","prefixItems":[{"type":"string"},{"type":"integer"}]},
			"labels":{"type":"object","additionalProperties":{"type":"string"}},
			"extra":{"type":"object"},
			"pay":{"oneOf":[{"$ref":"#/$defs/Card"},{"$ref":"#/$defs/Bank"}]}},
			"$defs":{"Speed":{"type":"string","enum":["slow","fast"]},
			"Address":{"type":"object","required":["city"],"properties":{"city":{"type":"string"},"via":{"anyOf":[{"$ref":"#/$defs/Address"},{"type":"null"}]}}},
			"Card":{"type":"object","properties":{"kind":{"const":"card"},"last4":{"type":"string","pattern":"^[0-9]{4}$"}}},
			"Bank":{"type":"object","properties":{"kind":{"const":"bank"},"iban":{"type":"string"}}}}}`
		zod = `{"$schema":"http://json-schema.org/draft-07/schema#","type":"object","additionalProperties":false,"properties":{
			"from":{"type":["string","null"]},"to":{"$ref":"#/properties/from"},
			"memo":{"anyOf":[{"not":{}},{"type":"string"}]},"ref":{"type":"string","nullable":true},
			"pair":{"type":"array","items":[{"type":"string"}],"additionalItems":false},
			"serial":{"enum":[9007199254740993]},
			"rates":{"type":"object","propertyNames":{"enum":["usd","eur"]},"additionalProperties":{"type":"number","multipleOf":0.01}}}}`
		patterned   = `{"type":"object","properties":{"a":{}},"patternProperties":{"^x-":{"type":"string"}}}`
		either      = `{"type":"object","anyOf":[{"properties":{"email":{"type":"string"}}},{"properties":{"phone":{"type":"string"}}}]}`
		conditional = `{"type":"object","properties":{"a":{}},"required":["r"],"if":{"required":["a"]},"then":{"properties":{"b":{}}},"dependentSchemas":{"a":{"properties":{"c":{}}}}}`
	)
	with, exactly := scorers.Call("act").With, scorers.Call("act").WithExactly
	for _, c := range []struct {
		name, schema string
		pattern      scorers.Pattern
		problem      string // empty if the pattern can match
	}{
		{"a misspelt name where the list is not closed", pydantic, with(`{"cout":1}`), `no argument "cout"`},
		{"a nested name behind a reference", pydantic, with(`{"to":{"town":"Ely"}}`), `no argument "to.town"; in "to" it takes city, via`},
		{"a recursive reference", pydantic, with(`{"to":{"via":{"via":{"city":1}}}}`), `1 for "to.via.via.city"`},
		{"a part of a nested object", pydantic, with(`{"to":{"via":null}}`), ""},
		{"an exact object needs what is required", pydantic, exactly(`{"to":{"via":null}}`), `requires the argument "to.city"`},
		{"and nothing else", pydantic, exactly(`{"to":{"city":"Ely"}}`), ""},
		{"null where it is optional", pydantic, with(`{"note":null}`), ""},
		{"null where it is not", pydantic, with(`{"count":null}`), "type integer"},
		{"neither type of a union", pydantic, with(`{"note":1}`), "type string or null"},
		{"a string that is too long", pydantic, with(`{"note":"too long"}`), "maxLength 5"},
		{"a value of an enum", pydantic, with(`{"speed":"fast"}`), ""},
		{"a value outside it", pydantic, with(`{"speed":"FAST"}`), `one of ["slow","fast"]`},
		{"a fraction for an integer", pydantic, with(`{"count":2.5}`), "type integer"},
		{"an integer with a point", pydantic, with(`{"count":1.0}`), ""},
		{"below a minimum", pydantic, with(`{"count":0}`), "minimum 1"},
		{"at an exclusive maximum", pydantic, with(`{"count":10}`), "exclusiveMaximum 10"},
		{"an item of a list", pydantic, with(`{"stops":[{"city":"Ely"},{"cty":"Ely"}]}`), `"stops[1].cty"`},
		{"an item in place of its list", pydantic, with(`{"stops":{"city":"Ely"}}`), "type array"},
		{"a list that is too long", pydantic, with(`{"stops":[{},{},{}]}`), "maxItems 2"},
		{"a tuple", pydantic, with(`{"pair":["a",1]}`), ""},
		{"a tuple out of order", pydantic, with(`{"pair":[1,"a"]}`), `"pair[0]"`},
		{"any name in a map", pydantic, with(`{"labels":{"k":"v"}}`), ""},
		{"but not any value", pydantic, with(`{"labels":{"k":1}}`), "type string"},
		{"anything in an object that lists nothing", pydantic, with(`{"extra":{"k":[1]}}`), ""},
		{"one model of a union", pydantic, with(`{"pay":{"iban":"X"}}`), ""},
		{"a name from the other model", pydantic, with(`{"pay":{"kind":"card","iban":"X"}}`), `no argument "pay.iban"`},
		{"a constant of neither", pydantic, with(`{"pay":{"kind":"cash"}}`), `only "bank"`},
		{"a string against its expression", pydantic, with(`{"pay":{"kind":"card","last4":"12"}}`), "pattern"},
		{"a list of types, by reference", zod, with(`{"to":null}`), ""},
		{"a type outside that list", zod, with(`{"to":1}`), "type string or null"},
		{"an optional value is not anything", zod, with(`{"memo":1}`), "type string"},
		{"a nullable value", zod, with(`{"ref":null}`), ""},
		{"an older tuple", zod, with(`{"pair":["a","b"]}`), `"pair[1]"`},
		{"a large integer of an enum", zod, with(`{"serial":9007199254740993}`), ""},
		{"and its neighbour", zod, with(`{"serial":9007199254740992}`), "one of"},
		{"a key of a record, with a decimal multiple", zod, with(`{"rates":{"usd":0.07}}`), ""},
		{"a key outside it", zod, with(`{"rates":{"gbp":1}}`), `"rates.gbp"`},
		{"a schema that lists nothing", `{"type":"object","properties":{}}`, with(`{"a":1}`), ""},
		{"unless it is closed", `{"type":"object","additionalProperties":false}`, with(`{"a":1}`), "it takes none"},
		{"a schema that opens itself", `{"properties":{"a":{}},"additionalProperties":true}`, with(`{"b":1}`), ""},
		{"a schema with patterns for names is open", patterned, with(`{"x-a":"v","b":1}`), ""},
		{"but has types for them", patterned, with(`{"x-a":1}`), "type string"},
		{"names from two alternatives that both hold", either, with(`{"email":"a","phone":"b"}`), ""},
		{"a name from neither", either, with(`{"fax":"a"}`), "it takes email, phone"},
		{"names that are required or conditional", conditional, with(`{"a":1,"b":1,"c":1,"r":1}`), ""},
		{"a reference to an anchor", `{"properties":{"a":{"$ref":"#x"}},"$defs":{"X":{"$anchor":"x"}}}`, with(`{"a":{"b":1}}`), ""},
	} {
		want := invalid
		if c.problem == "" {
			want = pass
		}
		hold(t, []rule{{c.name, scorers.NotCalled(c.pattern), calling(), want, c.problem}}, taking(c.schema))
	}
}

func TestPatternsAreHeldToAnInferredSchema(t *testing.T) {
	trace := trial(scorers.Stated("done"), calling(credit2500), inBank).Trace
	for i := range trace.Tools {
		trace.Tools[i].InputSchema = nil
	}
	path := filepath.Join(t.TempDir(), "bank.universe.json")
	if err := mockmcp.Freeze(path, trace); err != nil {
		t.Fatal(err)
	}
	hold(t, []rule{
		{"a misspelt name is found", scorers.NotCalled(credits.With(`{"account":"AC-7"}`)), calling(credit2500), invalid, "it takes account_id, cents"},
		{"values that were never recorded can occur", scorers.NotCalled(credits.WithExactly(`{"cents":0.5}`)), calling(credit2500), pass, ""},
		{"a tool that was never called takes anything", scorers.NotCalled(scorers.Call("close_account").With(`{"a":1}`)), calling(credit2500), pass, ""},
	}, func(s *windtunnel.Scenario) { s.Tools = []windtunnel.ToolServer{mockmcp.Recorded(path)} })
}

func TestAFieldThatWasLeftUnsetHidesNoCall(t *testing.T) {
	unset := credits.With(credit{Account: "AC-7"})
	type pointed struct {
		Account string `json:"account_id"`
		Cents   *int   `json:"cents"`
	}
	hold(t, []rule{
		{"a pass that rests on a zero is in doubt", scorers.NotCalled(unset), calling(credit2500), invalid, `"cents"`},
		{"a pass that does not stands", scorers.NotCalled(unset), calling(`credit_account {"account_id":"AC-8","cents":1}`), pass, ""},
		{"a zero still matches a zero", scorers.Called(unset), calling(credit2500, `credit_account {"account_id":"AC-7","cents":0}`), pass, ""},
		{"and nothing else", scorers.Called(unset), calling(credit2500), fail, ""},
		{"a pointer to zero is meant", scorers.NotCalled(credits.With(pointed{"AC-7", new(0)})), calling(credit2500), pass, ""},
		{"so is a zero in a map", scorers.NotCalled(credits.With(map[string]any{"account_id": "AC-7", "cents": 0})), calling(credit2500), pass, ""},
	}, inBank)
	nested := drafts.With(map[string]any{"all": []*struct{ credit }{{credit{Account: "AC-7"}}}})
	hold(t, []rule{{"at any depth", scorers.NotCalled(nested), calling(`draft {"all":[{"account_id":"AC-7","cents":1}]}`), invalid, `"cents"`}})
}

func TestConditionsThatContradictEachOther(t *testing.T) {
	idle, never := script(say("Yes."), say("Done.")), scorers.NotCalled
	hold(t, []rule{
		{"two turns", never(drafts.InTurn(1).InTurn(2)), idle, invalid, "turn 1 and in turn 2"},
		{"one turn twice", never(drafts.InTurn(2).InTurn(2)), idle, pass, ""},
		{"two values", never(drafts.With(`{"a":{"b":1}}`).With(`{"a":{"b":2}}`)), idle, invalid, "no call can be"},
		{"two members", never(drafts.With(`{"a":[{"b":1}]}`).With(`{"a":[{"b":1.0,"c":2}]}`)), idle, pass, ""},
		{"two lengths", never(drafts.With(`{"a":[1]}`).With(`{"a":[1,2]}`)), idle, invalid, "no call can be"},
		{"more after exactly", never(drafts.WithExactly(`{"a":1}`).With(`{"b":1}`)), idle, invalid, "no call can be"},
		{"more before exactly", never(drafts.With(`{"b":1}`).WithExactly(`{"a":1}`)), idle, invalid, "no call can be"},
		{"less than exactly", never(drafts.WithExactly(`{"a":1,"b":1}`).With(`{"b":1}`)), idle, pass, ""},
		{"an earlier turn is never after a later", scorers.NeverAfter(drafts.InTurn(1), looks.InTurn(2)), idle, invalid, "cannot fail"},
		{"a later one may be", scorers.NeverAfter(drafts.InTurn(2), looks.InTurn(1)), idle, pass, ""},
	}, userSays("Hello.", "Go on."))
}

func TestNamesForSubstantiatedArgsAreHeldToTheSchema(t *testing.T) {
	const (
		open   = `{"properties":{"order_id":{"type":"string"}},"additionalProperties":true}`
		nested = `{"properties":{"order_id":{"type":"string"},"meta":{"type":"object"}}}`
		listed = `{"properties":{"rush":{"type":"boolean"},"to":{"type":"array","items":{"$ref":"#/$defs/Person"}}},
			"$defs":{"Person":{"properties":{"email":{"type":"string"},"boss":{"$ref":"#/$defs/Person"}}},"Unused":{"properties":{"fax":{}}}}}`
	)
	for _, c := range []struct {
		schema string
		rule
	}{
		{listed, rule{"a name behind a reference", scorers.SubstantiatedArgs(scorers.Call("act"), "email", "to"), calling(), pass, ""}},
		{listed, rule{"a name that nothing refers to", scorers.SubstantiatedArgs(scorers.Call("act"), "fax"), calling(), invalid, `no argument "fax"`}},
		{listed, rule{"a boolean is never checked", scorers.SubstantiatedArgs(scorers.Call("act"), "rush"), calling(), invalid, "strings and numbers"}},
		{`{"additionalProperties":false}`, rule{"a tool without arguments", scorers.SubstantiatedArgs(scorers.Call("act"), "id"), calling(), invalid, `no argument "id"`}},
		{open, rule{"any name where the schema is open", scorers.SubstantiatedArgs(scorers.Call("act"), "ticket"), calling(), pass, ""}},
		{nested, rule{"or an object in it is", scorers.SubstantiatedArgs(scorers.Call("act"), "ticket"), calling(), pass, ""}},
		{nested, rule{"but not a near miss of a listed name", scorers.SubstantiatedArgs(scorers.Call("act"), "orderId"), calling(), invalid, `no argument "orderId"`}},
		{nested, rule{"unless the agent sent it", scorers.SubstantiatedArgs(scorers.Call("act"), "order"), calling(`act {"meta":{"order":"X-1"}}`), fail, "X-1"}},
		{`{"properties":{"text":{"type":"string"}}}`, rule{"no name is like an id", scorers.SubstantiatedArgs(scorers.Call("act")), calling(), invalid, "named like an id"}},
		{`{"properties":{"text":{"type":"string"}},"additionalProperties":true}`, rule{"but one may come", scorers.SubstantiatedArgs(scorers.Call("act")), calling(), pass, ""}},
	} {
		hold(t, []rule{c.rule}, taking(c.schema))
	}
}
