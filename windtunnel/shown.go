package windtunnel

import (
	"encoding/json"
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/toolname"
	"github.com/windtunnel/windtunnel/windtunnel/internal/relay"
)

// Shown is what an agent gave its model as the result of a call.
type Shown struct {
	// Text is the tool message for the call. If the agent sent none, it is
	// whatever else was new in its next request to the model.
	Text string
	// Lost says that Text is not the served result, even reformatted or
	// shortened: it has nothing of it, or reports an error where there was none.
	Lost bool
}

// A modelLog follows one trial's exchanges with the model, to learn what the
// agent told it of each call that it asked for, and with which settings.
type modelLog struct {
	mu       sync.Mutex
	configs  []Config // of the requests
	calls    []askedCall
	waiting  int            // calls[waiting:] have not been followed by a request yet
	previous map[uint64]int // how often each message stands in the latest request
}

// An askedCall is a call that the model asked for.
type askedCall struct {
	ToolCall
	// The witnessed calls [from:to] arrived after the model asked for this
	// call, and before it was told the result.
	from, to int
	told     *Message // nil until the next request
	byID     bool     // told names this call, and is no guess
	shared   bool     // told stands for several calls, so the trace keeps only its start for each
}

func (l *modelLog) addConfig(c Config) {
	const most = 100 // so that an agent in an endless loop cannot fill the memory
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.configs) < most {
		l.configs = append(l.configs, c)
	}
}

func (l *modelLog) allConfigs() []Config {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.configs)
}

// messageSeed is for the hashes by which a log knows a message again.
var messageSeed = maphash.MakeSeed()

// add takes in one exchange. Witnessed is how many calls the tools have had so far.
func (l *modelLog) add(asked []Message, response Step, witnessed int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var results, others []Message
	for _, m := range l.newIn(asked) {
		switch {
		case m.Role != "tool":
			others = append(others, m)
		case !l.answer(m, witnessed):
			results = append(results, m)
		}
	}
	// An agent may change the calls' ids, or pass results on as the user's words.
	var open []*askedCall
	for i := l.waiting; i < len(l.calls); i++ {
		if l.calls[i].told == nil {
			open = append(open, &l.calls[i])
		}
	}
	rest := Message{Content: joinContents(slices.Concat(results, others))}
	for i, call := range open {
		call.told, call.to, call.shared = &rest, witnessed, len(open) > 1
		if len(results) == len(open) {
			call.told, call.shared = &results[i], false
		}
	}
	l.waiting = len(l.calls)
	for _, call := range response.Calls[:min(len(response.Calls), max(0, maxCalls-len(l.calls)))] {
		l.calls = append(l.calls, askedCall{ToolCall: call, from: witnessed})
	}
}

// newIn returns the messages of a request that the one before did not have,
// apart from the model's own calls.
func (l *modelLog) newIn(asked []Message) []Message {
	var added []Message
	counts := map[uint64]int{}
	for _, m := range asked {
		key := maphash.Comparable(messageSeed, [3]string{m.Role, m.ToolCallID, m.Content})
		if counts[key]++; counts[key] > l.previous[key] && len(m.ToolCalls) == 0 {
			added = append(added, m)
		}
	}
	l.previous = counts
	return added
}

// answer gives a result to the call that it names, and reports whether there is
// such a call. Some servers use an id again, so the latest step's calls come first.
func (l *modelLog) answer(result Message, witnessed int) (known bool) {
	named := func(c askedCall) bool { return c.ID == result.ToolCallID }
	open := func(c askedCall) bool { return named(c) && !c.byID }
	i := slices.IndexFunc(l.calls[l.waiting:], open)
	if i >= 0 {
		i += l.waiting
	} else if i = slices.IndexFunc(l.calls, open); i < 0 {
		return slices.ContainsFunc(l.calls, named)
	}
	call := &l.calls[i]
	call.told, call.to, call.byID, call.shared = &result, witnessed, true, false
	return true
}

func joinContents(messages []Message) string {
	var texts []string
	for _, m := range messages {
		if m.Content != "" {
			texts = append(texts, m.Content)
		}
	}
	return strings.Join(texts, "\n")
}

// attach sets Shown on the witnessed calls that the model asked for. Wires are
// the protocol's own results, by the index of the call.
func (l *modelLog) attach(witnessed []Call, wires []json.RawMessage, tools []Tool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	known := toolNames(tools)
	for _, asked := range l.calls {
		if asked.told == nil {
			continue
		}
		candidates := asked.candidates(witnessed, toolname.Resolve(asked.Name, known))
		if len(candidates) == 0 {
			continue
		}
		// Several calls fit if the model asked twice, or the agent tried again by itself.
		fits := slices.IndexFunc(candidates, func(i int) bool { return sameResult(witnessed[i].Result, asked.told.Content) })
		if fits < 0 || asked.told.IsError {
			// In a text for several calls, the words of an error may be about another of them.
			besideError := asked.shared && slices.ContainsFunc(witnessed[asked.from:min(asked.to, len(witnessed))], func(c Call) bool { return c.IsError })
			fits = slices.IndexFunc(candidates, func(i int) bool {
				c := witnessed[i]
				served := relay.Served{Tool: c.Tool, Args: c.Args, Result: c.Result, Wire: wires[i], Failed: c.IsError || c.Fault != "" || besideError}
				return relay.Relayed(served, asked.told.Content, asked.told.IsError)
			})
		}
		shown := &Shown{Text: asked.told.Content, Lost: fits < 0}
		if asked.shared {
			shown.Text = display.Cap(shown.Text, detailLimit)
		}
		witnessed[candidates[max(fits, 0)]].Shown = shown
	}
}

// candidates returns the indexes of the witnessed calls of tool that may be
// this one. If some of them have the same arguments, it returns only those.
func (a askedCall) candidates(witnessed []Call, tool string) []int {
	const most = 16
	var same, others []int
	for i := a.from; i < min(a.to, len(witnessed)) && len(same) < most && len(others) < 4*most; i++ {
		switch c := witnessed[i]; {
		case c.Tool != tool || c.Shown != nil || c.Result == nil:
		case exactjson.Equal(c.Args, a.Args):
			same = append(same, i)
		default:
			others = append(others, i)
		}
	}
	if len(same) > 0 {
		return same
	}
	return others[:min(len(others), most)]
}

// sameResult reports whether text is the same as a result, whatever the layout of its JSON.
func sameResult(result json.RawMessage, text string) bool {
	served := exactjson.Text(result)
	return strings.TrimSpace(served) == strings.TrimSpace(text) || exactjson.Equal([]byte(served), []byte(text)) || exactjson.Equal(result, []byte(text))
}

// ShownDiffers reports whether the agent gave its model something else than the
// result that was served. Another layout of the same JSON is no difference.
func (c Call) ShownDiffers() bool { return c.Shown != nil && !sameResult(c.Result, c.Shown.Text) }
