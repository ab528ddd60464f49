package testkit

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

var client = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}

// PostMCP sends one JSON-RPC request, with pairs of header names and values, and
// returns the response's body.
func PostMCP(ctx context.Context, url, method, params string, headers ...string) (gjson.Result, error) {
	body := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params)
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		return gjson.Result{}, err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json, text/event-stream")
	for i := 0; i+1 < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	if host := req.Header.Get("Host"); host != "" {
		req.Host = host
	}
	resp, err := client.Do(req)
	if err != nil {
		return gjson.Result{}, err
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	if resp.StatusCode != http.StatusOK {
		return gjson.Result{}, fmt.Errorf("status %d: %s", resp.StatusCode, data)
	}
	return gjson.ParseBytes(data), err
}

// CallTool calls a tool, and returns the text of its result or of the refusal.
func CallTool(ctx context.Context, url, tool, args string) (string, error) {
	resp, err := PostMCP(ctx, url, "tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, args))
	return resp.Get("result.content.0.text").Str + resp.Get("error.message").Str, err
}
