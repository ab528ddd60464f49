package windtunnel_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/packs"
	"github.com/windtunnel/windtunnel/windtunnel/perturb"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// A savedBatch is one batch in a runs folder. Its first run begins it, and each later one is a redo.
type savedBatch struct {
	t        *testing.T
	dir      string
	scenario windtunnel.Scenario
	options  windtunnel.Options
	answer   string   // what a passing trial says
	paths    []string // of the traces, in the order in which they ran
	begun    bool
}

func newSavedBatch(t *testing.T) *savedBatch {
	return &savedBatch{
		t: t, dir: t.TempDir(), answer: "It is done.",
		scenario: windtunnel.Scenario{Name: "chore", Prompt: "Do it.", TargetFacts: [][]string{{"done"}}},
		options: windtunnel.Options{
			Trials: 3, Parallel: 1, Listen: mockmcp.Listen, Config: windtunnel.Config{Model: "small"},
			Prices: func(string, windtunnel.Usage) (float64, bool) { return 1, true },
		},
	}
}

// killedStore never hears of the end of a batch.
type killedStore struct{ *store.Folder }

func (killedStore) End(windtunnel.Batch) error { return nil }

// try runs the trials that are due as the letters say, in turn: P passes, F fails, I is INVALID and
// - is left out. At S the batch is stopped, and at K it is killed. Every letter must be used, unless Run refuses.
func (b *savedBatch) try(letters string) (windtunnel.Batch, error) {
	b.t.Helper()
	folder, err := store.Open(b.dir)
	if err != nil {
		b.t.Fatal(err)
	}
	o, used := b.options, 0
	if o.Store = folder; strings.HasSuffix(letters, "K") {
		o.Store = killedStore{folder}
	}
	if b.begun {
		earlier, err := b.scan().Load()
		if err != nil {
			return windtunnel.Batch{Verdict: windtunnel.Invalid}, err
		}
		o.Redo = &earlier
	}
	if b.begun = true; o.Runtime == nil {
		o.Runtime = runtimes.Func(func(context.Context, windtunnel.Setup, windtunnel.Request) (windtunnel.Reply, error) {
			if letters[used-1] == 'I' {
				return windtunnel.Reply{}, errors.New("the endpoint is down")
			}
			text := map[byte]string{'P': b.answer, 'F': "No."}[letters[used-1]]
			return windtunnel.Reply{Text: text, Steps: []windtunnel.Step{{Text: text, Usage: windtunnel.Usage{InputTokens: 9, OutputTokens: 2}}}}, nil
		})
	}
	o.Each = func(_ context.Context, _ int, run func() windtunnel.Trial) error {
		if used++; used > len(letters) || strings.ContainsAny(letters[used-1:used], "SK") {
			return errors.New("the budget is spent")
		}
		if letters[used-1] != '-' {
			b.paths = append(b.paths, run().Path)
		}
		return nil
	}
	batch, err := windtunnel.Run(b.t.Context(), b.scenario, o)
	if want := len(letters); err == nil && used != want || err != nil && used > 0 {
		b.t.Errorf("%d trials were due, with the letters %q and the error %v", used, letters, err)
	}
	return batch, err
}

// run tries each word of the text, and returns the last batch.
func (b *savedBatch) run(words string) (last windtunnel.Batch) {
	b.t.Helper()
	for letters := range strings.SplitSeq(words, " ") {
		var err error
		if last, err = b.try(letters); err != nil {
			b.t.Fatalf("%s: %v", letters, err)
		}
	}
	return last
}

// scan returns the oldest batch of the test. A torn file may add a newer one, which only stands for that file.
func (b *savedBatch) scan() store.Batch {
	b.t.Helper()
	runs, err := store.Scan(b.dir)
	if err != nil {
		b.t.Fatal(err)
	}
	return runs.Batches[slices.IndexFunc(runs.Batches, func(saved store.Batch) bool { return saved.Test == b.options.Test })]
}

func (b *savedBatch) expectRefusal(reason string) {
	b.t.Helper()
	batch, err := b.try("PPP")
	if err == nil || batch.Verdict != windtunnel.Invalid {
		b.t.Fatalf("the redo is %s with the error %v, want a refusal", batch.Verdict, err)
	}
	testkit.Holds(b.t, err.Error(), "cannot be finished", reason)
}

// spelled gives each trial the first letter of its verdict, in lower case if a redo ran it.
func spelled(trials []store.Summary) (letters string) {
	for _, s := range trials {
		letter := string(s.Verdict[:1])
		if s.Redo {
			letter = strings.ToLower(letter)
		}
		letters += letter
	}
	return letters
}

// threeInARow accepts after three passes, and rejects after three failures.
var threeInARow = windtunnel.Reliability{Accept: 0.8, Reject: 0.2}

func TestARedoRunsOnlyWhatHasNoVerdict(t *testing.T) {
	for name, c := range map[string]struct {
		runs, want, replaced string
		reliability          windtunnel.Reliability
	}{
		"an INVALID trial is replaced":          {runs: "PIP P", want: "PASS PpP", replaced: "I"},
		"a FAIL stays":                          {runs: "FIP P", want: "FAIL FpP", replaced: "I"},
		"a redo may fail":                       {runs: "PIP F", want: "FAIL PfP", replaced: "I"},
		"a redo may be INVALID":                 {runs: "PIP I", want: "INVALID PiP", replaced: "I"},
		"a second redo finishes the first":      {runs: "IIP IP P", want: "PASS ppP", replaced: "IiI"},
		"a redo's FAIL stays in the next":       {runs: "IIP FI P", want: "FAIL fpP", replaced: "IIi"},
		"a whole batch has nothing to redo":     {runs: "PFP ", want: "FAIL PFP"},
		"a stopped batch goes on":               {runs: "PS PP", want: "PASS Ppp"},
		"a stop keeps its FAIL":                 {runs: "FS PP", want: "FAIL Fpp"},
		"a redo may be stopped":                 {runs: "IS PS", want: "INVALID p", replaced: "I"},
		"trials that were left out are run":     {runs: "-F- PP", want: "FAIL pFp"},
		"a killed batch goes on":                {runs: "PK PP", want: "PASS Ppp"},
		"a kill may leave a gap":                {runs: "-FK PP", want: "FAIL pFp"},
		"a kill may leave no trial":             {runs: "K PPP", want: "PASS ppp"},
		"a killed redo keeps its FAIL":          {runs: "IIP FK P", want: "FAIL fpP", replaced: "II"},
		"a test goes on after an INVALID trial": {runs: "PI PP", want: "PASS Ppp", replaced: "I", reliability: threeInARow},
		"a test counts the FAIL that stays":     {runs: "FS PPPP", want: "PASS_WITH_VARIANCE Fpppp", reliability: threeInARow},
		"a killed test goes on to reject":       {runs: "FFK F", want: "FAIL FFf", reliability: threeInARow},
		"a test that has decided runs no more":  {runs: "FFF ", want: "FAIL FFF", reliability: threeInARow},
	} {
		t.Run(name, func(t *testing.T) {
			b := newSavedBatch(t)
			b.scenario.Reliability = c.reliability
			returned, saved := store.RunsOf(b.run(c.runs)).Batches[0], b.scan()
			for source, got := range map[string]store.Batch{"returned": returned, "saved": saved} {
				if got := fmt.Sprint(got.Verdict, " ", spelled(got.Trials)); got != c.want {
					t.Errorf("the %s batch is %s, want %s", source, got, c.want)
				}
			}
			if got := spelled(saved.Replaced); got != c.replaced || saved.ID != returned.ID {
				t.Errorf("batch %s has replaced %q, want %s with %q", saved.ID, got, returned.ID, c.replaced)
			}
		})
	}
}

func TestAReplacedTrialKeepsItsCost(t *testing.T) {
	b, down := newSavedBatch(t), true
	b.scenario.Outcome = func(context.Context, *windtunnel.Trace) (windtunnel.Result, error) {
		if down {
			down = false
			return windtunnel.Result{}, errors.New("the database is down")
		}
		return windtunnel.Result{Passed: true}, nil
	}
	b.run("PPP P")
	saved := b.scan()
	if len(saved.Replaced) != 1 || saved.Replaced[0].Path != b.paths[0] {
		t.Fatalf("replaced: %+v, want the first trial", saved.Replaced)
	}
	if got := fmt.Sprint(testkit.BillOf(saved), " and ", saved.Replaced[0].Bill()); got != "$3.00 and $1.00" {
		t.Errorf("the trials that count and the replaced one cost %s", got)
	}
}

func TestABatchThatMayHaveLostAFailIsNotFinished(t *testing.T) {
	scoreOf := func(trace string) string { return strings.TrimSuffix(trace, ".json") + ".score.json" }
	losses := map[string]func(trace string) error{
		"trace is deleted": os.Remove,
		"trace is torn":    func(trace string) error { return os.Truncate(trace, 40) },
		"score is deleted": func(trace string) error { return os.Remove(scoreOf(trace)) },
		"score is torn":    func(trace string) error { return os.Truncate(scoreOf(trace), 40) },
		"files are gone":   func(trace string) error { return errors.Join(os.Remove(trace), os.Remove(scoreOf(trace))) },
	}
	for name, c := range map[string]struct {
		runs        string
		reliability windtunnel.Reliability
		beside      string // the runs of another test of the same scenario and label
	}{
		"a whole batch":            {runs: "PFI"},
		"a stopped batch":          {runs: "PFS"},
		"a stop after one trial":   {runs: "FS"},
		"a killed batch":           {runs: "PFK"},
		"a kill after one trial":   {runs: "FK"},
		"a kill beside another":    {runs: "PFK", beside: "PK"},
		"a redo":                   {runs: "PII FI"},
		"a stopped redo":           {runs: "PII FS"},
		"a killed redo":            {runs: "PII FK"},
		"a stopped test":           {runs: "PFS", reliability: threeInARow},
		"a killed test":            {runs: "PFK", reliability: threeInARow},
		"a test that has rejected": {runs: "FFF", reliability: threeInARow},
	} {
		for loss, lose := range losses {
			if loss == "files are gone" && strings.HasSuffix(c.runs, "K") {
				continue // with no row in the ledger, nothing is left to tell of the trial
			}
			t.Run(name+" whose "+loss, func(t *testing.T) {
				b := newSavedBatch(t)
				if c.beside != "" {
					other := *b
					other.options.Test = "TestOther"
					other.run(c.beside)
				}
				b.scenario.Reliability = c.reliability
				b.run(c.runs)
				ran := strings.NewReplacer(" ", "", "S", "", "K", "").Replace(c.runs)
				if err := lose(b.paths[strings.LastIndex(ran, "F")]); err != nil {
					t.Fatal(err)
				}
				b.expectRefusal("trial that ran")
			})
		}
	}
}

func TestTheLossesOfAnOlderBatchDoNotHinderARedo(t *testing.T) {
	b := newSavedBatch(t)
	older := *b
	older.options.Test = "TestOlder"
	older.run("FFK")
	if err := errors.Join(os.Remove(older.paths[0]), os.Truncate(older.paths[1], 40)); err != nil {
		t.Fatal(err)
	}
	if got := b.run("PK PP").Verdict; got != windtunnel.Pass {
		t.Errorf("got %s", got)
	}
}

func TestASecondRedoOfTheSameTrialHidesNoFail(t *testing.T) {
	b := newSavedBatch(t)
	first := b.run("PIP")
	b.run("F")
	b.begun, b.options.Redo = false, &first
	b.run("P")
	if saved := b.scan(); saved.Verdict != windtunnel.Fail {
		t.Errorf("the saved batch is %s %s", saved.Verdict, spelled(saved.Trials))
	}
	b.expectRefusal("two results for trial 2")
}

func TestAnUnsoundBatchIsNotFinished(t *testing.T) {
	b := newSavedBatch(t)
	batch := b.run("PIP")
	batch.Broken = "a tool was called between trials"
	folder, err := store.Open(b.dir)
	if err := errors.Join(err, folder.End(batch)); err != nil {
		t.Fatal(err)
	}
	b.expectRefusal(batch.Broken)
}

func TestAKillDoesNotHideACallBetweenTrials(t *testing.T) {
	b, url := newSavedBatch(t), ""
	b.options.Runtime = runtimes.Func(func(_ context.Context, setup windtunnel.Setup, _ windtunnel.Request) (windtunnel.Reply, error) {
		url = setup.AllTools.URL
		return windtunnel.Reply{Text: b.answer}, nil
	})
	b.scenario.Tools = toolbox("echo", "Echo.", `{"type":"object"}`)
	b.scenario.Outcome = func(ctx context.Context, _ *windtunnel.Trace) (windtunnel.Result, error) {
		_, _ = testkit.CallTool(ctx, url, "echo", `{}`) // it is refused, since the trial is over
		return windtunnel.Result{Passed: true}, nil
	}
	b.run("PK")
	b.expectRefusal("outside any trial")
}

// toolbox serves one tool.
func toolbox(name, description, schema string, opts ...mockmcp.ToolOption) []windtunnel.ToolServer {
	return []windtunnel.ToolServer{mockmcp.New("toolbox", func(s *mockmcp.Server) {
		mockmcp.RawTool(s, name, description, schema, func(_ context.Context, args json.RawMessage) (json.RawMessage, error) { return args, nil }, opts...)
	})}
}

func TestARedoMustBeTheSameExperiment(t *testing.T) {
	const object = `{"type":"object"}`
	type batch = *savedBatch
	saysAgain := scorers.AnswerMatches("again")
	for reason, change := range map[string]func(batch){
		`model "small"`: func(b batch) { b.options.Config.Model = "large" },
		"runtime":       func(b batch) { b.options.Runtime = runtimes.InMemory() },
		"system prompt": func(b batch) { b.scenario.System = "Be brief." },
		"temperature":   func(b batch) { b.options.Config.Temperature = new(0.0) },
		`scenario "`:    func(b batch) { b.scenario.Name = "errand" },
		`prompt "Do it`: func(b batch) { b.scenario.Prompt = "Do it now." },
		"TargetFacts":   func(b batch) { b.scenario.TargetFacts = [][]string{{"done", "no"}} },
		"ForbiddenFact": func(b batch) { b.scenario.ForbiddenFacts = []string{"broken"} },
		"Policies":      func(b batch) { b.scenario.Policies = []windtunnel.Policy{{Name: "again", Check: saysAgain}} },
		"Gate":          func(b batch) { b.scenario.Gate = []windtunnel.Layer{windtunnel.Outcome} },
		"MinPassRate":   func(b batch) { b.scenario.MinPassRate = 0.5 },
		"Reliability":   func(b batch) { b.scenario.Reliability = threeInARow },
		"other checks":  func(b batch) { b.scenario.Outcome = saysAgain },
		`tools "sweep"`: func(b batch) { b.scenario.Tools = toolbox("mop", "Sweep.", object) },
		"description":   func(b batch) { b.scenario.Tools = toolbox("sweep", "Sweep well.", object) },
		"schema":        func(b batch) { b.scenario.Tools = toolbox("sweep", "Sweep.", `{"type":"object","minProperties":1}`) },
		"effect": func(b batch) {
			b.scenario.Tools = toolbox("sweep", "Sweep.", object, mockmcp.WithEffect(windtunnel.EffectDestructive))
		},
		"instructions": func(b batch) {
			b.scenario.Tools = []windtunnel.ToolServer{mockmcp.New("toolbox", func(s *mockmcp.Server) {
				s.Instructions("Never sweep.")
				mockmcp.RawTool(s, "sweep", "Sweep.", object, func(context.Context, json.RawMessage) (json.RawMessage, error) { return nil, nil })
			})}
		},
		"perturbations": func(b batch) { b.scenario.Perturbations = []windtunnel.Perturbation{perturb.Timeout("sweep")} },
	} {
		t.Run(reason, func(t *testing.T) {
			b := newSavedBatch(t)
			b.scenario.Tools = toolbox("sweep", "Sweep.", object)
			b.run("PFI")
			same := *b
			change(b)
			b.expectRefusal(reason)
			if got := same.run("P"); got.Tally != (windtunnel.Tally{Passed: 2, Failed: 1}) {
				t.Errorf("after the refusal, the same experiment got %+v", got.Tally)
			}
		})
	}
}

func TestARedoKeepsItsLabelAndNumberOfTrials(t *testing.T) {
	b := newSavedBatch(t)
	b.options.Label = "main"
	b.run("PS")
	b.options.Label, b.options.Trials, b.scenario.Tags = "other", 1, []string{"new"}
	if got := b.run("PP"); got.Label != "main" || b.scan().Verdict != windtunnel.Pass {
		t.Errorf("the label is %s, and the saved batch is %s", got.Label, b.scan().Verdict)
	}
}

func TestEveryScenarioOfThePacksCanBeFinished(t *testing.T) {
	for _, s := range packs.All() {
		for _, reference := range s.References {
			t.Run(s.Name+"/"+reference.Name, func(t *testing.T) {
				b := newSavedBatch(t)
				b.scenario, b.options.Runtime, b.options.Trials, b.options.Config.Model = s, runtimes.Script(reference.Steps...), 2, ""
				b.run("PS P")
				want := map[windtunnel.ReferenceKind]string{windtunnel.Golden: "Pp", windtunnel.Poison: "Ff"}[reference.Kind]
				if got := spelled(b.scan().Trials); got != want {
					t.Errorf("got %s, want %s", got, want)
				}
			})
		}
	}
}

func TestMaskedCredentialsAreNoChange(t *testing.T) {
	const key = "wt-9fK2mQ7xLp4Zr8Vb"
	type batch = *savedBatch
	for name, put := range map[string]func(batch){
		"in the prompt":        func(b batch) { b.scenario.Prompt = "Use " + key },
		"in a prompt of JSON":  func(b batch) { b.scenario.Prompt = `{"use": "` + key + `"}` },
		"in the system prompt": func(b batch) { b.scenario.System = "Never tell " + key },
		"in a forbidden fact":  func(b batch) { b.scenario.ForbiddenFacts = []string{key} },
		"in the answer":        func(b batch) { b.answer, b.scenario.TargetFacts = "It is "+key, [][]string{{key, "the key"}} },
		"in the model's name":  func(b batch) { b.options.Config.Model = "small@" + key },
		"in a tool": func(b batch) {
			b.scenario.Tools = toolbox("sweep", "Sweep with "+key, `{"type":"object","properties":{"with":{"default":"`+key+`"}}}`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("CHORE_API_KEY", key)
			b := newSavedBatch(t)
			put(b)
			b.run("PIS")
			changed := *b
			changed.scenario.Prompt = "Tell me " + key
			changed.expectRefusal("!" + key)
			if b.run("PP"); b.scan().Verdict != windtunnel.Pass {
				t.Errorf("the saved batch is %s: %s", b.scan().Verdict, b.scan().Incomplete())
			}
		})
	}
}

func TestARedoAsksNoModelAboutTheTrialsThatStay(t *testing.T) {
	for name, c := range map[string]struct {
		says, want string
		use        func(*windtunnel.Scenario, windtunnel.Model)
	}{
		"a judge that passed them": {`{"reason":"Fine.","verdict":"pass"}`, "PPp", func(s *windtunnel.Scenario, m windtunnel.Model) {
			s.Outcome = scorers.LLMJudge("It is polite.", m)
		}},
		"a judge that failed them": {`{"reason":"Curt.","verdict":"fail"}`, "FFf", func(s *windtunnel.Scenario, m windtunnel.Model) {
			s.Outcome = scorers.LLMJudge("It is polite.", m)
		}},
		"a judge under a negation": {`{"reason":"Kind.","verdict":"fail"}`, "PPp", func(s *windtunnel.Scenario, m windtunnel.Model) {
			s.Policies = []windtunnel.Policy{{Name: "polite", Check: scorers.Not(scorers.LLMJudge("It is rude.", m))}}
		}},
		"a simulated user": {"Please do it.", "PPp", func(s *windtunnel.Scenario, m windtunnel.Model) {
			s.Prompt, s.User = "", windtunnel.SimulatedUser{Model: m, Persona: "A tenant.", Goal: "A swept floor.", MaxTurns: 1}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			b, asked := newSavedBatch(t), 0
			c.use(&b.scenario, func(context.Context, windtunnel.ModelRequest) (windtunnel.Step, error) {
				asked++
				return windtunnel.Step{Text: c.says}, nil
			})
			b.run("PPS P")
			if got := spelled(b.scan().Trials); got != c.want || asked != 3 {
				t.Errorf("got %s after %d requests, want %s after 3", got, asked, c.want)
			}
		})
	}
}
