package interchange_test

import (
	"os"
	"testing"

	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// The sample has every field, and is never edited: every later release must open it.
func TestVersion1StillOpens(t *testing.T) {
	const sample = "testdata/v1.wtin.json"
	want, err := os.ReadFile(sample)
	if err != nil {
		t.Fatal(err)
	}
	if got := written(t, mustRead(t, sample)); !exactjson.Equal([]byte(got), want) {
		t.Errorf("something was lost:\n%s", got)
	}
}
