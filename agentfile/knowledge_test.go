package agentfile_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/verify"
)

func TestAnAgentCitesAPDFAndJudgesItself(t *testing.T) {
	const sound, vague = "Parcels leave the warehouse on weekdays [handbook.pdf, page 2].", "So nothing moves at the weekend."
	var judged []string
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		message := map[string]any{"role": "assistant", "content": sound + " " + vague}
		switch {
		case strings.Contains(string(body), "Rule on every claim"):
			judged = append(judged, string(body))
			message["content"] = `{"claims": [{"id": 1, "verdict": "supported", "source": 1}]}`
		case !strings.Contains(string(body), `"role":"tool"`):
			message["content"], message["tool_calls"] = "", []any{map[string]any{
				"id": "1", "type": "function", "function": map[string]string{"name": "search_knowledge", "arguments": `{"query": "parcels"}`},
			}}
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]any{
			"choices": []any{map[string]any{"message": message, "finish_reason": "stop"}},
			"usage":   map[string]int{"prompt_tokens": 100, "completion_tokens": 1},
		})
	}))
	defer api.Close()
	folder, _ := filepath.Abs("../knowledge/testdata")
	file, err := load(t, fmt.Sprintf("model: openai-chat/m\nbase_url: %s\nstream: false\nknowledge: {folder: %q}\nverify: {mode: inline, judge: self}", api.URL, folder))
	if err != nil {
		t.Fatal(err)
	}
	res, err := synth.Run(t.Context(), file.Runner, "When do parcels leave?")
	if err != nil {
		t.Fatal(err)
	}
	if len(res.Citations) != 1 || res.Citations[0].File != "handbook.pdf" || res.Citations[0].Page != 2 || res.Citations[0].Text != sound {
		t.Errorf("the citations are %+v", res.Citations)
	}
	if got := verify.VerdictOf(res); got.Action != verify.Pass || len(judged) != 1 || strings.Contains(judged[0], sound) || res.Usage.Input != 300 {
		t.Errorf("got %+v and %+v after %d calls of the judge", got, res.Usage, len(judged))
	}
}
