package adapter

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/synth/synth/llm"
)

// An Embedder is an [llm.Embedder] at an Endpoint. Like a Model, it never retries.
type Embedder struct {
	Endpoint
	Path string
	// Batch is the most texts that one request takes.
	Batch int
	// Request returns the value to send as JSON.
	Request func(texts []string) any
	// Vectors finds the vectors in a response, in the order of the texts.
	Vectors func(body gjson.Result) []gjson.Result
	Extra   map[string]any
}

// Embed implements [llm.Embedder].
func (e *Embedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	if e.Fault != nil {
		return nil, e.Ready()
	}
	vectors := make([][]float32, 0, len(texts))
	for batch := range slices.Chunk(texts, e.Batch) {
		found, err := e.embed(ctx, batch)
		if err != nil {
			return nil, e.explain(ctx, err)
		}
		vectors = append(vectors, found...)
	}
	return vectors, nil
}

func (e *Embedder) embed(ctx context.Context, texts []string) ([][]float32, error) {
	body, err := json.Marshal(e.Request(texts))
	if err == nil {
		body, err = setExtra(body, e.Extra)
	}
	if err != nil {
		return nil, refused(err)
	}
	resp, err := e.post(ctx, e.Path, body)
	if err != nil {
		return nil, err
	}
	defer func() { _ = resp.Body.Close() }()
	if body, err = io.ReadAll(io.LimitReader(resp.Body, MaxEvent)); err != nil {
		return nil, err
	}
	found := e.Vectors(gjson.ParseBytes(body))
	if len(found) != len(texts) {
		return nil, &llm.Error{Kind: llm.ErrServer, Message: fmt.Sprintf("%d texts gave %d vectors", len(texts), len(found)),
			Suggestion: "Check that the model is an embedding model."}
	}
	vectors := make([][]float32, len(found))
	for i, vector := range found {
		if json.Unmarshal([]byte(vector.Raw), &vectors[i]) != nil || len(vectors[i]) == 0 {
			return nil, Unreadable(vector.Raw)
		}
	}
	return vectors, nil
}
