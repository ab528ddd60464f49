package store_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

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

func ExampleLoadPrices() {
	dir, err := os.MkdirTemp("", "prices")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "prices.json")
	text := `{"wren-1": {"input_cost_per_token": 2e-6, "cache_read_input_token_cost": 2e-7, "output_cost_per_token": 8e-6}}`
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		log.Panic(err)
	}
	prices, err := store.LoadPrices(path)
	if err != nil {
		log.Panic(err)
	}
	used := windtunnel.Usage{InputTokens: 100_000, CachedTokens: 50_000, OutputTokens: 5_000}
	for _, model := range []string{"wren-1", "lark-2"} {
		fmt.Println(windtunnel.Bill{{Role: "agent", Model: model, Usage: used}}.Priced(prices))
	}
	// Output:
	// $0.15
	// cost unknown (no price for "lark-2")
}
