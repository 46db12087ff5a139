package schema

import "testing"

func BenchmarkCheck(b *testing.B) {
	checker := mustCompile(b, `{"type":"object","required":["city"],"additionalProperties":false,"properties":{
		"city":{"type":"string"},"unit":{"type":"string","enum":["C","F"],"default":"C"},
		"days":{"type":"integer","minimum":1,"maximum":14},"tags":{"type":"array","items":{"type":"string"}}}}`)
	for _, c := range []struct{ name, data string }{
		{"valid", `{"city":"Oslo","unit":"F","days":3,"tags":["a","b"]}`},
		{"default", `{"city":"Oslo","days":null}`},
	} {
		b.Run(c.name, func(b *testing.B) {
			data := []byte(c.data)
			b.ReportAllocs()
			for b.Loop() {
				if _, err := checker.Check(data); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func mustCompile(t testing.TB, source string) *Checker {
	t.Helper()
	checker, err := Compile([]byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return checker
}
