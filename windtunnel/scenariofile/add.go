package scenariofile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/jsonview"
	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/internal/universe"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/internal/yamltext"
)

// AddReference adds a reference to the named scenario in a file, and leaves the rest of the
// file's text as it is. If that scenario is one of several cases, the reference is for it alone.
// If the reference's name is taken, a number is put after it. AddReference returns the name.
//
// A generated scenario is refused, since the reference has the values of one trial.
// The error has the lines to add by hand.
func AddReference(path, scenario string, ref windtunnel.Reference) (string, error) {
	s, err := scenarioIn(path, scenario)
	if err != nil {
		return "", err
	}
	sample, err := s.Draw(0, 1)
	if err != nil {
		return "", err
	}
	for n, wanted := 2, ref.Name; slices.ContainsFunc(sample.References, func(other windtunnel.Reference) bool { return other.Name == ref.Name }); n++ {
		ref.Name = wanted + "_" + strconv.Itoa(n)
	}
	forCase := ""
	if s.row.cells != nil {
		forCase = s.Name
	}
	additions := []addition{{s.root, yamltext.Reference(ref, forCase)}}
	if s.generators != nil {
		return "", notAdded(path, "references", additions, fmt.Errorf("the reference has the values of one trial, and needs placeholders in their place: %s",
			display.Line("{{"+strings.Join(slices.Sorted(slices.Values(s.generators.columns())), "}}, {{")+"}}", 400)))
	}
	return ref.Name, addTo(path, "references", additions)
}

// AddReplies adds a reply to a scenario file for each call of a trial that fits none of
// the file's replies, and leaves the rest of the text as it is. It returns those calls,
// with credentials masked.
//
// A call that some tool answered in the trial keeps that result. For a call that was missed,
// the file gets a placeholder, and is refused until a result is written in its place. If there
// is just one such call, result can give it.
//
// In a generated scenario the trial's values are written as their placeholders.
func AddReplies(path string, trace *windtunnel.Trace, result windtunnel.ToolResult) ([]windtunnel.Call, error) {
	s, err := scenarioIn(path, trace.Scenario)
	if err != nil {
		return nil, err
	}
	s, drawn, err := s.asTrialHadIt(trace)
	if err != nil {
		return nil, err
	}
	var lacking []universe.Recording
	var tools []*yaml.Node
	for _, m := range s.mocks {
		for _, r := range m.Lacks(trace) {
			_, replies := member(m.nodes[r.Tool], "replies")
			if r.Args = conditionOf(r, m); string(r.Args) == "{}" && replies != nil {
				return nil, fmt.Errorf("%s:%d: the call of %s has no argument to know it by, so its reply would fit every call; if that is meant, add a last reply without when",
					shown(path), replies.Line, display.Line(r.Tool, 100))
			}
			lacking, tools = append(lacking, r), append(tools, m.nodes[r.Tool])
		}
	}
	if err := universe.Fill(lacking, result.Value, result.IsError); err != nil || len(lacking) == 0 {
		return nil, err
	}
	var additions []addition
	for i, r := range lacking {
		key := "result"
		if r.Failed() {
			key = "error"
		}
		additions = append(additions, addition{tools[i], yamltext.With(yamltext.With(nil, "when", yamltext.JSON(r.Args)), key, yamltext.JSON(r.Result))})
	}
	// A reply fits every call that has its arguments, so one with fewer must not stand before one with more.
	slices.SortStableFunc(additions, func(a, b addition) int { return len(b.item.Content[1].Content) - len(a.item.Content[1].Content) })
	var respelt []error
	for _, a := range additions {
		respelt = append(respelt, s.generators.restore(a.item, drawn))
	}
	if err := cmp.Or(respelt...); err != nil {
		return nil, notAdded(path, "replies", additions, err)
	}
	return universe.Calls(lacking), addTo(path, "replies", additions)
}

// conditionOf returns the arguments that a reply's when can know a call by: not those that
// are masked, nor those that the tool's own schema does not list.
func conditionOf(r universe.Recording, m mock) json.RawMessage {
	_, declared := member(m.nodes[r.Tool], "input_schema")
	tool := m.Tools[slices.IndexFunc(m.Tools, func(t windtunnel.Tool) bool { return t.Name == r.Tool })]
	return json.RawMessage(slices.DeleteFunc(jsonview.Members(jsonview.Parse(string(r.Args))), func(arg jsonview.Member) bool {
		return strings.Contains(arg.Value.Raw, secret.Placeholder) || declared != nil && admits(tool.InputSchema, arg.Name, json.RawMessage(arg.Value.Raw)) != nil
	}).JSON())
}

func scenarioIn(path, name string) (loaded, error) {
	l, err := readAlone(path)
	if err != nil {
		return loaded{}, err
	}
	var names []string
	for _, s := range l.loaded {
		if names = append(names, s.Name); s.Name == name {
			return s, nil
		}
	}
	return loaded{}, fmt.Errorf("%s has no scenario %s; %s", shown(path), display.Quote(name, 100), suggest(name, names))
}

func addTo(path, key string, additions []addition) error {
	text, err := disk.ReadTextUpTo(path, maxFileMB)
	if err != nil {
		return err
	}
	changed, ok := insert(text, key, additions)
	problem := errors.New("their layout is one that lines cannot be added to, such as brackets or an alias")
	if ok {
		// The placeholder is the one fault that the file may gain.
		l := newLoader(nil)
		problem = errors.Join(l.parse(path, strings.ReplaceAll(changed, universe.Unwritten, "a result")), l.err())
	}
	if problem == nil {
		return disk.Rewrite(path, changed)
	}
	return notAdded(path, key, additions, problem)
}

// notAdded returns the error that says why a file is as it was, with the lines that it was to get.
func notAdded(path, key string, additions []addition, problem error) error {
	list := yamltext.List()
	for _, a := range additions {
		list.Content = append(list.Content, a.item)
	}
	return fmt.Errorf("%s:%d: nothing was added to its %s: %w\nadd this by hand:\n%s", shown(path), lineOf(additions[0].owner, key), key, problem, yamltext.String(list))
}
