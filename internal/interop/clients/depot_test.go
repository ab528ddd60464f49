package clients

import (
	"context"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/windtunnel"
)

type query struct {
	ID   int `json:"id"`
	Hint any `json:"hint,omitempty"` // its inferred schema is true, which strict clients refuse
}

type parcel struct {
	Status string `json:"status"`
}

func track(_ context.Context, q query) (parcel, error) {
	status, ok := map[int]string{7: "delayed", 8: "delivered"}[q.ID]
	if !ok {
		return parcel{}, errors.New("the parcel is unregistered")
	}
	return parcel{status}, nil
}

// mockDepot serves the tool under the given name.
func mockDepot(tool string) windtunnel.ToolServer {
	return mockmcp.New("depot", func(s *mockmcp.Server) {
		s.Instructions("Parcels go by their number.")
		mockmcp.Tool(s, tool, "Find a parcel.", track, mockmcp.WithEffect(windtunnel.EffectRead))
	})
}

// mountedDepot is a server of the Go SDK, whose tool has an output schema.
var mountedDepot = mockmcp.Mount("depot", func() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "depot", Version: "1"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "parcel_track", Description: "Find a parcel."},
		func(ctx context.Context, _ *mcp.CallToolRequest, q query) (*mcp.CallToolResult, parcel, error) {
			found, err := track(ctx, q)
			return nil, found, err
		})
	return server
})

// twinDepot defines two tools as the agents' own functions of the same names do.
var twinDepot = mockmcp.New("depot", func(s *mockmcp.Server) {
	mockmcp.Tool(s, "parcel_track", "Find a parcel.", track, mockmcp.WithSchema(`{
		"type": "object", "required": ["id"], "additionalProperties": false,
		"properties": {"id": {"type": "integer"}, "carrier": {"type": "string", "enum": ["road", "air"]}}
	}`))
	type scansQuery struct {
		ID    int `json:"id"`
		Limit int `json:"limit,omitempty"`
	}
	mockmcp.Tool(s, "parcel_scans", "List the latest scans of a parcel.", func(context.Context, scansQuery) ([]string, error) {
		return []string{"weighed", "sorted"}, nil
	})
})
