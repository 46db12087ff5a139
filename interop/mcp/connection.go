package mcp

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/proc"
	"github.com/synth/synth/internal/protocol/httpauth"
)

// grace is how long a server has to exit at the end of its input, and again after SIGTERM.
const grace = time.Second

// A connection is one session with a server. Its session and err are set once ready is closed.
type connection struct {
	session *sdk.ClientSession
	err     error
	ready   chan struct{}
	// life ends with the session, and gone is closed once nothing of it is left.
	life   context.Context
	cancel context.CancelCauseFunc
	gone   chan struct{}
	stderr proc.Output

	// changes counts the server's notices that its tools have changed.
	changes atomic.Int64
	toolsMu sync.Mutex
	tools   []synth.Tool
	listed  int64

	callsMu sync.Mutex
	calls   []*call
}

var errSlowStart = errors.New("it did not answer the handshake in time")

// open starts a connection in the place of old. It belongs to the client, so it
// does not end with the run that first needed it.
func (c *Client) open(old *connection) *connection {
	conn := &connection{ready: make(chan struct{}), gone: make(chan struct{}), stderr: proc.Output{Limit: 2000}}
	conn.life, conn.cancel = context.WithCancelCause(context.Background())
	limit := c.timeout()
	if c.OAuth != nil {
		if c.signIn == nil {
			c.signIn = &signIn{OAuth: c.OAuth, resource: c.URL, client: &http.Client{Transport: c.Transport, Timeout: limit}}
			if c.OAuth.OmitResource {
				c.signIn.client.Transport = withoutResource(c.Transport)
			}
		}
		limit += signInTimeout
	}
	go func() {
		defer close(conn.gone)
		if old != nil {
			defer old.close()
			old.cancel(nil)
		}
		slow := time.AfterFunc(limit, func() { conn.cancel(errSlowStart) })
		ctx, sent := httpauth.Track(conn.life)
		stop, err := c.connect(ctx, conn, sent)
		if slow.Stop(); err != nil {
			if errors.Is(context.Cause(conn.life), errSlowStart) {
				err = errSlowStart
			}
			conn.cancel(nil)
			stop()
			conn.err = c.unreachable(conn, sent.Status(), err)
			close(conn.ready)
			return
		}
		close(conn.ready)
		var waiting sync.WaitGroup
		waiting.Go(func() { conn.cancel(conn.session.Wait()) })
		<-conn.life.Done()
		stop()
		_ = conn.session.Close() // the server may be gone already
		waiting.Wait()
	}()
	return conn
}

func (conn *connection) ended() bool { return conn.life.Err() != nil }

func (conn *connection) close() {
	conn.cancel(nil)
	<-conn.gone
}

// connect shakes hands. Whatever its error, stop ends what it started.
func (c *Client) connect(ctx context.Context, conn *connection, sent *httpauth.Delivery) (stop func(), err error) {
	client := sdk.NewClient(&sdk.Implementation{Name: "synth", Version: "1"}, &sdk.ClientOptions{
		Capabilities:           &sdk.ClientCapabilities{},
		ElicitationHandler:     conn.elicit,
		ToolListChangedHandler: func(context.Context, *sdk.ToolListChangedRequest) { conn.changes.Add(1) },
	})
	if c.URL == "" {
		transport, stop, err := c.start(conn)
		if err != nil {
			return func() {}, err
		}
		// A server that reads nothing would block the handshake's write.
		defer context.AfterFunc(ctx, stop)()
		conn.session, err = client.Connect(ctx, transport, nil)
		return stop, err
	}
	web := &http.Client{Transport: c.signIn.around(c.peer())}
	if !c.SSE {
		conn.session, err = client.Connect(ctx, &sdk.StreamableClientTransport{Endpoint: c.URL, HTTPClient: web, MaxEventSize: maxMessageBytes}, nil)
		if status := sent.Status(); err == nil || status/100 != 4 || httpauth.Denied(status) {
			return func() {}, err
		}
	}
	legacy := &sdk.SSEClientTransport{Endpoint: c.URL, HTTPClient: web, MaxEventSize: maxMessageBytes}
	session, legacyErr := client.Connect(ctx, legacy, &sdk.ClientSessionOptions{ProtocolVersion: "2025-11-25"})
	conn.session = session
	if legacyErr == nil || err == nil {
		err = legacyErr
	}
	return func() {}, err
}

func (c *Client) start(conn *connection) (_ sdk.Transport, stop func(), _ error) {
	cmd := exec.Command(c.Command[0], c.Command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stderr = c.Dir, append(proc.Environ(), c.Env...), &conn.stderr
	// Wait would close a StdoutPipe while the server's last answer is still in it.
	stdout, theirs, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer theirs.Close()
	cmd.Stdout = theirs
	stdin, err := cmd.StdinPipe()
	var process *proc.Process
	if err == nil {
		process, err = proc.Start(cmd)
	}
	if err != nil {
		stdout.Close()
		return nil, nil, err
	}
	stop = sync.OnceFunc(func() {
		stdin.Close()
		select {
		case <-process.Done():
		case <-time.After(grace):
			process.Stop(grace)
		}
		stdout.Close()
	})
	return &sdk.IOTransport{Reader: onlyJSON(stdout, &conn.stderr), Writer: stdin, MaxLineLength: maxMessageBytes}, stop, nil
}

func (c *Client) unreachable(conn *connection, status int, err error) error {
	switch said := strings.TrimSpace(conn.stderr.String()); {
	case httpauth.Denied(status):
		return c.fail("auth", "Check its token, headers or OAuth settings.", "access was refused: %v", err)
	case c.URL != "":
		return c.fail(synth.ErrConnection, "Check its URL, and that it is running.", "%v", err)
	case said != "":
		return c.fail(synth.ErrConnection, "Check that its command runs by itself.", "%v; it printed: %s", err, said)
	case errors.Is(err, io.EOF):
		return c.fail(synth.ErrConnection, "Check that its command runs by itself.", "it exited (%v)", err)
	}
	return c.fail(synth.ErrConnection, "Check that its command is installed, and runs by itself.", "%v", err)
}

var secretName = regexp.MustCompile(`(?i)key|token|secret|pass|auth|url|dsn`)

// secretOf returns the value of a NAME=value entry, if its name suggests a credential.
func secretOf(entry string) string {
	if name, value, _ := strings.Cut(entry, "="); secretName.MatchString(name) {
		return value
	}
	return ""
}
