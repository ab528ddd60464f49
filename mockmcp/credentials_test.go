package mockmcp_test

import (
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/mockmcp"
)

func TestAServersStandardErrorShowsNoCredential(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the commands are written for sh")
	}
	for _, c := range []struct {
		name, line, entry string
		want              []string
	}{
		{"a telling name", `echo "$SHOP_TOKEN refused"`, "SHOP_TOKEN=fictional-0001", []string{"[masked] refused"}},
		{"a name that tells nothing", `echo "$LICENCE refused"`, "LICENCE=fictional-0002", []string{"[masked] refused"}},
		{"a URL keeps all but its password", `echo "$DB"`, "DB=postgres://ann:pw@host/db", []string{"postgres://ann:[masked]@host/db"}},
		{"a plain word stays", `echo "in $MODE"`, "MODE=production", []string{"in production"}},
		{"the cut leaves no half", `printf "$SHOP_TOKEN%01994d" 0`, "SHOP_TOKEN=fictional-zqzqzq", []string{"ends:", "!zq"}},
		{"a variable that the line sets", `export SHOP_PASS=fictional-0003; echo "$SHOP_PASS refused"`, "A=b", []string{"[masked] refused"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			server := mockmcp.Command("shop", c.line+" >&2; exit 1", mockmcp.WithEnv(c.entry))
			testkit.Holds(t, play(t, serving(server), 1, call("count", "{}")).Trials[0].Trace.Broken, c.want...)
		})
	}
}

func TestOnlyAServersCredentialsAreMaskedElsewhere(t *testing.T) {
	mockmcp.Command("shop", "serve", mockmcp.WithEnv("SHOP_PASSWORD=fictional-0004", "MODE=production", "REGION=eu-west-1"))
	address := strings.Replace(scriptedServer(t, nil), "://", "://ann:fictional-0005@", 1)
	mockmcp.Remote("shop", address+"?api_key=fictional-0006&region=eu-west-1")
	got := secret.Mask("fictional-0004 fictional-0005 fictional-0006 production eu-west-1")
	if want := "[masked] [masked] [masked] production eu-west-1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFreezingKeepsAToolsNameThatAVariableEquals(t *testing.T) {
	t.Setenv("PARTITION_KEY", "parcel_track")
	path := filepath.Join(t.TempDir(), "depot.universe.json")
	if err := mockmcp.Freeze(path, play(t, serving(testkit.Scenario().Tools[0]), 1, testkit.Track.Calls...).Trials[0].Trace); err != nil {
		t.Fatal(err)
	}
	got := outcomes(play(t, serving(mockmcp.Recorded(path)), 1, testkit.Track.Calls...).Trials[0].Trace)
	testkit.Holds(t, strings.Join(got, "\n"), "delayed")
}
