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
	return parseFile(path, text, o, validateDocuments)
}

func validateDocuments(docs []jsonview.Value, o ReadOptions) (Validation, []Problem) {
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
