package subject

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/wttest"
)

// played returns the scenarios that PLAY names, as in "a=PPF,b=P", and options whose agent
// answers each one's turns as its letters say: P passes, F fails and I is INVALID. The last letter repeats.
func played() (list []windtunnel.Scenario, o wttest.Options) {
	var mu sync.Mutex
	letters := map[string]string{}
	for entry := range strings.SplitSeq(os.Getenv("PLAY"), ",") {
		s := greeting
		s.Name, letters[entry[:1]], _ = strings.Cut(entry, "=")
		s.Prompt = s.Name
		list = append(list, s)
	}
	return list, wttest.Options{Trials: 5, Runtime: runtimes.Func(func(_ context.Context, _ windtunnel.Setup, r windtunnel.Request) (windtunnel.Reply, error) {
		mu.Lock()
		defer mu.Unlock()
		name := r.Messages[0].Content
		letter := letters[name][0]
		letters[name] = cmp.Or(letters[name][1:], letters[name])
		if letter == 'I' {
			return windtunnel.Reply{}, errors.New("503 from the provider")
		}
		step := windtunnel.Step{Text: map[byte]string{'P': "Hello.", 'F': "Go away."}[letter], Usage: windtunnel.Usage{InputTokens: 90, OutputTokens: 10}}
		return windtunnel.Reply{Text: step.Text, Steps: []windtunnel.Step{step}}, nil
	})}
}

func TestPlayed(t *testing.T) {
	list, o := played()
	wttest.RunAll(t, list, o)
}

// TestJudgeDown has a check that cannot be made while DOWN is set.
func TestJudgeDown(t *testing.T) {
	list, o := played()
	list[0].Policies = []windtunnel.Policy{{Name: "tone", Check: func(context.Context, *windtunnel.Trace) (windtunnel.Result, error) {
		if os.Getenv("DOWN") != "" {
			return windtunnel.Result{}, errors.New("the judge is down")
		}
		return windtunnel.Result{Passed: true}, nil
	}}}
	wttest.Run(t, list[0], o)
}

func TestReliable(t *testing.T) {
	list, o := played()
	list[0].Reliability = windtunnel.Reliability{Accept: 0.95, Reject: 0.75}
	wttest.Run(t, list[0], o)
}

func TestPlayedMatrix(t *testing.T) {
	list, o := played()
	o.Trials = 2
	wttest.Matrix(t, list[0], o, wttest.Axes{Models: []string{"heron", "wren"}})
}

func TestSuite(t *testing.T) {
	list, o := played()
	least, _ := strconv.ParseFloat(os.Getenv("LEAST"), 64)
	wttest.RunSuite(t, list, o, wttest.Suite{Baseline: os.Getenv("BASELINE"), MinPassRate: least})
}

func TestRenamedSuite(t *testing.T) { TestSuite(t) }

// TestTogether has six scenarios of one trial, whose agents wait until WAIT_FOR of them are at work.
func TestTogether(t *testing.T) {
	var mu sync.Mutex
	now, most := 0, 0
	add := func(n int) int {
		mu.Lock()
		defer mu.Unlock()
		now += n
		most = max(most, now)
		return most
	}
	wanted, _ := strconv.Atoi(os.Getenv("WAIT_FOR"))
	model := func(context.Context, windtunnel.ModelRequest) (windtunnel.Step, error) {
		add(1)
		defer add(-1)
		for end := time.Now().Add(time.Minute); add(0) < wanted && time.Now().Before(end); {
			time.Sleep(time.Millisecond)
		}
		time.Sleep(20 * time.Millisecond) // room for one too many
		return windtunnel.Step{Text: "Hello."}, nil
	}
	o := wttest.Options{Runtime: runtimes.Loop(model, runtimes.Independent())}
	if os.Getenv("SHARED") != "" {
		o.Runtime = agent(func(ctx context.Context, _ int) (string, error) {
			step, err := model(ctx, windtunnel.ModelRequest{})
			return step.Text, err
		})
	}
	var list []windtunnel.Scenario
	for _, name := range strings.Fields("f e d c b a") {
		s := greeting
		if s.Name = name; os.Getenv("PROBE") != "" {
			s.Probe.Reset = func(context.Context) error { return nil }
		}
		list = append(list, s)
	}
	order := ""
	for _, b := range wttest.RunAll(t, list, o) {
		order += b.Scenario.Name
	}
	fmt.Printf("most at once: %d, returned: %s\n", most, order)
}
