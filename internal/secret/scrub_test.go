package secret_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/secret"
)

// random is joined to a prefix at run time, so that no scanner of source code
// takes these tests for a leak.
const random = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6"

func TestScrub(t *testing.T) {
	const same = ""
	for _, tt := range []struct{ name, text, want string }{
		{"a vendor's prefix marks a key", "use sk-proj-" + random + ", or ghp_" + random + ".", "use [masked], or [masked]."},
		{"an AWS key has a fixed length", "AKIA" + "EXAMPLE0EXAMPLE0 ASIAPACIFIC", "[masked] ASIAPACIFIC"},
		{"a web token goes whole", "eyJ" + random + ".eyJ" + random + ".c2ln rest", "[masked] rest"},
		{"a private key goes whole", "a -----BEGIN RSA PRIVATE" + " KEY-----\nMIIE\n-----END RSA PRIVATE KEY----- b", "a [masked] b"},
		{"a scheme stays", "Authorization: Bearer " + random, "Authorization: Bearer [masked]"},
		{"a URL keeps all but its password", "postgres://app:hunter@db.example/x", "postgres://app:[masked]@db.example/x"},
		{"a name gives a value away", "GET /x?api_key=" + random + "&page=2 DB_PASSWORD=swordfish", "GET /x?api_key=[masked]&page=2 DB_PASSWORD=[masked]"},
		{"so it does in quoted JSON", `{\"clientSecret\": \"abcdefgh\"}`, `{\"clientSecret\": \"[masked]\"}`},
		{"a key may follow an escape", `line\nsk-` + random, `line\n[masked]`},
		{"a password may be told in a sentence", "my password is hunter22, thanks", "my password is [masked], thanks"},
		{"words are no keys", "a task-management-and-planning tool, sk-learn-compatible-estimators, Basic understanding", same},
		{"prose about passwords stays", "Password: required. The password is incorrect. max_tokens=4096", same},
		{"ids and cursors stay", "call_" + random + " next_page_token=" + random + " https://a.example:8080/u@v", same},
		{"stand-ins stay", `password=[masked] api_key="${API_KEY}" secret=******** token=<your-token-1234567>`, same},
	} {
		t.Run(tt.name, func(t *testing.T) {
			want := tt.want
			if want == same {
				want = tt.text
			}
			if got, kind := secret.Scrub(tt.text), secret.Find(tt.text); got != want || (kind == "") != (tt.want == same) {
				t.Errorf("got %s (%s)\nwant %s", got, kind, want)
			}
		})
	}
}

func maskJSON(raw json.RawMessage, extra ...*regexp.Regexp) []byte {
	masker := secret.Masker{Patterns: extra}
	masker.MaskAll(nil, []*json.RawMessage{&raw})
	return raw
}

func TestMaskJSON(t *testing.T) {
	card := regexp.MustCompile(`\d{16}|^$`)
	for _, tt := range []struct{ name, raw, want string }{
		{"a member's name gives its value away", `{"password": "open sesame", "n": 9007199254740993123.0}`, `{"password": "[masked]", "n": "[masked]123.0"}`},
		{"a schema's property is no value", `{"password":{"type":"string"},"token":"EUR","e":""}`, `{"password":{"type":"string"},"token":"EUR","e":""}`},
		{"JSON in a string stays JSON", `["{\"api_key\":\"abcdefgh\",\"password\":1234}"]`, `["{\"api_key\":\"[masked]\",\"password\":1234}"]`},
		{"escapes hide nothing", `"\u0073k-` + random + `"`, `"[masked]"`},
		{"a number that is masked becomes a string", `[4000000000000002]`, `["[masked]"]`},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if got := maskJSON([]byte(tt.raw), card); string(got) != tt.want {
				t.Errorf("got  %s\nwant %s", got, tt.want)
			}
		})
	}
}

func FuzzMaskJSON(f *testing.F) {
	nothing := regexp.MustCompile(`^$`) // any extra pattern turns the quick check off
	f.Add(`{"password":"abcd","a":["Bearer ` + random + `","x://u:p@h","token='` + random + `'",-1.5e3]}`)
	f.Add(`"\u0073k-` + random + ` x:\/\/u:p@h"`)
	f.Add(`":/\/u:p@h"`)
	f.Fuzz(func(t *testing.T, raw string) {
		if !json.Valid([]byte(raw)) {
			return
		}
		masked := maskJSON([]byte(raw))
		if unfiltered := maskJSON([]byte(raw), nothing); string(unfiltered) != string(masked) {
			t.Errorf("the quick check let %s go, which masks as %s", raw, unfiltered)
		}
		if found := secret.FindJSON([]byte(raw)); !json.Valid(masked) || (found == "") != (string(masked) == raw) {
			t.Errorf("found %q, and masked %s as %s", found, raw, masked)
		}
	})
}

func BenchmarkFindJSON(b *testing.B) {
	raw := []byte("[" + strings.Repeat(`{"invoice":"INV-1042","status":"overdue","note":"a second reminder was sent"},`, 1000) + "0]")
	b.SetBytes(int64(len(raw)))
	for b.Loop() {
		secret.FindJSON(raw)
	}
}
