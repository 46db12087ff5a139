package eval_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/synth/synth/eval"
	"github.com/synth/synth/internal/codec/strictjson"
)

// Whatever is read as a dataset can be saved, and is then read the same.
func FuzzDataset(f *testing.F) {
	formats := []string{"csv", "tsv", "json", "jsonl", "yaml"}
	f.Add(uint8(0), "Cases\n\nInput;Expected;Tools\n\"a;b\";=1;look\n")
	f.Add(uint8(1), "input\texpected\tnote\nq\ta\tn\n")
	f.Add(uint8(2), `{"cases": [{"input": {"n": 1.50}, "json": {"a": [1]}, "max_cost": 0.5}]}`)
	f.Add(uint8(3), `{"name": "s", "turns": [{"input": "a", "contains": ["b"]}]}`+"\n")
	f.Add(uint8(4), "- input: &a hi\n  expected: *a\n  max_latency: 2s\n")
	f.Fuzz(func(t *testing.T, format uint8, text string) {
		cases, err := eval.Read(strings.NewReader(text), formats[int(format)%len(formats)])
		if err != nil {
			return
		}
		var saved bytes.Buffer
		if err := eval.Write(&saved, "jsonl", cases); err != nil {
			t.Fatal(err)
		}
		again, err := eval.Read(bytes.NewReader(saved.Bytes()), "jsonl")
		if err != nil || !strictjson.Equal(strictjson.Must(cases), strictjson.Must(again)) {
			t.Fatalf("saved as %s and read as %s: %v", &saved, strictjson.Must(again), err)
		}
	})
}
