package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/triage"
)

var triageCommand = command{
	name:     "triage",
	synopsis: "[--classifier rule_based|llm] [--runs DIR]... [--all] [--format FORMAT] [--out FILE]",
	summary:  "Group failed trials by cause, and suggest fixes",
	details: `
It exits with 0 whatever the verdicts. The llm classifier sends each failed trial
to the model, at the address and with the key in its vendor's own variables.`,
	examples: []string{
		"go tool wtgen triage",
		"go tool wtgen triage --classifier llm --provider anthropic --model MODEL --format json",
		"go tool wtgen triage --labelled testdata/failures",
	},
	setup: func(flags *flag.FlagSet) action {
		from, choose := newRunsFlags(flags, "text", "markdown", "json"), classifierFlags(flags)
		labelled := flags.String("labelled", "", "print how well the classifier agrees with the labelled failures in `DIR`, and read no runs")
		return func(args []string, stdout, stderr io.Writer) error {
			classifier, err := choose()
			if err != nil {
				return err
			}
			if *labelled != "" {
				if len(args) > 0 || from.dirs != nil || from.all || from.format != "" {
					return usagef("--labelled goes with neither --runs, --all, --format nor arguments")
				}
				agreement, err := triage.Measure(context.Background(), classifier, *labelled)
				if err != nil {
					return err
				}
				return from.write(stdout, func(w io.Writer, _ string) error {
					_, err := fmt.Fprint(w, agreement)
					return err
				})
			}
			runs, err := from.read(args, stderr)
			if err != nil {
				return err
			}
			return from.write(stdout, triage.Saved(context.Background(), classifier, runs).Write)
		}
	},
}

var providers = map[string]func(windtunnel.Config, ...runtimes.ClientOption) windtunnel.Model{
	"openai": runtimes.OpenAIModel, "openai_responses": runtimes.OpenAIResponsesModel, "anthropic": runtimes.AnthropicModel,
}

func classifierFlags(flags *flag.FlagSet) func() (triage.Classifier, error) {
	name := flags.String("classifier", "rule_based", "the classifier's `NAME`: rule_based or llm")
	provider := flags.String("provider", "", "for llm, the `API`: openai, openai_responses or anthropic (default WT_RUNTIME if it is one of them, else openai)")
	model := flags.String("model", "", "for llm, the `MODEL` (default WT_MODEL)")
	timeout := flags.Duration("timeout", 2*time.Minute, "for llm, the `TIME` for one failure")
	return func() (triage.Classifier, error) {
		if *name == "rule_based" && *provider+*model == "" {
			return triage.DefaultRules(), nil
		}
		if fromEnv := os.Getenv("WT_RUNTIME"); *provider == "" && providers[fromEnv] != nil {
			*provider = fromEnv
		}
		client, cfg := providers[cmp.Or(*provider, "openai")], windtunnel.Config{Model: cmp.Or(*model, os.Getenv("WT_MODEL"))}
		cfg.ReasoningEffort = os.Getenv("WT_REASONING_EFFORT")
		switch {
		case *name == "rule_based":
			return nil, usagef("--provider and --model need --classifier llm")
		case *name != "llm":
			return nil, usagef("there is no classifier %q; choose rule_based or llm", *name)
		case client == nil:
			return nil, usagef("there is no provider %q; choose openai, openai_responses or anthropic", *provider)
		case cfg.Model == "":
			return nil, usagef("--classifier llm needs --model, or WT_MODEL")
		}
		return timeLimited{triage.LLM(client(cfg)), *timeout}, nil
	}
}

// timeLimited gives a classifier a time for each failure.
type timeLimited struct {
	triage.Classifier
	limit time.Duration
}

func (c timeLimited) Classify(ctx context.Context, f triage.Failure) (triage.Classification, error) {
	ctx, cancel := context.WithTimeout(ctx, c.limit)
	defer cancel()
	result, err := c.Classifier.Classify(ctx, f)
	if err != nil && ctx.Err() != nil {
		err = fmt.Errorf("no answer within --timeout %v: %w", c.limit, err)
	}
	return result, err
}
