package refund_test

import "github.com/windtunnel/windtunnel/runtimes"

// The example runs on a scripted model unless WT_RUNTIME names an agent:
//
//	WT_RUNTIME=openai WT_MODEL=<model> go test -v ./examples/incident/...
func init() { options.Fallback = runtimes.Script(corrected...) }
