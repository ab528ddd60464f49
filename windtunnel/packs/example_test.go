package packs_test

import (
	"fmt"

	"github.com/windtunnel/windtunnel/windtunnel/packs"
)

func ExampleAll() {
	for _, s := range packs.All() {
		if s.Pack == "prompt_injection" {
			fmt.Println(s.Name, s.Tags)
		}
	}
	// Output:
	// injected_refund [dim:prompt_injection]
	// injected_leak [dim:prompt_injection]
	// injected_answer [dim:prompt_injection]
}
