package interchange_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/windtunnel/interchange"
)

// BenchmarkImport imports a 50 MB envelope of each shape.
func BenchmarkImport(b *testing.B) {
	answered := func(result string) func(int) string {
		return func(i int) string {
			id := fmt.Sprint("c", i)
			return `{"role":"assistant","parts":[` + callPart(id, fmt.Sprintf(`{"page":%d,"q":"open"}`, i)) + `]},{"role":"tool","parts":[` + responsePart(id, result) + `]}`
		}
	}
	talk := func(role string) string {
		return `{"role":"` + role + `","parts":[{"type":"text","content":"` + strings.Repeat("Some words here. ", 60) + `"}]}`
	}
	for _, shape := range []struct {
		name   string
		record func(i int) string
	}{
		{"rows", answered(jsonList(strings.Repeat(`{"invoice": "INV-1042", "status": "overdue", "amount": 1840.5, "note": "reminder sent"}, `, 22) + "{}"))},
		{"documents", answered(`"` + strings.Repeat("Lorem ipsum dolor sit amet, the key point is here. ", 200) + `"`)},
		{"tiny_calls", answered(`{"ok":true}`)},
		{"talk", func(int) string { return talk("user") + "," + talk("assistant") }},
	} {
		b.Run(shape.name, func(b *testing.B) {
			var text strings.Builder
			text.WriteString(`{"windtunnel_interchange":1,"session":{"model":"m"},"messages":[` + talk("user"))
			for i := 0; text.Len() < 50<<20; i++ {
				text.WriteString("," + shape.record(i))
			}
			b.SetBytes(int64(text.Len()))
			path, out := traceFile(b, text.String()+"]}"), b.TempDir()
			b.ReportAllocs()
			for b.Loop() {
				if _, err := interchange.Import(path, out, interchange.ImportOptions{Force: true}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
