package machine

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"sync"
	"time"
)

// drainTime is how long output is read after the tree has been killed. Only a
// process that got away can keep a pipe open until then.
const drainTime = 2 * time.Second

// A Command is a line for the system's shell.
type Command struct {
	Line           string
	Dir            string
	Env            []string
	Stdin          string
	Stdout, Stderr io.Writer
	// Stream, if set, is read in place of Stdin. The caller ends it once Run has returned.
	Stream io.Reader
}

// Run waits until the shell exits or ctx ends, and then kills every process that
// the command started. They also die if this process does. An exit status other
// than 0 is an *exec.ExitError.
func (c Command) Run(ctx context.Context) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	cmd := shell(c.Line)
	cmd.Dir, cmd.Env = c.Dir, c.Env

	// With pipes of our own, Wait returns whoever else holds them.
	var ends []*os.File
	defer func() {
		for _, end := range ends {
			end.Close()
		}
	}()
	for range 3 {
		r, w, err := os.Pipe()
		if err != nil {
			return err
		}
		ends = append(ends, r, w)
	}
	stdin, stdout, stderr := ends[1], ends[2], ends[4]
	cmd.Stdin, cmd.Stdout, cmd.Stderr = ends[0], ends[3], ends[5]
	kill, err := start(cmd)
	if err != nil {
		return err
	}
	kill = sync.OnceFunc(kill)
	defer context.AfterFunc(ctx, kill)()
	if err := errors.Join(ends[0].Close(), ends[3].Close(), ends[5].Close()); err != nil {
		kill()
		return errors.Join(err, cmd.Wait())
	}

	go func() {
		_, _ = io.Copy(stdin, cmp.Or(c.Stream, io.Reader(strings.NewReader(c.Stdin)))) // a command need not read it
		stdin.Close()
	}()
	var reading sync.WaitGroup
	reading.Go(func() { _, _ = io.Copy(c.Stdout, stdout) }) // a writer knows of its own errors
	reading.Go(func() { _, _ = io.Copy(c.Stderr, stderr) })
	err = cmd.Wait()
	kill()
	defer time.AfterFunc(drainTime, func() { stdout.Close(); stderr.Close() }).Stop()
	reading.Wait()
	if cause := context.Cause(ctx); cause != nil {
		return cause
	}
	return err
}
