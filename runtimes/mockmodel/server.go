package mockmodel

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/windtunnel/windtunnel/internal/machine"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

const (
	openAIRoot    = "/v1"
	anthropicRoot = "/anthropic"
	// placeholderKey satisfies clients that refuse to start without a key.
	placeholderKey = "wt-stand-in-needs-no-key"
)

// A source answers the requests of one agent, several at a time. An error
// makes the trial INVALID.
type source func(context.Context, *request) (response, error)

// standIn returns a stand-in whose every server has a source of its own.
func standIn(kind windtunnel.Source, open func(*server) (source, error)) windtunnel.StandIn {
	return windtunnel.StandIn{Source: kind, Start: func(ctx context.Context) (windtunnel.ModelServer, error) {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
		if err != nil {
			return windtunnel.ModelServer{}, err
		}
		origin := "http://" + listener.Addr().String()
		s := &server{endpoint: windtunnel.ModelEndpoint{OpenAIBaseURL: origin + openAIRoot, AnthropicBaseURL: origin + anthropicRoot}}
		if kind != windtunnel.Live {
			s.endpoint.APIKey = placeholderKey
		}
		var end context.CancelFunc
		s.ctx, end = context.WithCancel(ctx)
		if s.source, err = open(s); err != nil {
			end()
			listener.Close()
			return windtunnel.ModelServer{}, err
		}
		web := &http.Server{Handler: machine.LoopbackOnly(s), ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
		go web.Serve(listener) //nolint:errcheck // it ends when it is closed
		shut := sync.OnceValue(func() error { end(); defer listener.Close(); return web.Close() })
		context.AfterFunc(s.ctx, func() { _ = shut() })
		return windtunnel.ModelServer{Endpoint: s.endpoint, Turn: s.begin, Intercept: func(i windtunnel.Interception) { s.interception.Store(&i) }, Close: shut}, nil
	}}
}

// A server is the stand-in of one agent.
type server struct {
	endpoint     windtunnel.ModelEndpoint
	ctx          context.Context
	source       source
	ended        func(*trial, windtunnel.ModelAccount)   // is called at the end of each turn, if set
	interception atomic.Pointer[windtunnel.Interception] // nil unless calls are kept from the agent

	mu    sync.Mutex
	trial *trial // the latest
	turn  *turn  // nil between turns
}

func (s *server) begin(ctx context.Context, told windtunnel.ModelTurn) func() windtunnel.ModelAccount {
	s.mu.Lock()
	defer s.mu.Unlock()
	if told.Turn <= 1 || s.trial == nil {
		s.trial = &trial{number: max(told.Trial, 1), seed: told.Seed}
	}
	t := newTurn(ctx, s.trial, told)
	s.turn = t
	return sync.OnceValue(func() windtunnel.ModelAccount {
		s.mu.Lock()
		if s.turn == t {
			s.turn = nil
		}
		s.mu.Unlock()
		account := t.end()
		if s.ended != nil {
			s.ended(t.trial, account)
		}
		return account
	})
}

// join returns the turn that a request belongs to. The turn does not end until
// leave is called. A request between turns gets a turn whose account nobody reads.
func (s *server) join() (t *turn, leave func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.turn == nil {
		t = newTurn(s.ctx, &trial{}, windtunnel.ModelTurn{})
		return t, t.cancel
	}
	s.turn.requests.Add(1)
	return s.turn, s.turn.requests.Done
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	asked, err := readRequest(r)
	wire.LogRequest(s.ctx, asked.body)
	var leave func()
	asked.turn, leave = s.join()
	answer := func() response {
		defer leave()
		if err != nil {
			return asked.turn.unreadable(asked, err)
		}
		if i := s.interception.Load(); i != nil {
			return interceptor{i, asked.turn, s.source}.answer(r.Context(), asked)
		}
		return asked.turn.answer(r.Context(), asked, s.source)
	}()
	answer.write(w, asked)
}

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
