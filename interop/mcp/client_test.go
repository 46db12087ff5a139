package mcp_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/interop/mcp"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

// TestMain lets the test binary play other programs.
func TestMain(m *testing.M) {
	switch os.Getenv("MCP_TEST_ROLE") {
	case "conformance":
		conformanceClient()
	case "server":
		_ = (&mcp.Server{Tools: []synth.Tool{answering("hello", synth.Value{Text: "hi"})}}).Serve(context.Background(), os.Stdin, os.Stdout)
	case "client":
		_, _ = stubborn(os.Args[1], "read handshake; echo yes >started").Tools(context.Background())
	default:
		m.Run()
	}
}

// stubborn starts a child that ignores EOF and SIGTERM, behind a wrapper that does too.
func stubborn(dir, then string) *mcp.Client {
	script := `trap "" TERM; echo $$ >wrapper; sleep 600 & echo $! >child; echo a banner; ` + then + `; wait`
	return &mcp.Client{Dir: dir, Env: []string{"MCP_TEST_ROLE=server", "GORACE=atexit_sleep_ms=0"}, Command: []string{"sh", "-c", script, os.Args[0]}}
}

func TestNoProcessOutlivesItsClient(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*testing.T, string){
		"closed": func(t *testing.T, dir string) {
			c := stubborn(dir, `"$0"`)
			defer c.Close()
			call(t, c, "hello", nil)
		},
		"no handshake": func(t *testing.T, dir string) {
			c := stubborn(dir, "echo out of coffee >&2")
			c.Timeout = time.Second
			if _, err := c.Tools(t.Context()); !errors.Is(err, synth.ErrConnection) || !strings.Contains(err.Error(), "out of coffee") {
				t.Errorf("got %v", err)
			}
		},
		"killed": func(t *testing.T, dir string) {
			cmd := exec.CommandContext(t.Context(), os.Args[0], dir)
			cmd.Env = append(os.Environ(), "MCP_TEST_ROLE=client")
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			testenv.AwaitFile(t, filepath.Join(dir, "started"))
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			end(t, dir)
			testenv.AwaitGone(t, filepath.Join(dir, "wrapper"))
			testenv.AwaitGone(t, filepath.Join(dir, "child"))
		})
	}
}

// A mock is a server with sessions, whose tools answer with its name and theirs.
type mock struct {
	*sdk.Server
	url, name         string
	handler           atomic.Pointer[sdk.StreamableHTTPHandler]
	calls, handshakes atomic.Int32
	drop              atomic.Bool
}

func newMock(t *testing.T, name string, tools ...string) *mock {
	m := &mock{name: name, Server: sdk.NewServer(&sdk.Implementation{Name: name}, nil)}
	m.restart()
	for _, tool := range tools {
		m.add(tool, "")
	}
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.Body = io.NopCloser(bytes.NewReader(body)); bytes.Contains(body, []byte(`"initialize"`)) {
			m.handshakes.Add(1)
		}
		if m.drop.Load() && bytes.Contains(body, []byte("tools/call")) {
			m.handler.Load().ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		m.handler.Load().ServeHTTP(w, r)
	}))
	t.Cleanup(web.Close)
	m.url = web.URL
	return m
}

func (m *mock) restart() {
	m.handler.Store(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return m.Server }, nil))
}

func (m *mock) add(tool, more string) {
	m.AddTool(&sdk.Tool{Name: tool, InputSchema: object{"type": "object"}}, func(context.Context, *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		m.calls.Add(1)
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: m.name + " " + tool + more}}}, nil
	})
}

func TestOnlyRefusedCallsAreSentAgain(t *testing.T) {
	m := newMock(t, "m", "pay")
	c := closed(t, &mcp.Client{URL: m.url})
	tools, err := c.Tools(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	m.restart()
	var calls sync.WaitGroup
	for range 5 {
		calls.Go(func() {
			if _, err := tools[0].Run(t.Context(), []byte("{}")); err != nil {
				t.Error(err)
			}
		})
	}
	if calls.Wait(); m.handshakes.Load() != 2 || m.calls.Load() != 5 {
		t.Errorf("%d handshakes and %d calls, want 2 and 5", m.handshakes.Load(), m.calls.Load())
	}
	m.drop.Store(true)
	res, err := caller(c, "pay", nil).Run(t.Context(), "go")
	if !errors.Is(err, synth.ErrPaused) || res.Pending[0].Kind != "in_doubt" || m.calls.Load() != 6 {
		t.Errorf("a dropped call gave %v after %d calls", err, m.calls.Load())
	}
}

func TestNamesAreLegalAndReachTheirOwnTools(t *testing.T) {
	names, seen := []string{"search", "a.b", "a_b", strings.Repeat("x", 100), strings.Repeat("x", 101)}, map[string]bool{}
	for _, server := range []string{"one", "two"} {
		tools, err := closed(t, &mcp.Client{Name: server, URL: newMock(t, server, names...).url}).Tools(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for _, tool := range tools {
			value, err := tool.Run(t.Context(), []byte("{}"))
			if err != nil || !regexp.MustCompile(`^[\w-]{1,64}$`).MatchString(tool.Name) || value.Text != server+" "+tool.Description {
				t.Errorf("%s gave %q, %v", tool.Name, value.Text, err)
			}
			seen[tool.Name] = true
		}
	}
	if len(seen) != 2*len(names) {
		t.Errorf("the names are %v", seen)
	}
}

func TestToolsFollowTheServerAndHugeResultsAreCapped(t *testing.T) {
	m := newMock(t, "m", "first")
	c := closed(t, &mcp.Client{URL: m.url})
	call(t, c, "first", nil)
	m.add("huge", strings.Repeat("é", 1<<20))
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		if tools, _ := c.Tools(t.Context()); len(tools) == 2 {
			break
		} else if time.Now().After(deadline) {
			t.Fatal("the new tool never came")
		}
	}
	model := synthtest.Func(func(_ context.Context, req *llm.Request) synthtest.Reply {
		if len(req.Messages) == 1 {
			return synthtest.Call("huge", "{}")
		}
		return synthtest.Say(req.Messages[2].Parts[0].Text)
	})
	res, err := (&synth.Agent{Model: model, Toolkits: []synth.Toolkit{c.Toolkit()}}).Run(t.Context(), "go")
	if err != nil || len(res.Text) > 50_000 || !strings.Contains(res.Text, "read_result") {
		t.Errorf("the model saw %d bytes: %v", len(res.Text), err)
	}
}

func TestCredentialsAreSentAndNeverShown(t *testing.T) {
	const secret = "sesame-0123456789"
	server := &mcp.Server{Tools: []synth.Tool{answering("hello", synth.Value{Text: "hi"})}}
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+secret || r.Header.Get("X-Team") != "blue" {
			http.Error(w, r.Header.Get("Authorization"), http.StatusUnauthorized)
			return
		}
		server.ServeHTTP(w, r)
	}))
	t.Cleanup(web.Close)
	call(t, closed(t, &mcp.Client{URL: web.URL, Token: secret, Header: http.Header{"X-Team": {"blue"}}}), "hello", nil)
	if _, err := closed(t, &mcp.Client{URL: web.URL, Token: secret}).Tools(t.Context()); !errors.Is(err, synth.ErrorKind("auth")) || strings.Contains(err.Error(), secret) {
		t.Errorf("a refusal gave %v", err)
	}
	dead := httptest.NewServer(nil)
	dead.Close()
	if _, err := closed(t, &mcp.Client{URL: dead.URL + "?key=" + secret}).Tools(t.Context()); !errors.Is(err, synth.ErrConnection) || strings.Contains(err.Error(), secret) {
		t.Errorf("a dead server gave %v", err)
	}
	if err := (&mcp.Client{URL: "http://example.invalid", Token: secret}).Validate(); !errors.Is(err, synth.ErrConfig) {
		t.Errorf("a token in the clear gave %v", err)
	}
}
