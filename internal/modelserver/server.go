// Package modelserver fetches open weights and serves them on loopback with
// llama.cpp, Ollama or vLLM, in a process of its own.
package modelserver

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/synth/synth/internal/proc"
	"github.com/synth/synth/llm"
)

// The engines.
const (
	LlamaCpp = "llama.cpp"
	Ollama   = "ollama"
	VLLM     = "vllm"
)

// ModelName is what every server calls its model.
const ModelName = "local"

const (
	startTimeout = 10 * time.Minute
	stopGrace    = 5 * time.Second
)

var programs = map[string]string{LlamaCpp: "llama-server", Ollama: "ollama", VLLM: "vllm"}

// Config says what to serve.
type Config struct {
	// Weights is a path, "owner/repository" or "owner/repository/file.gguf".
	Weights string
	// Engine, if empty, is the first one on PATH that reads the weights.
	Engine    string
	Window    int
	Embedding bool
	// OllamaTemplate replaces the chat template that Ollama would guess.
	OllamaTemplate string
	// Args go to the server's command, and Env to its environment.
	Args, Env []string
	// Dir is the cache. The default is SYNTH_MODELS, or one in the user's cache folder.
	Dir      string
	Progress io.Writer
}

// A Server is a running model server.
type Server struct {
	// URL has no path. The OpenAI-compatible API is under /v1.
	URL string

	process *proc.Process
	log     *proc.Output
	scratch string
}

// Start returns once the server answers. The context bounds only the start.
func Start(ctx context.Context, c Config) (*Server, error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	if c.Dir = cmp.Or(c.Dir, os.Getenv("SYNTH_MODELS")); c.Dir == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return nil, fail(err.Error(), "Set SYNTH_MODELS to a folder for the weights.")
		}
		c.Dir = filepath.Join(cache, "synth", "models")
	}
	var err error
	if c.Dir, err = filepath.Abs(c.Dir); err != nil {
		return nil, err
	}
	weights, err := c.fetch(ctx)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(weights)
	if err != nil {
		return nil, err
	}
	if c.Engine == "" {
		if c.Engine, err = chooseEngine(info.IsDir()); err != nil {
			return nil, err
		}
	}
	if info.IsDir() && c.Engine != VLLM {
		if weights, err = c.convert(ctx, weights); err != nil {
			return nil, err
		}
	}
	c.report("Starting %s\n", c.Engine)
	if c.Engine == Ollama {
		return c.serveWithOllama(ctx, weights)
	}
	return c.launch(ctx, "", "/health", func(port string) (args, env []string) {
		return c.arguments(weights, port), c.Env
	})
}

// Check reports, before anything is downloaded, that no engine can run.
func (c Config) Check() error {
	if c.Engine == "" {
		if installed(LlamaCpp) || installed(Ollama) || installed(VLLM) {
			return nil
		}
		return fail("none of llama-server, ollama and vllm is on PATH", installAdvice)
	}
	if programs[c.Engine] == "" {
		return fail(fmt.Sprintf("the engine %q is unknown", c.Engine), "Use llama.cpp, ollama or vllm.")
	}
	if !installed(c.Engine) {
		return fail(programs[c.Engine]+" is not on PATH", installAdvice)
	}
	return nil
}

const installAdvice = "Install Ollama or llama.cpp, for example with `brew install ollama` or `conda install -c conda-forge ollama`."

func installed(engine string) bool {
	_, err := exec.LookPath(programs[engine])
	return err == nil
}

func chooseEngine(safetensors bool) (string, error) {
	order := []string{LlamaCpp, Ollama, VLLM}
	if safetensors {
		order = []string{VLLM, Ollama}
	}
	for _, engine := range order {
		if installed(engine) {
			return engine, nil
		}
	}
	return "", errNoConverter()
}

func errNoConverter() error {
	return fail("llama.cpp reads only GGUF files, and these weights are safetensors", "Name a .gguf file, or install Ollama, which converts them.")
}

func (c Config) arguments(weights, port string) []string {
	args := []string{"--model", weights, "--alias", ModelName, "--offline", "--no-ui", "--jinja"}
	window, embedding := "--ctx-size", []string{"--embeddings", "--pooling", "mean"}
	if c.Engine == VLLM {
		args = []string{"serve", weights, "--served-model-name", ModelName, "--enable-auto-tool-choice", "--tool-call-parser", "hermes"}
		window, embedding = "--max-model-len", nil
	}
	args = append(args, "--host", "127.0.0.1", "--port", port)
	if c.Window > 0 {
		args = append(args, window, strconv.Itoa(c.Window))
	}
	if c.Embedding {
		args = append(args, embedding...)
	}
	return append(args, c.Args...)
}

// launch starts the engine on a free port. The server owns scratch from here on.
func (c Config) launch(ctx context.Context, scratch, health string, settings func(port string) (args, env []string)) (_ *Server, err error) {
	s := &Server{log: &proc.Output{Limit: 3000}, scratch: scratch}
	defer func() {
		if err != nil {
			s.Stop()
		}
	}()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s.URL = "http://" + listener.Addr().String()
	args, env := settings(strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	_ = listener.Close()
	cmd := exec.Command(programs[c.Engine], args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(proc.Environ(), env...), s.log, s.log
	if s.process, err = proc.Start(cmd); err != nil {
		return nil, fail(err.Error(), installAdvice)
	}
	timeout := time.After(startTimeout)
	for !s.answers(ctx, health) {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-s.Done():
			return nil, fail(fmt.Sprintf("%s exited while starting (%v):\n%s", c.Engine, s.process.Wait(), s.log),
				"Check that it supports these weights and arguments, and that they fit in memory.")
		case <-timeout:
			return nil, fail(fmt.Sprintf("%s was not ready after %s:\n%s", c.Engine, startTimeout, s.log), "Try a smaller model.")
		case <-time.After(50 * time.Millisecond):
		}
	}
	return s, nil
}

var loopback = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}

func (s *Server) answers(ctx context.Context, path string) bool {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, s.URL+path, nil)
	if err != nil {
		return false
	}
	resp, err := loopback.Do(req)
	if err != nil {
		return false
	}
	defer resp.Body.Close()
	return resp.StatusCode == http.StatusOK
}

// Done is closed when the server has exited.
func (s *Server) Done() <-chan struct{} { return s.process.Done() }

// Stop ends the server's own process group and waits for it.
func (s *Server) Stop() {
	if s.process != nil {
		s.process.Stop(stopGrace)
	}
	if s.scratch != "" {
		_ = os.RemoveAll(s.scratch) // only links and a manifest remain if this fails
	}
}

func (c Config) report(format string, args ...any) {
	if c.Progress != nil {
		fmt.Fprintf(c.Progress, format, args...)
	}
}

func fail(message, suggestion string) *llm.Error {
	return &llm.Error{Kind: llm.ErrConfig, Provider: "local", Message: strings.TrimSpace(message), Suggestion: suggestion}
}
