// Package mcp speaks the Model Context Protocol, both ways.
//
// A [Client] gives an agent the tools of a server:
//
//	files := &mcp.Client{Name: "files", Command: []string{"mcp-server-filesystem", "."}}
//	defer files.Close()
//	agent.Toolkits = append(agent.Toolkits, files.Toolkit())
//
// A [Server] offers tools and runners to other programs.
package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/protocol/httpauth"
)

// ErrTool is the kind of error for a call that the server answered with an error.
//
// If the server could not be started or reached, or the connection broke, the error is
// [synth.ErrConnection] instead. That error also matches [synth.ErrInDoubt] if a write may have
// reached the server.
const ErrTool synth.ErrorKind = "tool"

const (
	usualTimeout    = 30 * time.Second
	maxMessageBytes = 64 << 20
	maxListed       = 10_000
)

// A Client is a connection to one MCP server. Set either Command or URL. The client connects when
// it is first needed, and reconnects if the server has gone away. It is safe for concurrent use.
// Call [Client.Close] when you are done with it.
type Client struct {
	// Name, if set, is the prefix of the server's tools, which are then named NAME__TOOL.
	Name string

	// Command is the program and arguments of a server that speaks over stdio. It is started in the
	// folder Dir. It gets this process's environment without Synth's keys, plus the NAME=value entries
	// of Env.
	Command []string
	Dir     string
	Env     []string

	// URL is the address of a server that speaks HTTP. The client tries streamable HTTP, and falls
	// back to the legacy SSE transport.
	URL string
	// SSE uses the legacy SSE transport without trying streamable HTTP first.
	SSE bool
	// Header and the bearer Token are sent only to the host of URL. OAuth, if set, gets a token when
	// the server asks for one.
	Header http.Header
	Token  string
	OAuth  *OAuth
	// AllowHTTP lets credentials travel unencrypted to another machine.
	AllowHTTP bool
	// Transport sends the HTTP requests. The default is [http.DefaultTransport].
	Transport http.RoundTripper

	// Only, if set, lists the tools to offer, named as the server names them.
	Only []string
	// Except lists tools to leave out, even if Only lists them. An entry may be TOOL or NAME__TOOL,
	// and * in it matches any text.
	Except []string
	// Trusted accepts the server's read-only and idempotent hints, so that such calls are repeated
	// after a crash. Otherwise every tool is a [synth.Write].
	Trusted bool
	// Untrusted says that an outsider can write the results of the server's tools. It is
	// independent of Trusted. See [synth.TrustPolicy].
	Untrusted bool
	// Interactive lists the tools whose questions pause the run. The call is cancelled at its
	// question, and the whole call is sent again once there is an answer. So list only tools that ask
	// before they act. Other tools can ask questions only in a run with [synth.WithApprover].
	Interactive []string
	// ResourceTools and PromptTools let the model list and read the server's resources and prompts.
	ResourceTools, PromptTools bool
	// Timeout limits the start of the server, and each call. The default is 30 seconds.
	Timeout time.Duration

	mu     sync.Mutex
	conn   *connection
	signIn *signIn
	closed bool
}

// Validate returns an error if the client's settings are invalid. It starts no process and makes
// no request.
func (c *Client) Validate() error {
	if (len(c.Command) == 0) == (c.URL == "") {
		return c.fail(synth.ErrConfig, "Give it one of the two.", "it needs either a command or a URL")
	}
	if c.URL != "" {
		if err := c.peer().Check(c.AllowHTTP, c.OAuth != nil); err != nil {
			return c.fail(synth.ErrConfig, "", "%v", err)
		}
	}
	return nil
}

// Close ends the connection, and stops the server's process if the client started one.
func (c *Client) Close() error {
	c.mu.Lock()
	conn := c.conn
	c.conn, c.closed = nil, true
	c.mu.Unlock()
	if conn != nil {
		conn.close()
	}
	return nil
}

func (c *Client) peer() httpauth.Peer {
	return httpauth.Peer{URL: c.URL, Header: c.Header, Token: c.Token, Base: c.Transport}
}

func (c *Client) timeout() time.Duration {
	if c.Timeout <= 0 {
		return usualTimeout
	}
	return c.Timeout
}

func (c *Client) fail(kind synth.ErrorKind, suggestion, format string, args ...any) *synth.Error {
	var secrets []string
	for _, entry := range c.Env {
		secrets = append(secrets, secretOf(entry))
	}
	if c.OAuth != nil {
		secrets = append(secrets, c.OAuth.ClientSecret)
	}
	who := "the MCP server"
	if c.Name != "" {
		who += " " + c.Name
	}
	return fault.New(kind, "mcp", suggestion, "%s: %s", who, c.peer().Redact(fmt.Sprintf(format, args...), secrets...))
}

// connected returns the present connection, which is replaced first if it has ended or is stale.
func (c *Client) connected(ctx context.Context, stale *connection) (*connection, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	c.mu.Lock()
	if c.closed {
		c.mu.Unlock()
		return nil, c.fail(synth.ErrConnection, "Close a client only after its runs have ended.", "its client is closed")
	}
	if old := c.conn; old == nil || old == stale || old.ended() {
		c.conn = c.open(old)
	}
	conn := c.conn
	c.mu.Unlock()
	select {
	case <-conn.ready:
		return conn, conn.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// request sends something to the server, and once more on a new connection if it
// certainly did not arrive. A write that may have arrived is never sent again.
func (c *Client) request(ctx context.Context, effect synth.Effect, send func(context.Context, *connection) error) error {
	var conn *connection
	for first := true; ; first = false {
		var err error
		if conn, err = c.connected(ctx, conn); err != nil {
			return err
		}
		tracked, sent := httpauth.Track(ctx)
		if err = send(tracked, conn); err == nil || ctx.Err() != nil {
			return err
		}
		if described, ok := err.(*synth.Error); ok {
			return described
		}
		// The SDK itself uses the codes -32003 to -32005, for a broken connection.
		if answer, ok := errors.AsType[*jsonrpc.Error](err); ok && (answer.Code > -32003 || answer.Code < -32005) {
			return c.fail(ErrTool, "", "%s", answer.Message)
		}
		status := sent.Status()
		arrived := c.URL == "" || sent.MayHaveArrived()
		if httpauth.Denied(status) {
			return c.unreachable(conn, status, err)
		}
		if first && !arrived && status != http.StatusTooManyRequests {
			continue
		}
		if arrived && cmp.Or(effect, synth.Write) == synth.Write {
			return fmt.Errorf("%w%.0w", c.unreachable(conn, status, err), synth.ErrInDoubt)
		}
		return c.unreachable(conn, status, err)
	}
}

// read is request for something that changes nothing, within the client's timeout.
func (c *Client) read(ctx context.Context, send func(context.Context, *connection) error) error {
	return c.request(ctx, synth.Read, func(outer context.Context, conn *connection) error {
		ctx, cancel := context.WithTimeout(outer, c.timeout())
		defer cancel()
		err := send(ctx, conn)
		if err != nil && ctx.Err() != nil && outer.Err() == nil {
			return c.fail(synth.ErrConnection, "If it is just slow, raise its timeout.", "no answer came within %v", c.timeout())
		}
		return err
	})
}

// collect reads a paged listing.
func collect[T any](pages func(func(T, error) bool)) (all []T, _ error) {
	for item, err := range pages {
		if err != nil {
			return nil, err
		}
		if all = append(all, item); len(all) > maxListed {
			return nil, fault.New(synth.ErrLimit, "mcp", "", "an MCP server lists more than %d items", maxListed)
		}
	}
	return all, nil
}
