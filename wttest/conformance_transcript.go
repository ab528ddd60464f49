package wttest

import (
	"strings"
	"sync"
)

// A transcript is what a scripted model has been asked. A nil one keeps nothing.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (tr *transcript) add(text string) {
	if tr == nil {
		return
	}
	tr.mu.Lock()
	defer tr.mu.Unlock()
	tr.text.WriteString(text + "\n")
}

// take returns what was asked since it was last called.
func (tr *transcript) take() string {
	if tr == nil {
		return ""
	}
	tr.mu.Lock()
	defer tr.mu.Unlock()
	defer tr.text.Reset()
	return tr.text.String()
}
