package memory_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/memory"
	"github.com/synth/synth/provider/ollama"
	"github.com/synth/synth/synthtest"
)

// wordEmbedder sums a random vector of its size for each word.
type wordEmbedder int

func (size wordEmbedder) Embed(_ context.Context, texts []string) (vectors [][]float32, _ error) {
	for _, text := range texts {
		vector := make([]float32, size)
		for word := range strings.FieldsSeq(text) {
			hash := fnv.New64()
			hash.Write([]byte(word))
			r := rand.New(rand.NewPCG(hash.Sum64(), 0))
			for i := range vector {
				vector[i] += float32(r.NormFloat64())
			}
		}
		vectors = append(vectors, vector)
	}
	return vectors, nil
}

type embedderFunc func(context.Context, []string) ([][]float32, error)

func (f embedderFunc) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	return f(ctx, texts)
}

func recall(t *testing.T, s *memory.Semantic, scope, query string, limit int) (texts []string) {
	t.Helper()
	notes, err := s.Recall(t.Context(), scope, query, limit)
	must(t, err)
	for _, note := range notes {
		texts = append(texts, note.Text)
	}
	return texts
}

func needSearch(t *testing.T, db journal.Store) {
	if native, ok := db.(journal.Vectors); ok {
		if err := native.RemoveVectors(t.Context(), "none"); errors.Is(err, journal.ErrConfig) {
			testenv.Missing(t, "pgvector ("+err.Error()+")")
		}
	}
}

func searchIsExact(t *testing.T, db journal.Store) {
	needSearch(t, db)
	s := &memory.Semantic{Store: db, Embedder: wordEmbedder(21)}
	var texts []string
	for i := range 100 {
		texts = append(texts, fmt.Sprint("note\x00", i))
	}
	_, err := s.Remember(t.Context(), "exact", texts...)
	must(t, err)
	cosine := func(a, b string) float64 {
		v, _ := s.Embedder.Embed(t.Context(), []string{a, b})
		var ab, aa, bb float64
		for i, x := range v[0] {
			ab, aa, bb = ab+float64(x*v[1][i]), aa+float64(x*x), bb+float64(v[1][i]*v[1][i])
		}
		return ab / math.Sqrt(aa*bb)
	}
	for query := range strings.FieldsSeq("one two three four five") {
		slices.SortFunc(texts, func(a, b string) int { return cmp.Compare(cosine(query, b), cosine(query, a)) })
		if got := recall(t, s, "exact", query, 7); !slices.Equal(got, texts[:7]) {
			t.Errorf("%s: got %q, want %q", query, got, texts[:7])
		}
	}
	if got := recall(t, s, "another", "one", 7); got != nil {
		t.Errorf("another scope has %q", got)
	}
}

// Two Semantics share nothing but the store, as two processes would.
func processesShareNotes(t *testing.T, db journal.Store) {
	needSearch(t, db)
	ctx := t.Context()
	a, b := &memory.Semantic{Store: db, Embedder: wordEmbedder(256)}, &memory.Semantic{Store: db, Embedder: wordEmbedder(256)}
	var wg sync.WaitGroup
	for i := range 20 {
		wg.Go(func() {
			if _, err := []*memory.Semantic{a, b}[i%2].Remember(ctx, "both", fmt.Sprint("fact ", i), "fact twice"); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	all := func(s *memory.Semantic) int { return len(recall(t, s, "both", "fact", 100)) }
	if all(a) != 21 || all(b) != 21 {
		t.Fatalf("they have %d and %d notes", all(a), all(b))
	}
	best, err := a.Recall(ctx, "both", "fact twice", 1)
	must(t, err)
	must(t, a.Forget(ctx, "both"))
	must(t, a.Forget(ctx, "both", best[0].ID, "unknown"))
	if got := recall(t, b, "both", "fact twice", 3); len(got) != 3 || got[0] == "fact twice" || all(b) != 20 {
		t.Errorf("after one forgot it, the other recalls %q", got)
	}
	must(t, a.Clear(ctx, "both"))
	_, err = b.Remember(ctx, "both", "fact 3")
	must(t, err)
	if all(a) != 1 {
		t.Errorf("%d notes after a clearing and one more", all(a))
	}

	b.Embedder = wordEmbedder(8)
	_, recallErr := b.Recall(ctx, "both", "fact", 1)
	_, rememberErr := b.Remember(ctx, "both", "short")
	if !strings.Contains(fmt.Sprint(recallErr), "another size") || !strings.Contains(fmt.Sprint(rememberErr), "another size") {
		t.Errorf("with another embedder: %v, and %v", recallErr, rememberErr)
	}
	must(t, a.Clear(ctx, "both"))
	_, err = b.Remember(ctx, "both", "short")
	must(t, err)
}

func recalled(model *synthtest.Model) string {
	if sent := model.LastRequest().Messages; sent[len(sent)-1].Role == llm.Context {
		return sent[len(sent)-1].Text()
	}
	return ""
}

func TestAgentRecallsAParaphrasedFactWithARealModel(t *testing.T) {
	server := testenv.OllamaEmbedding(t)
	s := &memory.Semantic{Embedder: ollama.Config{BaseURL: server.URL}.Embedder(server.Model), Limit: 1}
	model, db := synthtest.Script(synthtest.Say("Noted.")), journal.NewMemory()
	agent := &synth.Agent{Model: model, Toolkits: []synth.Toolkit{s.Toolkit()}}
	// No question shares a noun, verb or adjective with its fact.
	facts := [][2]string{
		{"Peanuts give me a severe allergic reaction.", "Which foods should the chef avoid?"},
		{"My daughter plays the violin in an orchestra.", "Is anyone in the family musical?"},
		{"I drive a blue Volvo.", "What car do we own?"},
		{"Our puppy is called Biscuit.", "Tell me the dog's name."},
	}
	for _, fact := range facts {
		run(t, agent, fact[0], synth.WithStore(db), as("ada"))
	}
	run(t, agent, "I drive a red Fiat.", synth.WithStore(db), as("bob"))
	agent.Toolkits[0].Guards = nil // so that the questions do not join the notes
	for _, fact := range facts {
		run(t, agent, fact[1], synth.WithStore(db), as("ada"))
		if !strings.Contains(recalled(model), fact[0]) {
			t.Errorf("%q recalled %q", fact[1], recalled(model))
		}
	}
}

func TestRecallIsKeptApartAndLeavesOutWhatIsInView(t *testing.T) {
	s, db := &memory.Semantic{Embedder: wordEmbedder(256)}, journal.NewMemory()
	model := synthtest.Script(synthtest.Say("Noted."))
	agent := &synth.Agent{Model: model, Toolkits: []synth.Toolkit{s.Toolkit()}}
	for _, c := range []struct {
		user, thread, input string
		recalls             bool
	}{
		{"ada", "1", "the door code is 4711", false},
		{"ada", "1", "what door code", false},
		{"bob", "2", "the door code", false},
		{"ada", "3", "the door code", true},
		{"ada", "3", "the door code again", true}, // the thread does not keep the last brief
	} {
		run(t, agent, c.input, synth.WithStore(db), synth.WithThread(c.thread), as(c.user))
		if strings.Contains(recalled(model), "4711") != c.recalls {
			t.Errorf("%+v recalled %q", c, recalled(model))
		}
	}
	_, err := agent.Run(t.Context(), "the door code", synth.WithStore(db))
	wantError(t, err, synth.ErrConfig, "whose memory")
}

func TestResumeRepeatsNoRecallAndRetriesRemembering(t *testing.T) {
	calls, db := 0, journal.NewMemory()
	s := &memory.Semantic{Store: db, Scope: memory.Shared, Embedder: embedderFunc(func(ctx context.Context, texts []string) ([][]float32, error) {
		if calls++; calls == 2 {
			return nil, errors.New("out of order")
		}
		return wordEmbedder(64).Embed(ctx, texts)
	})}
	model := synthtest.Script(synthtest.Say("The code is 4711."))
	agent := &synth.Agent{Model: model, Toolkits: []synth.Toolkit{s.Toolkit()}, Guards: []synth.Guard{{
		Name: "redact", On: synth.OnOutput, Check: func(_ context.Context, c *synth.Check) error {
			c.Text = strings.ReplaceAll(c.Text, "4711", "****")
			return nil
		},
	}}}
	if _, err := agent.Run(t.Context(), "code", synth.WithStore(db), synth.WithRunID("r")); err == nil || err.Error() != "out of order" {
		t.Fatal(err)
	}
	run(t, agent, "code", synth.WithStore(db), synth.WithRunID("r"))
	if calls != 3 || model.Calls() != 1 {
		t.Errorf("%d embeddings and %d replies", calls, model.Calls())
	}
	if got := recall(t, s, "shared", "code", 5); !slices.Equal(got, []string{"User: code\nAssistant: The code is ****."}) {
		t.Errorf("remembered %q", got)
	}
}

func TestModelKeepsNotesWithTools(t *testing.T) {
	s := &memory.Semantic{Store: journal.NewMemory(), Embedder: wordEmbedder(64)}
	call := func(tool, field, value string) string {
		model := synthtest.Script(synthtest.Call(tool, map[string]string{field: value}), synthtest.Say("ok"))
		return run(t, &synth.Agent{Model: model, Tools: s.Tools()}, "go", as("ada")).ToolCalls[0].Result
	}
	call("memory_save", "text", "likes tea")
	found := call("memory_search", "query", "tea")
	if !strings.Contains(found, "likes tea") {
		t.Fatalf("found %s", found)
	}
	call("memory_forget", "id", strings.Split(found, `"`)[3])
	if found = call("memory_search", "query", "tea"); found != "[]" {
		t.Errorf("found %s", found)
	}
}

func TestLongTextBecomesPassagesAndLosesNothing(t *testing.T) {
	s := &memory.Semantic{Store: journal.NewMemory(), Embedder: wordEmbedder(8)}
	for _, text := range []string{strings.Repeat("One sentence. ", 500), strings.Repeat("漢", 2000), " \n"} {
		notes, err := s.Remember(t.Context(), "s", text)
		must(t, err)
		joined := ""
		for _, note := range notes {
			if joined += note.Text; len(note.Text) > 1000 || text[0] == 'O' && !strings.HasSuffix(note.Text, ".") {
				t.Errorf("a passage is %q", note.Text)
			}
		}
		if strings.Join(strings.Fields(joined), "") != strings.Join(strings.Fields(text), "") {
			t.Errorf("the passages of %.20q differ from it", text)
		}
	}
}

func TestUnusableVectorsAreRefused(t *testing.T) {
	for _, vectors := range [][][]float32{nil, {{}}, {{0, 0}}, {{float32(math.NaN())}}, {{float32(math.Inf(1))}}} {
		s := &memory.Semantic{Store: journal.NewMemory(), Embedder: embedderFunc(func(context.Context, []string) ([][]float32, error) { return vectors, nil })}
		_, err := s.Remember(t.Context(), "s", "text")
		wantError(t, err, synth.ErrConfig, "the embedder gave")
	}
}

func anotherEmbedderIsRefused(t *testing.T, db journal.Store) {
	needSearch(t, db)
	ctx := t.Context()
	first := &memory.Semantic{Store: db, Embedder: wordEmbedder(64)}
	other := &memory.Semantic{Store: db, Embedder: embedderFunc(func(ctx context.Context, texts []string) ([][]float32, error) {
		vectors, err := wordEmbedder(64).Embed(ctx, texts)
		for _, vector := range vectors {
			slices.Reverse(vector)
		}
		return vectors, err
	})}
	refused := func(s *memory.Semantic) {
		t.Helper()
		_, err := s.Remember(ctx, "mixed", "likes coffee")
		wantError(t, err, synth.ErrConfig, "another embedder")
		_, err = s.Recall(ctx, "mixed", "likes", 5)
		wantError(t, err, synth.ErrConfig, "another embedder")
	}
	_, err := first.Remember(ctx, "mixed", "likes tea")
	must(t, err)
	refused(other)
	if got := recall(t, first, "mixed", "likes", 5); !slices.Equal(got, []string{"likes tea"}) {
		t.Errorf("got %q", got)
	}
	must(t, other.Clear(ctx, "mixed"))
	_, err = other.Remember(ctx, "mixed", "likes milk")
	must(t, err)
	refused(first)
}
