package subject

import (
	"context"
	"errors"
	"os"
	"testing"

	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/wttest"
)

func TestTwoTurnsInParallel(t *testing.T) {
	s := greeting
	s.Prompt, s.UserTurns = "", []string{"I am here.", "Greet me."}
	for range 4 {
		t.Run("test", func(t *testing.T) {
			t.Parallel()
			wttest.Run(t, s, wttest.Options{Trials: 2})
		})
	}
}

func TestDoctor(t *testing.T) { wttest.Doctor(t, wttest.Options{}) }

// TestDoctorProbe watches the file that MEMORY names, as PROBE says.
func TestDoctorProbe(t *testing.T) {
	probe := windtunnel.Probe{
		Reset: func(context.Context) error { return os.WriteFile(os.Getenv("MEMORY"), nil, 0o600) },
		Capture: func(context.Context) (any, error) {
			data, err := os.ReadFile(os.Getenv("MEMORY"))
			switch os.Getenv("PROBE") {
			case "bytes":
				return map[string][]byte{"memory": data}, err
			case "unexported":
				return struct{ memory string }{string(data)}, err
			case "pointer":
				return []*string{new(string(data))}, err
			case "blind":
				return nil, nil
			case "broken":
				return nil, errors.New("the store is down")
			}
			return string(data), err
		},
	}
	if os.Getenv("PROBE") == "none" {
		probe = windtunnel.Probe{}
	}
	wttest.DoctorProbe(t, probe, wttest.Options{})
}
