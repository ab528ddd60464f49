package runtimes

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
)

const (
	systemPromptVariable = "WT_SYSTEM_PROMPT_FILE"
	maxStepsVariable     = "WT_MAX_STEPS"
)

// usesVariable reports whether a command line names a variable, which is one way
// to show that it applies a setting.
func usesVariable(line, name string) bool {
	return regexp.MustCompile(`(\$\{?|%)` + name + `\b`).MatchString(line)
}

// A setting is one field of a Config, as text. The value is empty if it is not set.
type setting struct{ field, variable, value string }

func settingsOf(cfg windtunnel.Config) []setting {
	number := func(v *float64) string {
		if v == nil {
			return ""
		}
		return strconv.FormatFloat(*v, 'g', -1, 64)
	}
	count := func(n int) string {
		if n == 0 {
			return ""
		}
		return strconv.Itoa(n)
	}
	return []setting{
		{"Model", "WT_MODEL", cfg.Model},
		{"System", systemPromptVariable, cfg.System},
		{"Temperature", "WT_TEMPERATURE", number(cfg.Temperature)},
		{"TopP", "WT_TOP_P", number(cfg.TopP)},
		{"MaxTokens", "WT_MAX_TOKENS", count(cfg.MaxTokens)},
		{"ReasoningEffort", "WT_REASONING_EFFORT", cfg.ReasoningEffort},
		{"MaxSteps", maxStepsVariable, count(cfg.MaxSteps)},
	}
}

// in returns this setting's value in another Config.
func (s setting) in(cfg windtunnel.Config) string {
	all := settingsOf(cfg)
	return all[slices.IndexFunc(all, func(other setting) bool { return other.field == s.field })].value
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
func (a *commandAgent) applySettings(line string, cfg windtunnel.Config) (env []string, err error) {
	for _, s := range settingsOf(cfg) {
		named, value := usesVariable(line, s.variable), s.value
		if s.variable == systemPromptVariable && (named || value != "") {
			value = filepath.Join(a.scratch, "system.txt")
			err = errors.Join(err, os.WriteFile(value, []byte(s.value), 0o600))
		}
		if value == "" {
			continue
		}
		env = append(env, s.variable+"="+value)
		switch {
		case named:
		case a.asked == nil || s.variable == maxStepsVariable:
			err = errors.Join(err, s.unhonoured("no stand-in can see whether the agent reads it"))
		default:
			a.unnamed = append(a.unnamed, s)
		}
	}
	return env, errors.Join(err, checkSampling(cfg))
}

// checkSettings reports each setting that is neither used in the command line nor
// seen in any of the trial's requests to the model so far.
func (a *commandAgent) checkSettings() (err error) {
	for _, s := range a.unnamed {
		switch asked := a.asked(); {
		case len(asked) == 0:
			err = errors.Join(err, s.unhonoured("it sent the stand-in no request that would show the setting"))
		case !slices.ContainsFunc(asked, s.isAppliedBy):
			err = errors.Join(err, s.unhonoured(fmt.Sprintf("its request to the model has %s in place of %s", display.Quote(s.in(asked[0]), 100), display.Quote(s.value, 100))))
		}
	}
	return err
}
