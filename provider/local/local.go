// Package local runs an open model on this machine, on a llama.cpp, Ollama or
// vLLM server that it starts and owns.
//
//	model := &local.Server{Model: "small", Progress: os.Stderr}
//	defer model.Close()
//	agent := &synth.Agent{Model: model}
//
// Nothing is downloaded or started before [Server.Start] or the first request.
package local

import (
	"cmp"
	"context"
	"io"
	"iter"
	"sync"
	"time"

	"github.com/synth/synth/internal/modelserver"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/openai"
)

// A Server is an [llm.Model] that runs on loopback in a child process. Its
// fields must not change after first use.
type Server struct {
	// Model is a size ("tiny", "small", "medium" or "large"; empty means
	// "medium"), the path of a GGUF file or of a folder of safetensors, or a name
	// on Hugging Face: "owner/repository" or "owner/repository/file.gguf".
	Model string
	// Engine is "llama.cpp", "ollama" or "vllm". The default is the first of them that is on PATH
	// and can read the weights.
	Engine string
	// Window is the context size in tokens. The default is 8192, unless Model is a size that has
	// its own.
	Window int
	// ForceTool makes the model answer each user message with one tool call that fits the tool's
	// schema, and then with text. Use it for a model that is too small to decide when to call a
	// tool. The size "tiny" implies it.
	ForceTool bool
	// Args are added to the server's command line.
	Args []string
	// Dir is where weights are kept. The default is SYNTH_MODELS, or synth/models
	// in the user's cache folder.
	Dir string
	// Progress, if set, receives a line for each stage of a download and start.
	Progress io.Writer

	mu      sync.Mutex
	current *launch
}

// A launch is one attempt to start, shared by all who wait for it.
type launch struct {
	cancel context.CancelFunc
	ready  chan struct{}
	server *modelserver.Server
	model  llm.Model
	err    error
}

type size struct {
	weights, template string
	window            int
	forceTool         bool
}

// Ollama would take Qwen3's thoughts for its answer, so its template closes them.
const qwenTemplate = modelserver.ChatML + "<think>\n\n</think>\n\n"

var sizes = map[string]size{
	"tiny":   {"HuggingFaceTB/SmolLM2-360M-Instruct", modelserver.ChatML, 4096, true},
	"small":  {"Qwen/Qwen3-1.7B-GGUF/Qwen3-1.7B-Q8_0.gguf", qwenTemplate, 8192, false},
	"medium": {"Qwen/Qwen3-4B-GGUF/Qwen3-4B-Q4_K_M.gguf", qwenTemplate, 16384, false},
	"large":  {"Qwen/Qwen3-8B-GGUF/Qwen3-8B-Q4_K_M.gguf", qwenTemplate, 32768, false},
}

func (s *Server) size() size {
	chosen, ok := sizes[cmp.Or(s.Model, "medium")]
	if !ok {
		chosen = size{weights: s.Model, window: 8192}
	}
	chosen.window = cmp.Or(s.Window, chosen.window)
	chosen.forceTool = chosen.forceTool || s.ForceTool
	return chosen
}

// Info implements [llm.Model]. The model is named after its weights.
func (s *Server) Info() llm.Info {
	size := s.size()
	return llm.Info{Provider: "local", Name: size.weights, Window: size.window, Price: &llm.Price{}, Schema: true}
}

// Ready returns an error if the Engine is unknown, or if no suitable engine is installed. It starts
// nothing.
func (s *Server) Ready() error { return modelserver.Config{Engine: s.Engine}.Check() }

// Start downloads the weights if necessary, starts the server, and returns the address of its
// OpenAI-compatible API once it answers. If ctx ends first, Start returns, but the download and
// startup continue until [Server.Close].
func (s *Server) Start(ctx context.Context) (baseURL string, err error) {
	l := s.launch()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case <-l.ready:
	}
	if l.err != nil {
		return "", l.err
	}
	return l.server.URL + "/v1", nil
}

// launch returns the current launch, or a new one if that failed or its server died.
func (s *Server) launch() *launch {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current != nil {
		if !s.current.over() {
			return s.current
		}
		s.current.stop()
	}
	ctx, cancel := context.WithCancel(context.Background())
	l := &launch{cancel: cancel, ready: make(chan struct{})}
	s.current = l
	go func() {
		defer close(l.ready)
		size := s.size()
		l.server, l.err = modelserver.Start(ctx, modelserver.Config{
			Weights: size.weights, Engine: s.Engine, Window: size.window, OllamaTemplate: size.template,
			Args: s.Args, Dir: s.Dir, Progress: s.Progress,
		})
		if l.err != nil {
			return
		}
		l.model = openai.Config{BaseURL: l.server.URL + "/v1", Provider: "local"}.Chat(modelserver.ModelName)
		if size.forceTool {
			l.model = forced{l.model}
		}
	}()
	return l
}

func (l *launch) over() bool {
	return closed(l.ready) && (l.err != nil || closed(l.server.Done()))
}

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

func (l *launch) stop() {
	l.cancel()
	<-l.ready
	if l.server != nil {
		l.server.Stop()
	}
}

// Generate implements [llm.Model]. It starts the server if it is not running.
func (s *Server) Generate(ctx context.Context, req *llm.Request) iter.Seq2[llm.Chunk, error] {
	return func(yield func(llm.Chunk, error) bool) {
		l := s.launch()
		for !closed(l.ready) {
			select {
			case <-l.ready:
			case <-ctx.Done():
				yield(llm.Chunk{}, ctx.Err())
				return
			case <-time.After(time.Second):
				// A long download is not an idle stream.
				if !yield(llm.Chunk{}, nil) {
					return
				}
			}
		}
		if l.err != nil {
			yield(llm.Chunk{}, l.err)
			return
		}
		l.model.Generate(ctx, req)(yield)
	}
}

// Close stops the server, or its download, and no other process. A later
// request starts it again. The error is always nil.
func (s *Server) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current != nil {
		s.current.stop()
		s.current = nil
	}
	return nil
}
