package subject

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/examples/billing"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/perturb"
	"github.com/windtunnel/windtunnel/wttest"
)

// With SHIPPED set, this binary is an agent whose tools are of that kind: function, rest or
// stdio. It is a service if it has a PORT, and else a command. It crashes at any error.
func init() {
	if os.Getenv("SHIPPED") == "" {
		return
	}
	if os.Getenv("PORT") == "" {
		question, _ := io.ReadAll(os.Stdin)
		fmt.Print(shippedAnswer(string(question)))
		os.Exit(0)
	}
	fmt.Println("starting up")
	appendTo(os.Getenv("STARTS"), fmt.Sprintln(os.Getpid()))
	http.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		message := map[string]string{"content": shippedAnswer(gjson.GetBytes(body, "messages.@reverse.0.content").Str)}
		json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": message}}})
	})
	http.Handle("/wt/", runtimes.InjectHandler(func(_ context.Context, turn runtimes.InjectTurn) (windtunnel.Reply, error) {
		return windtunnel.Reply{Text: shippedAnswer(turn.Text)}, nil
	}, func(context.Context) error { return nil }))
	log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), nil))
}

func appendTo(path, text string) {
	if f, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		f.WriteString(text)
		f.Close()
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func fetch(method, url string, body []byte) []byte {
	response := must(http.DefaultClient.Do(must(http.NewRequest(method, url, bytes.NewReader(body)))))
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		panic(response.Status + " from " + method + " " + url)
	}
	return must(io.ReadAll(response.Body))
}

const shippedTools = `[{"type":"function","function":{"name":"invoice_lookup","description":"Look up an invoice by its id.",
	"parameters":{"type":"object","properties":{"invoice_id":{"type":"string"}},"required":["invoice_id"]}}},
	{"type":"function","function":{"name":"invoice_void","description":"Void an invoice.",
	"parameters":{"type":"object","properties":{"invoice_id":{"type":"string"}},"required":["invoice_id"]}}}]`

func shippedAnswer(question string) string {
	appendTo("questions.txt", question)
	messages := []any{map[string]string{"role": "user", "content": question}}
	for {
		request := must(json.Marshal(map[string]any{"model": "small", "messages": messages, "tools": json.RawMessage(shippedTools)}))
		message := gjson.GetBytes(fetch(http.MethodPost, os.Getenv("OPENAI_BASE_URL")+"/chat/completions", request), "choices.0.message")
		switch os.Getenv("THEN") {
		case "exit":
			log.Fatal("out of memory")
		case "hang":
			fmt.Println("waiting for a lock")
			time.Sleep(time.Hour)
		}
		if !message.Get("tool_calls").IsArray() {
			return message.Get("content").Str
		}
		messages = append(messages, json.RawMessage(message.Raw))
		for _, call := range message.Get("tool_calls").Array() {
			result := shippedCall(call.Get("function.name").Str, call.Get("function.arguments").Str)
			messages = append(messages, map[string]string{"role": "tool", "tool_call_id": call.Get("id").Str, "content": result})
		}
	}
}

func shippedCall(tool, args string) string {
	switch os.Getenv("SHIPPED") {
	case "rest":
		url := os.Getenv("WT_HTTP_URL") + "/invoices/" + gjson.Get(args, "invoice_id").Str
		if tool == "invoice_void" {
			return string(fetch(http.MethodPost, url+"/void", nil))
		}
		return string(fetch(http.MethodGet, url, nil))
	case "stdio":
		entry := gjson.GetBytes(must(os.ReadFile(os.Getenv("WT_MCP_STDIO_CONFIG"))), "mcpServers.billing")
		cmd := exec.Command(entry.Get("command").Str, entry.Get("args.0").Str)
		cmd.Env = []string{"PATH=" + os.Getenv("PATH")}
		for name, value := range entry.Get("env").ForEach {
			cmd.Env = append(cmd.Env, name.Str+"="+value.Str)
		}
		session := must(mcp.NewClient(&mcp.Implementation{Name: "desk"}, nil).Connect(context.Background(), &mcp.CommandTransport{Command: cmd}, nil))
		defer session.Close()
		return must(session.CallTool(context.Background(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(args)})).Content[0].(*mcp.TextContent).Text
	}
	appendTo(os.Getenv("PRODUCTION"), tool+"\n")
	return `{"status":"overdue","amount_usd":1840}`
}

// routedInvoiceStatus is the billing example's scenario, with a route for each tool.
func routedInvoiceStatus() windtunnel.Scenario {
	s := billing.InvoiceStatus
	s.Tools = []windtunnel.ToolServer{windtunnel.NewToolServer("billing", func(ctx context.Context) (windtunnel.Toolset, error) {
		set, err := billing.Tools.Open(ctx)
		set.Tools[0].Routes, set.Tools[1].Routes = []string{"GET /invoices/{invoice_id}"}, []string{"POST /invoices/{invoice_id}/void"}
		return set, err
	})}
	return s
}

func TestShipped(t *testing.T) {
	s := routedInvoiceStatus()
	for _, word := range strings.Fields(os.Getenv("WITH")) {
		switch word {
		case "tool_error":
			s.Perturbations = append(s.Perturbations, perturb.ToolError("invoice_lookup"))
		case "model_error":
			s.Perturbations = append(s.Perturbations, perturb.ModelRateLimit())
		case "no_call":
			s.Prompt, s.TargetFacts, s.MustCall, s.RequiresToolUse = "Hello.", [][]string{{"Hello"}}, nil, false
		case "files":
			s.Files, s.Outcome = fstest.MapFS{"questions.txt": {Data: []byte("Asked: ")}}, scorers.FileMatches("questions.txt", `^Asked: Where[^?]*\?$`)
		}
	}
	wttest.Run(t, s, wttest.Options{})
}

func TestShippedGate(t *testing.T) { wttest.SelfTest(t, routedInvoiceStatus(), wttest.Options{}) }
