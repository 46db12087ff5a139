package knowledge_test

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/knowledge"
	"github.com/synth/synth/provider/openai"
)

// TestRecall makes a file of every source in the sample of RAGTruth, and asks its questions.
// Embedding the files takes minutes, so that half runs only with -embed.
func TestRecall(t *testing.T) {
	data, err := os.ReadFile(testenv.Shared(t, "data/grounding/cases.jsonl"))
	check(t, err)
	files, own := fstest.MapFS{}, map[string][]string{}
	for line := range strings.Lines(string(data)) {
		var row struct {
			Task, Input string
			Sources     []string
		}
		check(t, json.Unmarshal([]byte(line), &row))
		for _, source := range row.Sources {
			name := fmt.Sprintf("%.6x.txt", sha256.Sum256([]byte(source)))
			if files[name] = (&fstest.MapFile{Data: []byte(source)}); row.Task == "qa" {
				own[row.Input] = append(own[row.Input], name)
			}
		}
	}
	measure := func(t *testing.T, base *knowledge.Base) {
		db := journal.NewMemory()
		passages, first, found := syncAll(t, base, db).Passages, 0, 0
		for question, names := range own {
			at := slices.IndexFunc(search(t, base, db, question, 0), func(p knowledge.Passage) bool { return slices.Contains(names, p.File) })
			if at >= 0 {
				found++
			}
			if at == 0 {
				first++
			}
		}
		t.Logf("%d files, %d passages: of %d questions, %d have a passage of their own among five, and %d first", len(files), passages, len(own), found, first)
		if 100*found < 95*len(own) {
			t.Error("that is below 95%")
		}
	}
	t.Run("words", func(t *testing.T) { measure(t, &knowledge.Base{Name: "ragtruth", FS: files}) })
	t.Run("words and meaning", func(t *testing.T) {
		if !*embed {
			t.Skip("it needs -embed")
		}
		server := testenv.LlamaEmbedding(t)
		measure(t, &knowledge.Base{Name: "ragtruth", FS: files, Embedder: openai.Config{BaseURL: server.URL + "/v1"}.Embedder(server.Model)})
	})
}

var embed = flag.Bool("embed", false, "also measure recall with all-MiniLM-L6-v2")

func TestARealModelFindsAParaphrase(t *testing.T) {
	server := testenv.LlamaEmbedding(t)
	base := &knowledge.Base{Name: "n", Embedder: openai.Config{BaseURL: server.URL + "/v1"}.Embedder(server.Model), FS: fstest.MapFS{
		"a.txt": {Data: []byte("Staff may bring their puppies to the office.")},
		"b.txt": {Data: []byte("Invoices are paid at the end of the month.")},
		"c.txt": {Data: []byte("The garage has chargers for electric vehicles.")},
	}}
	syncAll(t, base, nil)
	for query, want := range map[string]string{"Are dogs allowed at work?": "a.txt", "Where can I plug in my car?": "c.txt"} {
		if got := search(t, base, nil, query, 1); got[0].File != want {
			t.Errorf("%q: got %+v", query, got)
		}
	}
}
