package mcp_test

import (
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/proc"
	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/interop/mcp"
	"github.com/synth/synth/journal"
)

func nodeProgram(t *testing.T, name string) string {
	return testenv.Installed(t, "npm/node_modules/.bin/"+name)
}

func closed(t *testing.T, c *mcp.Client) *mcp.Client {
	t.Cleanup(func() { c.Close() })
	return c
}

// caller is an agent that makes one call.
func caller(c *mcp.Client, tool string, args any) *synth.Agent {
	return &synth.Agent{Toolkits: []synth.Toolkit{c.Toolkit()}, Loop: func(ctx context.Context, _ synth.Value) (synth.Value, error) {
		return synth.CallTool(ctx, "call", tool, args)
	}}
}

func call(t *testing.T, c *mcp.Client, tool string, args any, opts ...synth.Option) *synth.Result {
	t.Helper()
	res, err := caller(c, tool, args).Run(t.Context(), "go", opts...)
	if err != nil {
		t.Fatalf("%s: %v", tool, err)
	}
	return res
}

type object = map[string]any

func TestServerEverything(t *testing.T) {
	t.Parallel()
	c := closed(t, &mcp.Client{Name: "all", Command: []string{nodeProgram(t, "mcp-server-everything"), "stdio"}, ResourceTools: true, PromptTools: true})
	if res := call(t, c, "all__get-sum", object{"a": 2, "b": 3}); !strings.Contains(res.Text, "5") {
		t.Errorf("the sum is %q", res.Text)
	}
	if res := call(t, c, "all__get-tiny-image", nil); len(res.Files) != 1 || res.Files[0].MediaType != "image/png" {
		t.Errorf("the files are %v", res.Files)
	}
	if res := call(t, c, "all__get-structured-content", object{"location": "Chicago"}); !strings.Contains(string(res.Output), `"temperature"`) {
		t.Errorf("the output is %s", res.Output)
	}
	if _, err := caller(c, "all__get-sum", object{"a": "two"}).Run(t.Context(), "go"); err == nil || !strings.Contains(err.Error(), "invalid arguments for") {
		t.Errorf("bad arguments gave %v", err)
	}
	resources, err := c.Resources(t.Context())
	if err != nil || len(resources) == 0 {
		t.Fatal(resources, err)
	}
	if res := call(t, c, "all__read_resource", object{"uri": resources[0].URI}); len(res.Text) < 100 {
		t.Errorf("the resource is %q", res.Text)
	}
	if res := call(t, c, "all__list_prompts", nil); !strings.Contains(string(res.Output), "args-prompt") {
		t.Errorf("the prompts are %s", res.Output)
	}
	if res := call(t, c, "all__get_prompt", object{"name": "args-prompt", "arguments": object{"city": "Oslo"}}); !strings.Contains(res.Text, "Oslo") {
		t.Errorf("the prompt is %q", res.Text)
	}

	const asking = "all__trigger-elicitation-request"
	person := synth.WithApprover(func(context.Context, synth.Pending) (synth.Answer, error) {
		return synth.Answer{Action: synth.Reply, Value: object{"name": "Ada"}}, nil
	})
	if res := call(t, c, asking, nil, person); !strings.Contains(res.Text, "Ada") {
		t.Errorf("with a person: %q", res.Text)
	}
	if res := call(t, c, asking, nil); !strings.Contains(res.Text, "nobody was there") {
		t.Errorf("with nobody: %q", res.Text)
	}

	pausing := closed(t, &mcp.Client{Name: "all", Command: c.Command, Interactive: []string{"trigger-elicitation-request"}})
	call(t, pausing, "all__echo", object{"message": "the server adds that tool after the handshake"})
	agent, db := caller(pausing, asking, nil), synth.WithStore(journal.NewMemory())
	res, err := agent.Run(t.Context(), "go", db)
	if !errors.Is(err, synth.ErrPaused) || !strings.Contains(string(res.Pending[0].Schema), `"name"`) {
		t.Fatal(res.Pending, err)
	}
	res, err = synth.Resume(t.Context(), agent, res.RunID, db, synth.WithAnswers(synth.Answer{ID: res.Pending[0].ID, Action: synth.Reply, Value: object{"name": "Ada"}}))
	if err != nil || !strings.Contains(res.Text, "Ada") {
		t.Errorf("after the pause: %q, %v", res.Text, err)
	}
}

func TestServerEverythingOverHTTP(t *testing.T) {
	t.Parallel()
	program := nodeProgram(t, "mcp-server-everything")
	if !testenv.OwnNetwork(t) {
		return
	}
	for _, mode := range [][3]string{{"streamableHttp", "3001", "/mcp"}, {"sse", "3002", "/sse"}} {
		cmd := exec.Command(program, mode[0])
		cmd.Env = append(os.Environ(), "PORT="+mode[1])
		server, err := proc.Start(cmd)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { server.Stop(0) })
		for range 1000 {
			if conn, err := net.Dial("tcp", "127.0.0.1:"+mode[1]); err == nil {
				conn.Close()
				break
			}
			time.Sleep(50 * time.Millisecond)
		}
		c := closed(t, &mcp.Client{URL: "http://127.0.0.1:" + mode[1] + mode[2]})
		if res := call(t, c, "echo", object{"message": "hej"}); !strings.Contains(res.Text, "hej") {
			t.Errorf("%s: %q", mode[0], res.Text)
		}
	}
}

func TestServerFilesystem(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for trusted, want := range map[bool]synth.Effect{false: synth.Write, true: synth.Read} {
		c := closed(t, &mcp.Client{Command: []string{nodeProgram(t, "mcp-server-filesystem"), dir}, Trusted: trusted})
		tools, err := c.Tools(t.Context())
		if i := slices.IndexFunc(tools, func(t synth.Tool) bool { return t.Name == "read_text_file" }); err != nil || tools[i].Effect != want || tools[i].Timeout != 30*time.Second {
			t.Fatalf("trusted %v: %+v, %v", trusted, tools, err)
		}
		path := filepath.Join(dir, "note.txt")
		call(t, c, "write_file", object{"path": path, "content": "blåbær"})
		if res := call(t, c, "read_text_file", object{"path": path}); res.Text != "blåbær" {
			t.Errorf("read %q", res.Text)
		}
		if _, err := caller(c, "read_text_file", object{"path": path + "x"}).Run(t.Context(), "go"); !errors.Is(err, mcp.ErrTool) || errors.Is(err, synth.ErrConnection) {
			t.Errorf("a missing file gave %v", err)
		}
	}
}
