package eval_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"github.com/synth/synth"
	"github.com/synth/synth/eval"
)

var anyLine = cmpopts.IgnoreFields(eval.Case{}, "Line")

func TestDatasetsAsPeopleSaveThem(t *testing.T) {
	want := []eval.Case{{Input: `Is a 5" nail, or less; enough?`, Expected: "007", MaxCost: 0.05}, {Input: "Ærø\nagain", Expected: "1.50"}}
	const clean = "input,expected,max_cost\n\"Is a 5\"\" nail, or less; enough?\",007,0.05\n\"Ærø\nagain\",1.50,\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(
		"input\texpected\tmax_cost\r\nIs a 5\" nail, or less; enough?\t007\t$0.05\r\n\"Ærø\nagain\"\t1.50\t\r\n")
	for name, text := range map[string]string{
		"clean.csv":   clean,
		"windows.CSV": "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"mac.csv":     strings.ReplaceAll(clean, "\n", "\r"),
		"excel.txt":   utf16,
		"german.csv":  "sep=;\nInput;;\n;;\n QUESTION ;Expected Output;Max Cost;\n\n\"Is a 5\"\" nail, or less; enough?\"; 007 ;0,05;\n;;;\n\"Ærø\nagain\";1.50\n\n",
		"joined.csv":  strings.Replace(clean, "0.05\n", "0.05\ninput,expected,max_cost\n", 1),
		"list.json":   `[{"input": "Is a 5\" nail, or less; enough?", "expected": "007", "max_cost": 0.05}, {"Input": "\u00c6rø\nagain", "expected": 1.50}]`,
		"wrap.json":   `{"name": "x", "cases": [{"prompt": "Is a 5\" nail, or less; enough?", "answer": "007", "maxCost": "0.05"}, null, {"input": "Ærø\nagain", "expected": 1.50, "tools": null}]}`,
		"rows.jsonl":  "\r\n" + `{"input": "Is a 5\" nail, or less; enough?", "expected": "007", "max_cost": 0.05}` + "\r\n\r\n" + `{"input": "Ærø\nagain", "expected": "1.50"}`,
		"typed.yml":   "# cases\n- input: Is a 5\" nail, or less; enough?\n  expected: 007\n  max-cost: .05\n-\n- Input: |-\n    Ærø\n    again\n  Expected: 1.50\n",
	} {
		got, err := eval.Read(strings.NewReader(text), name[strings.IndexByte(name, '.'):])
		if diff := cmp.Diff(want, got, anyLine); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestWhatIsAmbiguousIsRefusedWithItsLine(t *testing.T) {
	for _, c := range [][3]string{
		{"csv", "input,expected\na,b\nHello, you,c\n", "line 3: cell 3 is under no column"},
		{"csv", "title\ninput,expected\n\"open,b\nc,d\n", "line 3: a quote is not closed"},
		{"csv", "input,expcted\na,b\n", `line 1: unknown column "expcted"`},
		{"csv", "input,answer,output\na,b,c\n", `both "answer" and "output"`},
		{"csv", "input,input\na,b\n", "two columns"},
		{"csv", "input,expected\n,b\n", "line 2: the case has no input"},
		{"csv", "input,expected\ncaf\xe9,b\n", "line 2 is not UTF-8"},
		{"csv", "input;max_cost\na;1,500\n", "line 2: max_cost"},
		{"csv", "input,max_latency\na,2\n", "line 2: max_latency"},
		{"csv", "a,b\nc,d\n", "header"},
		{"csv", "input,expected\n", "no cases"},
		{"jsonl", "{\"input\": \"a\"}\n\n{\"input\": \n", "line 3 is not valid JSON"},
		{"json", "[\n{\"input\": \"a\"},\n]", "line 3 is not valid JSON"},
		{"yaml", "- input: a\n- just text\n", "line 2: a case must be keys"},
		{"yaml", "- input: a\n  input: b\n", "line 2: the key"},
		{"xlsx", "PK", "not a format"},
	} {
		_, err := eval.Read(strings.NewReader(c[1]), c[0])
		if !errors.Is(err, synth.ErrConfig) || !strings.Contains(err.Error(), c[2]) || synth.AsError(err).Suggestion == "" {
			t.Errorf("%q: want %s, got %v", c[1], c[2], err)
		}
	}
}

func TestWrittenDatasetsReadBackAndHoldNoFormula(t *testing.T) {
	want := []eval.Case{
		{Name: "@sum", Input: "=HYPERLINK(\"x\")", Expected: "-1", Exact: "'=kept", Pattern: "+", Contains: []string{"a, b", "c"}, Meta: map[string]string{"=topic": "yes"}},
		{Input: "null", JSON: json.RawMessage(`{"n":9007199254740993}`), Tools: []string{"a", "b"}, MaxLatency: 90 * time.Second, MaxCost: 1.125, Status: "failed"},
		{Turns: []eval.Case{{Input: "😀"}, {Input: "two\nlines", Rubric: "Kind."}}},
	}
	for _, format := range []string{"json", "jsonl", "yaml", "csv", "tsv"} {
		var file bytes.Buffer
		err := eval.Write(&file, format, want)
		got, readErr := eval.Read(bytes.NewReader(file.Bytes()), format)
		if diff := cmp.Diff(want, got, anyLine); errors.Join(err, readErr) != nil || diff != "" {
			t.Errorf("%s: %v %v\n%s\n%s", format, err, readErr, diff, &file)
		}
		if format != "csv" {
			continue
		}
		rows, err := csv.NewReader(&file).ReadAll()
		for _, cell := range slices.Concat(rows...) {
			if err != nil || strings.IndexAny(cell, "=+-@") == 0 {
				t.Errorf("the cell %q is a formula (%v)", cell, err)
			}
		}
	}
}
