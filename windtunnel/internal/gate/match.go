package gate

// match finds each of the later entries among the earlier ones. It returns the
// index for each, which is -1 for a new one, and the earlier ones that are left.
//
// A scenario is known by its name and its test. If that leaves just one of a
// name on each side, they are the same, as after the renaming of a test.
func match(earlier, later []entry) (found []int, left []entry) {
	type identity struct{ name, test string }
	free := map[identity]int{}
	for i, e := range earlier {
		free[identity{e.Name, e.Test}] = i
	}
	unmatched := map[string][]int{}
	for i, e := range later {
		at, ok := free[identity{e.Name, e.Test}]
		if delete(free, identity{e.Name, e.Test}); !ok {
			at, unmatched[e.Name] = -1, append(unmatched[e.Name], i)
		}
		found = append(found, at)
	}
	freeOfName := map[string]int{}
	for id := range free {
		freeOfName[id.name]++
	}
	for i, e := range earlier {
		switch _, isFree := free[identity{e.Name, e.Test}]; {
		case !isFree:
		case freeOfName[e.Name] == 1 && len(unmatched[e.Name]) == 1:
			found[unmatched[e.Name][0]] = i
		default:
			left = append(left, e)
		}
	}
	return found, left
}

// titles names each entry, with its test where the name alone is ambiguous.
func titles(entries []entry) []string {
	uses := map[string]int{}
	for _, e := range entries {
		uses[e.Name]++
	}
	names := make([]string, len(entries))
	for i, e := range entries {
		if names[i] = e.Name; uses[e.Name] > 1 && e.Test != "" {
			names[i] += " (" + e.Test + ")"
		}
	}
	return names
}
