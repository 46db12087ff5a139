package synth_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

// failOnce takes a step that fails with cause the first time that it runs.
func (t *tally) failOnce(ctx context.Context, name string, cause error, opts ...synth.StepOption) error {
	_, err := synth.Step(ctx, name, func(context.Context) (int, error) {
		if t.add(name) == 1 {
			return 0, cause
		}
		return 0, nil
	}, opts...)
	return err
}

func TestAHandledWriteIsNotRetriedBecauseOfAnErrorsWording(t *testing.T) {
	var ran tally
	runner := job(func(ctx context.Context) error {
		_ = ran.failOnce(ctx, "send", io.EOF)
		return errors.New("parsing config: unexpected EOF")
	})
	_, opts := durably()
	for range 2 {
		if _, err := runner.Run(t.Context(), "go", opts...); err == nil || ran.of("send") != 1 {
			t.Fatalf("%v, after %d writes", err, ran.of("send"))
		}
	}
}

func TestAFailedReadIsRetriedUnlessAWriteCameAfterIt(t *testing.T) {
	for name, want := range map[string]struct {
		between synth.Effect
		counts  string
	}{
		"a read follows":  {synth.Read, "map[between:2 fetch:2]"},
		"a write follows": {synth.Write, "map[between:1 fetch:1]"},
	} {
		t.Run(name, func(t *testing.T) {
			var ran tally
			runner := job(group("g", func(ctx context.Context) error {
				failed := ran.failOnce(ctx, "fetch", io.EOF, synth.Read) != nil
				if err := ran.step(ctx, "between", synth.StepSpec{Effect: want.between, Input: failed}); err != nil {
					return err
				}
				if failed {
					return errors.New("the catalogue is unavailable")
				}
				return nil
			}))
			_, opts := durably()
			_, _ = runner.Run(t.Context(), "go", opts...)
			_, err := runner.Run(t.Context(), "go", opts...)
			if errors.Is(err, synth.ErrDiverged) || (err == nil) != (want.between == synth.Read) || fmt.Sprint(ran.counts) != want.counts {
				t.Errorf("%v, and ran %v", err, ran.counts)
			}
		})
	}
}

func TestAChildsModelFailureIsRetriedThoughItWasReworded(t *testing.T) {
	child, _ := scriptedAgent(nil, synthtest.Reply{Err: &llm.Error{Kind: llm.ErrOverloaded, Message: "busy"}}, synthtest.Say("hello"))
	runner := job(func(ctx context.Context) error {
		if _, err := child.Run(ctx, "hi"); err != nil {
			return errors.New("no greeting")
		}
		return nil
	})
	_, opts := durably()
	if _, err := runner.Run(t.Context(), "go", opts...); err == nil {
		t.Fatal("the first attempt did not fail")
	}
	_, err := runner.Run(t.Context(), "go", opts...)
	requireOK(t, err)
}

func TestSentinelsWithOneTextAreToldApartLiveAndReplayed(t *testing.T) {
	errNoOrder, errNoUser := errors.New("not found"), errors.New("not found")
	const errDeclined synth.ErrorKind = "declined"
	var seen []string
	runner := job(func(ctx context.Context) error {
		var ran tally
		_, missing := os.Open(filepath.Join(t.TempDir(), "missing"))
		err := ran.failOnce(ctx, "look", errors.Join(errNoOrder, errDeclined, missing))
		seen = append(seen, fmt.Sprint(errors.Is(err, errNoUser), errors.Is(err, errNoOrder), errors.Is(err, errNoUser),
			errors.Is(err, errDeclined), errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission)))
		return pauseHere(ctx)
	})
	_, opts := durably()
	for i := range 2 {
		_, err := runner.Run(t.Context(), "go", opts...)
		if requireKind(t, err, synth.ErrPaused); seen[i] != "false true false true true false" {
			t.Errorf("attempt %d saw %s", i+1, seen[i])
		}
	}
}

func TestAFailedRunGivesTheProvidersError(t *testing.T) {
	given := &llm.Error{Kind: llm.ErrNotFound, Provider: "acme", Message: "no such model", Status: 404}
	agent, _ := scriptedAgent(nil, synthtest.Reply{Err: given})
	db, opts := durably()
	_, live := agent.Run(t.Context(), "go", opts...)
	loaded, err := synth.Load(t.Context(), db, "r")
	requireOK(t, err)
	for _, err := range []error{live, loaded.Error} {
		if got, ok := errors.AsType[*llm.Error](err); !ok || *got != *given || !errors.Is(err, synth.ErrNotFound) {
			t.Errorf("got %+v in %v", got, err)
		}
	}
}

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

func TestDeepValuesAreRefusedBeforeTheyAreStored(t *testing.T) {
	db, opts := durably()
	echo := synth.Func("echo", func(_ context.Context, in synth.Value) (synth.Value, error) { return in, nil })
	_, err := echo.Run(t.Context(), json.RawMessage(nested(9999)), opts...)
	requireKind(t, err, synth.ErrLimit)
	_, err = synth.Load(t.Context(), db, "r")
	requireKind(t, err, synth.ErrNotFound)
	for _, fine := range []any{json.RawMessage(nested(200)), nested(9999)} { // brackets in text are not nesting
		_, err = echo.Run(t.Context(), fine)
		requireOK(t, err)
	}

	var calls tally
	agent, model := scriptedAgent([]synth.Tool{calls.tool("write", synth.Write)}, synthtest.Call("write", `{"a":`+nested(9990)+`}`), synthtest.Say("done"))
	agent.Permissions = askAlways
	_, err = agent.Run(t.Context(), "go", opts...)
	if requireOK(t, err); calls.of("write") != 0 || !strings.Contains(lastResults(model)[0].Text, "200 levels") {
		t.Errorf("the model was told %.200q", lastResults(model)[0].Text)
	}
	if res, err := synth.Load(t.Context(), db, "r"); err != nil || res.Status != journal.Done {
		t.Errorf("loading the run: %v", err)
	}
}

func TestAFatalErrorStaysFatalAcrossAStep(t *testing.T) {
	var ran tally
	pay := synth.NewTool("pay", "Pays.", func(ctx context.Context, _ anyArgs) (int, error) {
		return 0, ran.failOnce(ctx, "inner", synth.Fatal(io.EOF), synth.Read)
	})
	agent, _ := scriptedAgent([]synth.Tool{pay}, synthtest.Call("pay", nil), synthtest.Say("done"))
	_, err := agent.Run(t.Context(), "go")
	requireKind(t, err, io.EOF)
}

func TestOneResumeRetriesEveryBranchThatAnOutageFailed(t *testing.T) {
	var ran tally
	var started sync.WaitGroup
	started.Add(10)
	each := synth.Func("item", func(ctx context.Context, item int) (int, error) {
		return synth.Step(ctx, "post", func(context.Context) (int, error) {
			if ran.add(fmt.Sprint(item)) > 1 {
				return item, nil
			}
			started.Done()
			started.Wait()
			return 0, errors.New("503")
		})
	})
	runner := &flow.Map{Each: each, Concurrency: 10}
	_, opts := durably()
	items := []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}
	if _, err := synth.Run(t.Context(), runner, items, opts...); err == nil {
		t.Fatal("the first attempt did not fail")
	}
	_, err := synth.Run(t.Context(), runner, items, opts...)
	requireOK(t, err)
}
