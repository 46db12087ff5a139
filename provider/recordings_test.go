package provider_test

import (
	"cmp"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider"
)

// sharedData lists files of the public test data, which is kept beside the repository.
func sharedData(t *testing.T, pattern string) []string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "data"), pattern))
	if len(paths) == 0 {
		t.Fatalf("the public test data has no %s", pattern)
	}
	return paths
}

func readFile(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func decode[T any](t *testing.T, data []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatalf("%v in %s", err, data)
	}
	return value
}

type recordedCall struct {
	Name string
	Args any
}

type recording struct {
	API, Model  string
	Status      int
	ContentType string `json:"content_type"`
	AWSError    string `json:"aws_error_type"`
	Stream      bool
	Turns       []recording
	Expect      struct {
		Error, Text, Stop string
		HasReasoning      bool           `json:"has_reasoning"`
		Calls             []recordedCall `json:"tool_calls"`
		Input             *int           `json:"input_tokens"`
		Output            *int           `json:"output_tokens"`
		Cached            *int           `json:"cached_tokens"`
	}
}

func (r recording) modelName() string {
	return strings.TrimSuffix(r.API, "-responses") + "/" + cmp.Or(r.Model, "recorded")
}

func (r recording) replay(w http.ResponseWriter, body []byte) {
	w.Header().Set("Content-Type", r.ContentType)
	if r.AWSError != "" {
		w.Header().Set("X-Amzn-Errortype", r.AWSError)
	}
	w.WriteHeader(r.Status)
	_, _ = w.Write(body)
}

func (r recording) check(t *testing.T, reply *llm.Reply, err error) {
	t.Helper()
	want := r.Expect
	if want.Error != "" {
		_ = failure(t, err, llm.ErrorKind(want.Error))
		return
	}
	if err != nil {
		t.Fatal(err)
	}
	got := want
	got.Text, got.Stop, got.Calls = reply.Message.Text(), string(reply.Stop), nil
	got.HasReasoning = reply.Message.Reasoning() != ""
	// The recordings also count reasoning that came only signed, encrypted or counted.
	signed := slices.ContainsFunc(reply.Message.Parts, func(p llm.Part) bool { return p.Opaque != nil })
	got.HasReasoning = got.HasReasoning || want.HasReasoning && (signed || reply.Usage.Reasoning > 0)
	for _, call := range reply.Message.Calls() {
		got.Calls = append(got.Calls, recordedCall{call.Name, decode[any](t, call.Args)})
	}
	if got.Input, got.Output = nil, nil; !reply.Usage.Unknown {
		got.Input, got.Output = &reply.Usage.Input, &reply.Usage.Output
	}
	if want.Input != nil && want.Output == nil && reply.Usage.Output == 0 { // Gemini leaves out a count of zero
		got.Output = nil
	}
	if want.Cached != nil {
		got.Cached = &reply.Usage.Cached
	}
	if diff := gocmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestRecordedRepliesGiveTheirExpectedResult(t *testing.T) {
	for _, dir := range sharedData(t, "wire/*/*") {
		rec := decode[recording](t, readFile(t, dir, "case.json"))
		t.Run(rec.API+"/"+filepath.Base(dir), func(t *testing.T) {
			body := readFile(t, dir, "body")
			model := serve(t, provider.Config{Model: rec.modelName(), NoStream: !rec.Stream},
				func(w http.ResponseWriter, _ *http.Request) { rec.replay(w, body) })
			reply, err := generate(t, model, ask("Hello"))
			rec.check(t, reply, err)
		})
	}
}
