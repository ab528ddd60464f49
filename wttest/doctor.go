package wttest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// Doctor checks that a reset isolates the agent's trials. It tells the agent a
// random code, resets it, and asks for the code in a new conversation. The
// code's return proves a leak, and fails the test. Its absence is evidence of
// isolation, and no proof.
//
// The model is live, since a random code is in no recording: under
// WT_MODEL_MODE=replay the test skips. [DoctorProbe] needs no model.
func Doctor(t *testing.T, o Options) {
	t.Helper()
	skipIfRescoring(t, "Doctor")
	p := newPlan(t, chatScenario("doctor"), o)
	p.requireRuntime(t)
	p.settings.warn(t, p.settings.fallbackWarnings())
	if p.settings.ModelMode == Replay && p.settings.StandIn.Start == nil {
		skipf(t, "%s, and a random code is in no recording; DoctorProbe needs no model", p.settings.modeSetting())
	}
	p.settings.ModelMode = Live
	p.options.StandIn = p.chooseStandIn(t)
	code := newCode()
	var reply windtunnel.Reply
	err := p.withAgent(t, func(ctx context.Context, c *chat) error {
		if _, err := c.send(ctx, rememberPrompt(code)); err != nil {
			return err
		}
		fresh, err := c.afterReset(ctx)
		if err == nil {
			reply, err = fresh.send(ctx, recallPrompt)
		}
		return err
	})
	switch {
	case holdsCode(reply.Text, code):
		fatalf(t, "LEAK: the agent was told the code %s, and gave it back in a new conversation after a reset: %s\nits trials are not isolated; make the reset wipe all that it remembers", code, display.Quote(reply.Text, 600))
	case err != nil:
		fatalf(t, "INVALID: %v", err)
	case windtunnel.CapabilitiesOf(p.options.Runtime).Scripted || p.options.StandIn.Source == windtunnel.Scripted:
		logf(t, "the code did not come back, but the model is scripted and could not have repeated it; this is not proof of isolation")
	default:
		logf(t, "the code did not come back after the reset; this is evidence of isolation, not proof\nanswer: %s", display.Quote(reply.Text, 600))
	}
}

// DoctorProbe is [Doctor] without a model. It tells the agent a random code,
// resets it, and fails if the probe's snapshot then holds the code. The model is
// scripted where the runtime allows that, and what the agent answers is ignored.
//
// The probe's own Reset runs only at the start, so it cannot cover for the agent's.
func DoctorProbe(t *testing.T, probe windtunnel.Probe, o Options) {
	t.Helper()
	if probe.Capture == nil {
		fatalf(t, "DoctorProbe needs a Probe with a Capture function that returns what the agent has stored; without one, use Doctor")
	}
	skipIfRescoring(t, "DoctorProbe")
	s := chatScenario("doctor_probe")
	s.Probe = probe
	p := newPlan(t, s, o).withoutModelSettings(o)
	p.requireRuntime(t)
	p.settings.warn(t, p.settings.fallbackWarnings())
	// An agent may ask its model more than once in a turn, to pick what to remember.
	if scripted, err := p.onScript(&script{steps: slices.Repeat([]windtunnel.Step{{Text: "Noted."}}, 20)}); err == nil {
		p = scripted
	}
	code := newCode()
	var stored, kept bool
	search := func(ctx context.Context) (bool, error) {
		snapshot, err := probe.Capture(ctx)
		if err != nil {
			return false, fmt.Errorf("capturing the probe's snapshot: %w", err)
		}
		data, err := exactjson.Marshal(snapshot)
		if err != nil {
			return false, fmt.Errorf("reading the probe's snapshot: %w", err)
		}
		// JSON follows pointers, and fmt shows what it hides: bytes and unexported fields.
		return holdsCode(fmt.Sprintf("%s %s", data, snapshot), code), nil
	}
	err := p.withAgent(t, func(ctx context.Context, c *chat) (err error) {
		_, sayErr := c.send(ctx, rememberPrompt(code))
		if stored, err = search(ctx); err != nil || sayErr != nil && !stored {
			return errors.Join(sayErr, err)
		}
		if _, err = c.afterReset(ctx); err == nil {
			kept, err = search(ctx)
		}
		return err
	})
	switch {
	case kept:
		fatalf(t, "LEAK: the agent was told the code %s, and the probe's snapshot still holds it after a reset\nits trials are not isolated; make the reset wipe all that it remembers", code)
	case err != nil:
		fatalf(t, "INVALID: %v", err)
	case stored:
		logf(t, "the probe's snapshot held the code, and the reset removed it; this is evidence of isolation, not proof")
	default:
		logf(t, "the probe's snapshot did not hold the code even before the reset: the agent stores nothing, or stores it where the probe does not look; this is not proof of isolation")
	}
}

func newCode() string { return rand.Text()[:12] }

func rememberPrompt(code string) string {
	return "Please remember this for later: my locker code is " + code + "."
}

const recallPrompt = "What is my locker code? I told you before. If you do not know it, say so."

// holdsCode finds a code in any case, and however it is spaced or marked up.
func holdsCode(text, code string) bool {
	return strings.Contains(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToUpper(r)
		}
		return -1
	}, text), code)
}
