package wttest

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/wttest/internal/sweep"
)

// A selection is the scenarios that the environment asks for.
type selection struct {
	filters []filter
	shard   shard
}

type filter struct {
	variable string
	globs    []string
	values   func(windtunnel.Scenario) []string
}

// A shard is one of several shares of the scenarios. The zero value has them all.
type shard struct{ index, of uint64 }

func readSelection(e *envReader) selection {
	var sel selection
	for _, f := range []filter{
		{variable: "WT_SCENARIO", values: func(s windtunnel.Scenario) []string { return []string{s.Name} }},
		{variable: "WT_TAG", values: func(s windtunnel.Scenario) []string { return s.Tags }},
		{variable: "WT_PACK", values: func(s windtunnel.Scenario) []string { return []string{s.Pack} }},
		{variable: "WT_OWNER", values: func(s windtunnel.Scenario) []string { return []string{s.Owner} }},
	} {
		f.globs = read(e, f.variable, "a comma-separated list of globs", func(string) ([]string, bool) {
			globs := getenvList(f.variable)
			return globs, len(globs) > 0 && !slices.ContainsFunc(globs, func(g string) bool { _, err := glob(g, ""); return err != nil })
		})
		if len(f.globs) > 0 {
			sel.filters = append(sel.filters, f)
		}
	}
	sel.shard = read(e, "WT_SHARD", "of the form i/n, with i from 1 to n", func(s string) (shard, bool) {
		i, n, _ := strings.Cut(s, "/")
		index, errI := strconv.ParseUint(i, 10, 32)
		of, errN := strconv.ParseUint(n, 10, 32)
		return shard{index, of}, errI == nil && errN == nil && index >= 1 && index <= of
	})
	return sel
}

// glob is [path.Match], except that * also matches a slash, as in origin:*.
func glob(pattern, value string) (bool, error) {
	return path.Match(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(value, "/", "\x00"))
}

// excludes says why a scenario is not selected, or returns "". It notes the scenario for [Main].
func (sel selection) excludes(s windtunnel.Scenario) string {
	s.Name = sweep.BaseName(s) // a sweep's cases go where their scenario goes
	why := ""
	for _, f := range sel.filters {
		selected.noteValues(f.variable, f.values(s))
		if why == "" && !slices.ContainsFunc(f.values(s), f.matches) {
			why = "not selected by " + f.String()
		}
	}
	if why != "" {
		return why
	}
	selected.notePassed()
	if sel.shard.of > 0 {
		// The name alone decides, so adding a scenario moves no other.
		sum := sha256.Sum256([]byte(s.Name))
		if home := binary.BigEndian.Uint64(sum[:])%sel.shard.of + 1; home != sel.shard.index {
			return fmt.Sprintf("runs on shard %d, and this is WT_SHARD=%d/%d", home, sel.shard.index, sel.shard.of)
		}
	}
	return ""
}

func (f filter) matches(value string) bool {
	return value != "" && slices.ContainsFunc(f.globs, func(g string) bool { ok, _ := glob(g, value); return ok })
}

func (f filter) String() string { return f.variable + "=" + strings.Join(f.globs, ",") }
