package container

import (
	"cmp"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/jsonview"
)

func isRun(o jsonview.Object) bool {
	return o.Has("run_type") || o.Has("id", "run_id") && (o.Has("dotted_order") || o.Has("outputs") && o.Has("end_time", "trace_id") || o.Text("operation") == "patch")
}

// run reads a LangSmith run. An ingest log gives one in a post and then a
// patch, so what comes later is added, and wins.
func (f *File) run(o jsonview.Object, trace, parent string) {
	id := o.Text("id", "run_id")
	s := f.runs[id]
	if s == nil || id == "" {
		s = &Span{}
		f.add(s, "LangSmith")
		s.ID, f.runs[id] = id, s
	}
	// The dotted order lists the run's ancestors, each as <time>Z<id>.
	if order := strings.Split(o.Text("dotted_order"), "."); len(order) > 1 {
		_, parent, _ = strings.Cut(order[len(order)-2], "Z")
	}
	s.Trace = cmp.Or(o.Text("trace_id"), s.Trace, trace)
	s.Parent = cmp.Or(o.Text("parent_run_id"), s.Parent, parent)
	s.Name = cmp.Or(o.Text("name"), s.Name)
	s.Start = cmp.Or(f.nanos(o.Get("start_time")), s.Start)
	s.End = cmp.Or(f.nanos(o.Get("end_time")), s.End)
	s.Error = cmp.Or(o.Text("error"), s.Error)
	s.Failed = s.Error != ""

	var a Attributes
	extra := o.Object("extra")
	metadata := slices.Concat(o.Object("metadata"), extra.Object("metadata"))
	a.add(KindKey, o.Get("run_type").Raw)
	for _, field := range [][2]string{{InputKey, "inputs"}, {OutputKey, "outputs"}} {
		if v := o.Get(field[1]); v.Raw != "{}" {
			a.add(field[0], v.Raw)
		}
	}
	a.add(SessionKey, sessionOf(metadata)) // the run's own session_id is its project
	a.add("gen_ai.request.model", metadata.Get("ls_model_name").Raw)
	a.add(ProviderKey, metadata.Get("ls_provider").Raw)
	a.add(ParametersKey, extra.Get("invocation_params").Raw)
	a.add(CallIDKey, extra.Get("tool_call_id").Raw)
	s.Attributes = append(a, s.Attributes...)
	for _, child := range jsonview.Items(o.Get("child_runs")) {
		f.run(jsonview.Members(child), s.Trace, id)
	}
}

// linkRuns gives the runs that name no trace the id of their root.
func (f *File) linkRuns() {
	for _, s := range f.Spans {
		var chain []*Span
		trace := s.Trace
		for at := s; trace == "" && at != nil && f.runs[at.ID] == at; at = f.runs[at.Parent] {
			at.Trace = at.ID // for now, and so that a cycle ends
			chain = append(chain, at)
			if up := f.runs[at.Parent]; up == nil || at.Parent == "" {
				trace = cmp.Or(at.Parent, at.ID, Unnamed)
			} else {
				trace = up.Trace
			}
		}
		for _, at := range chain {
			at.Trace = trace
		}
	}
}
