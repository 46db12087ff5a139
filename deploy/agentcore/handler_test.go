package agentcore

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/protocol/sse"
	"github.com/synth/synth/internal/test/fakeaws"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if absent, ok := strings.CutPrefix(part, "!"); strings.Contains(text, absent) == ok {
			t.Errorf("want %q of: %.2000s", part, text)
		}
	}
}

// parrot answers with all that the user has said.
func parrot() *synth.Agent {
	return &synth.Agent{Name: "parrot", Instructions: "Private instructions.", Model: synthtest.Func(func(_ context.Context, req *llm.Request) synthtest.Reply {
		var said []string
		for _, m := range req.Messages {
			if m.Role == llm.User {
				said = append(said, m.Text())
			}
		}
		return synthtest.Say(strings.Join(said, "+"))
	})}
}

// A caller is one session with a runtime.
type caller struct {
	*testing.T
	handler             *Handler
	url, session, token string
}

func start(t *testing.T, runners ...synth.Runner) caller {
	h, err := NewHandler(journal.NewMemory(), runners)
	check(t, err)
	server := httptest.NewServer(h)
	t.Cleanup(func() {
		server.Close()
		h.Close()
	})
	return caller{T: t, handler: h, url: server.URL, session: "11111111-2222-3333-4444-555555555555"}
}

func (c caller) open(body string) *http.Response {
	c.Helper()
	req, _ := http.NewRequest(http.MethodPost, c.url+"/invocations", strings.NewReader(body))
	req.Header.Set(sessionHeader, c.session)
	req.Header.Set("Authorization", "Bearer "+c.token)
	resp, err := http.DefaultClient.Do(req)
	check(c, err)
	return resp
}

// says requires a status, and the parts of the reply; one that begins with ! must be absent.
func (c caller) says(body string, status int, parts ...string) (res synth.Result) {
	c.Helper()
	resp := c.open(body)
	defer resp.Body.Close()
	data, _ := io.ReadAll(resp.Body)
	if contains(c, string(data), parts...); resp.StatusCode != status {
		c.Fatalf("%.200s: status %d, want %d: %s", body, resp.StatusCode, status, data)
	}
	_ = json.Unmarshal(data, &res)
	return res
}

func (c caller) awaitPing(want string) {
	c.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		reply := httptest.NewRecorder()
		if c.handler.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/ping", nil)); strings.Contains(reply.Body.String(), `"status":"`+want+`","time_of_last_update":1`) {
			return
		}
	}
	c.Fatalf("the runtime was never %s", want)
}

func TestASessionIsAThread(t *testing.T) {
	double := synth.Func("double", func(_ context.Context, in struct{ N int }) (int, error) { return 2 * in.N, nil })
	c := start(t, parrot(), double)
	c.says(`{"prompt": "one"}`, 200, `"text":"one"`, `"thread_id":"`+c.session, "!Private")
	c.says("\ufeff"+`{"Input": "two", "user_id": "mallory"}`, 200, `"text":"one+two"`, "!mallory")
	c.says(`{"agent": "double", "input": {"N": 21}}`, 200, `"output":42`)
	c.session = strings.Repeat("é/", 80)
	c.says(`{"prompt": "three", "stream": true}`, 200, `data: {"type":"text"`, `data: {"type":"done"`, `"text":"three"`, "!Private")

	for body, want := range map[string]string{
		``: "cannot be read", `[]`: "cannot be read", `{}`: "no prompt", `{"promt": "hi"}`: "no prompt", `{"prompt": " "}`: "no prompt", `{"prompt": null}`: "no prompt",
		`{"prompt": "a", "input": "b"}`: "both", `{"prompt": "a", "cancel": true}`: "cannot come with", `{"prompt": "a", "agent": "nobody"}`: "parrot, double",
	} {
		c.says(body, 400, want)
	}
	c.says(`{"prompt": "`+strings.Repeat("a", maxPayload)+`"}`, 413)
}

func TestAPauseIsAnsweredOnlyByItsSession(t *testing.T) {
	var sent atomic.Int64
	c := start(t, synth.Func("mail", func(ctx context.Context, text string) (string, error) {
		if _, err := synth.Ask[bool](ctx, "send", "Send it?"); err != nil {
			return "", err
		}
		return synth.Step(ctx, "post", func(context.Context) (string, error) { return fmt.Sprint("sent ", sent.Add(1)), nil })
	}))
	paused := c.says(`{"prompt": "hello", "run_id": "m1"}`, 200, `"status":"paused"`)
	answer := fmt.Sprintf(`"answers": [{"id": %q, "action": "approve", "by": "mallory"}]`, paused.Pending[0].ID)
	c.says(`{"prompt": "another"}`, 409)
	c.says(`{"answers": [{"id": "nothing", "action": "approve"}]}`, 404)
	other := c
	other.session = "another"
	other.says(`{"run_id": "m1", `+answer+`}`, 404)
	other.says(`{"run_id": "m1", "prompt": "hello"}`, 409, "!pending")
	c.says(`{"stream": true, `+answer+`}`, 200, `"text":"sent 1"`, "!mallory")
	c.says(`{"run_id": "m1", `+answer+`}`, 200, `"text":"sent 1"`)
	c.says(`{"prompt": "again", "stream": true}`, 200, `data: {"type":"pause"`)
	c.says(`{"cancel": true}`, 200, `"status":"cancelled"`)
}

func TestARunOutlivesItsCallerAndKeepsTheRuntimeBusy(t *testing.T) {
	release := make(chan struct{})
	c := start(t, synth.Func("slow", func(context.Context, string) (string, error) {
		<-release
		return "at last", nil
	}))
	c.awaitPing("Healthy")
	resp := c.open(`{"prompt": "go", "run_id": "r", "stream": true}`)
	for data := range sse.Read(resp.Body) {
		contains(t, string(data), `"run_id":"r"`)
		break
	}
	resp.Body.Close()
	c.awaitPing("HealthyBusy")
	for _, err := c.handler.target.Store.Head(t.Context(), "r"); err != nil; _, err = c.handler.target.Store.Head(t.Context(), "r") {
		time.Sleep(time.Millisecond)
	}
	c.says(`{"run_id": "r"}`, 200, `"status":"running"`)
	close(release)
	c.awaitPing("Healthy")
	c.says(`{"run_id": "r"}`, 200, `"text":"at last"`)
	c.handler.Close()
	c.says(`{"prompt": "more"}`, 503)
}

func TestTheUserComesFromAVerifiedToken(t *testing.T) {
	aws := fakeaws.Use(t)
	key, _ := rsa.GenerateKey(rand.Reader, 2048)
	forged, _ := rsa.GenerateKey(rand.Reader, 2048)
	provider := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "k", Algorithm: oidc.RS256}}}
	issuer := httptest.NewServer(provider)
	defer issuer.Close()
	provider.SetIssuer(issuer.URL)
	t.Setenv("AGENTCORE_DISCOVERY_URL", issuer.URL+"/.well-known/openid-configuration")
	if _, err := NewHandler(journal.NewMemory(), []synth.Runner{parrot()}); err == nil {
		t.Error("it would take any client's token")
	}
	t.Setenv("AGENTCORE_ALLOWED_CLIENTS", "web, app")
	t.Setenv("AGENTCORE_ALLOWED_AUDIENCE", "shop")
	t.Setenv("AGENTCORE_MEMORY_ID", fakeaws.MemoryID)
	c := start(t, parrot())
	as := func(key *rsa.PrivateKey, changes ...any) caller {
		claims := map[any]any{"iss": issuer.URL, "sub": "ada", "client_id": "app", "aud": "shop", "exp": time.Now().Add(time.Hour).Unix()}
		if changes != nil {
			claims[changes[0]] = changes[1]
		}
		var fields []string
		for name, value := range claims {
			fields = append(fields, fmt.Sprintf("%q: %#v", name, value))
		}
		signedIn := c
		signedIn.token = oidctest.SignIDToken(key, "k", oidc.RS256, "{"+strings.Join(fields, ",")+"}")
		return signedIn
	}
	const hello = `{"prompt": "hello", "user_id": "ada"}`
	c.says(hello, 401)
	as(forged).says(hello, 401, "cannot be verified")
	as(key, "iss", "https://example.com").says(hello, 401, "cannot be verified")
	as(key, "exp", 1).says(hello, 401, "expired")
	as(key, "client_id", "other").says(hello, 401, "another client")
	as(key, "aud", "other").says(hello, 401, "another audience")
	as(key, "sub", "").says(hello, 401, "no subject")

	as(key).says(`{"prompt": "mine", "run_id": "r"}`, 200, `"caller":"ada"`)
	as(key, "sub", "auth0|bob").says(hello, 200, `"caller":"auth0|bob"`, `"text":"hello"`)
	as(key, "sub", "auth0|bob").says(`{"run_id": "r"}`, 404)
	aws.With(func() {
		if e := aws.Events[0]; e.Actor != "ada" || e.Session != c.session || aws.Events[1].Actor == "ada" {
			t.Errorf("%+v", aws.Events)
		}
	})
}

func TestANewContainerRemembers(t *testing.T) {
	aws := fakeaws.Use(t)
	t.Setenv("AGENTCORE_MEMORY_ID", fakeaws.MemoryID)
	t.Setenv("AGENTCORE_MEMORY_ENDPOINT", aws.URL)
	t.Setenv("AWS_ENDPOINT_URL", fakeaws.Start(t).URL)
	start(t, parrot()).says(`{"prompt": "one"}`, 200)

	c := start(t, parrot())
	aws.With(func() {
		aws.Before = func(operation string) *fakeaws.Refusal {
			return map[string]*fakeaws.Refusal{"CreateEvent": {Status: 403, Code: "AccessDeniedException", Message: "not with " + fakeaws.Token}}[operation]
		}
	})
	c.says(`{"prompt": "two", "run_id": "r"}`, 503, "not yet in AgentCore Memory", "AccessDenied", "!"+fakeaws.Token)
	aws.With(func() { aws.Before = nil })
	c.says(`{"run_id": "r"}`, 200, `"text":"one+two"`)
	start(t, parrot()).says(`{"prompt": "three"}`, 200, `"text":"one+two+three"`)
}

func TestSpansReachCloudWatchAndEvaluators(t *testing.T) {
	aws := fakeaws.Use(t)
	t.Setenv("AGENTCORE_SPANS_OF", "arn:aws:bedrock-agentcore:us-east-1:123456789012:runtime/support-a1b2c3d4e5")
	pipeline := &flow.Pipeline{Name: "steps", Stages: []synth.Runner{parrot()}}
	c := start(t, pipeline)
	c.says(`{"prompt": "hello", "run_id": "r"}`, 200)
	c.says(`{"run_id": "r"}`, 200)
	c.awaitPing("Healthy")
	if n := aws.Count("PutSpans"); n != 1 {
		t.Fatalf("%d exports", n)
	}
	contains(t, string(aws.Traces[0]), `"opentelemetry.instrumentation.synth"`, `"support.DEFAULT"`, `/runtimes/support-a1b2c3d4e5-DEFAULT"`, "session.id", c.session, "gen_ai.task.output", "!invoke_workflow\"")

	res, err := synth.Run(t.Context(), pipeline, "my key is "+fakeaws.SecretKey)
	check(t, err)
	found, err := Evaluate(t.Context(), res)
	check(t, err)
	more, err := Evaluate(t.Context(), res, "Faithfulness")
	check(t, err)
	data, _ := json.Marshal(append(found, more...))
	contains(t, string(data), `Helpfulness","passed":true,"message":"Very Helpful: It said: my key is [hidden]","score":0.83`,
		`Correctness","passed":true`, `GoalSuccessRate","passed":false`, `"passed":false,"message":"The judge gave up."}`)
	if _, err := Evaluate(t.Context(), res, "Charm"); synth.AsError(err).Kind != synth.ErrNotFound {
		t.Error(err)
	}
}

func TestTheDeployedModelReplacesTheAgents(t *testing.T) {
	fakeaws.Use(t)
	asked := make(chan string, 1)
	bedrock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked <- r.URL.Path
		w.WriteHeader(http.StatusForbidden)
	}))
	defer bedrock.Close()
	t.Setenv("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", bedrock.URL)
	t.Setenv("AGENTCORE_MODEL_ID", "us.amazon.nova-lite-v1:0")
	start(t, parrot()).says(`{"prompt": "hello"}`, 200, `"status":"failed"`, `"kind":"auth"`)
	contains(t, <-asked, "/model/us.amazon.nova-lite-v1:0/")
}

func TestAWaitingRunTakesASignalOrIsUndone(t *testing.T) {
	var voided atomic.Int64
	agent := synth.Func("shipper", func(ctx context.Context, _ string) (string, error) {
		void := synth.Undo(func(context.Context, bool) error { voided.Add(1); return nil })
		if _, err := synth.Step(ctx, "label", func(context.Context) (bool, error) { return true, nil }, void); err != nil {
			return "", err
		}
		return synth.Await[string](ctx, "parcel", 0)
	})
	agent.UndoOnFailure = true
	c := start(t, agent)
	c.says(`{"prompt": "go", "stream": true}`, 200, `data: {"type":"pause"`, `"status":"waiting"`)
	c.says(`{"signal": {"name": "parcel", "value": "here"}}`, 200, `"status":"done"`, `"text":"here"`)
	c.says(`{"prompt": "again"}`, 200, `"status":"waiting"`)
	c.says(`{"cancel": true}`, 200, `"status":"undone"`)
	if voided.Load() != 1 {
		t.Errorf("%d labels were voided", voided.Load())
	}
}
