package mockmcp_test

import (
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// This agent knows no MCP, and its request is witnessed as a call all the same.
func ExampleRoute() {
	type query struct {
		ID int `json:"id"`
	}
	orders := mockmcp.New("orders", func(s *mockmcp.Server) {
		mockmcp.Tool(s, "order_lookup", "Look up an order.", func(ctx context.Context, in query) (any, error) {
			mockmcp.SetStatus(ctx, http.StatusNotFound)
			return nil, fmt.Errorf("there is no order %d", in.ID)
		}, mockmcp.Route("GET /orders/{id}"))
	})
	agent := runtimes.Func(func(_ context.Context, setup windtunnel.Setup, _ windtunnel.Request) (windtunnel.Reply, error) {
		response, err := http.Get(setup.HTTPURL + "/orders/7")
		if err != nil {
			return windtunnel.Reply{}, err
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		return windtunnel.Reply{Text: response.Status + " " + string(body)}, err
	})
	s := windtunnel.Scenario{Name: "lookup", Prompt: "Where is order 7?", Tools: []windtunnel.ToolServer{orders}, MustCall: []string{"order_lookup"}}
	batch, err := windtunnel.Run(context.Background(), s, windtunnel.Options{Runtime: agent, Listen: mockmcp.Listen})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(batch.Trials[0].Trace.Answer())
	fmt.Println(batch.Trials[0].Trace.Witnessed[0])
	// Output:
	// 404 Not Found {"error":"there is no order 7"}
	// order_lookup {"id":7} -> error: "there is no order 7"
}
