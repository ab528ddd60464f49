package scorers

// A pairing gives patterns calls of their own. Patterns that are alike share a
// search, and are treated as one that holds several calls.
type pairing struct {
	choices func(*search) []attempt
	holder  map[int]*search // by an attempt's index
	passed  map[*search]int // how many of its first choices are known to be held
	// stuck has the searches that have been asked for another call since one was
	// last found. Asking them again would be in vain.
	stuck map[*search]bool
}

// pair gives as many searches as it can one of their choices, none to two of
// them. It returns the searches that are left, and who holds each attempt.
func pair(found []*search, choices func(*search) []attempt) (left []*search, holder map[int]*search) {
	p := pairing{choices: choices, holder: map[int]*search{}, passed: map[*search]int{}, stuck: map[*search]bool{}}
	for _, s := range found {
		if p.place(s) {
			p.stuck = map[*search]bool{}
		} else {
			left = append(left, s)
		}
	}
	return left, p.holder
}

// place finds s one more call. Another search gives up a call when it can get a
// different one, so a broad pattern cannot take a narrow one's only call.
func (p *pairing) place(s *search) bool {
	if p.stuck[s] {
		return false
	}
	choices := p.choices(s)
	for ; p.passed[s] < len(choices); p.passed[s]++ { // a call that is held never comes free
		if index := choices[p.passed[s]].index; p.holder[index] == nil {
			p.holder[index] = s
			return true
		}
	}
	p.stuck[s] = true
	for i := range choices {
		if index := choices[i].index; p.place(p.holder[index]) {
			p.holder[index] = s
			return true
		}
	}
	return false
}
