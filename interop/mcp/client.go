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

// ErrTool means that the server answered, with an error. One that could not be
// started or reached, or broke off, gives [synth.ErrConnection], which is also
// [synth.ErrInDoubt] if a write may have arrived.
const ErrTool synth.ErrorKind = "tool"

const (
	usualTimeout    = 30 * time.Second
	maxMessageBytes = 64 << 20
	maxListed       = 10_000
)

// A Client is a connection to one server. It connects when first needed, and again
// after the server has gone away. It is safe for concurrent use. Close it.
type Client struct {
	// Name, if set, qualifies the server's tools, as NAME__TOOL.
	Name string

	// Command starts a server that speaks over stdio, in Dir. Its environment is this
	// process's without Synth's keys, and with the NAME=value entries of Env.
	Command []string
	Dir     string
	Env     []string

	// URL is the address of a server that speaks streamable HTTP or, failing that, SSE.
	URL string
	// SSE goes straight to the legacy transport.
	SSE bool
	// Header and the bearer Token go to the URL's host alone.
	Header http.Header
	Token  string
	OAuth  *OAuth
	// AllowHTTP lets credentials travel unencrypted to another machine.
	AllowHTTP bool
	// Transport is [http.DefaultTransport] if nil.
	Transport http.RoundTripper

	// Only, if set, lists the tools to offer, by the server's names.
	Only []string
	// Except lists tools not to offer, even if Only has them. A name may begin with the
	// server's, and * in it matches anything.
	Except []string
	// Trusted believes the server's read-only and idempotent hints. Otherwise every tool is a write.
	Trusted bool
	// Untrusted says that an outsider can write the results of the server's tools. It is
	// independent of Trusted. See [synth.TrustPolicy].
	Untrusted bool
	// Interactive lists tools whose questions pause the run. Such a call is cancelled at
	// its question, and sent again once there is an answer. Other tools can ask only
	// in a run with [synth.WithApprover].
	Interactive []string
	// ResourceTools and PromptTools let the model list and read the server's resources and prompts.
	ResourceTools, PromptTools bool
	// Timeout bounds the start and each call: 30 s.
	Timeout time.Duration

	mu     sync.Mutex
	conn   *connection
	signIn *signIn
	closed bool
}

// Validate reports a fault in the client's settings. It starts and sends nothing.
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

// Close ends the connection, and any process that it started.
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
