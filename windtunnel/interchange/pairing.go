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
	type stray struct {
		at     place
		latest int // the latest message with calls
	}
	var strays []stray
	open := map[string][]place{}
	latest := -1
	for i, m := range e.Messages {
		for j, p := range m.Parts {
			at, waiting := place{i, j}, open[p.ID]
			switch {
			case p.Type == CallPart:
				if len(waiting) > 0 {
					r.shared[at] = true
				}
				open[p.ID], latest = append(waiting, at), i
			case p.Type != ResponsePart:
			case len(waiting) == 0:
				strays = append(strays, stray{at, latest})
			case len(waiting) == 1:
				r.answers[waiting[0]] = &m.Parts[j]
				delete(open, p.ID)
			default:
				r.answers[waiting[0]], open[p.ID] = &m.Parts[j], waiting[1:]
			}
		}
	}
	call := place{-1, 0} // moves forward only
	for _, s := range strays {
		if call.message != s.latest {
			call = place{s.latest, 0}
		}
		if s.latest < 0 {
			r.strays[s.at] = true
			continue
		}
		parts := e.Messages[s.latest].Parts
		if s.latest == s.at.message {
			parts = parts[:s.at.part]
		}
		for call.part < len(parts) && (parts[call.part].Type != CallPart || r.answers[call] != nil) {
			call.part++
		}
		if call.part == len(parts) {
			r.strays[s.at] = true
			continue
		}
		r.answers[call], r.byPosition[s.at] = &e.Messages[s.at.message].Parts[s.at.part], call
	}
	return r
}
