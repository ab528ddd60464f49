package version

import (
	"runtime/debug"
	"testing"
)

func TestVersionOfThisModule(t *testing.T) {
	dependency := func(m debug.Module) *debug.BuildInfo {
		return &debug.BuildInfo{Main: debug.Module{Path: "user.example/app", Version: "v9.9.9"}, Deps: []*debug.Module{&m}}
	}
	for _, tt := range []struct {
		name string
		info *debug.BuildInfo
		want string
	}{
		{"a release is its own", &debug.BuildInfo{Main: debug.Module{Path: module, Version: "v1.2.3"}}, "1.2.3"},
		{"a user's version is not ours", dependency(debug.Module{Path: module, Version: "v0.4.0"}), "0.4.0"},
		{"a replacement by a clone has none", dependency(debug.Module{Path: module, Version: "v0.4.0", Replace: &debug.Module{Version: "(devel)"}}), fallback},
		{"nor has a commit before any release", dependency(debug.Module{Path: module, Version: "v0.0.0-20270101000000-abcdef123456"}), fallback},
		{"nor a program without build information", nil, fallback},
	} {
		if got := from(tt.info); got != tt.want {
			t.Errorf("%s: got %s, want %s", tt.name, got, tt.want)
		}
	}
}
