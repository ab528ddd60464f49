package wire

import (
	"encoding/json"
	"slices"
	"sync"

	"github.com/tidwall/gjson"
)

// Unstored has responses of the Responses API that a stand-in gave in a provider's place.
// A client may refer to those by id, and the provider has never heard of them.
type Unstored struct {
	mu        sync.Mutex
	histories map[string][]json.RawMessage // by a response's id, the conversation up to its end
	items     map[string]json.RawMessage   // the responses' output items by id, with the id taken out
}

// Add notes a whole response, and the request that it answers.
func (u *Unstored) Add(request, response []byte) {
	entries, _ := Responses.entries(gjson.ParseBytes(u.Spell(request))) // the request has been decoded before
	history := raws(entries)
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.items == nil {
		u.histories, u.items = map[string][]json.RawMessage{}, map[string]json.RawMessage{}
	}
	for _, item := range gjson.GetBytes(response, "output").Array() {
		unnamed := encode(members(item, "id"))
		history, u.items[item.Get("id").Str] = append(history, unnamed), unnamed
	}
	u.histories[gjson.GetBytes(response, "id").Str] = history
}

// Spell returns a request with all that it refers to of those responses written out.
func (u *Unstored) Spell(request []byte) []byte {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.items == nil {
		return request
	}
	doc := gjson.ParseBytes(request)
	body := members(doc)
	history, known := u.histories[doc.Get("previous_response_id").Str]
	if history = slices.Clone(history); known {
		delete(body, "previous_response_id")
	}
	entries, _ := Responses.entries(doc)
	for _, entry := range entries {
		item, ours := u.items[entry.Get("id").Str]
		if !ours {
			item = raw(entry)
		}
		history = append(history, item)
	}
	body[Responses.conversation] = history
	return encode(body)
}
