package toolsearch

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/llm"
)

func TestRequestsInAUsersWordsFindTheirTools(t *testing.T) {
	data, err := os.ReadFile(filepath.Join(testenv.Shared(t, "data"), "toolschemas", "cases.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	var index Index
	for line := range bytes.Lines(data) {
		var tool llm.ToolSpec
		if err := json.Unmarshal(line, &tool); err != nil {
			t.Fatal(err)
		}
		index.Tools = append(index.Tools, tool)
	}
	requests, err := os.ReadFile("testdata/requests.tsv")
	if err != nil {
		t.Fatal(err)
	}
	found, all := 0, 0
	for line := range strings.Lines(string(requests)) {
		name, request, ok := strings.Cut(line, "\t")
		if !ok {
			continue
		}
		all++
		if slices.ContainsFunc(index.Search(request), func(tool llm.ToolSpec) bool { return tool.Name == name }) {
			found++
		} else {
			t.Logf("missed %s: %s", name, request)
		}
	}
	t.Logf("found %d of %d", found, all)
	if found*100 < all*85 {
		t.Fail()
	}
	for _, tool := range index.Tools {
		if first := index.Search(tool.Name)[0]; !strings.EqualFold(first.Name, tool.Name) {
			t.Errorf("the name %s finds %s first", tool.Name, first.Name)
		}
	}
}

func TestACallIsUnwrappedInEitherForm(t *testing.T) {
	for given, want := range map[string]string{
		`{"name":"pay","arguments":"{\"to\":\"a\"}"}`: `pay {"to":"a"}`,
		`{"name":"pay","arguments":{"to":"a"}}`:       `pay {"to":"a"}`,
		`{"name":"pay"}`:                              `pay `,
		`{"arguments":"{}"}`:                          `call_tool {"arguments":"{}"}`,
	} {
		call := Unwrap(llm.Part{Kind: llm.CallPart, Name: CallName, Args: []byte(given)})
		if got := call.Name + " " + string(call.Args); got != want {
			t.Errorf("%s gave %s", given, got)
		}
	}
}

func TestAShortenedResultLoadsNothing(t *testing.T) {
	text := Describe([]llm.ToolSpec{{Name: "a", Schema: []byte("{}")}, {Name: "b", Schema: []byte("{}")}})
	if whole := Found(llm.Part{Name: SearchName, Text: text}); len(whole) != 2 {
		t.Errorf("the whole result has %v", whole)
	}
	if cut := Found(llm.Part{Name: SearchName, Text: text[:len(text)-3]}); cut != nil {
		t.Errorf("the shortened result has %v", cut)
	}
}
