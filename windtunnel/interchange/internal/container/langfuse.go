package container

import (
	"cmp"
	"slices"

	"github.com/windtunnel/windtunnel/internal/jsonview"
)

const langfuse = "Langfuse"

func isObservation(o jsonview.Object) bool {
	return o.Has("id") && o.Has("type") && o.Has("traceId", "trace_id") && o.Has("startTime", "start_time") && !o.Has("attributes", "run_type")
}

// isLangfuseTrace reports whether o is a trace that was exported without its
// observations, as the table of traces does it.
func isLangfuseTrace(o jsonview.Object) bool {
	return o.Has("id") && o.Has("timestamp") && o.Has("projectId", "project_id", "htmlPath", "bookmarked") && o.Has("input", "output")
}

// langfuseTrace reads a trace from the API, or the UI's {trace, observations}.
func (f *File) langfuseTrace(o jsonview.Object) {
	trace := o
	if o.Has("trace") {
		trace = o.Object("trace")
	}
	observations := jsonview.Items(o.Get("observations"))
	if len(observations) == 0 {
		observations = jsonview.Items(trace.Get("observations"))
	}
	// The trace stands above its observations, and may be all that has content.
	root := &Span{Trace: trace.Text("id"), ID: Unnamed, Name: trace.Text("name"), Start: f.nanos(trace.Get("timestamp"))}
	root.Attributes.add(InputKey, trace.Get("input").Raw)
	root.Attributes.add(OutputKey, trace.Get("output").Raw)
	root.Attributes.add(SessionKey, trace.Get("sessionId", "session_id").Raw)
	f.add(root, langfuse)
	for _, v := range observations {
		if v.IsObject() {
			f.observation(jsonview.Members(v), root)
		} else {
			f.Notes.Add("the export has only the ids of the observations; fetch the single trace to get their content")
		}
	}
}

func (f *File) observation(o jsonview.Object, root *Span) {
	s := &Span{
		Trace:  o.Text("traceId", "trace_id"),
		ID:     o.Text("id"),
		Parent: cmp.Or(o.Text("parentObservationId", "parent_observation_id"), Unnamed),
		Name:   o.Text("name"),
		Start:  f.nanos(o.Get("startTime", "start_time")),
		End:    f.nanos(o.Get("endTime", "end_time")),
		Failed: o.Text("level") == "ERROR",
		Error:  o.Text("statusMessage", "status_message"),
	}
	if root != nil {
		s.Trace = cmp.Or(s.Trace, root.Trace)
	}
	a := &s.Attributes
	switch kind := o.Get("type"); kind.Str {
	case "GENERATION":
		a.add(KindKey, `"LLM"`)
	case "SPAN", "EVENT":
	default:
		a.add(KindKey, kind.Raw)
	}
	a.add(InputKey, o.Get("input").Raw)
	a.add(OutputKey, o.Get("output").Raw)
	a.add(ModelKey, o.Get("model", "providedModelName", "provided_model_name").Raw)
	a.add(SessionKey, o.Get("sessionId", "session_id").Raw)
	// A span that came in through OpenTelemetry keeps its attributes here.
	metadata := o.Object("metadata")
	*a = append(*a, attributes(metadata.Get("attributes"))...)
	a.add(ToolsKey, metadata.Get("tools").Raw)
	a.add(ProviderKey, metadata.Get("ls_provider").Raw)
	// Among the parameters, "system" is the provider.
	parameters := slices.DeleteFunc(o.Object("modelParameters", "model_parameters"), func(m jsonview.Member) bool { return m.Name == "system" })
	a.add(ParametersKey, parameters.JSON())
	f.add(s, langfuse)
}
