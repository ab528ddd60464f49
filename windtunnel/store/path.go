package store

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/windtunnel"
)

const (
	scoreSuffix = ".score.json"
	unknown     = "unknown"
	startLayout = "20060102T150405.000000Z" // a file's name leaves the dot out
)

func (f *Folder) tracePath(t *windtunnel.Trace) string {
	return f.path(t.Started, t.RunID, ".json", t.Scenario, t.Agent, t.Label, t.Config.Model, t.Quant)
}

func (f *Folder) notePath(b windtunnel.Batch) string {
	return f.path(b.Started, b.ID, disk.BatchNoteSuffix, b.Scenario.Name, b.Agent, b.Label, b.Model, "")
}

func (f *Folder) path(start time.Time, id, suffix string, folders ...string) string {
	parts := []string{f.dir}
	for _, name := range folders {
		if name = disk.SafeName(cmp.Or(name, unknown)); strings.EqualFold(name, disk.SelfTestFolder) {
			name += "_"
		}
		parts = append(parts, name)
	}
	stem := start.UTC().Format(startLayout) + "_" + shortID(id)
	return filepath.Join(append(parts, strings.ReplaceAll(stem, ".", "")+suffix)...)
}

func shortID(id string) string { return disk.SafeName(id[:min(8, len(id))]) }

func scorePath(tracePath string) string { return strings.TrimSuffix(tracePath, ".json") + scoreSuffix }
