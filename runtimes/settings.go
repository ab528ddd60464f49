package runtimes

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// A setting is one field of a Config, as text. The value is empty if it is not set.
type setting struct {
	field    string
	variable string // in which a command is given it
	value    string
}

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

// refuseModelSettings is for runtimes that do not choose or tune their model.
func refuseModelSettings(cfg windtunnel.Config, reason, remedy string) error {
	var set []string
	for _, s := range settingsOf(cfg) {
		switch {
		case s.value == "", s.field == "System", s.field == "MaxSteps": // those two are the agent's, not the model's
		case s.field == "TopP", s.field == "MaxTokens": // no variable sets these in a test
			set = append(set, "Config."+s.field)
		default:
			set = append(set, "Config."+s.field+" ("+s.variable+")")
		}
	}
	if len(set) == 0 {
		return nil
	}
	return fmt.Errorf("%s, so it cannot honour %s; leave that unset, or %s", reason, strings.Join(set, " or "), remedy)
}

// refuseSettings is for an agent that is given none at all.
func refuseSettings(cfg windtunnel.Config, reason string) error {
	const remedy = "set it in the agent"
	err := refuseModelSettings(cfg, reason, remedy)
	if cfg.System != "" || cfg.MaxSteps != 0 {
		err = errors.Join(err, fmt.Errorf("%s, so it cannot honour Config.System (WT_SYSTEM_PROMPT_FILE) or Config.MaxSteps; leave those unset, and %s", reason, remedy))
	}
	return err
}

// checkSampling refuses values that no provider takes. Upper limits on the
// temperature differ between servers, and are left to them.
func checkSampling(cfg windtunnel.Config) error {
	within := func(v *float64, limit float64) bool { return v == nil || *v >= 0 && *v <= limit }
	switch {
	case !within(cfg.Temperature, math.MaxFloat64):
		return fmt.Errorf("Config.Temperature (WT_TEMPERATURE) is %v, and must be 0 or more", *cfg.Temperature)
	case !within(cfg.TopP, 1):
		return fmt.Errorf("Config.TopP is %v, and must be from 0 to 1", *cfg.TopP)
	case cfg.MaxTokens < 0:
		return fmt.Errorf("Config.MaxTokens is %d, and must not be negative", cfg.MaxTokens)
	}
	return nil
}
