// Package version tells which release of Wind Tunnel is running.
package version

import (
	"runtime/debug"
	"strings"
)

const (
	module = "github.com/windtunnel/windtunnel"
	// fallback is the version of a build from a clone.
	fallback = "0.1.0"
)

// String returns the version of this module in the running program, without a
// leading "v".
func String() string {
	info, _ := debug.ReadBuildInfo()
	return from(info)
}

func from(info *debug.BuildInfo) string {
	if info == nil {
		return fallback
	}
	for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
		if m.Path != module {
			continue
		}
		if m.Replace != nil {
			m = m.Replace
		}
		// v0.0.0 is what Go makes up for a commit that follows no release.
		if v, ok := strings.CutPrefix(m.Version, "v"); ok && !strings.HasPrefix(v, "0.0.0") {
			return v
		}
	}
	return fallback
}
