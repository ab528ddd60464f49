package runtimes

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/machine"
	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// maxCommandOutput is the most that a command may write to each stream in one turn.
const maxCommandOutput = 16 << 20

// Command returns a runtime, named "command", that has the shell run line once
// for each user turn, in a work folder that is fresh for each trial, and has the scenario's Files. The turn
// arrives on stdin, and stdout is the answer. The environment has:
//
//	WT_MCP_URL           one MCP endpoint with all of the scenario's tools
//	WT_MCP_CONFIG        a file in the mcpServers shape, with the address of each server
//	WT_MCP_STDIO_CONFIG  the same with a command for each, for a client that has only stdio
//	WT_HTTP_URL          the base address of the tools that have a route
//	WT_SESSION_ID        the conversation's id
//	WT_MESSAGES          a JSON file with the conversation, this turn included
//
// OPENAI_BASE_URL and ANTHROPIC_BASE_URL lead to the stand-in, if there is one.
// A setting in the Config arrives in a variable such as WT_MODEL. Unless line
// uses that, the stand-in must see the setting in a request to the model, or the
// trial is INVALID. Relative paths in line are taken from the package's folder,
// or else from the module's root.
//
// When a turn ends, however it ends, so does every process that it started. An
// exit status other than 0 is the agent's failure if it had reached the tools or
// heard from the model, and otherwise makes the trial INVALID. More than 16 MiB
// on stdout or on stderr in one turn is the agent's failure.
func Command(line string, opts ...Option) windtunnel.Runtime {
	return newCommand(program{line: line}, opts)
}

// CommandArgs is like [Command] for a program and its arguments, which no shell
// reads. In an argument, only a variable of Wind Tunnel such as $WT_MCP_CONFIG is replaced by its value.
func CommandArgs(args []string, opts ...Option) windtunnel.Runtime {
	return newCommand(program{args: slices.Clone(args)}, opts)
}

func newCommand(p program, opts []Option) windtunnel.Runtime {
	secret.RegisterCommand(p.String())
	caps := windtunnel.Capabilities{Name: "command", StandIn: true, Files: true, OwnPrompt: !usesVariable(p.String(), systemPromptVariable)}
	return commandRuntime{declare(caps, opts), p}
}

type commandRuntime struct {
	declaration
	program program
}

func (r commandRuntime) Provision(ctx context.Context, setup windtunnel.Setup) (windtunnel.Agent, error) {
	if r.service != "" {
		return nil, errServiceOption
	}
	l, err := newLaunch(r.program, setup)
	if err != nil {
		return nil, err
	}
	a := &commandAgent{launch: l, reset: r.reset}
	a.open, a.markClosed = context.WithCancelCause(ctx)
	return a, nil
}

type commandAgent struct {
	*launch
	reset      func(context.Context) error
	open       context.Context // ends when the agent is closed
	markClosed context.CancelCauseFunc

	mu   sync.Mutex // held while a turn runs
	work string     // empty until a trial's first turn
}

func (a *commandAgent) Reset(ctx context.Context) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.work != a.setup.WorkDir {
		_ = disk.RemoveFolder(a.work) // the next one has another name, so what is left cannot leak
	}
	a.work = ""
	return a.reset(ctx)
}

func (a *commandAgent) Close() error {
	a.markClosed(errAgentClosed)
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.remove()
}

func (a *commandAgent) Send(ctx context.Context, request windtunnel.Request) (windtunnel.Reply, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if err := context.Cause(a.open); err != nil {
		return windtunnel.Reply{}, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer context.AfterFunc(a.open, func() { stop(context.Cause(a.open)) })()

	cmd, err := a.turn(request)
	if err != nil {
		return windtunnel.Reply{}, err
	}
	stdout, stderr := &boundedOutput{name: "stdout", stop: stop}, &boundedOutput{name: "stderr", stop: stop}
	cmd.Stdout, cmd.Stderr = stdout, stderr
	err = cmd.Run(ctx)
	if tooMuch, ok := errors.AsType[outputLimitError](err); ok {
		return windtunnel.Reply{Failure: tooMuch.Error() + stderr.ending()}, nil
	}
	reply := windtunnel.Reply{Text: strings.TrimSpace(stdout.text())}
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil:
		return reply, a.checkSettings()
	case ctx.Err() != nil:
		return reply, fmt.Errorf("the command was killed: %w%s", err, stderr.ending())
	case !exited:
		return reply, err
	case isUnderway(a.setup):
		reply.Failure = fmt.Sprintf("its command ended with %v%s", exit, stderr.ending())
		return reply, nil
	}
	return reply, fmt.Errorf("the command ended with %w before it reached the tools or heard from the model%s", exit, stderr.ending())
}

// turn writes what the command is to read, and returns it ready to run.
func (a *commandAgent) turn(request windtunnel.Request) (cmd machine.Command, err error) {
	text, err := newestTurn(request)
	if err == nil && a.work == "" {
		a.work, err = a.newWorkDir()
	}
	if err != nil {
		return cmd, err
	}
	messages := filepath.Join(a.scratch, "messages.json")
	cmd = a.command(a.work, "WT_SESSION_ID="+request.Session, "WT_MESSAGES="+messages)
	cmd.Stdin = text
	return cmd, writeJSONFile(messages, chatMessages(request.Messages))
}

func newestTurn(request windtunnel.Request) (string, error) {
	if len(request.Messages) == 0 {
		return "", errors.New("the request has no message")
	}
	return request.Messages[len(request.Messages)-1].Content, nil
}

// An outputLimitError names the stream that went past its limit.
type outputLimitError string

func (e outputLimitError) Error() string {
	return fmt.Sprintf("its %s went past the limit of %d MiB", string(e), maxCommandOutput>>20)
}

// A boundedOutput keeps a stream, and stops the turn if the stream goes past its limit.
type boundedOutput struct {
	name string
	stop context.CancelCauseFunc
	kept strings.Builder
}

func (o *boundedOutput) Write(p []byte) (int, error) {
	if o.kept.Len()+len(p) > maxCommandOutput {
		o.stop(outputLimitError(o.name))
		return 0, outputLimitError(o.name)
	}
	return o.kept.Write(p)
}

func (o *boundedOutput) text() string { return strings.ToValidUTF8(o.kept.String(), "\uFFFD") }

func (o *boundedOutput) ending() string { return machine.EndingOf(o.name, o.kept.String()) }
