package scorers

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// ToolOffered requires that one of the scenario's servers offers a tool.
func ToolOffered(tool string) windtunnel.Precondition {
	return windtunnel.NewPrecondition(fmt.Sprintf("tool %q is offered", tool), func(_ context.Context, w windtunnel.World) error {
		var names []string
		for _, offered := range w.Tools {
			names = append(names, offered.Name)
		}
		if !slices.Contains(names, tool) {
			return fmt.Errorf("the servers offer [%s]", listed(names, ", "))
		}
		return nil
	})
}

// FileExists requires a file or folder. Under go test, a relative path starts
// at the package's folder.
func FileExists(path string) windtunnel.Precondition {
	return windtunnel.NewPrecondition(fmt.Sprintf("file %q exists", path), func(context.Context, windtunnel.World) error {
		_, err := os.Stat(path)
		return err
	})
}

// ProbePresent requires that the scenario has a probe that captures state. It
// suits a scenario that is shared, and gets its probe from whoever runs it.
func ProbePresent() windtunnel.Precondition {
	return windtunnel.NewPrecondition("a probe is present", func(_ context.Context, w windtunnel.World) error {
		if w.Probe.Capture == nil {
			return errors.New("set Scenario.Probe, with a Capture function")
		}
		return nil
	})
}
