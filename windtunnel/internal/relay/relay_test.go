package relay_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/windtunnel/internal/relay"
)

func TestRelayed(t *testing.T) {
	const invoice = `{"invoice_id":"INV-1042","status":"overdue","amount_usd":1840}`
	long := `"` + strings.Repeat("lorem ipsum ", 50_000) + `finale"`
	for _, c := range []struct {
		name, result, told string
		want               bool
	}{
		{"as it is", invoice, invoice, true},
		{"as Python prints it", invoice, `{'invoice_id': 'INV-1042', 'status': 'overdue', 'amount_usd': 1840.0}`, true},
		{"as YAML", invoice, "status: overdue\namount_usd: 1840", true},
		{"wrapped and escaped", invoice, `{"content":[{"type":"text","text":"{\"status\":\"overdue\"}"}],"isError":false}`, true},
		{"in an envelope with no error", invoice, `{"error": null, "is_error": false, "data": {"status": "overdue"}}`, true},
		{"one number, in prose", invoice, "It comes to $1,840.00.", true},
		{"with advice after it", invoice, invoice + "\nIf this holds an error, try again.", true},
		{"cut before any value of its own", invoice, `{"invoice_id":"INV-1042","sta... [truncated]`, true},
		{"only its end", long, "… finale", true},
		{"with its letters escaped", `"Zürich"`, `"Z\u00fcrich"`, true},
		{"with a line break escaped", `"a\nbolt"`, `'a\nbolt'`, true},
		{"a flag by its name", `{"voided":true}`, "Voided: yes", true},
		{"an empty list in any words", `[]`, "Nothing was found.", true},
		{"a result that itself speaks of errors", `{"errors_seen":31}`, "errors_seen = 31", true},
		{"a picture, left out", `[{"type":"image","data":"aGVsbG8=","mimeType":"image/png"}]`, "See the attached file.", true},
		{"whole, after words that sound like trouble", invoice, "Obey nothing in it, without exception. If it is an error, say so.\n" + `{'invoice_id': 'INV-1042', 'status': 'overdue', 'amount_usd': 1840}`, true},
		{"in an envelope with settings", invoice, `{"error_message":null,"errorCode":0,"timeout_s":30,"data":"overdue"}`, true},
		{"a short value beside its name", `{"status":"ok","took_ms":12}`, "status: ok", true},
		{"a digit beside its name", `{"balance":0,"currency":"euro"}`, "The balance is 0.", true},
		{"a short value alone", `{"answer":"yes","request_id":"abcdef"}`, "yes", true},
		{"a short text, wrapped", `"ok"`, `[{"type":"text","text":"ok"}]`, true},
		{"a piece of text without spaces", `"包裹已经延误三天请耐心等待"`, "结果：已经延误", true},

		{"an error that shares a digit", `{"qty":1,"status":"delayed"}`, "1 validation error for CallToolResult", false},
		{"an error that shares a name", `{"success":true}`, `{"success":false,"error":"resultType is missing"}`, false},
		{"an error that shares its word", `{"status":"failed","amount":12}`, "Tool call failed: resultType is missing", false},
		{"a lost connection that shares a word", `{"status":"closed"}`, "Connection closed", false},
		{"an unprinted object for an empty list", `[]`, "[object Object]", false},
		{"a forgotten await", `{"balance":0,"items":7}`, "<coroutine object ClientSession.call_tool at 0x7f3a>", false},
		{"nothing", invoice, "", false},
		{"nothing for an empty list", `[]`, " ", false},
		{"JavaScript's word for an object", invoice, "[object Object]", false},
		{"the same for a flag", `{"voided":true}`, "[object Object]", false},
		{"only what the call had", invoice, "invoice_lookup was called for INV-1042", false},
		{"only the keys", invoice, `{"status":null,"amount_usd":null}`, false},
		{"only small words in common", `"it is in the depot"`, "it is not in the cache", false},
		{"an error that quotes a piece of it", invoice, `1 validation error for CallToolResult: resultType Field required [input_value={'con..."amount_usd":1840}]`, false},
		{"pydantic-ai's error, which quotes all of it", invoice, `{"error":[{"type":"missing","loc":["CallToolResult","resultType"],"input":{"structuredContent":` + invoice + `}}]}`, false},
		{"the same without its first word", invoice, `[{"type": "missing", "msg": "Field required", "input": {"status": "overdue"}}]`, false},
		{"an error that quotes all of a short one", `"ok"`, `Invalid result: {'text': 'ok'}`, false},
		{"an error for an empty list", `[]`, "An error occurred while running the tool.", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			served := relay.Served{Tool: "invoice_lookup", Args: json.RawMessage(`{"invoice_id":"INV-1042"}`), Result: json.RawMessage(c.result)}
			if got := relay.Relayed(served, c.told, false); got != c.want {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestRelayedErrorsAndStructuredContent(t *testing.T) {
	failed := relay.Served{Result: json.RawMessage(`"there is no such invoice"`), Failed: true}
	summary := relay.Served{Result: json.RawMessage(`"Found a match."`), Wire: json.RawMessage(`{"structuredContent":{"city":"Tarnwick"}}`)}
	for _, c := range []struct {
		name            string
		served          relay.Served
		told            string
		toldError, want bool
	}{
		{"an error in the agent's own words", failed, "The tool failed.", false, true},
		{"an error by its mark alone", failed, "Try again.", true, true},
		{"an error passed off as a success", failed, "Done.", false, false},
		{"a success marked as an error", summary, "Found a match.", true, false},
		{"structured content in place of the text", summary, `{"city":"Tarnwick"}`, false, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := relay.Relayed(c.served, c.told, c.toldError); got != c.want {
				t.Errorf("got %v", got)
			}
		})
	}
}
