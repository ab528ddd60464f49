package secret_test

import (
	"os"
	"testing"

	"github.com/windtunnel/windtunnel/internal/secret"
)

func TestMask(t *testing.T) {
	t.Setenv("SOME_API_KEY", `sk-"fictional"`)
	t.Setenv("PIN_SECRET", "12345678")
	t.Setenv("SHORT_TOKEN", "true")
	secret.RegisterHeaders(map[string][]string{"Authorization": {"Bearer from-a-header"}, "Accept": {"application/json"}})

	got := secret.Mask(`sk-"fictional" true from-a-header application/json`)
	if want := "[masked] true [masked] application/json"; got != want {
		t.Errorf("Mask = %s, want %s", got, want)
	}
	got = string(secret.MaskJSON([]byte(`{"a":"x sk-\"fictional\"","pin":12345678,"args":"{\"k\":\"sk-\\\"fictional\\\"\"}","n":9007199254740993}`)))
	if want := `{"a":"x [masked]","pin":"[masked]","args":"{\"k\":\"[masked]\"}","n":9007199254740993}`; got != want {
		t.Errorf("MaskJSON = %s, want %s", got, want)
	}
}

func TestWhichVariablesHoldCredentials(t *testing.T) {
	for _, c := range []struct{ name, variable, value, text, want string }{
		{"a password", "DB_PASSWORD", "swordfish", "a swordfish", "a [masked]"},
		{"a password whose name has no separator", "PGPASSWORD", "swordfish", "a swordfish", "a [masked]"},
		{"a short password that is unlike a word", "DB_PASSWD", "tulip77", "a tulip77", "a [masked]"},
		{"PASS as a word", "SMTP_PASS", "swordfish", "a swordfish", "a [masked]"},
		{"PWD as a word", "MYSQL_PWD", "swordfish", "a swordfish", "a [masked]"},
		{"credentials", "SHOP_CREDENTIALS", "ann:swordfish", "a ann:swordfish", "a [masked]"},
		{"a name that is only its ending", "TOKEN", "swordfish", "a swordfish", "a [masked]"},
		{"the password of a URL, alone", "DATABASE_URL", "postgres://ann:tulip%4077@host/db", "tulip@77 or tulip%4077 at host/db", "[masked] or [masked] at host/db"},
		{"the password of a connection string", "SHOP_DB", "Server=host;Password=tulip77;", "tulip77 at host", "[masked] at host"},
		{"a vendor's key under any name", "SHOP", "ghp_" + random, "a ghp_" + random, "a [masked]"},
		{"a password as a URL spells it", "DB_PASSWORD", "tulip&77/x", "?p=tulip%2677%2Fx", "?p=[masked]"},
		{"not the shell's folder", "PWD", "/srv/depot/tests", "/srv/depot/tests", "/srv/depot/tests"},
		{"nor its last one", "OLDPWD", "/srv/depot/tests", "/srv/depot/tests", "/srv/depot/tests"},
		{"nor the path of a file of credentials", "SHOP_CREDENTIALS", os.Args[0], os.Args[0], os.Args[0]},
		{"nor a word that ends in pass", "CACHE_BYPASS", "everything", "everything", "everything"},
		{"nor a short number", "DB_PASSWORD", "123456", "INV-123456", "INV-123456"},
		{"nor a password that repeats its name", "POSTGRES_PASSWORD", "postgres", "postgres://host", "postgres://host"},
		{"nor a setting", "MODE", "production", "production", "production"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Setenv(c.variable, c.value)
			if got := secret.Mask(c.text); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestAPasswordInAURLIsAlwaysMasked(t *testing.T) {
	for text, want := range map[string]string{
		"amqp://ann:tulip77@queue/main, redis://:pw@cache": "amqp://ann:[masked]@queue/main, redis://:[masked]@cache",
		"postgres://ann:p@ss@host/a@b":                     "postgres://ann:[masked]@host/a@b",
		"smtp://ann@example.com:pw@host":                   "smtp://ann@example.com:[masked]@host",
		"http://host:8080?to=ann@example.com":              "http://host:8080?to=ann@example.com",
		"ssh://git@host:22 x://ann:${PW}@host":             "ssh://git@host:22 x://ann:${PW}@host",
	} {
		if got := secret.Mask(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestNoEscapeInJSONHidesACredential(t *testing.T) {
	t.Setenv("SHOP_TOKEN", "tulip&77/x")
	for raw, want := range map[string]string{
		`["tulip\u002677/x"]`:            `["[masked]"]`,
		`["tulip&77\/x"]`:                `["[masked]"]`,
		`["{\"a\":\"tulip&77\\/x\"}"]`:   `["{\"a\":\"[masked]\"}"]`,
		`["amqp:\/\/ann:pw@queue", "é"]`: `["amqp://ann:[masked]@queue", "é"]`,
	} {
		if got := string(secret.MaskJSON([]byte(raw))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestACommandsOrdinaryWordsAreNoCredentials(t *testing.T) {
	secret.RegisterCommand(`SHOP_PASS=fictional-0001 serve --no-password handler.py --sort-key created_at --token=fictionalword -c "f(key=something)"`)
	got := secret.Mask("fictional-0001 fictionalword handler.py created_at something")
	if want := "[masked] [masked] handler.py created_at something"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
