package interchange

import (
	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/jsonview"
	"github.com/windtunnel/windtunnel/internal/universe"
)

// A Validation is what [Validate] has to say of a valid file.
type Validation struct {
	Format   string // empty for an envelope that was not converted
	Notes    []string
	Warnings []Problem
}

// Validate checks a trace or a universe, with the parser that [Import] or
// mockmcp.Recorded uses. Its errors are those of [Read].
func Validate(path string, o ReadOptions) (Validation, error) {
	text, err := disk.ReadJSON(path)
	if err != nil {
		return Validation{}, err
	}
	v, faults := validateText(text, o)
	if len(faults) > 0 {
		return Validation{}, &InvalidError{File: path, Faults: faults}
	}
	return v, nil
}

func validateText(text string, o ReadOptions) (Validation, []Problem) {
	docs, err := jsonview.Documents(text)
	if err != nil {
		return Validation{}, wholeFile("%v", err)
	}
	// One that lacks its version is refused for that, and not as an unknown format.
	if root := jsonview.Members(docs[0]); root.Has(universe.VersionField) || root.Has("recordings") && root.Has("tools") {
		u, faults := universe.Parse(docs)
		if len(faults) > 0 {
			return Validation{}, problems(faults)
		}
		return Validation{Format: "universe", Warnings: problems(u.Lint())}, nil
	}
	e, faults := readDocuments(docs, o)
	if len(faults) > 0 {
		return Validation{}, faults
	}
	return Validation{Format: e.Source.Format, Notes: e.Source.Notes, Warnings: e.Lint()}, nil
}
