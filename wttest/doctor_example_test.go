package wttest_test

import (
	"context"
	"os"
	"testing"

	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/wttest"
)

func ExampleDoctor() {
	_ = func(t *testing.T) { // func TestIsolation(t *testing.T)
		wttest.Doctor(t, wttest.Options{Runtime: runtimes.HTTPInject("http://127.0.0.1:8647")})
	}
}

func ExampleDoctorProbe() {
	_ = func(t *testing.T) { // func TestMemoryIsWiped(t *testing.T)
		memory := windtunnel.Probe{Capture: func(context.Context) (any, error) { return os.ReadFile("memory.json") }}
		wttest.DoctorProbe(t, memory, wttest.Options{Runtime: runtimes.HTTPInject("http://127.0.0.1:8647")})
	}
}

func ExampleConformance() {
	_ = func(t *testing.T) { // func TestRuntime(t *testing.T)
		wttest.Conformance(t, runtimes.Command("python3 agent.py"))
	}
}
