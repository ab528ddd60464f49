package wire

import (
	"fmt"
	"maps"
	"slices"

	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// ownMembers make up the conversation, so an extra member may not replace them.
var ownMembers = []string{"model", "messages", "input", "system", "instructions", "tools"}

// addExtra merges r.Extra into a request's body. It refuses to change a setting
// that r has, since the saved run would then claim one that the model never got.
func addExtra(body object, r Request) error {
	if len(r.Extra) == 0 {
		return nil
	}
	var extra object
	data, err := exactjson.Marshal(r.Extra)
	if err == nil {
		err = exactjson.Unmarshal(data, &extra)
	}
	if err != nil {
		return fmt.Errorf("the extra members of the request are not JSON: %w", err)
	}
	for _, name := range ownMembers {
		if _, ok := extra[name]; ok {
			return fmt.Errorf("the extra member %q is one that the client writes itself", name)
		}
	}
	fixed := []string{"temperature", "top_p", "reasoning_effort", "effort"} // in the body only if r has them
	if r.MaxTokens > 0 {
		fixed = append(fixed, "max_tokens", "max_completion_tokens", "max_output_tokens")
	}
	return merge(body, extra, fixed)
}

// merge copies from into body, object by object. A null removes a member.
func merge(body, from object, fixed []string) error {
	for _, name := range slices.Sorted(maps.Keys(from)) {
		old, exists := body[name]
		oldObject, wasObject := old.(object)
		newObject, isObject := from[name].(object)
		switch _, holdsEffort := oldObject["effort"]; {
		case wasObject && isObject:
			if err := merge(oldObject, newObject, fixed); err != nil {
				return err
			}
		case exists && slices.Contains(fixed, name) || holdsEffort:
			return fmt.Errorf("the extra member %q is also set in the Config; set it in one place", name)
		case from[name] == nil:
			delete(body, name)
		default:
			body[name] = from[name]
		}
	}
	return nil
}
