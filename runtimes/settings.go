package runtimes

import (
	"fmt"
	"math"
	"strings"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// refuseModelSettings is for runtimes that do not choose or tune their model.
func refuseModelSettings(cfg windtunnel.Config, reason, remedy string) error {
	var set []string
	if cfg.Model != "" {
		set = append(set, "Config.Model (WT_MODEL)")
	}
	if cfg.Temperature != nil {
		set = append(set, "Config.Temperature (WT_TEMPERATURE)")
	}
	if cfg.TopP != nil {
		set = append(set, "Config.TopP")
	}
	if cfg.MaxTokens != 0 {
		set = append(set, "Config.MaxTokens")
	}
	if cfg.ReasoningEffort != "" {
		set = append(set, "Config.ReasoningEffort (WT_REASONING_EFFORT)")
	}
	if len(set) == 0 {
		return nil
	}
	return fmt.Errorf("%s, so it cannot honour %s; leave that unset, or %s", reason, strings.Join(set, " or "), remedy)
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
