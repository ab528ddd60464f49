package wttest

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/machine"
	"github.com/windtunnel/windtunnel/windtunnel"
)

func getenv(name string) string { return strings.TrimSpace(os.Getenv(name)) }

// getenvList returns a comma-separated variable's entries.
func getenvList(name string) []string {
	var entries []string
	for entry := range strings.SplitSeq(getenv(name), ",") {
		if entry = strings.TrimSpace(entry); entry != "" {
			entries = append(entries, entry)
		}
	}
	return entries
}

// An envReader gathers every bad value, so that one run shows them all.
type envReader struct{ errs []error }

// read parses a variable, if it is set. Want describes a good value.
func read[T any](e *envReader, name, want string, parse func(string) (T, bool)) (value T) {
	text := getenv(name)
	if text == "" {
		return value
	}
	parsed, ok := parse(text)
	if !ok {
		e.errs = append(e.errs, fmt.Errorf("%s=%q is not %s", name, text, want))
		return value
	}
	return parsed
}

func (e *envReader) count(name string) int {
	return read(e, name, "a whole number of 1 or more", func(s string) (int, bool) {
		n, err := strconv.Atoi(s)
		return n, err == nil && n >= 1
	})
}

func (e *envReader) flag(name string) bool {
	return read(e, name, "1 or 0", func(s string) (bool, bool) {
		v, err := strconv.ParseBool(s)
		return v, err == nil
	})
}

// settings are the options with the environment applied.
type settings struct {
	Options
	binaryParallel int     // WT_PARALLEL
	binaryBudget   int     // WT_TOKEN_BUDGET
	budgetUSD      float64 // WT_BUDGET_USD
	prices         windtunnel.Prices
	redo           string // the label in WT_REDO
	strict         bool
	seed           *uint64 // WT_SEED
	mcpAddr        string
	mcpHosts       []string
	selection      selection
}

func readSettings(o Options) (settings, error) {
	e := &envReader{errs: []error{machine.CheckVariables()}}
	if o.Trials < 0 || o.Parallel < 0 || o.Timeout < 0 || o.TokenBudget < 0 {
		e.errs = append(e.errs, errors.New("Options.Trials, Parallel, Timeout and TokenBudget must not be negative"))
	}
	set := settings{
		Options:        o.metered(),
		binaryParallel: e.count("WT_PARALLEL"),
		binaryBudget:   e.count("WT_TOKEN_BUDGET"),
		redo:           getenv("WT_REDO"),
		strict:         e.flag("WT_STRICT"),
		seed:           e.seed(),
		mcpHosts:       getenvList("WT_MCP_HOSTS"),
		selection:      readSelection(e),
	}
	e.fork() // findTarget reads it again, but a bad value is shown with the others
	set.prices, set.budgetUSD = e.money()
	if set.redo != "" && getenv("WT_RESCORE") != "" {
		e.errs = append(e.errs, errors.New("WT_REDO runs the agent, which WT_RESCORE rules out; set only one"))
	}
	set.Trials = cmp.Or(e.count("WT_TRIALS"), o.Trials)
	set.Parallel = cmp.Or(set.binaryParallel, o.Parallel)
	set.Intercept = e.flag("WT_INTERCEPT") || o.Intercept
	set.ModelMode = e.modelMode(o.ModelMode)
	set.Label = cmp.Or(getenv("WT_LABEL"), o.Label)
	set.Timeout = cmp.Or(read(e, "WT_TIMEOUT", "a duration such as 90s or 2m", func(s string) (time.Duration, bool) {
		d, err := time.ParseDuration(s)
		return d, err == nil && d > 0
	}), o.Timeout)
	set.mcpAddr = read(e, "WT_MCP_ADDR", "an address such as 127.0.0.1:8648", func(s string) (string, bool) {
		host, port, err := net.SplitHostPort(s)
		_, portErr := strconv.ParseUint(port, 10, 16)
		return net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port), err == nil && portErr == nil
	})

	set.Config.Model = cmp.Or(o.Config.Model, getenv("WT_MODEL"))
	set.Config.Temperature = cmp.Or(o.Config.Temperature, read(e, "WT_TEMPERATURE", "a number of 0 or more", func(s string) (*float64, bool) {
		v, err := strconv.ParseFloat(s, 64)
		return &v, err == nil && v >= 0 && !math.IsInf(v, 0)
	}))
	set.Config.ReasoningEffort = cmp.Or(o.Config.ReasoningEffort, read(e, "WT_REASONING_EFFORT", "one word, such as none, low, medium or high", func(s string) (string, bool) {
		return s, !strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && r != '-' && r != '_' })
	}))
	if path := getenv("WT_SYSTEM_PROMPT_FILE"); path != "" {
		prompt, err := readPrompt(path)
		if err != nil {
			e.errs = append(e.errs, fmt.Errorf("WT_SYSTEM_PROMPT_FILE: %w", err))
		}
		set.Config.System = cmp.Or(o.Config.System, prompt)
	}
	return set, errors.Join(e.errs...)
}

func (set settings) fixedPort() bool {
	return set.mcpAddr != "" && !strings.HasSuffix(set.mcpAddr, ":0")
}

// readPrompt reads a file named from the package's folder, or else from the module's root.
func readPrompt(path string) (string, error) {
	path = disk.HereOrInModule(path)
	text, err := disk.ReadText(path)
	if text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")); err == nil && text == "" {
		err = fmt.Errorf("%s is empty", path)
	}
	return text, err
}
