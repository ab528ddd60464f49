package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// commandTimeout is generous because a browser starts slowly on a busy machine.
const commandTimeout = 2 * time.Minute

// An object is a JSON object in a command's parameters.
type object = map[string]any

// A message is the browser's reply to a command, or an event.
type message struct {
	Type    string // "success", "error" or "event"
	ID      int
	Result  json.RawMessage
	Error   string
	Message string
	Method  string
	Params  json.RawMessage
}

// A connection speaks WebDriver BiDi (https://w3c.github.io/webdriver-bidi/) to one browser.
type connection struct {
	socket *websocket.Conn
	closed chan struct{}
	err    error // It says why the socket closed, and is set before closed is.

	mu       sync.Mutex
	lastID   int
	waiting  map[int]chan message
	listener func(message)
}

func dial(url string) (*connection, error) {
	ctx, cancel := context.WithTimeout(context.Background(), commandTimeout)
	defer cancel()
	socket, _, err := websocket.Dial(ctx, url, nil)
	if err != nil {
		return nil, err
	}
	socket.SetReadLimit(-1) // A screenshot is far larger than the default limit.
	c := &connection{socket: socket, closed: make(chan struct{}), waiting: map[int]chan message{}}
	go c.read()
	return c, nil
}

// read hands out the browser's messages until the browser ends.
func (c *connection) read() {
	defer close(c.closed)
	defer func() { _ = c.socket.CloseNow() }()
	for {
		var m message
		if c.err = wsjson.Read(context.Background(), c.socket, &m); c.err != nil {
			return
		}
		c.mu.Lock()
		reply, listener := c.waiting[m.ID], c.listener
		delete(c.waiting, m.ID)
		c.mu.Unlock()
		switch {
		case reply != nil:
			reply <- m
		case m.Type == "event" && listener != nil:
			listener(m)
		}
	}
}

// listen sends all later events to listener, which must not wait for a command.
func (c *connection) listen(listener func(message)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.listener = listener
}

// call runs a command, and decodes its result into result unless that is nil.
func (c *connection) call(method string, params object, result any) error {
	reply := make(chan message, 1)
	c.mu.Lock()
	c.lastID++
	id := c.lastID
	c.waiting[id] = reply
	c.mu.Unlock()

	ctx, cancel := context.WithTimeout(context.Background(), commandTimeout)
	defer cancel()
	if err := wsjson.Write(ctx, c.socket, object{"id": id, "method": method, "params": params}); err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	select {
	case m := <-reply:
		if m.Type == "error" {
			return fmt.Errorf("%s: %s: %s", method, m.Error, m.Message)
		}
		if result == nil {
			return nil
		}
		return json.Unmarshal(m.Result, result)
	case <-c.closed:
		return fmt.Errorf("%s: the browser closed the connection: %w", method, c.err)
	case <-ctx.Done():
		return fmt.Errorf("%s: the browser did not reply within %v", method, commandTimeout)
	}
}
