package machine

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Variables are the environment variables that Wind Tunnel reads, and then those that it sets for an agent.
var Variables = strings.Fields(`
	WT_RUNTIME WT_MODEL WT_TEMPERATURE WT_REASONING_EFFORT WT_SYSTEM_PROMPT_FILE WT_TRIALS WT_PARALLEL WT_TIMEOUT WT_LABEL
	WT_SCENARIO WT_TAG WT_PACK WT_OWNER WT_SHARD WT_STRICT WT_TOKEN_BUDGET WT_MODEL_MODE WT_RESCORE WT_RESCORE_WRITE WT_RUNS_DIR
	WT_PRICES WT_BUDGET_USD WT_REDO WT_INTERCEPT WT_SEED WT_FORK WT_WHY
	WT_COMMAND WT_INJECT_URL WT_INJECT_TIMEOUT_S WT_MCP_ADDR WT_MCP_HOSTS
	WT_SERVICE WT_CHAT_URL WT_CHAT_FORMAT WT_CHAT_STREAM WT_CHAT_MODEL WT_CHAT_HEADERS

	WT_HTTP_URL WT_MCP_STDIO_CONFIG WT_STDIO_BRIDGE
	WT_MCP_URL WT_MCP_CONFIG WT_SESSION_ID WT_MESSAGES WT_WORK_DIR WT_PACKAGE_DIR WT_MODULE_DIR WT_TOP_P WT_MAX_TOKENS WT_MAX_STEPS`)

// CheckVariables returns an error for each variable with our prefix that is within
// two edits of one of ours, since it would be ignored in silence. Others are left
// alone: Windows Terminal has variables with the same prefix.
func CheckVariables() error {
	var errs []error
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		upper := strings.ToUpper(name)
		// Windows finds a variable in any case.
		known := slices.Contains(Variables, upper) && os.Getenv(upper) == value
		if known || !strings.HasPrefix(upper, "WT_") || strings.TrimSpace(value) == "" {
			continue
		}
		edits := func(ours string) int { return levenshtein.ComputeDistance(upper, ours) }
		if meant := slices.MinFunc(Variables, func(a, b string) int { return edits(a) - edits(b) }); edits(meant) <= 2 && !isOtherWord(upper, meant, edits(meant)) {
			errs = append(errs, fmt.Errorf("%s is no variable of Wind Tunnel; did you mean %s?", name, meant))
		}
	}
	return errors.Join(errs...)
}

// isOtherWord reports whether a name is a short word of its own, as KEY is beside WHY:
// half or more of its letters are others, and not just swapped.
func isOtherWord(name, ours string, edits int) bool {
	letters := func(s string) []rune { return slices.Sorted(slices.Values([]rune(s))) }
	return edits == 2 && len(name) == len(ours) && len(name) <= len("WT_FORK") && !slices.Equal(letters(name), letters(ours))
}
