// Package bedrock reaches the models of Amazon Bedrock through its Converse API.
//
//	model := bedrock.Model("global.anthropic.claude-sonnet-5-5")
//
// Creating a model never fails and makes no request. A problem such as missing credentials is
// reported by the model's first call, as an [llm.ErrConfig].
package bedrock

import (
	"cmp"
	"net/http"
	"os"
	"strings"

	"github.com/aws/smithy-go/encoding/httpbinding"
	"github.com/tidwall/gjson"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/adapter"
	"github.com/synth/synth/provider/internal/claude"
	"github.com/synth/synth/provider/internal/family"
)

const defaultModel = "global.anthropic.claude-sonnet-5-5"

// Config says how to reach Bedrock. The zero value reads AWS's own variables and files.
type Config struct {
	// Region and Profile replace AWS_REGION and AWS_PROFILE.
	Region, Profile string
	// BaseURL defaults to AWS_ENDPOINT_URL_BEDROCK_RUNTIME, or the region's endpoint.
	BaseURL string
	// APIKey defaults to AWS_BEARER_TOKEN_BEDROCK. Without one, requests are signed with
	// credentials from AWS's usual chain. Credentials from the environment are used only for a
	// BaseURL in AWS or on this machine.
	APIKey string
	// NoCache turns prompt caching off.
	NoCache bool
	// AllowHTTP allows a key to be sent over unencrypted HTTP to another machine.
	AllowHTTP bool
	// Family is the model's standard name, such as "claude-sonnet-5-5". Set it when the model is
	// served under another name. It selects the model's request rules, window and price.
	Family string
	// NoStream requests each reply in one piece instead of as a stream.
	NoStream bool
	// Window, if set, replaces the built-in size of the model's context window, in tokens.
	Window int
	// Price, if set, replaces the model's built-in price.
	Price *llm.Price
	// Header is added to every request.
	Header http.Header
	// Extra sets fields in the JSON body of every request. Each key is a dotted path, and a nil
	// value removes that field.
	Extra map[string]any
	// HTTPClient, if set, replaces the HTTP client that all models share by default.
	HTTPClient *http.Client
}

// Model returns a model by its id, inference profile or ARN. An empty id means
// BEDROCK_MODEL, or a current Claude Sonnet.
func Model(id string) llm.Model { return Config{}.Model(id) }

// Model returns a model by its id, inference profile or ARN. An empty id means
// BEDROCK_MODEL, or a current Claude Sonnet.
func (c Config) Model(id string) llm.Model {
	id = cmp.Or(id, os.Getenv("BEDROCK_MODEL"), defaultModel)
	model := &adapter.Model{
		Endpoint: c.endpoint(), Path: path(id, "converse-stream"), Extra: c.Extra,
		About: llm.Info{Provider: "bedrock", Name: id, Window: c.Window, Price: c.Price, NoStream: c.NoStream},
	}
	model.Identify("bedrock", c.Family, "bedrock")
	model.About.Schema = claude.HoldsSchema(model.Family)
	model.About.SchemaWithTools = model.About.Schema
	model.ForcesInWords = model.Family.Has(family.NeverForced)
	model.API = &converse{family: model.Family, cache: !c.NoCache}
	if c.NoStream {
		model.Path = path(id, "converse")
	}
	if model.Family.Maker == family.Mistral {
		model.LegalID = adapter.ShortID
	}
	return model
}

func path(id, action string) string {
	return "model/" + httpbinding.EscapePath(id, true) + "/" + action
}

// Embedder returns a Titan or Cohere embedding model, such as "amazon.titan-embed-text-v2:0".
func Embedder(id string) llm.Embedder { return Config{}.Embedder(id) }

// Embedder returns a Titan or Cohere embedding model.
func (c Config) Embedder(id string) llm.Embedder {
	e := &adapter.Embedder{Endpoint: c.endpoint(), Path: path(id, "invoke"), Batch: 1, Extra: c.Extra}
	switch {
	case strings.Contains(id, "cohere."):
		e.Batch = 96
		e.Request = func(texts []string) any {
			return map[string]any{"texts": texts, "input_type": "search_document", "embedding_types": []string{"float"}}
		}
		e.Vectors = func(body gjson.Result) []gjson.Result { return body.Get("embeddings.float").Array() }
	case strings.Contains(id, "amazon.titan"):
		e.Request = func(texts []string) any { return map[string]any{"inputText": texts[0]} }
		e.Vectors = func(body gjson.Result) []gjson.Result { return []gjson.Result{body.Get("embedding")} }
	default:
		e.Fail("the embedding format of "+id+" is not known", "Use a Titan or Cohere model, such as amazon.titan-embed-text-v2:0.")
	}
	return e
}
