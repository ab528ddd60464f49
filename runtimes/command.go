package runtimes

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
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

const (
	// maxCommandOutput is the most that a command may write to each stream in one turn.
	maxCommandOutput = 16 << 20
	// stderrShown is how much of the end of stderr a failure shows.
	stderrShown = 2000
)

// Command returns a runtime, named "command", that has the shell run line once
// for each user turn, in a work folder that is fresh for each trial. The turn
// arrives on stdin, and stdout is the answer. The environment has:
//
//	WT_MCP_URL     one MCP endpoint with all of the scenario's tools
//	WT_MCP_CONFIG  a file in the mcpServers shape, with an entry for each server
//	WT_SESSION_ID  the conversation's id
//	WT_MESSAGES    a JSON file with the conversation, this turn included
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
	secret.RegisterCommand(line)
	caps := windtunnel.Capabilities{Name: "command", StandIn: true, OwnPrompt: !usesVariable(line, systemPromptVariable)}
	return commandRuntime{declare(caps, opts), line}
}

type commandRuntime struct {
	declaration
	line string
}

func (r commandRuntime) Provision(ctx context.Context, setup windtunnel.Setup) (windtunnel.Agent, error) {
	if strings.TrimSpace(r.line) == "" {
		return nil, errors.New("the command is empty")
	}
	scratch, err := os.MkdirTemp("", "windtunnel-agent-")
	if err != nil {
		return nil, err
	}
	a := &commandAgent{scratch: scratch, underway: setup.Underway, asked: setup.Asked, reset: r.reset}
	a.open, a.markClosed = context.WithCancelCause(ctx)
	if err := a.configure(r.line, setup); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

type commandAgent struct {
	line       string
	env        []string
	scratch    string // holds the work folder, and the files that the environment names
	underway   func() bool
	asked      func() []windtunnel.Config
	unnamed    []setting // the settings that line does not use, which the agent must read itself
	reset      func(context.Context) error
	open       context.Context // ends when the agent is closed
	markClosed context.CancelCauseFunc

	mu   sync.Mutex // held while a turn runs
	work string     // empty until a trial's first turn
}

func (a *commandAgent) configure(line string, setup windtunnel.Setup) error {
	settings, err := a.applySettings(line, setup.Config)
	if err != nil {
		return err
	}
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	root, config := disk.ModuleRoot(), filepath.Join(a.scratch, "mcp.json")
	a.env = slices.Concat(os.Environ(), settings, modelEnv(setup.Model), proxyEnv(), []string{
		"WT_MCP_URL=" + setup.AllTools.URL, "WT_MCP_CONFIG=" + config, "WT_PACKAGE_DIR=" + here, "WT_MODULE_DIR=" + root,
	})
	paths := anchorer{shellSyntax: systemShell(), bases: []string{here, root}, scratch: a.scratch}
	if a.line = paths.anchor(line); len(paths.pythonPath) > 0 {
		pythonPath := slices.Concat(paths.pythonPath, filepath.SplitList(os.Getenv("PYTHONPATH")))
		a.env = append(a.env, "PYTHONPATH="+strings.Join(pythonPath, string(filepath.ListSeparator)))
	}
	return errors.Join(paths.err, writeJSONFile(config, mcpConfig(setup.Tools)))
}

func (a *commandAgent) Reset(ctx context.Context) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	_ = removeFolder(a.work) // the next one has another name, so what is left cannot leak
	a.work = ""
	return a.reset(ctx)
}

func (a *commandAgent) Close() error {
	a.markClosed(errAgentClosed)
	a.mu.Lock()
	defer a.mu.Unlock()
	return removeFolder(a.scratch)
}

// removeFolder also removes what an agent made read-only, as package caches do.
func removeFolder(dir string) error {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // RemoveAll reports what stays in the way
		}
		return nil
	})
	return os.RemoveAll(dir)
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
	case a.underway != nil && a.underway():
		reply.Failure = fmt.Sprintf("its command ended with %v%s", exit, stderr.ending())
		return reply, nil
	}
	return reply, fmt.Errorf("the command ended with %w before it reached the tools or heard from the model%s", exit, stderr.ending())
}

// turn writes what the command is to read, and returns it ready to run.
func (a *commandAgent) turn(request windtunnel.Request) (cmd machine.Command, err error) {
	text, err := newestTurn(request)
	if err == nil && a.work == "" {
		a.work, err = os.MkdirTemp(a.scratch, "work-")
	}
	if err != nil {
		return cmd, err
	}
	messages := filepath.Join(a.scratch, "messages.json")
	env := slices.Concat(a.env, []string{"PWD=" + a.work, "WT_WORK_DIR=" + a.work, "WT_SESSION_ID=" + request.Session, "WT_MESSAGES=" + messages})
	return machine.Command{Line: a.line, Dir: a.work, Env: env, Stdin: text}, writeJSONFile(messages, chatMessages(request.Messages))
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

// ending returns the end of the stream, to be added to a message. It starts on
// a new line, because a summary shows only a message's first line.
func (o *boundedOutput) ending() string {
	text := strings.TrimSpace(secret.Mask(o.text()))
	if text == "" {
		return "; " + o.name + " is empty"
	}
	if len(text) > stderrShown {
		text = "…" + strings.ToValidUTF8(text[len(text)-stderrShown:], "")
	}
	return "\n" + o.name + " ends:\n" + text
}
