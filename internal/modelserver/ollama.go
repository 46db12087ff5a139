package modelserver

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// ChatML is an Ollama template for models that mark turns with <|im_start|> and
// calls with <tool_call>, as Qwen's do.
const ChatML = `{{- if or .System .Tools }}<|im_start|>system
{{ .System }}
{{- if .Tools }}

You can call these tools:
<tools>
{{- range .Tools }}
{"type": "function", "function": {{ .Function }}}
{{- end }}
</tools>
To call one, reply with:
<tool_call>
{"name": <the tool>, "arguments": <a JSON object>}
</tool_call>
{{- end }}<|im_end|>
{{ end }}
{{- range .Messages }}
{{- if eq .Role "user" }}<|im_start|>user
{{ .Content }}<|im_end|>
{{ else if eq .Role "assistant" }}<|im_start|>assistant
{{ .Content }}
{{- if .ToolCalls }}<tool_call>
{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
{{ end }}</tool_call>
{{- end }}<|im_end|>
{{ else if eq .Role "tool" }}<|im_start|>user
<tool_response>
{{ .Content }}
</tool_response><|im_end|>
{{ end }}
{{- end }}<|im_start|>assistant
`

// launchOllama starts an Ollama with a home and a store of its own, so that the
// user's own Ollama and its models are never touched.
func (c Config) launchOllama(ctx context.Context) (*Server, error) {
	if err := os.MkdirAll(c.Dir, 0o755); err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp(c.Dir, ".ollama-")
	if err != nil {
		return nil, err
	}
	c.Engine = Ollama
	return c.launch(ctx, scratch, "/api/version", func(port string) (args, env []string) {
		env = []string{
			"OLLAMA_HOST=127.0.0.1:" + port, "OLLAMA_MODELS=" + scratch, "HOME=" + scratch,
			"OLLAMA_NO_CLOUD=1", "OLLAMA_KEEP_ALIVE=-1",
		}
		if c.Window > 0 {
			env = append(env, "OLLAMA_CONTEXT_LENGTH="+strconv.Itoa(c.Window))
		}
		return append([]string{"serve"}, c.Args...), append(env, c.Env...)
	})
}

func (c Config) serveWithOllama(ctx context.Context, gguf string) (*Server, error) {
	s, err := c.launchOllama(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.create(ctx, map[string]string{"model.gguf": gguf}, map[string]any{"template": c.OllamaTemplate}); err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

// create imports files, which are linked into the store rather than copied.
func (s *Server) create(ctx context.Context, files map[string]string, request map[string]any) error {
	digests := map[string]string{}
	for name, source := range files {
		sum, err := digest(source)
		if err != nil {
			return err
		}
		digests[name] = "sha256:" + sum
		blob := s.blob(digests[name])
		if err := os.MkdirAll(filepath.Dir(blob), 0o755); err != nil {
			return err
		}
		if !exists(blob) && os.Symlink(source, blob) != nil {
			if err := os.Link(source, blob); err != nil { // Windows lets few users make symbolic links
				return err
			}
		}
	}
	request["model"], request["files"], request["stream"] = ModelName, digests, false
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, s.URL+"/api/create", bytes.NewReader(body))
	if err != nil {
		return err
	}
	resp, err := loopback.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		reason, _ := io.ReadAll(io.LimitReader(resp.Body, 2000))
		return fail("Ollama could not import the weights: "+string(reason), "Check that it supports this model, and that the disk has room.")
	}
	return nil
}

func (s *Server) blob(digest string) string {
	return filepath.Join(s.scratch, "blobs", strings.Replace(digest, ":", "-", 1))
}

// convert turns a folder of safetensors into a cached GGUF file.
func (c Config) convert(ctx context.Context, folder string) (string, error) {
	files := map[string]string{}
	identity := sha256.New()
	fmt.Fprintln(identity, folder, c.Embedding)
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !partOfModel(name) {
			return err
		}
		files[name] = filepath.Join(folder, name)
		info, err := os.Stat(files[name])
		if err == nil {
			fmt.Fprintln(identity, name, info.Size(), info.ModTime().Unix())
		}
		return err
	})
	if err != nil {
		return "", err
	}
	if files["config.json"] == "" {
		return "", fail(folder+" has no config.json", "Name a .gguf file, or a folder of safetensors with its configuration.")
	}
	dir := filepath.Join(c.Dir, ".converted", fmt.Sprintf("%s-%x", filepath.Base(folder), identity.Sum(nil)[:6]))
	unlock, err := c.lock(ctx, dir)
	if err != nil {
		return "", err
	}
	defer unlock()
	gguf := filepath.Join(dir, "model.gguf")
	if exists(gguf) {
		return gguf, nil
	}
	if !installed(Ollama) {
		return "", errNoConverter()
	}
	c.report("Converting %s to GGUF, this once\n", filepath.Base(folder))
	c.Args = nil
	s, err := c.launchOllama(ctx)
	if err != nil {
		return "", err
	}
	defer s.Stop()
	request := map[string]any{}
	if !c.Embedding {
		request["quantize"] = "q8_0" // several times faster than 16 bits on a CPU
	}
	if err := s.create(ctx, files, request); err != nil {
		return "", err
	}
	blob, err := s.modelBlob()
	if err != nil {
		return "", err
	}
	return gguf, os.Rename(blob, gguf)
}

func (s *Server) modelBlob() (string, error) {
	paths, _ := fs.Glob(os.DirFS(s.scratch), "manifests/*/*/"+ModelName+"/latest") // the pattern is valid
	for _, name := range paths {
		data, err := os.ReadFile(filepath.Join(s.scratch, name))
		if err != nil {
			return "", err
		}
		var manifest struct {
			Layers []struct{ MediaType, Digest string }
		}
		if err := json.Unmarshal(data, &manifest); err != nil {
			return "", err
		}
		for _, layer := range manifest.Layers {
			if layer.MediaType == "application/vnd.ollama.image.model" {
				return s.blob(layer.Digest), nil
			}
		}
	}
	return "", errors.New("the converted weights are not in Ollama's store")
}
