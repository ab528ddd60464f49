package store_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/windtunnel/windtunnel/examples/billing"
	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

func ExampleOpen() {
	dir, err := os.MkdirTemp("", "runs")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(dir)
	folder, err := store.Open(dir)
	if err != nil {
		log.Panic(err)
	}
	batch, err := windtunnel.Run(context.Background(), billing.InvoiceStatus, windtunnel.Options{
		Runtime: runtimes.Script(billing.GoodSteps...), Listen: mockmcp.Listen, Store: folder,
	})
	if err != nil {
		log.Panic(err)
	}
	saved, err := store.Load(batch.Trials[0].Path)
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(saved.Score.Verdict, saved.Trace.Answer())
	// Output: PASS INV-1042 is overdue, with $1,840.00 to pay.
}

func ExampleScan() {
	runs, err := store.Scan("testdata/runs")
	if err != nil {
		log.Fatal(err)
	}
	for _, b := range runs.Latest().Batches {
		fmt.Printf("%s: %s, %d of %d passed\n", b.Label, b.Verdict, b.Passed, b.Planned)
	}
	// Output:
	// base: PASS, 2 of 2 passed
	// candidate: FAIL, 1 of 2 passed
	// killed: INVALID, 0 of 2 passed
}
