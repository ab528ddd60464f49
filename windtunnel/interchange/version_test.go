package interchange_test

import (
	"os"
	"testing"

	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// Between them the samples have every field. They are never edited: every later release must open them.
func TestVersion1StillOpens(t *testing.T) {
	for _, sample := range []string{"testdata/v1.wtin.json", "testdata/v1_warnings.wtin.json"} {
		want, err := os.ReadFile(sample)
		if err != nil {
			t.Fatal(err)
		}
		if got := written(t, mustRead(t, sample)); !exactjson.Equal([]byte(got), want) {
			t.Errorf("something was lost from %s:\n%s", sample, got)
		}
	}
}
