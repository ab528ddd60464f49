package interchange

// A place is a part's position in an envelope's messages.
type place struct{ message, part int }

// A pairing says which response answers which call, and what was irregular.
type pairing struct {
	answers    map[place]*Part // by the call's place
	byPosition map[place]place // responses whose id no open call had, to the call they took
	strays     map[place]bool  // responses without a call
	shared     map[place]bool  // calls whose id an open call already had
}

// pair gives each response to the oldest open call of its id. A response that
// finds none goes to the first unanswered call of the latest message with calls
// before it, so it never takes a call from a response that names it.
func (e *Envelope) pair() pairing {
	r := pairing{answers: map[place]*Part{}, byPosition: map[place]place{}, strays: map[place]bool{}, shared: map[place]bool{}}
	// A stray is a response whose id no open call has. It may take one of calls[from:to].
	type stray struct {
		at       place
		from, to int
	}
	var strays []stray
	var calls []place
	latest := 0 // where the calls of the latest message with calls begin
	open := map[string][]place{}
	for i, m := range e.Messages {
		earlier := len(calls)
		for j, p := range m.Parts {
			at, waiting := place{i, j}, open[p.ID]
			switch {
			case p.Type == CallPart:
				if len(waiting) > 0 {
					r.shared[at] = true
				}
				open[p.ID] = append(waiting, at)
				calls, latest = append(calls, at), earlier
			case p.Type != ResponsePart:
			case len(waiting) == 0:
				strays = append(strays, stray{at, latest, len(calls)})
			case len(waiting) == 1:
				r.answers[waiting[0]] = &m.Parts[j]
				delete(open, p.ID)
			default:
				r.answers[waiting[0]], open[p.ID] = &m.Parts[j], waiting[1:]
			}
		}
	}
	next := 0 // the first call that a stray may still take
	for _, s := range strays {
		for next < s.to && (next < s.from || r.answers[calls[next]] != nil) {
			next++
		}
		if next == s.to {
			r.strays[s.at] = true
		} else {
			r.answers[calls[next]], r.byPosition[s.at] = &e.Messages[s.at.message].Parts[s.at.part], calls[next]
		}
	}
	return r
}
