package agentfile_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/synthtest"
)

func TestMemoryKeysRecallForTheSameUserOnly(t *testing.T) {
	embeddings := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"embeddings": [[1, 0]]}`)
	}))
	defer embeddings.Close()
	file, err := load(t, "model: test\ntools: [Memory-Search]\nmemory:\n  embedder: {model: ollama/any, base_url: '"+embeddings.URL+"'}\n")
	if err != nil {
		t.Fatal(err)
	}
	agent, db, model := file.Runner.(*synth.Agent), journal.NewMemory(), synthtest.Script()
	agent.Model = model
	for i, c := range [][2]string{{"ada", "I like tea."}, {"bob", "What do I like?"}, {"ada", "What do I like?"}} {
		if _, err := agent.Run(t.Context(), c[1], synth.WithStore(db), synth.WithLabels(map[string]string{"user": c[0]})); err != nil {
			t.Fatal(err)
		}
		sent, _ := json.Marshal(model.LastRequest())
		if strings.Contains(string(sent), "User: I like tea.") != (i == 2) || !strings.Contains(string(sent), "memory_search") {
			t.Errorf("run %d sent %s", i, sent)
		}
	}
}

func TestMemoryKeysThatCannotWorkAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"tools: [memory_save]":                        "line 2: semantic memory needs an embedder",
		"memory: {limit: 3}":                          "needs an embedder",
		"memory: {scope: everyone}":                   "user, thread, shared",
		"memory: {embedder: ollama/x, min_score: 30}": "between -1 and 1",
		"memory: {embedder: anthropic/x}":             "line 2: anthropic has no embedding models",
	} {
		file, err := load(t, "model: test\n"+text)
		if err == nil {
			err = file.Ready()
		}
		if fault := synth.AsError(err); fault == nil || !strings.Contains(fault.Message+fault.Suggestion, want) {
			t.Errorf("%s: got %+v", text, fault)
		}
	}
}
