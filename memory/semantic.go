package memory

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// Semantic finds texts by their meaning. On Postgres it searches with pgvector.
// In any other store it searches in the process, and keeps the vectors of recent
// scopes in memory, so share one Semantic between runs and do not copy it.
// Either search is exact. It is safe for concurrent use.
type Semantic struct {
	// Embedder makes the vectors. A scope whose notes were made by another embedder is
	// refused with [synth.ErrConfig].
	Embedder llm.Embedder
	// Store is the run's if nil.
	Store journal.Store
	// Scope is what the toolkit and the tools use: [ByUser] if nil.
	Scope Scope
	// Limit is how many notes a run recalls. The default is 5.
	Limit int
	// MinScore leaves out notes that score no more than this.
	MinScore float32

	indexes indexCache
}

// A Note is one remembered passage.
type Note struct {
	// ID comes from the text, so the same text is kept once.
	ID   string    `json:"id"`
	Text string    `json:"text"`
	Time time.Time `json:"time"`
	// Mark is set if the run that made the note had read untrusted text or web content. A run that
	// recalls the note gets the same mark.
	Mark llm.Mark `json:"mark,omitempty"`
	// Score is the cosine similarity to the query, in the results of Recall.
	Score float32 `json:"score,omitempty"`
}

const (
	// passageBytes fits the smallest embedding models in common use.
	passageBytes = 1000
	maxTextBytes = 1 << 20
)

// A shelf is where the notes of one scope are kept.
type shelf struct {
	journal.Vectors
	store journal.Store
	space string
}

func notesSpace(scope string) string { return "notes/" + scope }

func openShelf(ctx context.Context, store journal.Store, space string, indexes *indexCache) (shelf, error) {
	if native := journal.AbilitiesOf(store).Vectors; native != nil {
		return shelf{native, store, space}, moveSlots(ctx, store, native, space)
	}
	return shelf{embedded{store, indexes}, store, space}, nil
}

func (s *Semantic) shelf(ctx context.Context, scope string) (shelf, error) {
	if scope == "" {
		return shelf{}, fault.New(synth.ErrConfig, "memory", `Name one, such as "user/ada".`, "the scope is empty")
	}
	store, err := storeFor(ctx, s.Store)
	if err != nil {
		return shelf{}, err
	}
	return openShelf(ctx, store, notesSpace(scope), &s.indexes)
}

// Remember keeps texts of up to 1 MiB each in a scope. A long text becomes several notes.
// Notes that are made in a run on a thread are erased when that thread is deleted.
func (s *Semantic) Remember(ctx context.Context, scope string, texts ...string) ([]Note, error) {
	shelf, err := s.shelf(ctx, scope)
	if err != nil {
		return nil, err
	}
	var all []string
	for _, text := range texts {
		if len(text) > maxTextBytes {
			return nil, fault.New(synth.ErrLimit, "memory", "Pass it in parts.",
				"a text to remember has %d bytes, and the most is %d", len(text), maxTextBytes)
		}
		all = append(all, passages(text)...)
	}
	vectors, err := s.embed(ctx, all)
	if err == nil && len(vectors) > 0 {
		err = s.checkEmbedder(ctx, shelf, vectors[0])
	}
	if err != nil {
		return nil, err
	}
	notes := make([]Note, len(all))
	for i, text := range all {
		sum := sha256.Sum256([]byte(text))
		notes[i] = Note{ID: hex.EncodeToString(sum[:8]), Text: text, Time: time.Now().UTC(), Mark: synth.MarkOf(ctx)}
		if err := linkToThread(ctx, shelf, notes[i].ID); err != nil {
			return notes[:i], err
		}
		if err := shelf.PutVector(ctx, shelf.space, notes[i].ID, vectors[i], strictjson.Must(notes[i])); err != nil {
			return notes[:i], err
		}
	}
	return notes, nil
}

// passages splits text at the strongest break that leaves each piece over half full.
func passages(text string) (all []string) {
	for rest := strings.TrimSpace(strings.ToValidUTF8(text, "\uFFFD")); rest != ""; {
		piece := clip.Head(rest, passageBytes)
		for _, gap := range []string{"\n", ". ", "。", " "} {
			if at := strings.LastIndex(piece, gap); len(rest) > passageBytes && at > passageBytes/2 {
				piece = piece[:at+len(gap)]
				break
			}
		}
		all, rest = append(all, strings.TrimSpace(piece)), strings.TrimSpace(rest[len(piece):])
	}
	return all
}

// Recall returns the notes of a scope that are most like query, best first and at most limit of them.
// Within a run, it gives their marks to that run.
func (s *Semantic) Recall(ctx context.Context, scope, query string, limit int) ([]Note, error) {
	notes, err := s.nearest(ctx, scope, query, limit)
	for _, note := range notes {
		synth.AddMark(ctx, note.Mark)
	}
	return notes, err
}

func (s *Semantic) nearest(ctx context.Context, scope, query string, limit int) ([]Note, error) {
	shelf, err := s.shelf(ctx, scope)
	if query = strings.TrimSpace(query); err != nil || query == "" || limit <= 0 {
		return nil, err
	}
	vectors, err := s.embed(ctx, []string{clip.Middle(query, passageBytes, nil)})
	if err == nil {
		err = s.checkEmbedder(ctx, shelf, vectors[0])
	}
	if err != nil {
		return nil, err
	}
	matches, err := shelf.Nearest(ctx, shelf.space, vectors[0], limit)
	if err != nil {
		return nil, err
	}
	notes := []Note{}
	for _, m := range matches {
		note := Note{Score: m.Score}
		if json.Unmarshal(m.Value, &note) != nil {
			return nil, damaged(shelf.space)
		}
		if note.Score > s.MinScore {
			notes = append(notes, note)
		}
	}
	return notes, nil
}

// Forget erases notes by id. An id that the scope does not have is passed over.
func (s *Semantic) Forget(ctx context.Context, scope string, ids ...string) error {
	shelf, err := s.shelf(ctx, scope)
	if err != nil || len(ids) == 0 {
		return err
	}
	return shelf.RemoveVectors(ctx, shelf.space, ids...)
}

// Clear erases every note of a scope.
func (s *Semantic) Clear(ctx context.Context, scope string) error {
	shelf, err := s.shelf(ctx, scope)
	if err != nil {
		return err
	}
	if err := shelf.RemoveVectors(ctx, shelf.space); err != nil {
		return err
	}
	return shelf.markCleared(ctx)
}

// embed returns a vector of length 1 for each text.
func (s *Semantic) embed(ctx context.Context, texts []string) ([][]float32, error) {
	const cure = "Check that the model is one for embeddings."
	if s.Embedder == nil {
		return nil, fault.New(synth.ErrConfig, "memory", "Set its Embedder.", "the semantic memory has no embedder")
	}
	if len(texts) == 0 {
		return nil, nil
	}
	given, err := s.askEmbedder(ctx, texts)
	if err != nil {
		return nil, err
	}
	if len(given) != len(texts) {
		return nil, fault.New(synth.ErrConfig, "memory", cure, "the embedder gave %d vectors for %d texts", len(given), len(texts))
	}
	vectors := make([][]float32, len(given))
	for i, vector := range given {
		length := math.Sqrt(float64(dot(vector, vector)))
		if !(length > 0) || math.IsInf(length, 0) {
			return nil, fault.New(synth.ErrConfig, "memory", cure, "the embedder gave a vector that is empty, zero or not finite")
		}
		vectors[i] = slices.Clone(vector)
		for j := range vector {
			vectors[i][j] /= float32(length)
		}
	}
	return vectors, nil
}

func (s *Semantic) askEmbedder(ctx context.Context, texts []string) ([][]float32, error) {
	const retries = 3
	for failures := 0; ; failures++ {
		vectors, err := s.Embedder.Embed(ctx, texts)
		fault, ok := errors.AsType[*llm.Error](err)
		if !ok || !fault.Retry || failures == retries || fault.RetryAfter > time.Minute {
			return vectors, err
		}
		select {
		case <-time.After(max(fault.RetryAfter, 500*time.Millisecond<<failures)):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
