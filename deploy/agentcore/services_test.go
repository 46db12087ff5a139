package agentcore

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/agentcore/account"
	"github.com/synth/synth/internal/proc"
	"github.com/synth/synth/internal/test/fakeaws"
	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/synthtest"
	"github.com/synth/synth/tools"
)

// use has an agent make one call on a thread, and returns its result or its error.
func use(t *testing.T, kit synth.Toolkit, thread, tool, args string) string {
	t.Helper()
	agent := &synth.Agent{Model: synthtest.Script(synthtest.Call(tool, args), synthtest.Say("done")), Toolkits: []synth.Toolkit{kit}}
	res, err := agent.Run(t.Context(), "go", synth.WithStore(journal.NewMemory()), synth.WithThread(thread))
	if errors.Is(err, synth.ErrPaused) {
		return res.Pending[0].Kind
	}
	if err != nil {
		return err.Error()
	}
	return res.ToolCalls[0].Result + res.ToolCalls[0].Error
}

func TestTheCodeInterpreter(t *testing.T) {
	aws := fakeaws.Use(t)
	aws.ThrottleEvery = 4
	interpreter := new(CodeInterpreter)
	kit := interpreter.Toolkit()
	if got := use(t, kit, "a", "sandbox_code", `{"code": "print(1)"}`); !strings.HasSuffix(got, "calls.]\npython ran print(1)") {
		t.Errorf("got %q", got)
	}
	contains(t, use(t, kit, "a", "sandbox_command", `{"command": "false"}`), "exit status 1", "!new sandbox")
	use(t, kit, "a", "sandbox_write", `{"path": "a.txt", "content": "mine"}`)
	contains(t, use(t, kit, "a", "sandbox_read", `{"path": "a.txt"}`), "mine")
	contains(t, use(t, kit, "a", "sandbox_list", `{"path": "."}`), "a.txt")
	contains(t, use(t, kit, "b", "sandbox_list", `{"path": "."}`), "!a.txt")
	use(t, kit, "a", "sandbox_remove", `{"path": "a.txt"}`)
	contains(t, use(t, kit, "a", "sandbox_list", `{"path": "."}`), "!a.txt")

	// Code that may have run is not sent again.
	before := aws.Count("InvokeCodeInterpreter")
	aws.With(func() {
		aws.After = func(string) *fakeaws.Refusal { return &fakeaws.Refusal{Status: 500, Code: "InternalServerException"} }
	})
	if got := use(t, kit, "a", "sandbox_code", `{"code": "pay()"}`); got != "in_doubt" || aws.Count("InvokeCodeInterpreter") != before+1 {
		t.Errorf("got %q", got)
	}
	aws.With(func() {
		aws.After = nil
		clear(aws.Sessions)
	})
	contains(t, use(t, kit, "a", "sandbox_code", `{"code": "x", "language": "typescript"}`), "new sandbox", "typescript ran x")
	if check(t, interpreter.Close()); len(aws.Sessions) > 0 {
		t.Error("a sandbox was left running")
	}
}

func startChromium(t *testing.T) string {
	dir, err := os.MkdirTemp("", "chromium-")
	check(t, err)
	process, err := proc.Start(exec.Command(testenv.Program(t, "chromium"), "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--no-first-run",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--remote-debugging-port=0", "--user-data-dir="+dir, "about:blank"))
	check(t, err)
	t.Cleanup(func() {
		process.Stop(0)
		_ = os.RemoveAll(dir) // its children may still be writing
	})
	return "ws://127.0.0.1:" + strings.Join(strings.Fields(string(testenv.AwaitFile(t, filepath.Join(dir, "DevToolsActivePort")))), "")
}

func TestTheBrowserDrivesChromiumOnlyWhereItMust(t *testing.T) {
	aws := fakeaws.Use(t)
	aws.Chromium = startChromium(t)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		switch inBrowser := strings.Contains(r.UserAgent(), "Chrome"); {
		case r.URL.Path == "/plain":
			fmt.Fprint(w, `<h1>Plain</h1><script>document.write("and " + "more")</script>`)
		case r.URL.Path == "/search":
			fmt.Fprint(w, `<body><script>setTimeout(() => document.body.innerHTML = "<a href=/plain>" + new URLSearchParams(location.search).get("q") + "</a>")</script>`)
		case r.URL.Path == "/picky" && inBrowser:
			fmt.Fprint(w, "<p>Welcome</p>")
		case r.URL.Path == "/picky", r.URL.Path == "/closed":
			http.Error(w, "no", http.StatusForbidden)
		default:
			http.NotFound(w, r)
		}
	}))
	defer site.Close()
	browser := &Browser{Web: tools.Web{AllowHTTP: true, AllowPrivate: true}}
	visit := func(b *Browser, path, more string) string {
		return use(t, b.Toolkit(), "", "browser_navigate", fmt.Sprintf(`{"url": %q %s}`, site.URL+path, more))
	}
	contains(t, visit(browser, "/plain", ""), "# Plain", "!and more")
	contains(t, visit(browser, "/missing", ""), "404")
	contains(t, visit(new(Browser), "/plain", `, "render": true`), "not allowed")
	contains(t, visit(&Browser{Web: tools.Web{AllowHTTP: true}}, "/plain", `, "render": true`), "private or local")
	contains(t, use(t, browser.Toolkit(), "", "browser_search", `{"query": "otters"}`), "1. About otters\nhttps://example.com/1")
	if aws.Count("StartBrowserSession") > 0 {
		t.Error("a browser was started for nothing")
	}

	contains(t, visit(browser, "/plain", `, "render": true, "offset": 2`), "Plain\n\nand more", "!#")
	contains(t, visit(browser, "/picky", ""), "Welcome")
	contains(t, visit(browser, "/closed", ""), "403 Forbidden")
	browser.SearchPage = site.URL + "/search?q="
	contains(t, use(t, browser.Toolkit(), "", "browser_search", `{"query": "sea otters"}`), "[sea otters]("+site.URL+"/plain)")
	if n := aws.Count("ConnectBrowserAutomationStream"); n != 4 || aws.Count("StopBrowserSession") != 4 {
		t.Errorf("%d connections, %v", n, aws.Calls)
	}
}

// startGateway serves 70 tools in pages of 30, to whoever has a token from its own provider.
func startGateway(t *testing.T) (url string) {
	server := sdk.NewServer(&sdk.Implementation{Name: "gateway"}, &sdk.ServerOptions{PageSize: 30})
	for i := range 70 {
		sdk.AddTool(server, &sdk.Tool{Name: fmt.Sprint("Orders___tool", i), Description: "A tool."}, func(context.Context, *sdk.CallToolRequest, struct{}) (*sdk.CallToolResult, any, error) {
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: fmt.Sprint("from ", i)}}}, nil, nil
		})
	}
	mcp := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{Stateless: true, JSONResponse: true})
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		id, secret, _ := r.BasicAuth()
		switch {
		case r.URL.Path == "/token" && id == "agent" && secret == "the-client-secret" && r.FormValue("grant_type") == "client_credentials" && r.FormValue("scope") == "orders/read orders/write":
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"access_token": "granted", "token_type": "Bearer", "expires_in": 3600}`)
		case r.URL.Path == "/mcp" && r.Header.Get("Authorization") == "Bearer granted":
			mcp.ServeHTTP(w, r)
		default:
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	t.Cleanup(web.Close)
	return web.URL
}

func TestParametersSecretsAndTheGateway(t *testing.T) {
	fakeaws.Use(t).WithMoto()
	ctx, url := t.Context(), startGateway(t)
	a, err := account.Open(ctx, "", "")
	check(t, err)
	for pair := range slices.Chunk([]string{"url", url + "/mcp", "token_url", url + "/token", "client_id", "agent\n", "client_secret", "the-client-secret", "scope", "orders/read orders/write"}, 2) {
		parameter := map[string]any{"Name": "/shop/gateway/" + pair[0], "Value": pair[1], "Type": "SecureString"}
		check(t, a.Call(ctx, account.Request{Service: account.SSM, Operation: "PutParameter", Body: parameter}, nil))
	}
	var made struct{ ARN *string }
	secret := map[string]any{"Name": "shop/db", "SecretString": "the-password"}
	check(t, a.Call(ctx, account.Request{Service: account.SecretsManager, Operation: "CreateSecret", Body: secret}, &made))

	contains(t, fmt.Sprint(Parameter(ctx, "/shop/gateway/client_secret")), "the-client-secret", "!kms")
	contains(t, fmt.Sprint(Secret(ctx, "shop/db")), "the-password")
	if _, err := Secret(ctx, "shop/none"); !errors.Is(err, synth.ErrNotFound) {
		t.Error(err)
	}
	for _, name := range []string{"A", "B", "C"} {
		t.Setenv(name, "")
	}
	t.Setenv("AGENTCORE_SECRETS", `{"A": "ssm:/shop/none"}`)
	contains(t, fmt.Sprint(LoadSecrets(ctx)), "/shop/none", "ParameterNotFound")
	contains(t, fmt.Sprint(NewHandler(journal.NewMemory(), []synth.Runner{parrot()})), "have not been loaded")
	t.Setenv("AGENTCORE_SECRETS", fmt.Sprintf(`{"A": "ssm:/shop/gateway/client_secret", "B": "secrets-manager:shop/db", "C": %q}`, *made.ARN))
	if check(t, LoadSecrets(ctx)); os.ExpandEnv("$A $B $C$AGENTCORE_SECRETS") != "the-client-secret the-password the-password" {
		t.Error(os.ExpandEnv("$A $B $C$AGENTCORE_SECRETS"))
	}

	gateway := &Gateway{Parameters: "/shop/gateway/"}
	defer gateway.Close()
	contains(t, use(t, gateway.Toolkit(), "", "Orders___tool9", `{}`), "from 9") // on the last page
	contains(t, use(t, (&Gateway{Parameters: "/elsewhere"}).Toolkit(), "", "any", `{}`), "/elsewhere/url is missing")
}
