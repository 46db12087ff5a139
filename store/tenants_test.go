package store_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/erase"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/memory"
	"github.com/synth/synth/synthtest"
)

// eachKind runs a test on each of the four stores. Empty returns the address of a new one.
func eachKind(t *testing.T, test func(t *testing.T, empty func() string)) {
	t.Run("memory", func(t *testing.T) { test(t, func() string { return "memory:" }) })
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		test(t, func() string { return filepath.Join(t.TempDir(), "runs.db") })
	})
	t.Run("postgres", func(t *testing.T) {
		t.Parallel()
		s := startPostgres(t)
		execSQL(t, s.URL, "CREATE EXTENSION vector")
		test(t, func() string { return s.empty(t) + ",public" })
	})
	t.Run("redis", func(t *testing.T) {
		t.Parallel()
		s := startRedis(t)
		test(t, func() string { return s.empty(t) })
	})
}

// letters embeds a text as its counts of each letter.
type letters struct{}

func (letters) Embed(_ context.Context, texts []string) (vectors [][]float32, _ error) {
	for _, text := range texts {
		vector := []float32{26: 0.1}
		for _, r := range text {
			if r >= 'a' && r <= 'z' {
				vector[r-'a']++
			}
		}
		vectors = append(vectors, vector)
	}
	return vectors, nil
}

// clerk repeats all that its user has said. It asks before a refund, and fails when told to.
func clerk() *synth.Agent {
	model := synthtest.Func(func(_ context.Context, req *llm.Request) synthtest.Reply {
		var heard []string
		for _, m := range req.Messages {
			if m.Role == llm.User {
				heard = append(heard, m.Text())
			}
		}
		reply := synthtest.Say("You said: " + strings.Join(heard, ", "))
		switch last := req.Messages[len(req.Messages)-1]; {
		case strings.HasPrefix(last.Text(), "refund"):
			reply = synthtest.Call("refund", map[string]string{"why": last.Text()})
		case strings.HasPrefix(last.Text(), "fail"):
			return synthtest.Fail(llm.ErrAuth)
		}
		reply.Usage = llm.Usage{Input: 100, Output: 10}
		return reply
	})
	model.About.Price = &llm.Price{Input: 1000, Output: 10_000}
	refund := synth.NewTool("refund", "Refund.", func(_ context.Context, args struct {
		Why string `json:"why"`
	}) (string, error) {
		if strings.Contains(args.Why, "unsure") {
			return "", synth.ErrInDoubt
		}
		return "refunded", nil
	})
	return &synth.Agent{
		Name: "clerk", Model: model, Tools: []synth.Tool{refund},
		Permissions: func(_ context.Context, call synth.ToolCall) synth.Ruling {
			return synth.Ruling{Ask: !strings.Contains(string(call.Args), "unsure")}
		},
	}
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func brief(results ...*synth.Result) (all []string) {
	for _, res := range results {
		if res != nil {
			all = append(all, fmt.Sprint(res.RunID, res.Status, res.Text, res.ThreadID, res.Labels, len(res.Pending), res.Usage))
		}
	}
	return all
}

// An operation does something to a store, and returns what it saw, without times.
type operation func(ctx context.Context, db journal.Store) (any, error)

// randomOperation uses few ids, so that tenants collide on them.
func randomOperation(r *rand.Rand, notes *memory.Semantic) (string, operation) {
	run, thread, user := fmt.Sprint("r", r.IntN(12)), pick(r, "", "t1", "t2"), pick(r, "ada", "bob")
	word := pick(r, "apple", "pear", "plum", "quince")
	text, scope, key := pick(r, "", "", "", "refund ", "fail ")+word+fmt.Sprint(" ", r.IntN(1000)), "user/"+user, memory.Key{Namespace: "n", Key: word}
	other, group, busy := fmt.Sprint("r", r.IntN(12)), pick(r, "thread", "label:user", "model"), pick(r, synth.BusyReject, synth.BusyInterrupt)
	start := func(ctx context.Context, db journal.Store) (any, error) {
		res, err := clerk().Run(ctx, text, synth.WithStore(db), synth.WithRunID(run), synth.WithThread(thread), synth.WithIfBusy(busy), synth.WithLabels(map[string]string{"user": user}))
		return brief(res), err
	}
	operations := []struct {
		name string
		do   operation
	}{
		{"run", start}, {"run", start}, {"run", start}, {"run", start},
		{"approve", func(ctx context.Context, db journal.Store) (any, error) {
			res, err := synth.Resume(ctx, clerk(), run, synth.WithStore(db), synth.WithApprover(func(context.Context, synth.Pending) (synth.Answer, error) {
				return synth.Answer{Action: synth.Approve}, nil
			}))
			return brief(res), err
		}},
		{"signal", func(ctx context.Context, db journal.Store) (any, error) {
			res, err := synth.SendSignal(ctx, db, run, synth.Signal{Name: word, Key: "k"})
			return brief(res), err
		}},
		{"cancel", func(ctx context.Context, db journal.Store) (any, error) { return nil, synth.Cancel(ctx, db, run) }},
		{"fork", func(ctx context.Context, db journal.Store) (any, error) {
			res, err := synth.Fork(ctx, db, run, synth.ForkPoint{RunID: other})
			return brief(res), err
		}},
		{"search", func(ctx context.Context, db journal.Store) (any, error) {
			page, err := synth.Search(ctx, db, synth.SearchQuery{Words: word})
			if err != nil {
				return nil, err
			}
			all, err := synth.List(ctx, db, journal.Query{})
			return []any{brief(page.Runs...), brief(all...)}, err
		}},
		{"usage", func(ctx context.Context, db journal.Store) (any, error) {
			report, err := synth.SumUsage(ctx, db, synth.UsageQuery{GroupBy: []string{"label:user", group}})
			if err != nil {
				return nil, err
			}
			for i := range report.Groups {
				report.Groups[i].LatencyMS = 0
			}
			return report.Groups, nil
		}},
		{"thread", func(ctx context.Context, db journal.Store) (any, error) {
			found, err := memory.Threads{Store: db}.Get(ctx, "t1")
			if err != nil {
				return nil, err
			}
			return fmt.Sprint(found.Title, len(found.Messages), len(found.Unfinished)), nil
		}},
		{"data", func(ctx context.Context, db journal.Store) (any, error) {
			old, err := memory.Data{Store: db}.Get(ctx, scope, key)
			return old, errors.Join(err, memory.Data{Store: db}.Save(ctx, scope, key, text))
		}},
		{"notes", func(ctx context.Context, db journal.Store) (any, error) {
			notes.Store = db
			if _, err := notes.Remember(ctx, scope, word); err != nil {
				return nil, err
			}
			found, err := notes.Recall(ctx, scope, "apple", 9)
			var texts []string
			for _, note := range found {
				texts = append(texts, note.Text)
			}
			return texts, err
		}},
		{"texts", func(ctx context.Context, db journal.Store) (any, error) {
			texts := journal.AbilitiesOf(db).FullText
			if err := errors.Join(texts.PutTexts(ctx, "docs", []journal.Text{{Key: run, Text: text, Value: []byte(text)}}), texts.RemoveTexts(ctx, "docs", other)); err != nil {
				return nil, err
			}
			return texts.SearchTexts(ctx, "docs", "refund "+word, 3)
		}},
		{"delete", func(ctx context.Context, db journal.Store) (any, error) { return erase.Run(ctx, db, run) }},
		{"erase", func(ctx context.Context, db journal.Store) (any, error) {
			if thread != "" {
				return erase.Thread(ctx, db, thread)
			}
			return erase.Person(ctx, db, erase.Who{Label: "user", Value: user})
		}},
	}
	chosen := pick(r, operations...)
	return chosen.name, chosen.do
}

func TestThreeTenantsMatchThreeSeparateStores(t *testing.T) {
	eachKind(t, func(t *testing.T, empty func() string) {
		ctx, r, shared := t.Context(), rand.New(rand.NewPCG(7, 8)), open(t, empty())
		tenants, separate := []string{"", "a", "ab"}, map[string]journal.Store{}
		for _, tenant := range tenants {
			separate[tenant] = open(t, empty())
		}
		notes, succeeded := &memory.Semantic{Embedder: letters{}}, map[string]bool{}
		for i := range 500 {
			tenant := pick(r, tenants...)
			name, do := randomOperation(r, notes)
			var seen [2]string
			for side, db := range []journal.Store{journal.Tenant(shared, tenant), separate[tenant]} {
				result, err := do(ctx, db)
				if errors.Is(err, journal.ErrStore) {
					t.Fatal(err)
				}
				data, _ := json.Marshal(result)
				seen[side], succeeded[name] = fmt.Sprintf("%s %v", data, err), succeeded[name] || err == nil
			}
			if seen[0] != seen[1] {
				t.Fatalf("operation %d, %s, gave tenant %q\n%s\nand its own store\n%s", i, name, tenant, seen[0], seen[1])
			}
		}
		for name, ever := range succeeded {
			if !ever {
				t.Errorf("%s never succeeded", name)
			}
		}
	})
}
