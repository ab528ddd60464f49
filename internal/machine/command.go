package machine

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// drainTime is how long output is read after the tree has been killed. Only a
// process that escaped being killed can keep a pipe open until then.
const drainTime = 2 * time.Second

// A Command is a line for the system's shell, or a program that runs without one.
type Command struct {
	Line           string
	Args           []string // if set, the program and its arguments, in place of Line
	Dir            string
	Env            []string
	Stdin          string
	Stdout, Stderr io.Writer
	// Stream, if set, is read in place of Stdin. The caller ends it once Run has returned.
	Stream io.Reader
}

// Run waits until the command exits or ctx ends, and then kills every process that
// the command started. They also die if this process does. An exit status other
// than 0 is an *exec.ExitError.
func (c Command) Run(ctx context.Context) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	cmd := shell(c.Line)
	if len(c.Args) > 0 {
		cmd = exec.Command(c.Args[0], c.Args[1:]...)
	}
	cmd.Dir, cmd.Env = c.Dir, c.Env

	stdin, stdinErr := cmd.StdinPipe()
	stdout, stdoutErr := cmd.StdoutPipe()
	stderr, stderrErr := cmd.StderrPipe()
	if err := errors.Join(stdinErr, stdoutErr, stderrErr); err != nil {
		return err
	}
	closePipes := func() { stdin.Close(); stdout.Close(); stderr.Close() }
	defer closePipes()
	kill, err := start(cmd)
	if err != nil {
		return err
	}
	kill = sync.OnceFunc(kill)
	defer context.AfterFunc(ctx, kill)()

	go func() {
		_, _ = io.Copy(stdin, cmp.Or(c.Stream, io.Reader(strings.NewReader(c.Stdin)))) // a command need not read it
		stdin.Close()
	}()
	var reading sync.WaitGroup
	reading.Go(func() { _, _ = io.Copy(c.Stdout, stdout) }) // a writer knows of its own errors
	reading.Go(func() { _, _ = io.Copy(c.Stderr, stderr) })
	state, err := cmd.Process.Wait() // cmd.Wait would close the pipes before they have been read
	kill()
	defer time.AfterFunc(drainTime, closePipes).Stop()
	reading.Wait()
	if err == nil && !state.Success() {
		err = &exec.ExitError{ProcessState: state}
	}
	return cmp.Or(context.Cause(ctx), err)
}
