package wttest

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// noRuntime is the value of WT_RUNTIME that asks for skips, even in CI.
const noRuntime = "none"

var (
	registryMu sync.Mutex
	registry   = map[string]func() (windtunnel.Runtime, error){
		"in_memory":        func() (windtunnel.Runtime, error) { return runtimes.InMemory(), nil },
		"openai":           func() (windtunnel.Runtime, error) { return runtimes.OpenAI(), nil },
		"openai_responses": func() (windtunnel.Runtime, error) { return runtimes.OpenAIResponses(), nil },
		"anthropic":        func() (windtunnel.Runtime, error) { return runtimes.Anthropic(), nil },
		"http_inject":      func() (windtunnel.Runtime, error) { return runtimes.HTTPInject(""), nil },
		"http_chat":        chatFromEnv,
		"command":          commandFromEnv,
	}
)

func commandFromEnv() (windtunnel.Runtime, error) {
	line := getenv("WT_COMMAND")
	if line == "" {
		return runtimes.Command(""), errors.New("WT_RUNTIME=command needs WT_COMMAND, the shell command that runs the agent")
	}
	return runtimes.Command(line), nil
}

func chatFromEnv() (windtunnel.Runtime, error) {
	chat := runtimes.HTTPChat(runtimes.Chat{})
	if getenv("WT_CHAT_URL") == "" && getenv("WT_SERVICE") == "" {
		return chat, errors.New("WT_RUNTIME=http_chat needs WT_CHAT_URL, the address of the agent's endpoint, or WT_SERVICE, the shell command that starts it")
	}
	return chat, nil
}

// Register makes WT_RUNTIME=name choose r. Call it from an init function or
// TestMain. It panics if the name is taken.
func Register(name string, r windtunnel.Runtime) {
	registryMu.Lock()
	defer registryMu.Unlock()
	if name == "" || r == nil {
		panic("wttest.Register needs a name and a runtime")
	}
	if name == noRuntime || registry[name] != nil {
		panic(fmt.Sprintf("wttest.Register: the name %q is taken", name))
	}
	registry[name] = func() (windtunnel.Runtime, error) { return r, nil }
}

func runtimeNames() string {
	registryMu.Lock()
	defer registryMu.Unlock()
	return strings.Join(slices.Sorted(maps.Keys(registry)), ", ")
}

// buildRuntime returns the runtime that WT_RUNTIME=name chooses. One that lacks
// a variable is returned beside the error, since what it declares is known all the same.
func buildRuntime(name string) (windtunnel.Runtime, error) {
	registryMu.Lock()
	build := registry[name]
	registryMu.Unlock()
	if build == nil {
		return nil, fmt.Errorf("WT_RUNTIME=%q names no runtime; choose one of %s, or add yours with wttest.Register", name, runtimeNames())
	}
	return build()
}

// chooseRuntime returns the agent under test and its name, or nil if there is none.
func chooseRuntime(o Options) (windtunnel.Runtime, string, error) {
	r, name := o.Runtime, getenv("WT_RUNTIME")
	if r == nil && name != "" && name != noRuntime {
		r, err := buildRuntime(name)
		return r, name, err
	}
	if r == nil {
		r = o.Fallback
	}
	return r, windtunnel.CapabilitiesOf(r).Name, nil
}
