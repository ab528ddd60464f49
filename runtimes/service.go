package runtimes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
	"sync"
	"time"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/machine"
	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// Service has the shell run line to start the agent of [HTTPChat] or [HTTPInject], whose address
// may then be just a path. The line gets a free port in PORT, and all that a [Command]
// gets but the variables of a turn. So self-tests, replay, model faults and interception work.
//
// The service is started before its first trial, and serves the next ones too unless a trial breaks
// or the scenario has Files. At its end every process that it started is killed. One that
// does not listen within a trial's time-out makes the trial INVALID, with the end of its output.
func Service(line string) Option {
	secret.RegisterCommand(line)
	return func(d *declaration) { d.service = line }
}

// A service is an agent's process, from its start to its end.
type service struct {
	*launch
	output *machine.Tail
	kill   context.CancelFunc
	exited chan struct{}
	exit   error // how it ended, once exited is closed
}

// startService starts a service, and waits until it listens at hostPort. It runs until it is stopped or ctx ends.
func startService(ctx context.Context, line, hostPort string, setup windtunnel.Setup) (*service, error) {
	if listens(ctx, hostPort) {
		return nil, fmt.Errorf("something listens at %s already, and would be tested in place of the service; stop it, or give only a path as the address", hostPort)
	}
	l, err := newLaunch(program{line: line}, setup)
	if err != nil {
		return nil, err
	}
	work, err := l.newWorkDir()
	if err != nil {
		return nil, errors.Join(err, l.remove())
	}
	_, port, _ := net.SplitHostPort(hostPort)
	s := &service{launch: l, output: &machine.Tail{}, exited: make(chan struct{})}
	// Python keeps what it prints to a pipe until it ends, and a service is killed first.
	cmd := l.command(work, "PORT="+port, "PYTHONUNBUFFERED=1")
	cmd.Stdout, cmd.Stderr = s.output, s.output
	var running context.Context
	running, s.kill = context.WithCancel(ctx)
	go func() {
		defer close(s.exited)
		s.exit = cmp.Or(cmd.Run(running), errCleanExit)
	}()
	for !listens(ctx, hostPort) {
		select {
		case <-time.After(20 * time.Millisecond):
			continue
		case <-ctx.Done():
		case <-s.exited:
		}
		if ctx.Err() != nil {
			err = fmt.Errorf("the service did not listen at %s; it must take its port from $PORT, or else its address must name its own port%s", hostPort, s.output.Ending())
		} else {
			err = fmt.Errorf("the service ended with %w before it listened%s%s", s.exit, s.adviceOnExit(line), s.output.Ending())
		}
		return nil, errors.Join(err, s.stop())
	}
	return s, nil
}

var errCleanExit = errors.New("exit status 0")

// adviceOnExit names the usual reasons why a line that works in a terminal ends at once here.
func (s *service) adviceOnExit(line string) string {
	if errors.Is(s.exit, errCleanExit) {
		return "; it must stay in the foreground"
	}
	return "\nits line was " + display.Quote(secret.Mask(line), 500) + "; $PORT stays in that only between single quotes, and it runs in the work folder unless it begins with cd"
}

func listens(ctx context.Context, hostPort string) bool {
	conn, err := (&net.Dialer{Timeout: time.Second}).DialContext(ctx, "tcp", hostPort)
	if err == nil {
		conn.Close()
	}
	return err == nil
}

// endedWithin returns how the service ended, or nil if it still runs after a wait.
func (s *service) endedWithin(wait time.Duration) error {
	select {
	case <-s.exited:
	case <-time.After(wait):
	}
	select {
	case <-s.exited:
		return s.exit
	default:
		return nil
	}
}

func (s *service) stop() error {
	s.kill()
	<-s.exited
	return s.remove()
}

// givenPorts has the ports of this process's services, which may not have bound them yet.
var givenPorts sync.Map

// freePort returns a port for a service, and a function that gives it back. It is below the range from
// which the system picks ports, since any listener or connection could take one of those before the service does.
func freePort(ctx context.Context) (port string, release func(), err error) {
	const first, count, tries = 20000, 12000, 100
	for range tries {
		port = strconv.Itoa(first + rand.N(count))
		if _, given := givenPorts.LoadOrStore(port, nil); given {
			continue
		}
		var listener net.Listener
		if listener, err = new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:"+port); err == nil {
			listener.Close()
			if !listens(ctx, "localhost:"+port) { // as one on IPv6 alone would
				return port, func() { givenPorts.Delete(port) }, nil
			}
			err = errors.New("it is taken")
		}
		givenPorts.Delete(port)
	}
	return "", nil, fmt.Errorf("finding a free port for the service: %w", err)
}
