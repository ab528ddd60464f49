package machine_test

import (
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/machine"
)

func TestASlipInAShortVariableIsToldFromAnotherWord(t *testing.T) {
	for name, meant := range map[string]string{
		"WT_WYH": "WT_WHY", "WT_FROK": "WT_FORK", "WT_SEEDS": "WT_SEED", "WT_SEAD": "WT_SEED", "WT_KEY": "", "WT_PORT": "", "WT_TMP": "",
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv(name, "1")
			if err := machine.CheckVariables(); (err == nil) != (meant == "") || err != nil && !strings.Contains(err.Error(), meant) {
				t.Errorf("got %v, want a slip for %q", err, meant)
			}
		})
	}
}
