package secret_test

import (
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
