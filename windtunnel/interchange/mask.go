package interchange

import (
	"encoding/json"

	"github.com/windtunnel/windtunnel/internal/secret"
)

// mask masks all of e that an import writes, and other texts along with it.
func (e *Envelope) mask(m *secret.Masker, texts ...*string) {
	texts = append(texts, &e.Source.Ref, &e.Source.Format, &e.Session.Model, &e.Session.Provider, &e.Session.StartedAt)
	var values []*json.RawMessage
	for i := range e.Source.Notes {
		texts = append(texts, &e.Source.Notes[i])
	}
	for _, message := range e.Messages {
		for i := range message.Parts {
			switch p := &message.Parts[i]; p.Type {
			case TextPart:
				texts = append(texts, &p.Content)
			case CallPart:
				texts, values = append(texts, &p.Name), append(values, &p.Arguments)
			case ResponsePart:
				values = append(values, &p.Response)
			}
		}
	}
	for i := range e.ToolDefinitions {
		t := &e.ToolDefinitions[i]
		texts, values = append(texts, &t.Name, &t.Description), append(values, &t.InputSchema, &t.ResultSchema)
	}
	for i := range e.WitnessedCalls {
		c := &e.WitnessedCalls[i]
		texts, values = append(texts, &c.ToolName), append(values, &c.Args, &c.Result)
	}
	m.MaskAll(texts, values)
}
