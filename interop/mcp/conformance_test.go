package mcp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/interop/mcp"
	"github.com/synth/synth/llm"
)

// docs/mcp.md says why each of the other scenarios does not apply.
const clientScenarios = `initialize tools_call elicitation-sep1034-client-defaults sse-retry
	auth/metadata-default auth/metadata-var1 auth/basic-cimd
	auth/scope-from-www-authenticate auth/scope-from-scopes-supported auth/scope-omitted-when-undefined
	auth/scope-step-up auth/scope-retry-limit auth/token-endpoint-auth-basic auth/token-endpoint-auth-post
	auth/token-endpoint-auth-none auth/resource-mismatch auth/pre-registration auth/client-credentials-basic
	auth/2025-03-26-oauth-metadata-backcompat auth/2025-03-26-oauth-endpoint-fallback`

func conformance(t *testing.T, args ...string) (string, error) {
	cmd := exec.CommandContext(t.Context(), nodeProgram(t, "conformance"), args...)
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), "MCP_TEST_ROLE=conformance")
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func TestConformanceAsClient(t *testing.T) {
	if nodeProgram(t, "conformance"); !testenv.OwnNetwork(t) {
		return
	}
	for scenario := range strings.FieldsSeq(clientScenarios) {
		t.Run(scenario, func(t *testing.T) {
			t.Parallel()
			args := []string{"client", "--command", os.Args[0], "--timeout", "120000", "--scenario", scenario}
			out, err := conformance(t, args...)
			// The suite times a reconnection to 200 ms, which a busy machine can miss.
			for tries := 1; err != nil && tries < 20 && strings.Contains(out, " late ("); tries++ {
				out, err = conformance(t, args...)
			}
			if err != nil || !strings.Contains(out, " 0 failed") {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}

// conformanceClient calls every tool of the server that its last argument names.
func conformanceClient() {
	scenario, ctx := os.Getenv("MCP_CONFORMANCE_SCENARIO"), context.Background()
	c := &mcp.Client{URL: os.Args[len(os.Args)-1]}
	defer c.Close()
	signIns := 0
	if strings.HasPrefix(scenario, "auth/") {
		var given map[string]string
		_ = json.Unmarshal([]byte(os.Getenv("MCP_CONFORMANCE_CONTEXT")), &given)
		c.OAuth = &mcp.OAuth{
			ClientID: given["client_id"], ClientSecret: given["client_secret"], TokenFile: filepath.Join(".", "token.json"),
			MetadataURL: "https://conformance-test.local/client-metadata.json", // only a name: nobody fetches it
		}
		if !strings.Contains(scenario, "client-credentials") {
			c.OAuth.Open = func(_ context.Context, url string) error {
				signIns++
				resp, err := http.Get(url)
				if err == nil {
					resp.Body.Close()
				}
				return err
			}
		}
	}
	tools, err := c.Tools(ctx)
	if err != nil && scenario != "auth/resource-mismatch" && scenario != "auth/scope-retry-limit" {
		log.Fatal(err)
	}
	for _, tool := range tools {
		var args any
		if tool.Name == "add_numbers" {
			args = object{"a": 1, "b": 2}
		}
		agree := func(context.Context, synth.Pending) (synth.Answer, error) {
			return synth.Answer{Action: synth.Approve}, nil
		}
		if _, err := caller(c, tool.Name, args).Run(ctx, "go", synth.WithApprover(agree)); err != nil {
			log.Fatal(err)
		}
	}
	if scenario == "auth/metadata-default" {
		next := &mcp.Client{URL: c.URL, OAuth: c.OAuth}
		defer next.Close()
		if _, err := next.Tools(ctx); err != nil || signIns != 1 {
			log.Fatalf("with a kept token: %d sign-ins, %v", signIns, err)
		}
	}
}

func answering(name string, value synth.Value) synth.Tool {
	return synth.Tool{Name: name, Description: name, Run: func(context.Context, json.RawMessage) (synth.Value, error) { return value, nil }}
}

func asking(name, fields string) synth.Tool {
	return synth.NewTool(name, name, func(ctx context.Context, _ object) (string, error) {
		answer, err := synth.Ask[json.RawMessage](ctx, "form", "Fill this in.", synth.Question{Schema: []byte(`{"type":"object","properties":{` + fields + `}}`)})
		return fmt.Sprintf("Elicitation completed: action=accept, content=%s", answer), err
	}, synth.Group)
}

func TestConformanceAsServer(t *testing.T) {
	if nodeProgram(t, "conformance"); !testenv.OwnNetwork(t) {
		return
	}
	image, note := llm.File("", "image/png", []byte("\x89PNG")), llm.File("note", "text/plain", []byte("A note."))
	dialect := answering("json_schema_2020_12_tool", synth.Value{})
	dialect.Schema = []byte(`{"$schema":"https://json-schema.org/draft/2020-12/schema","type":"object","additionalProperties":false,
		"$defs":{"address":{"type":"object"}},"properties":{"name":{"type":"string"},"address":{"$ref":"#/$defs/address"}}}`)
	const titled = `[{"const":"value1","title":"One"},{"const":"value2","title":"Two"}]`
	server := &mcp.Server{Tools: []synth.Tool{
		answering("test_simple_text", synth.Value{Text: "Some text."}),
		answering("test_tool_with_progress", synth.Value{Text: "Done."}),
		answering("test_image_content", synth.Value{Files: []llm.Part{image}}),
		answering("test_audio_content", synth.Value{Files: []llm.Part{llm.File("", "audio/wav", []byte("RIFF"))}}),
		answering("test_embedded_resource", synth.Value{Files: []llm.Part{note}}),
		answering("test_multiple_content_types", synth.Value{Text: "Three kinds:", Files: []llm.Part{image, note}}),
		synth.NewTool("test_error_handling", "Fail.", func(context.Context, struct{}) (string, error) { return "", errors.New("it broke") }),
		asking("test_elicitation", `"username":{"type":"string"},"email":{"type":"string"}`),
		asking("test_elicitation_sep1034_defaults", `"name":{"type":"string","default":"John Doe"},"age":{"type":"integer","default":30},
			"score":{"type":"number","default":95.5},"verified":{"type":"boolean","default":true},
			"status":{"type":"string","enum":["active","inactive","pending"],"default":"active"}`),
		asking("test_elicitation_sep1330_enums", `"untitledSingle":{"type":"string","enum":["option1","option2"]},
			"titledSingle":{"type":"string","oneOf":`+titled+`},"legacyEnum":{"type":"string","enum":["opt1","opt2"],"enumNames":["One","Two"]},
			"untitledMulti":{"type":"array","items":{"type":"string","enum":["option1","option2"]}},"titledMulti":{"type":"array","items":{"anyOf":`+titled+`}}`),
		dialect,
	}}
	server.Tools[1].Run = func(ctx context.Context, _ json.RawMessage) (synth.Value, error) {
		return synth.Step(ctx, "work", func(context.Context) (synth.Value, error) { return synth.Value{Text: "Done."}, nil })
	}
	web := httptest.NewServer(server)
	t.Cleanup(web.Close)
	notOffered, _ := filepath.Abs("testdata/not-offered.yaml")
	out, err := conformance(t, "server", "--url", web.URL, "--suite", "all", "--expected-failures", notOffered)
	if err != nil || !strings.Contains(out, "Baseline check passed") {
		t.Errorf("%v\n%s", err, out)
	}
}
