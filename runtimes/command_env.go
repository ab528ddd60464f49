package runtimes

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/runtimes/internal/bridge"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// providerKeys are the variables in which agents look for a model provider's key.
var providerKeys = []string{
	"ANTHROPIC_AUTH_TOKEN", "AWS_BEARER_TOKEN_BEDROCK", "AZURE_API_KEY", "AZURE_OPENAI_API_KEY", "CEREBRAS_API_KEY",
	"CLAUDE_CODE_OAUTH_TOKEN", "CODEX_API_KEY", "COHERE_API_KEY", "CO_API_KEY", "DEEPSEEK_API_KEY", "FIREWORKS_API_KEY",
	"GEMINI_API_KEY", "GOOGLE_API_KEY", "GROQ_API_KEY", "MISTRAL_API_KEY", "OPENAI_ADMIN_KEY", "OPENROUTER_API_KEY",
	"TOGETHER_API_KEY", "XAI_API_KEY",
}

// modelEnv points the agent at the stand-in. Where no provider is to be reached
// it takes the real keys away, so an agent that goes around cannot spend them.
func modelEnv(m windtunnel.ModelEndpoint) []string {
	if m == (windtunnel.ModelEndpoint{}) {
		return nil
	}
	env := []string{
		wire.OpenAI.URLVariable + "=" + m.OpenAIBaseURL, "OPENAI_API_BASE=" + m.OpenAIBaseURL,
		wire.Anthropic.URLVariable + "=" + m.AnthropicBaseURL,
	}
	if m.APIKey == "" {
		return env
	}
	for _, name := range providerKeys {
		if os.Getenv(name) != "" {
			env = append(env, name+"="+m.APIKey)
		}
	}
	return append(env, wire.OpenAI.KeyVariable+"="+m.APIKey, wire.Anthropic.KeyVariable+"="+m.APIKey)
}

// proxyEnv keeps the agent's requests to the mocks away from a proxy.
func proxyEnv() []string {
	direct := cmp.Or(os.Getenv("no_proxy"), os.Getenv("NO_PROXY"))
	if direct != "*" {
		direct = strings.TrimPrefix(direct+",127.0.0.1,localhost", ",")
	}
	return []string{"NO_PROXY=" + direct, "no_proxy=" + direct}
}

// toolsEnv returns the variables that lead to the tools, and writes the files that they name into a folder.
func toolsEnv(setup windtunnel.Setup, dir string) (env []string, err error) {
	overHTTP, overStdio := map[string]any{}, map[string]any{}
	for _, e := range setup.Tools {
		overHTTP[e.Name] = map[string]string{"type": "http", "url": e.URL}
		if overStdio[e.Name], err = bridge.To(e.URL); err != nil {
			return nil, err
		}
	}
	config, stdioConfig := filepath.Join(dir, "mcp.json"), filepath.Join(dir, "mcp-stdio.json")
	env = []string{"WT_MCP_URL=" + setup.AllTools.URL, "WT_HTTP_URL=" + setup.HTTPURL, "WT_MCP_CONFIG=" + config, "WT_MCP_STDIO_CONFIG=" + stdioConfig}
	return env, errors.Join(writeJSONFile(config, map[string]any{"mcpServers": overHTTP}), writeJSONFile(stdioConfig, map[string]any{"mcpServers": overStdio}))
}

// chatMessages is the file that WT_MESSAGES names, in the shape of Chat Completions.
func chatMessages(messages []windtunnel.Message) any {
	list := make([]map[string]any, len(messages))
	for i, m := range messages {
		list[i] = map[string]any{"role": m.Role, "content": m.Content}
		if m.ToolCallID != "" {
			list[i]["tool_call_id"] = m.ToolCallID
		}
		var calls []any
		for _, call := range m.ToolCalls {
			function := map[string]string{"name": call.Name, "arguments": string(wire.Arguments(call.Args))}
			calls = append(calls, map[string]any{"id": call.ID, "type": "function", "function": function})
		}
		if calls != nil {
			list[i]["tool_calls"] = calls
		}
	}
	return list
}

func writeJSONFile(path string, v any) error {
	data, err := exactjson.Marshal(v)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

const (
	systemPromptVariable = "WT_SYSTEM_PROMPT_FILE"
	maxStepsVariable     = "WT_MAX_STEPS"
)

// usesVariable reports whether a command line names a variable, which is one way
// to show that it applies a setting.
func usesVariable(line, name string) bool {
	return regexp.MustCompile(`(\$\{?|%)` + name + `\b`).MatchString(line)
}

// isAppliedBy reports whether a request to the model has this setting.
func (s setting) isAppliedBy(asked windtunnel.Config) bool {
	got := s.in(asked)
	switch {
	case s.variable == systemPromptVariable: // an agent may add to it
		return strings.Contains(got, strings.TrimSpace(s.value))
	case s.field == "Model" && got != "": // a framework takes off the provider: openai:small, openai/small
		return got == s.value || strings.HasSuffix(s.value, ":"+got) || strings.HasSuffix(s.value, "/"+got)
	}
	return got == s.value
}

func (s setting) unhonoured(why string) error {
	return fmt.Errorf(`the command does not use $%[1]s, and %[3]s, so Config.%[2]s (%[1]s) may have been ignored; pass it on in the command line, as in SETTING="$%[1]s" ./agent, or leave it unset`, s.variable, s.field, why)
}

// applySettings returns the variables that carry the agent's settings, or an
// error for a setting if there is no way to check that the agent applies it.
func (l *launch) applySettings() (env []string, err error) {
	cfg := l.setup.Config
	for _, s := range settingsOf(cfg) {
		named, value := usesVariable(l.String(), s.variable), s.value
		if s.variable == systemPromptVariable && (named || value != "") {
			value = filepath.Join(l.scratch, "system.txt")
			err = errors.Join(err, os.WriteFile(value, []byte(s.value), 0o600))
		}
		if value == "" {
			continue
		}
		env = append(env, s.variable+"="+value)
		switch {
		case named, s.variable == maxStepsVariable && l.setup.Intercept:
		case l.setup.Asked == nil || s.variable == maxStepsVariable:
			err = errors.Join(err, s.unhonoured("no stand-in can see whether the agent reads it"))
		default:
			l.unnamed = append(l.unnamed, s)
		}
	}
	return env, errors.Join(err, checkSampling(cfg))
}

// checkSettings reports each setting that is neither used in the command line nor
// seen in any of the trial's requests to the model so far.
func (l *launch) checkSettings() (err error) {
	for _, s := range l.unnamed {
		switch asked := l.setup.Asked(); {
		case len(asked) == 0:
			err = errors.Join(err, s.unhonoured("it sent the stand-in no request that would show the setting"))
		case !slices.ContainsFunc(asked, s.isAppliedBy):
			err = errors.Join(err, s.unhonoured(fmt.Sprintf("its request to the model has %s in place of %s", display.Quote(s.in(asked[0]), 100), display.Quote(s.value, 100))))
		}
	}
	return err
}
