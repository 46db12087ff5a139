package framework

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	_ "embed" // for the driver
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/proc"
)

//go:embed driver.py
var driver string

const maxRequestBytes = 256 << 20

var packages = map[string]string{
	LangGraph:    "langgraph langchain langchain-openai",
	OpenAIAgents: "openai-agents",
	Strands:      "'strands-agents[openai]'",
	routing:      "langgraph",
}

// routing is the driver's name for LangGraph as a graph's router.
const routing = "routes"

// An ending is the driver's last word.
type ending struct {
	Text   string          `json:"text"`
	Native json.RawMessage `json:"native"`
	// Missing is a module that could not be imported, and Error any other failure.
	Missing string `json:"missing"`
	Error   string `json:"error"`
}

func (c Config) loop(ctx context.Context, s *Session) (string, any, error) {
	messages := make([]map[string]string, len(s.Messages))
	for i, m := range s.Messages {
		messages[i] = map[string]string{"role": string(m.Role), "content": m.Text()}
	}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /chat/completions", s.serveChat)
	mux.Handle("POST /tool", endpoint(func(call struct {
		Name string
		Args json.RawMessage
	}) (any, error) {
		return s.Call(call.Name, call.Args)
	}))
	mux.Handle("POST /ask", endpoint(func(question struct {
		Prompt          string
		Details, Schema json.RawMessage
	}) (any, error) {
		return s.Ask(question.Prompt, question.Details, question.Schema)
	}))
	end, err := c.drive(ctx, c.Name, mux, map[string]any{"messages": messages, "instructions": s.Instructions, "tools": s.Tools})
	return end.Text, end.Native, err
}

// Router returns a router with which LangGraph decides the order of a [flow.Graph]'s nodes. The
// nodes themselves still run in this process.
func Router(c Config) (flow.Router, error) {
	c, err := c.checked()
	if err != nil {
		return nil, err
	}
	if c.Name != LangGraph || c.Object != "" {
		return nil, fault.New(fault.Config, "framework", "Use langgraph, or give the framework to the graph's agents.",
			"only LangGraph can route a graph, and it takes no object for that")
	}
	return func(ctx context.Context, routes flow.Routes) error {
		if err := synth.Note(ctx, "framework", LangGraph); err != nil {
			return err
		}
		mux := http.NewServeMux()
		mux.Handle("POST /node", endpoint(func(node string) (any, error) { return routes.Visit(node) }))
		end, err := c.drive(ctx, routing, mux, map[string]any{"entry": routes.Entry, "edges": routes.Edges})
		if err != nil {
			return err
		}
		return synth.Note(ctx, "native", end.Native)
	}, nil
}

func endpoint[In any](fn func(In) (any, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var in In
		var out any
		err := json.NewDecoder(r.Body).Decode(&in)
		if err == nil {
			out, err = fn(in)
		}
		respond(w, out, err)
	})
}

// respond refuses with 400, which no client retries.
func respond(w http.ResponseWriter, value any, err error) {
	w.Header().Set("Content-Type", "application/json")
	if err != nil {
		w.WriteHeader(http.StatusBadRequest)
		value = map[string]any{"error": map[string]string{"message": err.Error()}}
	}
	_ = json.NewEncoder(w).Encode(value) // the process has been stopped
}

func (c Config) interpreter() string {
	if python := cmp.Or(c.Python, os.Getenv("SYNTH_PYTHON")); python != "" {
		return python
	}
	local, _ := filepath.Abs(filepath.Join(c.Dir, ".venv"))
	for _, name := range []string{"bin/python", "Scripts/python.exe"} {
		if python, err := exec.LookPath(filepath.Join(cmp.Or(os.Getenv("VIRTUAL_ENV"), local), name)); err == nil {
			return python
		}
	}
	return "python3"
}

// drive runs the driver on a job, and serves it mux on loopback until it has ended.
func (c Config) drive(ctx context.Context, kind string, mux *http.ServeMux, job map[string]any) (end ending, _ error) {
	job["kind"], job["object"], job["options"], job["run_options"] = kind, c.Object, c.Options, c.RunOptions
	ended := make(chan ending, 1)
	mux.Handle("POST /job", endpoint(func(any) (any, error) { return job, nil }))
	mux.Handle("POST /end", endpoint(func(end ending) (any, error) {
		select {
		case ended <- end:
		default:
		}
		return nil, nil
	}))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return end, err
	}
	token := rand.Text()
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+token)) != 1 {
			http.Error(w, "the request lacks the run's token", http.StatusUnauthorized)
			return
		}
		http.MaxBytesHandler(mux, maxRequestBytes).ServeHTTP(w, r)
	})}
	go func() { _ = server.Serve(listener) }()
	defer func() { _ = server.Shutdown(context.WithoutCancel(ctx)) }() // waits for the steps in flight

	python, output := c.interpreter(), &proc.Output{Limit: 4000}
	cmd := exec.Command(python, "-c", driver)
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.Dir, io.Discard, output
	cmd.Env = append(append(proc.Environ(), c.Env...), "OPENAI_BASE_URL=http://"+listener.Addr().String(), "OPENAI_API_KEY="+token)
	process, err := proc.Start(cmd)
	if err != nil {
		return end, fault.New(fault.Config, "framework", "Install Python 3.10 or later, or name it in SYNTH_PYTHON.",
			"%s needs Python: %v", c.Name, err)
	}
	defer process.Stop(time.Second)
	select {
	case end = <-ended:
	case <-ctx.Done():
		return end, ctx.Err()
	case <-process.Done():
		select {
		case end = <-ended:
		default:
			end.Error = fmt.Sprintf("its process ended (%v): %s", cmp.Or(process.Wait(), errors.New("exit status 0")), output)
		}
	}
	switch {
	case end.Missing != "":
		return end, fault.New(fault.Config, "framework", "Install it: "+python+" -m pip install "+packages[kind],
			"%s needs the Python module %s", c.Name, end.Missing)
	case end.Error != "":
		message := strings.ReplaceAll(strings.TrimSpace(end.Error), token, "[redacted]")
		return end, fault.New("framework", "framework", "", "%s failed: %s", c.Name, message)
	}
	return end, nil
}
