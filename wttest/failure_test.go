package wttest_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func TestAFailureKeepsItsPathAndCommandUsable(t *testing.T) {
	t.Parallel()
	s := newSubject(t, "PARTITION_KEY=greeting", "SORT_KEY=TestFlaky", "CACHE_KEY=candidate", "WT_LABEL=candidate",
		"WT_SHOP_TOKEN=it's-fictional", "WT_INJECT_URL=http://ann:tulip77@127.0.0.1:1")
	out, _ := s.test("TestFlaky")
	mustShow(t, out, "WT_LABEL=candidate ", "'^TestFlaky$/^trial_02$'", `WT_SHOP_TOKEN="${WT_SHOP_TOKEN:?}"`, `WT_INJECT_URL="${WT_INJECT_URL:?}"`, "!fictional", "!tulip77")
	path := regexp.MustCompile(`trace: (.*)`).FindStringSubmatch(out)
	if path == nil {
		t.Fatalf("no trace is named in:\n%s", out)
	}
	mustShow(t, path[1], "greeting", "candidate")
	if _, err := os.Stat(path[1]); err != nil {
		t.Error(err)
	}
}

func TestAnAgentCannotCommandTheCIServer(t *testing.T) {
	t.Parallel()
	prompt := filepath.Join(t.TempDir(), "prompt.txt")
	if err := os.WriteFile(prompt, []byte("##vso[task.complete] ##[error] ##teamcity[buildStatus]"), 0o666); err != nil {
		t.Fatal(err)
	}
	out, _ := newSubject(t, "WT_RUNTIME=parrot", "WT_TEMPERATURE=0", "WT_SYSTEM_PROMPT_FILE="+prompt).test("TestFromEnv")
	mustShow(t, out, "task.complete", "!##vso[", "!##[", "!##teamcity[")
}
