package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"
)

// A serveFlag is the address to serve on, or empty. The flag may be given without a value.
type serveFlag string

func (s *serveFlag) IsBoolFlag() bool { return true }

func (s *serveFlag) String() string { return string(*s) }

func (s *serveFlag) Set(value string) error {
	switch value {
	case "true":
		value = ":0"
	case "false":
		value = ""
	}
	*s = serveFlag(value)
	return nil
}

// start serves handler on loopback, and returns its URL and a function that stops it.
func (s *serveFlag) start(ctx context.Context, handler http.Handler) (url string, stop func(), err error) {
	host, port, err := net.SplitHostPort(string(*s))
	if host == "" || host == "localhost" {
		host = "127.0.0.1"
	}
	if err != nil || !net.ParseIP(host).IsLoopback() {
		return "", nil, usagef("--serve=%s: the report is served only on loopback, at an address such as 127.0.0.1:8080", *s)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, port))
	if err != nil {
		return "", nil, fmt.Errorf("serving the report: %w", err)
	}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }() // it returns only when it is stopped
	return "http://" + listener.Addr().String() + "/", func() { _ = server.Close() }, nil
}
