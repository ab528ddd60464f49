// Package bridge lets the running program stand for an MCP server on standard input and output,
// so that nothing need be installed. Started again with [Variable] set, the program
// only copies both streams to and from the mocks' listener, and never reaches its main function.
//
// Packages are initialised as soon as their imports are. This one imports little,
// so that it takes over before most of the program's own start-up code has run.
package bridge

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"
)

const (
	// Variable holds the address of the MCP endpoint.
	Variable = "WT_STDIO_BRIDGE"
	// argument tells a bridge from a program that has only inherited the variable.
	argument = "-windtunnel.stdio"
)

// A Server is an entry of a client's mcpServers.
type Server struct {
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env"`
}

// To returns how a client starts a bridge to an endpoint of mockmcp.
func To(endpoint string) (Server, error) {
	self, err := os.Executable()
	s := Server{Command: self, Args: []string{argument}, Env: map[string]string{Variable: endpoint}}
	// A client may pass on nothing else, and the program cannot start or connect without these.
	for _, name := range []string{"LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "SYSTEMROOT"} {
		if value := os.Getenv(name); value != "" {
			s.Env[name] = value
		}
	}
	return s, err
}

func init() {
	if !slices.Equal(os.Args[min(1, len(os.Args)):], []string{argument}) {
		return
	}
	if err := run(os.Getenv(Variable)); err != nil {
		fmt.Fprintln(os.Stderr, "Wind Tunnel's bridge to the mock tools:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

func run(endpoint string) error {
	u, err := url.Parse(endpoint)
	if err != nil || u.Host == "" {
		return fmt.Errorf("%s is not set to an address; the client must pass on the env of the server's entry", Variable)
	}
	conn, err := net.Dial("tcp", u.Host)
	if err != nil {
		return fmt.Errorf("the trial may be over: %w", err)
	}
	defer conn.Close()
	fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: %s\r\nConnection: Upgrade\r\nUpgrade: mcp-stdio\r\n\r\n", u.RequestURI(), u.Host)
	from := bufio.NewReader(conn)
	line, err := from.ReadString('\n')
	if !strings.HasPrefix(line, "HTTP/1.1 101 ") {
		return fmt.Errorf("the listener answered %q; it must be mockmcp's, and the trial must still be running", strings.TrimSpace(line))
	}
	for err == nil && line != "\r\n" { // the headers
		line, err = from.ReadString('\n')
	}
	go func() {
		_, _ = io.Copy(conn, os.Stdin) // if the connection has failed, reading from it reports that
		_ = conn.(*net.TCPConn).CloseWrite()
	}()
	_, err = io.Copy(os.Stdout, from)
	return err
}
