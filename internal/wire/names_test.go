package wire_test

import (
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/wire"
)

func TestOnlyTheNamesOfToolsAreChanged(t *testing.T) {
	// Each ~ is a dot that must become an underscore on the way out, and a dot again on the way back.
	for _, c := range []struct {
		format            *wire.Format
		request, response string
	}{
		{wire.Chat, ` {"tools":[{"function":{"name":"a~b","description":"a.b"}}], "tool_choice":{"function":{"name":"a~b"}},"messages":[` +
			`{"role":"user","name":"j.doe","content":"a.b"},{"role":"assistant","tool_calls":[{"function":{"name":"made~up"}}]},{"role":"tool","name":"a~b"}]}`,
			`{"choices":[{"message":{"content":"a_b","tool_calls":[{"function":{"name":"a~b"}}]}}]}`},
		{wire.Responses, `{"tools":[{"type":"namespace","name":"n~s","tools":[{"name":"a~b"}]}],"input":[{"name":"a~b","namespace":"n~s"},{"type":"mcp_call","name":"x.y"}]}`,
			`{"output":[{"type":"function_call","namespace":"n~s","name":"a~b"}]}`},
		{wire.Messages, `{"tools":[{"name":"a~b"}],"messages":[{"role":"assistant","content":[{"type":"tool_use","name":"a~b","input":{"name":"a.b"}}]}]}`,
			`{"content":[{"type":"tool_use","name":"a~b","input":{"name":"a_b"}}]}`},
	} {
		t.Run(c.format.Name, func(t *testing.T) {
			own, legal := strings.NewReplacer("~", ".").Replace, strings.NewReplacer("~", "_").Replace
			sent, renames := c.format.LegalNames([]byte(own(c.request)))
			if string(sent) != legal(c.request) {
				t.Errorf("sent %s", sent)
			}
			if got := c.format.OwnNames([]byte(legal(c.response)), renames); string(got) != own(c.response) {
				t.Errorf("got back %s", got)
			}
		})
	}
}
