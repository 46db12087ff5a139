package flow_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/journal"
)

type board struct {
	Topic  string         `json:"topic" flow:"input"`
	Log    []string       `json:"log" flow:"append"`
	Scores map[string]int `json:"scores" flow:"merge"`
	Spent  float64        `json:"spent" flow:"sum"`
	Plain  []string       `json:"plain"`
	Note   string         `json:"note"`
}

func logging(name string) func(context.Context, *board) error {
	return func(_ context.Context, b *board) error {
		b.Log = append(b.Log, name)
		return nil
	}
}

func changing(change func(*board)) func(context.Context, *board) error {
	return func(_ context.Context, b *board) error { change(b); return nil }
}

// wire builds a graph from paths such as "S-A-J". Nodes that are not given log their names.
func wire(paths string, nodes map[string]func(context.Context, *board) error) *flow.Graph[board] {
	g, known := new(flow.Graph[board]), map[string]bool{flow.End: true}
	for path := range strings.FieldsSeq(paths) {
		names := strings.Split(path, "-")
		for i, name := range names {
			if fn := nodes[name]; !known[name] && fn != nil {
				g.Node(name, fn)
			} else if !known[name] {
				g.Node(name, logging(name))
			}
			if known[name] = true; i > 0 {
				g.Edge(names[i-1], name)
			}
		}
	}
	return g
}

type nodes = map[string]func(context.Context, *board) error

func requireLog(t *testing.T, g synth.Runner, want string, opts ...synth.Option) (board, *synth.Result) {
	t.Helper()
	got, res, err := synth.RunAs[board](t.Context(), g, "topic", opts...)
	if err != nil || strings.Join(got.Log, " ") != want {
		t.Fatalf("want %q, got %q, %v", want, got.Log, err)
	}
	return got, res
}

func requireError(t *testing.T, err, kind error, words ...string) {
	t.Helper()
	for _, word := range append(words, "") {
		if !errors.Is(err, kind) || !strings.Contains(err.Error(), word) {
			t.Fatalf("want a %v error with %q, got %v", kind, word, err)
		}
	}
}

func inStore() []synth.Option {
	return []synth.Option{synth.WithStore(journal.NewMemory()), synth.WithRunID("r")}
}

func TestAJoinRunsOnceAPassAndNobodyElseWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		g := wire("S-A-J S-B-C-D-J", nodes{
			"A": func(ctx context.Context, b *board) error { time.Sleep(time.Minute); return logging("A")(ctx, b) },
			"C": changing(func(b *board) { b.Log = append(b.Log, fmt.Sprintf("C@%v/%d", time.Since(began), len(b.Log))) }),
		})
		g.EdgeIf("J", "S", func(b *board) bool { return len(b.Log) < 7 })
		g.Else("J", flow.End)
		requireLog(t, g, "S A B C@0s/2 D J S A B C@1m0s/8 D J")
	})
}

func TestAJoinWaitsForALoopInABranch(t *testing.T) {
	g := wire("S-A-J S-B-C", nil)
	g.EdgeIf("C", "B", func(b *board) bool { return len(b.Log) < 5 })
	g.Else("C", "J")
	requireLog(t, g, "S A B C B C J")
}

func TestAJoinRunsWhenABranchIsNotTaken(t *testing.T) {
	g := wire("S A-J B-J", nil)
	g.EdgeIf("S", "A", func(b *board) bool { return b.Topic == "topic" })
	g.EdgeIf("S", "B", func(*board) bool { return true })
	requireLog(t, g, "S A J")

	g.PauseBefore = []string{"J"}
	opts := inStore()
	res, err := synth.Run(t.Context(), g, "topic", opts...)
	requireError(t, err, synth.ErrPaused)
	requireLog(t, g, "S A J", append(opts, synth.WithAnswers(synth.Answer{ID: res.Pending[0].ID, Action: synth.Approve}))...)
}

func TestSubgraphsAddOnlyWhatTheyChanged(t *testing.T) {
	g := wire("x", nil)
	g.Subgraph("left", wire("y-note", nodes{"note": changing(func(b *board) { b.Note = "left" })}))
	g.Subgraph("right", wire("z-plain", nodes{"plain": changing(func(b *board) { b.Plain = []string{"right"} })}))
	g.Edge("x", "left", "right")
	if got, _ := requireLog(t, g, "x y z"); got.Note != "left" || got.Plain[0] != "right" {
		t.Errorf("got %+v", got)
	}
}

func TestReducersCombineBranches(t *testing.T) {
	score := func(key string, value int) func(context.Context, *board) error {
		return changing(func(b *board) { b.Scores[key], b.Spent = value, b.Spent+0.5 })
	}
	start := changing(func(b *board) { b.Scores, b.Spent = map[string]int{"old": 1}, 1 })
	got, _ := requireLog(t, wire("S-A S-B S-C", nodes{"S": start, "A": score("a", 2), "B": score("b", 3), "C": changing(func(b *board) { delete(b.Scores, "old") })}), "")
	if fmt.Sprint(got.Scores, got.Spent) != "map[a:2 b:3] 2" {
		t.Errorf("got %+v", got)
	}
	_, err := synth.Run(t.Context(), wire("S-A S-B", nodes{"S": start, "A": score("a", 2), "B": score("a", 3)}), "topic")
	requireError(t, err, flow.ErrTwoWriters, "scores")
}

func TestTwoWritersAreAnErrorUnlessMerged(t *testing.T) {
	add := func(word string) func(context.Context, *board) error {
		return changing(func(b *board) { b.Plain = append(b.Plain, word) })
	}
	g := wire("S-P-J S-Q-J", nodes{"P": add("p"), "Q": add("q")})
	_, err := synth.Run(t.Context(), g, "topic")
	requireError(t, err, flow.ErrTwoWriters, "P and Q both changed plain", "at J")
	g.Merge = func(merged *board, branches []board) error {
		merged.Plain = append(branches[1].Plain, branches[0].Plain...)
		return nil
	}
	if got, _ := requireLog(t, g, "S J"); fmt.Sprint(got.Plain) != "[q p]" {
		t.Errorf("got %v", got.Plain)
	}
}

func TestAFailingBranchCancelsItsSiblingsAndResumes(t *testing.T) {
	broken := true
	g := wire("S-A S-B", nodes{
		"A": func(ctx context.Context, b *board) error {
			if broken {
				<-ctx.Done()
				return ctx.Err()
			}
			return logging("A")(ctx, b)
		},
		"B": func(ctx context.Context, b *board) error {
			if broken {
				return errors.New("no luck")
			}
			return logging("B")(ctx, b)
		},
	})
	opts := inStore()
	if res, err := synth.Run(t.Context(), g, "topic", opts...); err == nil || err.Error() != "node B: no luck" || res.Status != journal.Failed {
		t.Fatalf("%s: %v", res.Status, err)
	}
	broken = false
	requireLog(t, g, "S A B", opts...)
}

func TestFaultsOfARunAreToldApart(t *testing.T) {
	stuck := wire("A", nil)
	stuck.EdgeIf("A", flow.End, func(*board) bool { return false })
	_, err := synth.Run(t.Context(), stuck, "topic")
	requireError(t, err, flow.ErrNoEdge, "node A")

	stuck.Else("A", "A")
	res, err := synth.Run(t.Context(), stuck, "topic")
	if requireError(t, err, synth.ErrLimit, "100 times"); len(res.Steps) != 100 {
		t.Errorf("%d steps", len(res.Steps))
	}

	_, err = synth.Run(t.Context(), wire("A-B", nodes{"B": changing(func(b *board) { b.Log[0] = "forged" })}), "topic")
	requireError(t, err, synth.ErrConfig, "node B", "earlier entries")
	_, err = synth.Run(t.Context(), wire("A", nil), map[string]int{"topik": 1})
	requireError(t, err, synth.ErrConfig, "topik")
}

func TestCheckFindsFaultsBeforeARun(t *testing.T) {
	typo, cyclic := wire("draft", nil), wire("A", nil)
	typo.Edge("draft", "darft")
	cyclic.Subgraph("self", cyclic)
	type unstorable struct{ Inner struct{ Done chan int } }
	type mistagged struct {
		Name string `flow:"append"`
	}
	for want, err := range map[string]error{
		`no node "darft"`: typo.Validate(), "to node B": wire("A B", nil).Validate(), "to the end": wire("A-B-A", nil).Validate(), "contains itself": cyclic.Validate(),
		"Inner.Done": new(flow.Graph[unstorable]).Validate(), "field Name": new(flow.Graph[mistagged]).Validate(), "no nodes": wire("", nil).Validate(),
	} {
		requireError(t, err, synth.ErrConfig, want)
	}
}

func TestAChangedGraphOrStateDiverges(t *testing.T) {
	g := wire("A-B-C", nil)
	g.PauseBefore = []string{"C"}
	type retyped struct {
		Topic string `json:"topic" flow:"input"`
		Log   []int  `json:"log"`
	}
	other := new(flow.Graph[retyped])
	other.Node("A", func(context.Context, *retyped) error { return nil })
	for _, changed := range []synth.Runner{wire("A-X-B-C", nil), other} {
		opts := inStore()
		_, _ = synth.Run(t.Context(), g, "topic", opts...)
		_, err := synth.Run(t.Context(), changed, "topic", opts...)
		requireError(t, err, synth.ErrDiverged)
	}
}

func TestAPersonEditsTheStateAtAPause(t *testing.T) {
	runs := 0
	g := wire("A B", nodes{"A": changing(func(b *board) { runs++; b.Log = append(b.Log, "A") })})
	g.EdgeIf("A", "B", func(b *board) bool { return b.Note == "more" })
	g.Else("A", flow.End)
	g.PauseAfter = []string{"A"}
	opts := inStore()
	reply := func(res *synth.Result, edit string) []synth.Option {
		return append(opts, synth.WithAnswers(synth.Answer{ID: res.Pending[0].ID, Action: synth.Reply, Value: edit}))
	}
	res, _ := synth.Run(t.Context(), g, "topic", opts...)
	if !strings.Contains(string(res.Pending[0].Args), `"log":["A"]`) {
		t.Fatalf("the state is shown as %s", res.Pending[0].Args)
	}
	res, _ = synth.Run(t.Context(), g, "topic", reply(res, `{"note": "more", "log": 3}`)...)
	if !strings.Contains(res.Pending[0].Prompt, "the field log takes a []string") {
		t.Fatalf("asked again with %q", res.Pending[0].Prompt)
	}
	if requireLog(t, g, "edited B", reply(res, `{"note": "more", "log": ["edited"]}`)...); runs != 1 {
		t.Errorf("the node ran %d times", runs)
	}
}

func TestAPauseHasAStatedOutcomeAtItsDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for outcome, want := range map[synth.Action]error{synth.Reject: synth.ErrRejected, synth.Approve: nil} {
			g := wire("A", nil)
			g.PauseBefore, g.Deadline, g.GoOnAtDeadline = []string{"A"}, 72*time.Hour, want == nil
			opts := inStore()
			res, _ := synth.Run(t.Context(), g, "topic", opts...)
			time.Sleep(73 * time.Hour)
			if _, err := synth.Run(t.Context(), g, "topic", opts...); !errors.Is(err, want) || res.Pending[0].OnDeadline != outcome {
				t.Errorf("stated %s, and got %v", res.Pending[0].OnDeadline, err)
			}
		}
	})
}

func TestHistoryMermaidAndLogs(t *testing.T) {
	var logs bytes.Buffer
	g := wire(`S-A-J S-B"<-J`, nil)
	g.EdgeIf("J", flow.End, func(*board) bool { return true })
	g.Logger = slog.New(slog.NewTextHandler(&logs, &slog.HandlerOptions{Level: slog.LevelDebug}))
	_, res := requireLog(t, g, `S A B"< J`)
	seen := map[string]string{}
	for run, err := range g.History(res) {
		seen[run.Step] = fmt.Sprint(run.Input.Log, run.Output.Log, run.Edges, err)
	}
	if got := fmt.Sprint(seen); got != `map[A:[S] [S A] [J] <nil> B"<:[S] [S B"<] [J] <nil> J:[S A B"<] [S A B"< J] [end] <nil> S:[] [S] [A B"<] <nil>]` {
		t.Error(got)
	}
	for _, want := range []string{`n3["B#34;#60;"]`, `n5(["start"])`, "n5 --> n0", "n2 -. if .-> n4"} {
		if !strings.Contains(g.Mermaid(), want) {
			t.Errorf("no %s in\n%s", want, g.Mermaid())
		}
	}
	if !strings.Contains(logs.String(), "step=A changed=[log] edges=[J]") {
		t.Error(logs.String())
	}
}

// looping returns a graph that runs one node the given number of times.
func looping(steps int, node func(*board)) *flow.Graph[board] {
	g, left := &flow.Graph[board]{MaxIterations: steps}, steps
	g.Node("A", changing(node))
	g.EdgeIf("A", "A", func(*board) bool { left--; return left%steps != 0 })
	g.Else("A", flow.End)
	return g
}

func storedBytes(res *synth.Result) (size float64) {
	for _, record := range res.Journal {
		size += float64(len(record.Step) + len(record.Data))
	}
	return size
}

func TestGrowingStateIsStoredOnce(t *testing.T) {
	size := func(steps int) float64 {
		res, err := synth.Run(t.Context(), looping(steps, func(b *board) {
			b.Log, b.Plain, b.Note = append(b.Log, "entry"), append(b.Plain, "entry"), b.Note+"entry"
			if b.Scores == nil {
				b.Scores = map[string]int{}
			}
			b.Scores[fmt.Sprint(len(b.Log))] = 1
		}), "topic")
		if err != nil {
			t.Fatal(err)
		}
		return storedBytes(res)
	}
	if small, large := size(100), size(200); large > 2.1*small {
		t.Errorf("%v and then %v bytes", small, large)
	}
}

func BenchmarkGraph(b *testing.B) {
	for _, c := range []struct {
		name string
		node func(*board)
	}{{"empty", func(*board) {}}, {"append", func(b *board) { b.Log = append(b.Log, "one more entry of the log") }}} {
		for _, steps := range []int{1000, 10_000, 100_000} {
			b.Run(fmt.Sprint(c.name, "/", steps), func(b *testing.B) {
				g := looping(steps, c.node)
				var res *synth.Result
				var err error
				for b.Loop() {
					if res, err = synth.Run(b.Context(), g, "topic", inStore()...); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(b.Elapsed().Seconds()*1e6/float64(b.N*steps), "µs/node")
				b.ReportMetric(storedBytes(res)/float64(steps), "stored-B/node")
			})
		}
	}
}
