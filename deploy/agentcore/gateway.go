package agentcore

import (
	"context"
	"path"
	"strings"
	"sync"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/agentcore/account"
	"github.com/synth/synth/interop/mcp"
)

// A Gateway gives an agent the tools of an AgentCore Gateway, over MCP. It signs in with OAuth
// client credentials, which it reads from SSM when they are first needed. Call [Gateway.Close]
// when you are done with it.
type Gateway struct {
	// Parameters is the path in SSM that holds the parameters url, token_url, client_id and
	// client_secret, and optionally scope.
	Parameters string

	mu     sync.Mutex
	client *mcp.Client
}

// Toolkit returns the gateway's tools, named as the gateway names them. Each is a [synth.Write].
func (g *Gateway) Toolkit() synth.Toolkit {
	return synth.Toolkit{Name: "gateway", Load: func(ctx context.Context) ([]synth.Tool, error) {
		client, err := g.connect(ctx)
		if err != nil {
			return nil, err
		}
		return client.Tools(ctx)
	}}
}

func (g *Gateway) connect(ctx context.Context) (*mcp.Client, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.client != nil {
		return g.client, nil
	}
	a, err := account.Open(ctx, "", "")
	if err != nil {
		return nil, err
	}
	required := []string{"url", "token_url", "client_id", "client_secret"}
	query := struct {
		Names          []string
		WithDecryption bool
	}{WithDecryption: true}
	for _, name := range append(required, "scope") {
		query.Names = append(query.Names, path.Join("/", g.Parameters, name))
	}
	var out struct {
		Parameters []struct{ Name, Value string }
	}
	if err := a.Call(ctx, account.Request{Service: account.SSM, Operation: "GetParameters", Body: query}, &out); err != nil {
		return nil, a.Explain("reading the gateway's parameters", err)
	}
	values := map[string]string{}
	for _, p := range out.Parameters {
		values[path.Base(p.Name)] = strings.TrimSpace(p.Value)
	}
	for i, name := range required {
		if values[name] == "" {
			return nil, fault.New(synth.ErrConfig, "agentcore", "Store it with `aws ssm put-parameter`.",
				"the gateway's parameter %s is missing", query.Names[i])
		}
	}
	g.client = &mcp.Client{URL: values["url"], OAuth: &mcp.OAuth{
		TokenURL: values["token_url"], ClientID: values["client_id"], ClientSecret: values["client_secret"], Scopes: strings.Fields(values["scope"]),
	}}
	return g.client, nil
}

// Close ends the connection to the gateway.
func (g *Gateway) Close() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.client == nil {
		return nil
	}
	return g.client.Close()
}
