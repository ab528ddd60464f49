package mockmcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/schema"
	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/internal/universe"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// Freeze writes a trial's tools and witnessed calls to path, as a universe for
// [Recorded] to serve. It replaces the file. Calls that were rejected, perturbed
// or answered by a miss policy are left out, since no tool gave those results.
// Whatever looks like a credential or matches a pattern is masked.
func Freeze(path string, trace *windtunnel.Trace, redact ...*regexp.Regexp) error {
	if trace == nil {
		return errors.New("there is no trace to freeze")
	}
	u, _ := universe.FromTrace(trace, &secret.Masker{Patterns: redact})
	return u.Save(path)
}

// Recorded serves the tools of a *.universe.json file, which "wtgen import" and
// [Freeze] write. A call takes the first recording with equal arguments, else
// the first that agrees on the tool's arg_keys. Any other call is a miss: the
// file's miss policy answers it, and the trace keeps it as a divergence. A miss
// that is answered with an error satisfies no MustCall.
//
// The file is read once, when it is first needed. The server is named after it,
// up to the first dot, unless [WithName] is given.
func Recorded(path string, opts ...Option) windtunnel.ToolServer {
	o, optionErr := newOptions("Recorded", opts)
	stem, _, _ := strings.Cut(filepath.Base(path), ".")
	path, pathErr := filepath.Abs(path) // a test may change its folder later
	load := sync.OnceValues(func() (*recordedServer, error) {
		if err := errors.Join(optionErr, pathErr); err != nil {
			return nil, err
		}
		return loadRecorded(path, o)
	})
	return windtunnel.NewToolServer(cmp.Or(o.name, stem, "recorded"), func(context.Context) (windtunnel.Toolset, error) {
		s, err := load()
		if err != nil {
			return windtunnel.Toolset{}, err
		}
		return windtunnel.Toolset{Tools: s.tools, Instructions: s.instructions, Check: s.check, Call: playback{s, s.index.Replay()}.call}, nil
	})
}

// WithName names a [Recorded] server.
func WithName(name string) Option {
	return func(o *options) { o.name, o.only["WithName"] = name, "Recorded" }
}

// WithSynthesizer answers the misses of a [Recorded] server whose policy is
// "synthesize". Its result and its error reach the agent as those of a [Tool]
// do. Trials that run at once share it.
func WithSynthesizer(f func(ctx context.Context, tool string, args json.RawMessage) (any, error)) Option {
	return func(o *options) { o.synthesize, o.only["WithSynthesizer"] = f, "Recorded" }
}

// A recordedServer is what all trials of a recorded server share.
type recordedServer struct {
	options
	instructions string
	recordings   []universe.Recording
	index        *universe.Index
	tools        []windtunnel.Tool
	checkSchema  func(string, json.RawMessage) error
}

func loadRecorded(path string, o options) (*recordedServer, error) {
	u, err := universe.Load(path)
	if err != nil {
		return nil, err
	}
	s := &recordedServer{options: o, instructions: u.Instructions, recordings: u.Recordings, index: universe.NewIndex(u)}
	var checked []windtunnel.Tool
	for _, t := range u.Tools {
		tool := windtunnel.Tool{
			Name: t.Name, Description: t.Description, Effect: t.Effect, Idempotent: t.Idempotent,
			InputSchema: schema.Portable(t.InputSchema), ResultSchema: exactjson.AppendCompact(nil, t.ResultSchema),
		}
		if s.tools = append(s.tools, tool); !t.Inferred {
			checked = append(checked, tool)
		}
	}
	s.checkSchema, _ = argumentCheck(checked) // a schema from production may use features that our validator lacks
	return s, o.apply(s.tools)
}

// check lets a recorded call through whatever the schema says, since the real
// tool answered it.
func (s *recordedServer) check(tool string, args json.RawMessage) error {
	err := s.checkSchema(tool, args)
	if _, defined := s.index.Tool(tool); err != nil && defined && s.index.Has(tool, args) {
		return nil
	}
	return err
}

// A playback is one trial's copy of a recorded server.
type playback struct {
	*recordedServer
	replay *universe.Replay
}

func (p playback) call(ctx context.Context, name string, args json.RawMessage) (windtunnel.ToolResult, error) {
	tool, ok := p.index.Tool(name)
	if !ok {
		return windtunnel.ToolResult{}, fmt.Errorf("there is no tool %q", name)
	}
	if i, ok := p.replay.Match(name, args); ok {
		return p.recording(i), nil
	}
	divergence := &windtunnel.Divergence{Policy: string(tool.OnMiss)}
	result, err := p.miss(ctx, tool, args, divergence)
	result.Divergence, result.Rejected = divergence, result.IsError
	return result, err
}

func (p playback) recording(i int) windtunnel.ToolResult {
	r := p.recordings[i]
	return windtunnel.ToolResult{Value: exactjson.AppendCompact(nil, r.Result), IsError: r.Failed()}
}

func (p playback) miss(ctx context.Context, tool universe.Tool, args json.RawMessage, d *windtunnel.Divergence) (windtunnel.ToolResult, error) {
	switch tool.OnMiss {
	case universe.Empty:
		return windtunnel.ToolResult{Value: tool.EmptyResult()}, nil
	case universe.Synthesize:
		return p.synthesized(ctx, tool.Name, args)
	case universe.Nearest:
		if i, ok := p.replay.Nearest(tool.Name, args); ok {
			d.Matched = &i
			return p.recording(i), nil
		}
	case universe.FailCall:
	}
	value := fmt.Appendf(nil, `{"error":"no_recorded_result","tool":%s,"args":%s}`, exactjson.String(tool.Name), exactjson.AppendCompact(nil, args))
	return windtunnel.ToolResult{Value: value, IsError: true}, nil
}

func (p playback) synthesized(ctx context.Context, tool string, args json.RawMessage) (windtunnel.ToolResult, error) {
	if p.synthesize == nil {
		return windtunnel.ToolResult{}, errors.New(`the call has no recording, and the miss policy "synthesize" has no function; give one with mockmcp.WithSynthesizer`)
	}
	out, err := p.synthesize(ctx, tool, args)
	if err != nil {
		return toolError(err), nil
	}
	value, err := exactjson.Marshal(out)
	if err != nil {
		return windtunnel.ToolResult{}, fmt.Errorf("encoding the synthesized result: %w", err)
	}
	return windtunnel.ToolResult{Value: value, IsError: universe.Recording{Result: value}.Failed()}, nil
}
