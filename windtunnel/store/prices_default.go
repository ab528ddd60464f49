package store

import (
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// priceFiles has a function for each path, which reads the file once. It may be megabytes, and every scenario asks.
var priceFiles sync.Map

// DefaultPrices returns the prices in the file that WT_PRICES names, or nil if that is not set.
// A relative path is taken from the working folder, or else from the root of the Go module.
func DefaultPrices() (windtunnel.Prices, error) {
	path := strings.TrimSpace(os.Getenv("WT_PRICES"))
	if path == "" {
		return nil, nil //nolint:nilnil // nil is a usable Prices, which knows no price
	}
	path = disk.HereOrInModule(path)
	read, _ := priceFiles.LoadOrStore(path, sync.OnceValues(func() (windtunnel.Prices, error) { return LoadPrices(path) }))
	prices, err := read.(func() (windtunnel.Prices, error))()
	if err != nil {
		return nil, fmt.Errorf("WT_PRICES: %w", err)
	}
	return prices, nil
}
