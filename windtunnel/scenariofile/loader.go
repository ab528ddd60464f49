package scenariofile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// The limits, which docs/scenario-files.md lists.
const (
	maxFileMB     = 4 // of a scenario file, and of a CSV file
	maxDepth      = 100
	maxValues     = 500_000 // in a file, with its aliases written out
	maxCases      = 10_000
	maxGenerators = 100
	maxTotalMB    = 128 // of a file's scenarios, with its aliases and cases written out
	maxListed     = 50  // faults in an error
)

// A loader gathers the scenarios of several files, and all that is wrong with them.
type loader struct {
	named  *Named // nil if the Go values are not at hand
	loaded []loaded
	places map[string]string // a scenario's name to where it is given
	// built has the servers that cases and files can share, by what defines them.
	built map[string]server
	// compiled has the checks of regular expressions, which are large enough to be worth sharing too.
	compiled map[expression]windtunnel.Scorer

	faults          []error
	notes, warnings []string
}

// A loaded scenario knows where it came from.
type loaded struct {
	windtunnel.Scenario
	source     *source
	root       *yaml.Node
	row        row
	generators generators
	mocks      []mock // if it is generated, those of one draw
}

func newLoader(named *Named) *loader {
	return &loader{named: named, places: map[string]string{}, built: map[string]server{}, compiled: map[expression]windtunnel.Scorer{}}
}

func (l *loader) err() error {
	if more := len(l.faults) - maxListed; more > 0 {
		return errors.Join(append(l.faults[:maxListed], fmt.Errorf("and %s", display.Plural(more, "more fault")))...)
	}
	return errors.Join(l.faults...)
}

// A source is a file that is being read.
type source struct {
	*loader
	path  string // as the user wrote it
	dir   string // absolute, since a test may change its folder later
	bytes int    // what its scenarios take up so far
}

// read adds a file's scenarios and faults. The error is for a file that cannot be read at all.
func (l *loader) read(path string) error {
	text, err := disk.ReadTextUpTo(path, maxFileMB)
	if err != nil {
		return err
	}
	return l.parse(path, text)
}

func (l *loader) parse(path, text string) error {
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return err
	}
	s := &source{loader: l, path: path, dir: dir}
	documents, problem := parseYAML(text)
	if problem == nil {
		problem = writeOut(documents)
	}
	if problem != nil {
		return errors.New(s.locate(*problem))
	}
	for _, root := range documents {
		s.readDocument(root)
	}
	return nil
}

// take counts bytes against the limit, and reports whether it still holds.
func (s *source) take(bytes int) bool {
	s.bytes += bytes
	return !s.isTooLarge()
}

func (s *source) isTooLarge() bool { return s.bytes > maxTotalMB<<20 }

const tooLarge = "with its aliases and cases written out, the file is past the limit of %d MB; split it"

// readDocument builds a document's scenario once for each of its cases.
func (s *source) readDocument(root *yaml.Node) {
	if !s.checkVersion(root) {
		return
	}
	generators, ok := s.generatorsOf(root)
	if !ok {
		return
	}
	cases, ok := s.casesOf(root, generators)
	if !ok {
		return
	}
	if !s.take(min(sizeOf(root), maxTotalMB<<20+1) * len(cases)) {
		s.fail(root.Line, tooLarge, maxTotalMB)
		return
	}
	remarks := make([][]remark, len(cases))
	names, caseNames := make([]string, len(cases)), map[string]int{}
	samples := generators.samples()
	for i, c := range cases {
		r := &reader{source: s, row: c, drawn: samples[0], caseNames: caseNames}
		scenario := r.scenario(root)
		if r.tryDraws(root, generators, samples[1:]); i == 0 { // the other cases of a large sheet get fewer
			samples = samples[:min(len(samples), max(1, maxCases/len(cases)))]
		}
		if names[i], remarks[i] = scenario.Name, r.remarks; s.isTooLarge() {
			s.fail(root.Line, tooLarge, maxTotalMB)
			return
		}
		if r.failed() {
			continue
		}
		if generators != nil {
			scenario = s.generated(root, c, generators, scenario)
		}
		s.keep(loaded{scenario, s, root, c, generators, r.mocks}, cmp.Or(c.place, s.place(lineOf(root, "name"))))
	}
	s.report(cases, remarks)
	for _, name := range slices.Sorted(maps.Keys(caseNames)) {
		if !slices.Contains(names, name) {
			s.fail(caseNames[name], "there is no case %s; %s", display.Quote(name, 100), suggest(name, names))
		}
	}
}

func (s *source) keep(scenario loaded, place string) {
	first, taken := s.places[scenario.Name]
	switch {
	case !taken:
		s.places[scenario.Name], s.loaded = place, append(s.loaded, scenario)
	case first == place:
		s.add(fault, fmt.Sprintf(`%s: this case is the scenario %s of two files; give %s a name such as "late_{{name}}"`,
			place, display.Quote(scenario.Name, 100), shown(s.path)))
	default:
		s.add(fault, fmt.Sprintf("%s: the name %s is taken by the scenario at %s", place, display.Quote(scenario.Name, 100), first))
	}
}

// versionKey names the format's version, and tells a scenario file from other YAML.
const versionKey = "windtunnel_scenario"

func (s *source) checkVersion(root *yaml.Node) bool {
	switch _, v := member(root, versionKey); {
	case root.Kind != yaml.MappingNode || v == nil:
		s.fail(root.Line, `a scenario begins with the line "%s: 1"`, versionKey)
	case v.Value != "1":
		s.fail(v.Line, "version %s is not supported; this release reads version 1", display.Quote(v.Value, 40))
	default:
		return true
	}
	return false
}

// beside returns a path that a file gives, from that file's folder.
func beside(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
