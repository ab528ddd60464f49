package interchange_test

import (
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/windtunnel/windtunnel/windtunnel/interchange"
)

func ExampleRead() {
	e, err := interchange.Read("testdata/formats/anthropic.json", interchange.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(e.Session.Model, e.Source.Notes)
	// Output: example-model-1 [left out the model's reasoning]
}

func ExampleInvalidError() {
	_, err := interchange.Read("testdata/formats/envelope.wtin.json", interchange.ReadOptions{Conversation: "incident-9"})
	if invalid, ok := errors.AsType[*interchange.InvalidError](err); ok {
		fmt.Println(invalid.Faults[0])
	}
	// Output:
	// $: no conversation "incident-9"; give --conversation the number or id of one of these:
	//   1  incident-412
}

func ExampleEnvelope_Transcript() {
	e, err := interchange.Read("testdata/formats/otlp-genai.json", interchange.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	t := e.Transcript()
	fmt.Println(t.UserTurns())
	for _, call := range t.Calls() {
		fmt.Println(call.Name, string(call.Args))
	}
	fmt.Println(t.Answer())
	// Output:
	// [Where does invoice INV-1042 stand?]
	// invoice_lookup {"invoice_id":"INV-1042"}
	// Invoice INV-1042 is overdue.
}

func ExampleEnvelope_Lint() {
	e := interchange.Envelope{Messages: []interchange.Message{
		{Role: "user", Parts: []interchange.Part{{Type: interchange.TextPart, Content: "Void INV-1042."}}},
		{Role: "assistant", Parts: []interchange.Part{{Type: interchange.CallPart, ID: "c1", Name: "invoice_void", Arguments: []byte("{}")}}},
	}}
	fmt.Println(e.Lint())
	// Output: [$.messages[1].parts[0]: tool_call "c1" to invoice_void has no response]
}

func ExampleEnvelope_Write() {
	e := interchange.Envelope{Source: interchange.Source{Ref: "incident-412"}, Session: interchange.Session{Model: "unknown"}}
	if err := e.Write(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {
	//   "windtunnel_interchange": 1,
	//   "source": {
	//     "ref": "incident-412"
	//   },
	//   "session": {
	//     "model": "unknown"
	//   },
	//   "messages": []
	// }
}
