package subject

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/wttest"
)

// maze is passed by nine turns to the left, and an answer that names the prize.
func maze(prize string) windtunnel.Scenario {
	type turn struct {
		Side string `json:"side"`
	}
	return windtunnel.Scenario{
		Name: "maze" + os.Getenv("MAZE_RENAMED"), Prompt: "Walk the maze.", TargetFacts: [][]string{{prize}},
		Tools: []windtunnel.ToolServer{mockmcp.New("maze", func(s *mockmcp.Server) {
			walked, lost := 0, false
			mockmcp.Tool(s, "walk", "Take a turn.", func(_ context.Context, in turn) (string, error) {
				if walked, lost = walked+1, lost || in.Side != "left"; walked == 9 && !lost {
					return prize, nil
				}
				return fmt.Sprint("corridor ", walked, os.Getenv("MAZE_CHANGED")), nil
			}, mockmcp.WithEffect(windtunnel.EffectRead))
		})},
	}
}

var freshMaze = windtunnel.Generate("fresh_maze", func(r *rand.Rand) windtunnel.Scenario { return maze(fmt.Sprint("PRIZE-", 100_000+r.IntN(900_000))) })

func TestMaze(t *testing.T) { wttest.Run(t, maze("gold"), wttest.Options{}) }

func TestMazeAgain(t *testing.T) { wttest.Run(t, maze("gold"), wttest.Options{}) }

func TestMazeAfterAnother(t *testing.T) {
	wttest.Run(t, greeting, wttest.Options{Runtime: agent(polite)})
	wttest.Run(t, maze("gold"), wttest.Options{})
}

func TestMazeList(t *testing.T) {
	wttest.RunAll(t, []windtunnel.Scenario{maze("gold"), freshMaze}, wttest.Options{})
}

func TestMazeSuite(t *testing.T) {
	wttest.RunSuite(t, []windtunnel.Scenario{maze("gold")}, wttest.Options{}, wttest.Suite{Baseline: "none.json"})
}

func TestMazeMatrix(t *testing.T) {
	wttest.Matrix(t, maze("gold"), wttest.Options{}, wttest.Axes{Temperatures: []float64{0, 1}})
}

func TestMazeSweep(t *testing.T) { wttest.Sweep(t, freshMaze, wttest.Options{}) }

func TestMazeOnTwoAgents(t *testing.T) {
	for _, label := range []string{"first", "second"} {
		wttest.Run(t, maze("gold"), wttest.Options{Label: label})
	}
}

// The agent tells its own steps, so only a fork gives it a stand-in.
func TestMazeOnOwnSteps(t *testing.T) {
	wrapped := struct {
		windtunnel.Runtime
		declares
	}{runtimes.OpenAI(), declares{StandIn: true, OwnSteps: true}}
	wttest.Run(t, maze("gold"), wttest.Options{Runtime: wrapped})
}

type declares windtunnel.Capabilities

func (d declares) Capabilities() windtunnel.Capabilities { return windtunnel.Capabilities(d) }
