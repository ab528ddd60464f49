package mockmcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/machine"
	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// Command serves the tools of a real MCP server, which a line for the system's
// shell starts and which speaks on its standard input and output, under the
// witness. The agent's calls take effect there.
//
// The server is started afresh for every trial, and may be started extra times.
// No process that it starts outlives the trial. One that dies makes the trial
// INVALID, with the end of its standard error.
func Command(name, line string, opts ...Option) windtunnel.ToolServer {
	secret.RegisterCommand(line)
	return windtunnel.NewToolServer(name, func(ctx context.Context) (windtunnel.Toolset, error) {
		o, err := newOptions("Command", opts)
		if err != nil {
			return windtunnel.Toolset{}, err
		}
		p := startProcess(ctx, machine.Command{Line: line, Dir: o.dir, Env: append(os.Environ(), o.env...)})
		p.given = o.env
		set, err := openUpstream(ctx, p.transport, o)
		if err != nil {
			return set, p.explain(err)
		}
		call, endSession := set.Call, set.Close
		set.Call = func(ctx context.Context, tool string, args json.RawMessage) (windtunnel.ToolResult, error) {
			result, err := call(ctx, tool, args)
			if err != nil && ctx.Err() == nil {
				err = p.explain(err)
			}
			return result, err
		}
		set.Close = func() error {
			p.stop()
			return endSession()
		}
		return set, nil
	})
}

// WithDir sets the working folder of a [Command] server.
func WithDir(dir string) Option {
	return func(o *options) { o.dir, o.only["WithDir"] = dir, "Command" }
}

// WithEnv adds "NAME=value" entries to the environment of a [Command] server,
// which has this process's too. A credential among them is masked in logs and
// files, as one in this process's environment is. In the server's standard error
// every value is masked that is not short, a plain word or a path.
func WithEnv(entries ...string) Option {
	secret.RegisterEnv(entries)
	return func(o *options) { o.env, o.only["WithEnv"] = append(o.env, entries...), "Command" }
}

// exitGrace is how long a server has to end by itself once its input is closed.
const exitGrace = 500 * time.Millisecond

var errStopped = errors.New("it was stopped")

// A process is a running server.
type process struct {
	transport mcp.Transport
	stop      func()   // returns once none of its processes is left
	given     []string // the entries of WithEnv

	// These may be read after stop.
	exit   error
	stderr machine.Tail
}

func startProcess(ctx context.Context, c machine.Command) *process {
	ctx, kill := context.WithCancelCause(ctx)
	stdin, requests := io.Pipe()
	responses, stdout := io.Pipe()
	p := &process{transport: &mcp.IOTransport{Reader: responses, Writer: requests}}
	c.Stream, c.Stdout, c.Stderr = stdin, stdout, &p.stderr
	done := make(chan struct{})
	// Run waits until its output is read, and once ctx ends nothing may be reading it.
	context.AfterFunc(ctx, func() { stdout.Close() })
	go func() {
		defer close(done)
		p.exit = c.Run(ctx)
		stdin.Close()
		kill(errStopped)
	}()
	p.stop = func() {
		requests.Close()
		defer time.AfterFunc(exitGrace, func() { kill(errStopped) }).Stop()
		<-done
	}
	return p
}

// explain stops a server that has failed, and adds its exit status and the end
// of its standard error to err.
func (p *process) explain(err error) error {
	p.stop()
	if p.exit != nil && !errors.Is(p.exit, errStopped) {
		err = fmt.Errorf("%w; the server ended with %w", err, p.exit)
	}
	if said := strings.TrimSpace(secret.MaskGiven(p.stderr.String(), p.given)); said != "" {
		said = strings.ToValidUTF8(said[max(0, len(said)-shownStderr):], "")
		err = fmt.Errorf("%w; its standard error ends:\n%s", err, display.Block(said, 2*shownStderr))
	}
	return err
}

const shownStderr = 2000
