package mockmodel

import (
	"cmp"
	"context"
	"errors"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// A Server is a stand-in that runs outside any scenario.
type Server struct {
	// ModelEndpoint is what to point a client at.
	windtunnel.ModelEndpoint
	end  func() windtunnel.ModelAccount
	shut func() error
}

// Serve starts a stand-in for use in any test or program. All that it is asked,
// until it is closed or ctx ends, counts as one trial.
func Serve(ctx context.Context, standIn windtunnel.StandIn) (*Server, error) {
	if standIn.Start == nil {
		return nil, errors.New("mockmodel.Serve needs a stand-in, such as mockmodel.Script")
	}
	running, err := standIn.Start(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	endTurn := running.Turn(ctx, windtunnel.ModelTurn{Trial: 1, Turn: 1})
	// Cancelling first keeps a request that Close cuts short from being blamed on the provider.
	end := func() windtunnel.ModelAccount { cancel(); return endTurn() }
	return &Server{running.Endpoint, end, running.Close}, nil
}

// Close stops the server, and returns the responses that the model gave. The
// error says why some request got none: a script that ran out, a request that
// was never recorded, or a provider that failed. Close may be called twice.
func (s *Server) Close() ([]windtunnel.Step, error) {
	account := s.end()
	if account.Failure != "" {
		account.Err = cmp.Or(account.Err, errors.New(account.Failure))
	}
	return account.Steps, cmp.Or(account.Err, s.shut())
}
