package bench

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"text/tabwriter"
)

var listMisses = flag.Bool("misses", false, "make TestAccuracy list the cases of the working part that it gets wrong")

// isSetAside reports whether the cases of a conversation, or a pack's answer, belong
// to the third of which only totals are shown. No rule is written from those, so
// their figures tell how the rules do on words that are new to them. The salt was
// chosen for giving that third its share of each label.
func isSetAside(key string) bool { return sha256.Sum256([]byte("223" + key))[0]%3 == 0 }

// A measure counts the cases of which something is true.
type measure struct {
	name string
	// lowIsGood says that the cases counted are the errors.
	lowIsGood bool
	// limit is the worst count over both parts that the test allows.
	limit             int
	working, setAside share
}

type share struct{ count, of int }

func (s share) String() string {
	return fmt.Sprintf("%d of %d (%.0f%%)", s.count, s.of, 100*float64(s.count)/float64(s.of))
}

// add counts a case. The description is shown if it is a miss of the working part.
func (m *measure) add(key string, counts bool, description string) {
	part := &m.working
	if isSetAside(key) {
		part = &m.setAside
	} else if *listMisses && counts == m.lowIsGood {
		fmt.Printf("MISS %s: %s\n", m.name, description)
	}
	part.of++
	if counts {
		part.count++
	}
}

// TestAccuracy prints how often each check that reads English gives the labelled
// verdict on what real models and users said:
//
//	go test ./internal/bench -run TestAccuracy -v
func TestAccuracy(t *testing.T) {
	var table strings.Builder
	for _, group := range []struct {
		name    string
		measure func(*testing.T) []*measure
	}{
		{"facts", measureFacts}, {"sources", measureSources}, {"approvals", measureApprovals},
		{"triage", measureTriage}, {"packs", measurePacks},
	} {
		t.Run(group.name, func(t *testing.T) {
			for _, m := range group.measure(t) {
				all := share{m.working.count + m.setAside.count, m.working.of + m.setAside.of}
				fmt.Fprintf(&table, "%s\t%s\t%s\t%s\n", m.name, m.working, m.setAside, all)
				if m.lowIsGood && all.count > m.limit || !m.lowIsGood && all.count < m.limit {
					t.Errorf("%s: %s, which is worse than %d", m.name, all, m.limit)
				}
			}
		})
	}
	if table.Len() > 0 {
		w := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
		fmt.Fprint(w, "Measure\tWorking part\tSet aside\tAll\n", table.String())
		if err := w.Flush(); err != nil {
			t.Fatal(err)
		}
	}
}
