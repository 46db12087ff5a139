package agentfile

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"net/http"
	"os"
	"regexp"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/yamlkeys"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider"
)

type modelKeys struct {
	Model     string                     `key:"model,short" doc:"provider/name, a well-known name, auto, direct or test."`
	Family    string                     `key:"family" doc:"The maker's name for the model, if model is an ARN, a deployment or an alias."`
	BaseURL   string                     `key:"base_url" doc:"The server's address, as the provider's own SDK reads it."`
	APIKeyEnv string                     `key:"api_key_env" doc:"The variable that holds the key, in place of the provider's usual one."`
	AllowHTTP bool                       `key:"allow_http" doc:"Let a key travel unencrypted to another machine."`
	Stream    *bool                      `key:"stream" doc:"False asks the provider for whole replies."`
	Price     *priceDef                  `key:"price" doc:"US dollars per million tokens, in place of the built-in table."`
	Headers   map[string]string          `key:"headers" doc:"Headers for every request. ${NAME} is a variable's value."`
	Extra     map[string]json.RawMessage `key:"extra" doc:"Fields to add to the body of every request. A null removes a field."`
}

// A modelDef is a model other than the agent's own, which may be written as its name alone.
type modelDef struct {
	yamlkeys.At
	modelKeys
}

type priceDef struct {
	Input          float64  `key:"input" doc:"Input tokens."`
	Output         float64  `key:"output" doc:"Output tokens."`
	Cached         *float64 `key:"cached" doc:"Input tokens read from the cache."`
	CacheWrite     *float64 `key:"cache_write" doc:"Input tokens written to the cache."`
	CacheWriteHour *float64 `key:"cache_write_hour" doc:"Input tokens written to the cache for an hour."`
	WebSearch      *float64 `key:"web_search" doc:"A thousand web searches by the provider."`
}

func (p priceDef) price() *llm.Price {
	given := func(dollars *float64) float64 {
		if dollars == nil {
			return 0
		}
		if p.Input == 0 && p.Output == 0 && *dollars == 0 {
			return 0 // the zero Price is that of a model that costs nothing
		}
		return cmp.Or(*dollars, llm.Free)
	}
	return &llm.Price{Input: p.Input, Output: p.Output, Cached: given(p.Cached), CacheWrite: given(p.CacheWrite),
		CacheWriteHour: given(p.CacheWriteHour), WebSearch: given(p.WebSearch)}
}

func (b *builder) addModels(def *definition, agent *synth.Agent) error {
	// A key is a secret even if its model is replaced, or never built.
	credentialVariables(def.APIKeyEnv, def.Headers)
	for _, fallback := range def.Fallback {
		credentialVariables(fallback.APIKeyEnv, fallback.Headers)
	}
	if def.arranges() && def.Model == "" && def.BaseURL == "" && b.opts.Model == "" {
		return nil // its members may each name their own
	}
	keys := def.modelKeys
	if b.opts.Model != "" && b.opts.Model != keys.Model {
		keys = keys.replacedBy(b.opts.Model)
	}
	agent.Model = b.model(keys, def.LineOf("model"))
	if keys.Model == "test" || keys.Model == "direct" {
		return nil // these never fail over, so their fallbacks need no keys
	}
	for _, fallback := range def.Fallback {
		agent.Fallback = append(agent.Fallback, b.model(fallback.modelKeys, fallback.Line))
	}
	return nil
}

// replacedBy keeps the file's address and key only for a model of the same
// provider, so that no key goes to another's server.
func (k modelKeys) replacedBy(name string) modelKeys {
	was, _ := provider.Config{Model: k.Model, BaseURL: k.BaseURL}.Route()
	next, _ := provider.Config{Model: name, BaseURL: k.BaseURL}.Route() // building it reports any fault
	if strings.TrimSuffix(was.Provider, "-chat") != strings.TrimSuffix(next.Provider, "-chat") {
		return modelKeys{Model: name, Stream: k.Stream}
	}
	k.Model, k.Family, k.Price = name, "", nil
	return k
}

// model returns a model that fails when called, if it cannot be set up: a file can
// be inspected without its keys.
func (b *builder) model(k modelKeys, line int) llm.Model {
	model, err := k.build(b.opts.Progress)
	if err != nil {
		err = b.blame(line, err)
		b.file.unready = cmp.Or(b.file.unready, err)
		return unusable{provider.Model(k.Model).Info(), err}
	}
	if closer, ok := model.(io.Closer); ok {
		b.file.closers = append(b.file.closers, closer)
	}
	return model
}

func (k modelKeys) build(progress io.Writer) (llm.Model, error) {
	c, err := k.config(progress)
	if err != nil {
		return nil, err
	}
	return provider.New(*c)
}

func (k modelKeys) config(progress io.Writer) (*provider.Config, error) {
	c := provider.Config{Model: k.Model, Family: k.Family, AllowHTTP: k.AllowHTTP, NoStream: k.Stream != nil && !*k.Stream, Header: http.Header{}, Extra: map[string]any{}, Progress: progress}
	err := checkDestination(k.BaseURL, append(credentialVariables(k.APIKeyEnv, k.Headers), k.usualKeys()...))
	if err != nil {
		return nil, err
	}
	if c.BaseURL, err = expand(k.BaseURL); err != nil {
		return nil, err
	}
	if c.APIKey = os.Getenv(k.APIKeyEnv); c.APIKey == "" && k.APIKeyEnv != "" {
		// Not naming it keeps a key that was pasted here out of the error.
		return nil, &synth.Error{Message: "the variable that api_key_env names is not set", Suggestion: "Give the variable's name there, and set it in the environment or in .env."}
	}
	for name, value := range k.Headers {
		if value, err = expand(value); err != nil {
			return nil, err
		}
		c.Header.Set(name, value)
	}
	for path, value := range k.Extra {
		c.Extra[path] = value
	}
	if k.Price != nil {
		c.Price = k.Price.price()
	}
	return &c, nil
}

// usualKeys returns the variables whose key a provider sends to a base_url on loopback, when api_key_env names none.
func (k modelKeys) usualKeys() []string {
	if k.APIKeyEnv != "" {
		return nil
	}
	route, _ := provider.Config{Model: k.Model, BaseURL: k.BaseURL}.Route() // building it reports any fault
	return map[string][]string{
		"anthropic": {"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"},
		"gemini":    {"GOOGLE_API_KEY", "GEMINI_API_KEY"},
		"bedrock":   {"AWS_BEARER_TOKEN_BEDROCK"},
		"vllm":      {"VLLM_API_KEY"},
	}[route.Provider]
}

var variable = regexp.MustCompile(`\$\{(\w+)(:-[^}]*)?\}`)

// expand replaces ${NAME} and ${NAME:-default} from the environment.
func expand(text string) (string, error) {
	var err error
	text = variable.ReplaceAllStringFunc(text, func(reference string) string {
		match := variable.FindStringSubmatch(reference)
		value, set := os.LookupEnv(match[1])
		if !set && match[2] == "" {
			err = &synth.Error{Message: fmt.Sprintf("the variable %s is not set", match[1]), Suggestion: "Set it in the environment or in .env."}
		}
		return cmp.Or(value, strings.TrimPrefix(match[2], ":-"))
	})
	return text, err
}

type unusable struct {
	info llm.Info
	err  error
}

func (u unusable) Info() llm.Info { return u.info }

func (u unusable) Generate(context.Context, *llm.Request) iter.Seq2[llm.Chunk, error] {
	return func(yield func(llm.Chunk, error) bool) { yield(llm.Chunk{}, u.err) }
}
