package mockmcp

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// stdioProtocol is what a connection is upgraded to by the bridge in package runtimes. From then
// on it carries a client's standard input and output as they are: one JSON-RPC message to a line.
const stdioProtocol = "mcp-stdio"

// serveStdio takes a request's connection over, and serves one session on it until that or ctx ends.
func (e endpoint) serveStdio(ctx context.Context, w http.ResponseWriter) {
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if _, err := io.WriteString(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: "+stdioProtocol+"\r\n\r\n"); err != nil {
		return
	}
	transport := &mcp.IOTransport{Reader: io.NopCloser(&lineLimit{from: buffered, witness: e.witness}), Writer: conn, MaxLineLength: 2 * maxRequestBytes}
	_ = e.mcpServer().Run(ctx, &stdioConn{transport: transport, witness: e.witness, open: ctx}) // the client sees how it ended
}

// A lineLimit fails the trial for a line that is longer than a request may be.
type lineLimit struct {
	from    io.Reader
	witness *windtunnel.Witness
	length  int // of the last line so far
}

func (l *lineLimit) Read(p []byte) (int, error) {
	n, err := l.from.Read(p)
	for line := range bytes.Lines(p[:n]) {
		if l.length += len(line); l.length > maxRequestBytes {
			return 0, refuseTooLarge(l.witness)
		}
		if line[len(line)-1] == '\n' {
			l.length = 0
		}
	}
	return n, err
}

// A stdioConn is the server's side of a session, and its own transport. It tells the
// witness of each message, and answers what a client sent before it closed its end.
type stdioConn struct {
	mcp.Connection
	transport mcp.Transport
	witness   *windtunnel.Witness
	open      context.Context // ends when the listener is closed

	waiting    sync.Map // its keys are the ids of the requests that have no answer yet
	unanswered sync.WaitGroup
}

func (c *stdioConn) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	c.Connection, err = c.transport.Connect(ctx)
	return c, err
}

func (c *stdioConn) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	if errors.Is(err, io.EOF) {
		defer context.AfterFunc(c.open, func() { c.waiting.Range(func(id, _ any) bool { c.answered(id); return true }) })()
		c.unanswered.Wait()
	}
	if request, ok := message.(*jsonrpc.Request); ok {
		c.witness.Reached()
		if request.IsCall() && request.Method != "subscriptions/listen" { // which lasts as long as the session
			c.unanswered.Add(1)
			if _, repeated := c.waiting.LoadOrStore(request.ID, nil); repeated {
				c.unanswered.Done()
			}
		}
	}
	return message, err
}

func (c *stdioConn) Write(ctx context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok {
		defer c.answered(response.ID)
	}
	return c.Connection.Write(ctx, message)
}

func (c *stdioConn) answered(id any) {
	if _, ok := c.waiting.LoadAndDelete(id); ok {
		c.unanswered.Done()
	}
}
