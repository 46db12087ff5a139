package local_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/local"
)

// TestMain makes this program a stand-in for vLLM, which answers with its process id and arguments.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) != "vllm" {
		m.Run()
		return
	}
	if slices.Contains(os.Args, "--crash") {
		fmt.Println("out of memory")
		os.Exit(1)
	}
	address := "127.0.0.1:" + os.Args[slices.Index(os.Args, "--port")+1]
	panic(http.ListenAndServe(address, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"choices":[{"message":{"content":%q},"finish_reason":"stop"}]}`, fmt.Sprint(os.Getpid(), " ", os.Args[1:], os.Getenv("OPENAI_API_KEY")))
	})))
}

func standIn(t *testing.T, args ...string) *local.Server {
	t.Helper()
	bin := t.TempDir()
	self, err := os.Executable()
	if err := errors.Join(err, os.Symlink(self, filepath.Join(bin, "vllm"))); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin)
	server := &local.Server{Model: t.TempDir(), Dir: t.TempDir(), Window: 1234, Args: args}
	t.Cleanup(func() { _ = server.Close() })
	return server
}

func hello(ctx context.Context, model llm.Model) (pid int, rest string, err error) {
	reply, err := llm.Collect(model.Generate(ctx, &llm.Request{Messages: []*llm.Message{llm.NewMessage(llm.User, "Hello")}}))
	if err != nil {
		return 0, "", err
	}
	first, rest, _ := strings.Cut(reply.Message.Text(), " ")
	pid, err = strconv.Atoi(first)
	return pid, rest, err
}

func TestConstructionStartsNothing(t *testing.T) {
	server := standIn(t)
	server.Model = ""
	t.Setenv("HF_ENDPOINT", "unused:")
	if info := server.Info(); !strings.HasPrefix(info.Name, "Qwen/") || info.Window != 1234 || *info.Price != (llm.Price{}) || server.Ready() != nil {
		t.Errorf("got %#v, %v", info, server.Ready())
	}
	_ = server.Close()
	if entries, err := os.ReadDir(server.Dir); err != nil || len(entries) > 0 {
		t.Errorf("the cache holds %v (%v)", entries, err)
	}
}

func TestConcurrentRequestsShareOneServerThatGetsNoKeys(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "secret")
	server := standIn(t, "--extra")
	pids := make([]int, 8)
	var group sync.WaitGroup
	for i := range pids {
		group.Go(func() {
			pid, args, err := hello(t.Context(), server)
			if pids[i] = pid; err != nil || !strings.HasPrefix(args, "[serve "+server.Model) || !strings.HasSuffix(args, "--max-model-len 1234 --extra]") {
				t.Errorf("got %s, %v", args, err)
			}
		})
	}
	if group.Wait(); len(slices.Compact(pids)) != 1 {
		t.Errorf("the servers were %v", pids)
	}
}

func TestCloseEndsOnlyItsOwnServer(t *testing.T) {
	mine, other := standIn(t), standIn(t)
	address, err := mine.Start(t.Context())
	before, _, otherErr := hello(t.Context(), other)
	if err := errors.Join(err, otherErr, mine.Close()); err != nil {
		t.Fatal(err)
	}
	if resp, err := http.Get(address); err == nil {
		_ = resp.Body.Close()
		t.Error("the closed server still answers")
	}
	if after, _, err := hello(t.Context(), other); err != nil || after != before {
		t.Errorf("the other server was %d and is %d (%v)", before, after, err)
	}
	if _, _, err := hello(t.Context(), mine); err != nil {
		t.Errorf("a later request did not start it again: %v", err)
	}
}

func TestAFailedStartShowsTheServersOutput(t *testing.T) {
	if _, _, err := hello(t.Context(), standIn(t, "--crash")); !errors.Is(err, llm.ErrConfig) || !strings.Contains(err.Error(), "out of memory") {
		t.Errorf("got %v", err)
	}
}

func TestARealModelOnLlamaCppCallsATool(t *testing.T) {
	testenv.Program(t, "ollama") // it converts the weights
	testenv.Program(t, "llama-server")
	var progress strings.Builder
	server := &local.Server{Model: "tiny", Engine: "llama.cpp", Args: []string{"--threads", "1"}, Progress: &progress}
	defer server.Close()
	_, err := server.Start(t.Context())
	testenv.NeedWeights(t, err)

	type args struct {
		City string `json:"city" jsonschema:"name of the city"`
	}
	agent := &synth.Agent{Model: server, Settings: llm.Settings{Temperature: new(0.0), MaxTokens: 80}, Tools: []synth.Tool{
		synth.NewTool("temperature", "Temperature in a city.", func(_ context.Context, a args) (string, error) {
			return "It is 17 degrees in " + a.City + ".", nil
		}),
	}}
	res, err := agent.Run(t.Context(), "What is the temperature in Oslo?")
	if err != nil {
		t.Fatal(err)
	}
	if len(res.ToolCalls) != 1 || !strings.Contains(res.ToolCalls[0].Result, "Oslo") || !strings.Contains(res.Text, "17") ||
		!strings.Contains(progress.String(), "Starting llama.cpp") {
		t.Errorf("%s%+v\n%s", &progress, res.ToolCalls, res.Text)
	}
}
