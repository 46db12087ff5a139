package verify_test

import (
	"testing"
	"time"

	"github.com/synth/synth/internal/testenv"
	"github.com/synth/synth/provider"
	"github.com/synth/synth/verify"
)

// The model is too small to judge well, so this shows only that a real one gives a score.
func TestARealModelGivesAScore(t *testing.T) {
	server := testenv.LlamaChat(t)
	judge, err := provider.New(provider.Config{Model: "openai-chat/" + server.Model, BaseURL: server.URL + "/v1", Extra: map[string]any{"temperature": 0, "max_tokens": 200}})
	if err != nil {
		t.Fatal(err)
	}
	v := &verify.Verifier{Checks: []verify.Check{verify.Support(judge)}, Timeout: 3 * time.Minute}
	got := v.Verify(t.Context(), verify.Case{Input: question, Output: right, Sources: []string{record}})
	if t.Log(got.Findings); got.Unverified {
		t.Fail()
	}
}
