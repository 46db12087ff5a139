package agentfile

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/codec/yamlkeys"
	"github.com/synth/synth/interop/mcp"
)

type mcpKeys struct {
	MCP        []mcpDef        `key:"mcp" doc:"MCP servers whose tools the agent gets, or JSON files that list them."`
	MCPServers json.RawMessage `key:"mcpServers" doc:"MCP servers as other programs' JSON files list them."`
}

// peerKeys say how to reach another program over HTTP.
type peerKeys struct {
	Headers   map[string]string `key:"headers" doc:"Headers for every request. ${NAME} is a variable's value."`
	TokenEnv  string            `key:"token_env" doc:"The variable that holds a bearer token."`
	AllowHTTP bool              `key:"allow_http" doc:"Let credentials travel unencrypted to another machine."`
}

type mcpDef struct {
	yamlkeys.At
	File    string          `key:"file,short" doc:"A JSON file with mcpServers."`
	Servers json.RawMessage `key:"mcpServers" doc:"What such a file would hold."`

	Name      string            `key:"name" doc:"The server's name. Its tools are called NAME__TOOL."`
	Command   []string          `key:"command" doc:"A program and its arguments, for a server on stdio."`
	Args      []string          `key:"args" doc:"Further arguments."`
	Env       map[string]string `key:"env" doc:"Variables for the command. ${NAME} is a variable's value."`
	Dir       string            `key:"cwd" doc:"Where the command runs. The workdir by default."`
	URL       string            `key:"url" doc:"The address of a server on HTTP."`
	Transport string            `key:"transport" enum:"stdio,http,sse" doc:"sse goes straight to the legacy transport."`
	peerKeys
	OAuth *oauthDef `key:"oauth" doc:"How to sign in. {} has a person do so in a browser."`

	Only        []string      `key:"tools" doc:"Offer only these tools."`
	Except      []string      `key:"exclude_tools" doc:"Do not offer these tools."`
	Trusted     bool          `key:"trusted" doc:"Believe the server's read-only and idempotent hints."`
	Untrusted   bool          `key:"untrusted" doc:"An outsider can write the results of its tools."`
	Interactive []string      `key:"interactive" doc:"Tools whose questions pause the run. The call is sent again with the answer."`
	Resources   bool          `key:"resources" doc:"Let the model list and read the server's resources."`
	Prompts     bool          `key:"prompts" doc:"Let the model list and read the server's prompts."`
	Timeout     time.Duration `key:"timeout" doc:"Time for the start and for each call."`
}

type oauthDef struct {
	Grant        string   `key:"grant" enum:"authorization_code,client_credentials" doc:"Whether a person signs in, or the program as itself."`
	ClientID     string   `key:"client_id" doc:"A registered client's id."`
	ClientSecret string   `key:"client_secret" doc:"Its secret, as ${NAME}."`
	Scopes       []string `key:"scopes" doc:"In place of those that the server suggests."`
	TokenURL     string   `key:"token_url" doc:"Where client credentials go, if the server does not say."`
	OmitResource bool     `key:"omit_resource" doc:"Leave out the parameter resource, for an authorization server that refuses it."`
	Port         int      `key:"port" doc:"The loopback port that the browser returns to."`
}

func (b *builder) addMCP(def *definition, agent *synth.Agent) error {
	defs := def.MCP
	if def.MCPServers != nil {
		defs = append(slices.Clip(defs), mcpDef{At: yamlkeys.At{Line: def.LineOf("mcpServers")}, Servers: def.MCPServers})
	}
	seen := map[string]bool{}
	for _, entry := range defs {
		servers, err := b.mcpServers(entry)
		if err != nil {
			return err
		}
		for _, server := range servers {
			if seen[server.Name] && server.Name != "" {
				return b.fail(server.Line, "Rename one of them.", "two MCP servers are named %q", server.Name)
			}
			seen[server.Name] = true
			toolkit, err := b.mcpToolkit(def, server)
			if err != nil {
				return err
			}
			agent.Toolkits = append(agent.Toolkits, b.observeLate(toolkit))
		}
	}
	return nil
}

// mcpServers returns the servers that one entry stands for. Other programs keep keys
// of their own in a shared list, so unknown ones are passed over there.
func (b *builder) mcpServers(entry mcpDef) (servers []mcpDef, _ error) {
	var shared struct {
		MCPServers, Servers map[string]struct {
			Command, Cwd, URL, ServerURL, HTTPURL, Type string
			Args                                        []string
			Env, Headers                                map[string]any
			sharedRestrictions
		}
	}
	var err error
	switch {
	case entry.File != "":
		var data []byte
		if data, err = b.read(b.resolve(entry.File)); err == nil {
			err = json.Unmarshal(data, &shared)
		}
	case entry.Servers != nil:
		err = json.Unmarshal(entry.Servers, &shared.MCPServers)
	default:
		return []mcpDef{entry}, nil
	}
	listed := shared.MCPServers
	if listed == nil {
		listed = shared.Servers
	}
	if err != nil || listed == nil {
		return nil, b.fail(entry.Line, `Give a server a name and a command or url, or name a JSON file such as {"mcpServers": {"files": {"command": "my-server"}}}.`,
			"%s: %v", cmp.Or(entry.File, "mcpServers"), cmp.Or[any](err, "it has no mcpServers"))
	}
	for _, name := range slices.Sorted(maps.Keys(listed)) {
		s, server := listed[name], entry
		server.Name, server.URL, server.Transport = name, cmp.Or(s.URL, s.ServerURL, s.HTTPURL), s.Type
		server.Args, server.Dir, server.Env, server.Headers = s.Args, s.Cwd, asTexts(s.Env), asTexts(s.Headers)
		if s.Command != "" {
			server.Command = []string{s.Command}
		}
		if s.restrict(&server) {
			servers = append(servers, server)
		}
	}
	return servers, nil
}

// sharedRestrictions are the keys with which other programs turn a server or some of its tools off.
type sharedRestrictions struct {
	Disabled bool
	Enabled  *bool

	Tools, IncludeTools, EnabledTools, AllowedTools []string
	IncludeSnake                                    []string `json:"include_tools"`
	EnabledSnake                                    []string `json:"enabled_tools"`
	AllowedSnake                                    []string `json:"allowed_tools"`

	ExcludeTools, DisabledTools, BlockedTools []string
	ExcludeSnake                              []string `json:"exclude_tools"`
	DisabledSnake                             []string `json:"disabled_tools"`
}

// restrict narrows a server's tools, and reports whether the server is on.
func (r sharedRestrictions) restrict(server *mcpDef) bool {
	for _, list := range [][]string{r.Tools, r.IncludeTools, r.EnabledTools, r.AllowedTools, r.IncludeSnake, r.EnabledSnake, r.AllowedSnake} {
		switch {
		case list == nil || slices.Contains(list, "*"):
		case server.Only == nil:
			server.Only = list
		default:
			server.Only = slices.DeleteFunc(slices.Clone(server.Only), func(name string) bool { return !slices.Contains(list, name) })
		}
	}
	server.Except = slices.Concat(server.Except, r.ExcludeTools, r.DisabledTools, r.BlockedTools, r.ExcludeSnake, r.DisabledSnake)
	return !r.Disabled && (r.Enabled == nil || *r.Enabled) && !slices.Contains(server.Except, "*")
}

func asTexts(values map[string]any) map[string]string {
	texts := map[string]string{}
	for name, value := range values {
		if text, ok := value.(string); ok {
			texts[name] = text
		} else {
			texts[name] = string(strictjson.Must(value))
		}
	}
	return texts
}

// variables expands texts, and remembers the first variable that is not set.
type variables struct{ unset error }

func (v *variables) expand(text string) string {
	text, err := expand(strings.ReplaceAll(text, "${env:", "${"))
	v.unset = cmp.Or(v.unset, err)
	return text
}

func (v *variables) environment(values map[string]string) (env []string) {
	for name, value := range values {
		env = append(env, name+"="+v.expand(value))
	}
	return env
}

// credentials returns what is sent to an address, which is given as it is written.
func (v *variables) credentials(address string, k peerKeys) (_ http.Header, token string) {
	v.unset = cmp.Or(v.unset, checkDestination(address, credentialVariables(k.TokenEnv, k.Headers)))
	header := http.Header{}
	for name, value := range k.Headers {
		header.Set(name, v.expand(value))
	}
	if token = os.Getenv(k.TokenEnv); token == "" && k.TokenEnv != "" && v.unset == nil {
		v.unset = &synth.Error{Message: "the variable that token_env names is not set", Suggestion: "Give the variable's name there, and set it in the environment or in .env."}
	}
	return header, token
}

// lacking leaves the file unready if a variable was not set, and returns that error.
func (b *builder) lacking(line int, v variables) error {
	if v.unset == nil {
		return nil
	}
	err := b.blame(line, v.unset)
	b.file.unready = cmp.Or(b.file.unready, err)
	return err
}

func (b *builder) mcpToolkit(def *definition, d mcpDef) (_ synth.Toolkit, err error) {
	var v variables
	c := &mcp.Client{
		Name: d.Name, Dir: b.resolve(cmp.Or(d.Dir, def.Workdir)), Env: v.environment(d.Env), URL: v.expand(d.URL), SSE: d.Transport == "sse", AllowHTTP: d.AllowHTTP,
		Only: d.Only, Except: d.Except, Trusted: d.Trusted, Untrusted: d.Untrusted, Interactive: d.Interactive, ResourceTools: d.Resources, PromptTools: d.Prompts, Timeout: d.Timeout,
	}
	c.Header, c.Token = v.credentials(d.URL, d.peerKeys)
	if len(d.Command) > 0 {
		for _, word := range slices.Concat(d.Command, d.Args) {
			c.Command = append(c.Command, v.expand(word))
		}
	}
	if o := d.OAuth; o != nil {
		for _, name := range referencedIn(o.ClientSecret) {
			v.unset = cmp.Or(v.unset, checkDestination(d.URL+o.TokenURL, credentialVariables(name, nil)))
		}
		c.OAuth = &mcp.OAuth{ClientID: v.expand(o.ClientID), ClientSecret: v.expand(o.ClientSecret), Scopes: o.Scopes, TokenURL: v.expand(o.TokenURL), Port: o.Port}
		c.OAuth.OmitResource = o.OmitResource
		if o.Grant != "client_credentials" {
			b.signInByPerson(c)
		}
	}
	if err := b.lacking(d.Line, v); err != nil {
		return synth.Toolkit{Name: d.Name, Load: func(context.Context) ([]synth.Tool, error) { return nil, err }}, nil
	}
	if err := c.Validate(); err != nil {
		return synth.Toolkit{}, b.blame(d.Line, err)
	}
	b.file.closers = append(b.file.closers, c)
	if c.Command == nil {
		return c.Toolkit(), nil
	}
	c.Command, err = b.program(c.Command, c.Dir, d.Line)
	return b.protectFromServer(c.Toolkit(), c.Dir), err
}

func (b *builder) signInByPerson(c *mcp.Client) {
	if dir, err := os.UserConfigDir(); err == nil {
		sum := sha256.Sum256([]byte(c.URL + "\x00" + c.OAuth.ClientID))
		c.OAuth.TokenFile = filepath.Join(dir, "synth", "mcp", fmt.Sprintf("%x.json", sum[:8]))
	}
	if progress := b.opts.Progress; progress != nil {
		c.OAuth.Open = func(_ context.Context, url string) error {
			_, err := fmt.Fprintf(progress, "Sign in to the MCP server %s at %+q\n", c.Name, url)
			return err
		}
	}
}
