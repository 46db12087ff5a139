package provider_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider"
)

func TestEmbeddersGiveOneVectorForEachTextInOrder(t *testing.T) {
	wrap := func(vectors [][]float64, item func(int, []float64) object) (items []object) {
		for i, vector := range vectors {
			items = append(items, item(i, vector))
		}
		return items
	}
	for _, c := range []struct {
		model, path, texts string
		most               int
		reply              func([][]float64) object
	}{
		{"text-embedding-3-small", "/embeddings", "input", 2048, func(v [][]float64) object {
			items := wrap(v, func(i int, vector []float64) object { return object{"index": i, "embedding": vector} })
			slices.Reverse(items)
			return object{"data": items}
		}},
		{"gemini-embedding-001", "/v1beta/models/gemini-embedding-001:batchEmbedContents", "requests.#.content.parts.0.text", 100, func(v [][]float64) object {
			return object{"embeddings": wrap(v, func(_ int, vector []float64) object { return object{"values": vector} })}
		}},
		{"ollama/m", "/api/embed", "input", 2048, func(v [][]float64) object { return object{"embeddings": v} }},
		{"amazon.titan-embed-text-v2:0", "/model/amazon.titan-embed-text-v2:0/invoke", "inputText", 1, func(v [][]float64) object { return object{"embedding": v[0]} }},
		{"bedrock/cohere.embed-v4:0", "/model/cohere.embed-v4:0/invoke", "texts", 96, func(v [][]float64) object { return object{"embeddings": object{"float": v}} }},
	} {
		t.Run(c.model, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				var vectors [][]float64
				for _, text := range gjson.GetBytes(bodyOf(r), c.texts).Array() {
					if text.Str == "lost" {
						fmt.Fprint(w, "{}")
						return
					}
					vectors = append(vectors, []float64{text.Float(), 0.5})
				}
				if r.URL.Path != c.path || len(vectors) > c.most {
					t.Errorf("%d texts went to %s", len(vectors), r.URL.Path)
				}
				fmt.Fprint(w, jsonOf(c.reply(vectors)))
			}))
			defer server.Close()
			embedder, err := provider.NewEmbedder(provider.Config{Model: c.model, BaseURL: server.URL, APIKey: testKey})
			if err != nil {
				t.Fatal(err)
			}
			texts := make([]string, 130)
			for i := range texts {
				texts[i] = strconv.Itoa(i)
			}
			vectors, err := embedder.Embed(t.Context(), texts)
			if err != nil || len(vectors) != len(texts) {
				t.Fatalf("%d vectors, %v", len(vectors), err)
			}
			for i, vector := range vectors {
				if !slices.Equal(vector, []float32{float32(i), 0.5}) {
					t.Fatalf("vector %d is %v", i, vector)
				}
			}
			_, err = embedder.Embed(t.Context(), []string{"lost"})
			_ = failure(t, err, llm.ErrServer)
		})
	}
}

func TestAnEmbedderMustBeNamedAndExist(t *testing.T) {
	for _, name := range []string{"", "auto", "openai", "anthropic/m", "local/tiny", "bedrock/unknown"} {
		_, err := provider.Embedder(name).Embed(t.Context(), []string{"text"})
		_ = failure(t, err, llm.ErrConfig)
	}
}
