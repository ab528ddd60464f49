package interchange_test

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/windtunnel/windtunnel/windtunnel/interchange"
)

func ExampleImport() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	for range 2 {
		done, err := interchange.Import("testdata/formats/envelope.wtin.json", filepath.Join(dir, "overdue"), interchange.ImportOptions{})
		fmt.Println(len(done.Files), "files written", err)
	}
	// Output:
	// 4 files written <nil>
	// 0 files written <nil>
}

func ExampleFreeze() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	done, err := interchange.Freeze("testdata/formats/envelope.wtin.json", filepath.Join(dir, "billing.universe.json"), interchange.FreezeOptions{})
	fmt.Println(done.Notes, err)
	// Output: [the trace has no witnessed calls, so the recordings are from the agent's account] <nil>
}

func ExampleValidate() {
	v, err := interchange.Validate("testdata/awkward/no-user.wtin.json", interchange.ReadOptions{})
	fmt.Println(v.Warnings, err)
	// Output: [$.messages: no user message, so the scenario will have no prompt] <nil>
}
