package provider_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider"
	"github.com/synth/synth/verify"
)

// A ruleCheck puts to a real server the requests that providers have rules about. It
// checks that they are accepted, and not what the model says, so a small model passes too.
type ruleCheck struct {
	model    llm.Model
	settings llm.Settings
	// textOnly is set for a model that reads no images.
	textOnly bool
}

func (c ruleCheck) run(t *testing.T) {
	t.Run("ChangingThread", c.changingThread)
	t.Run("AfterAStopOrRefusal", c.afterAStopOrRefusal)
	t.Run("Efforts", c.efforts)
	t.Run("Schemas", c.schemas)
	t.Run("Attachments", c.attachments)
	t.Run("Judge", c.judge)
	t.Run("ProviderTools", c.providerTools)
}

// accepted fails if the request is refused, or is taken only after Synth has left something out.
func (c ruleCheck) accepted(t *testing.T, req *llm.Request) *llm.Reply {
	t.Helper()
	reply := mustGenerate(t, c.model, req)
	for _, adjustment := range reply.Adjustments {
		// Only Ollama's refusal can tell that a model does not think.
		if strings.Contains(adjustment, "refused") && c.model.Info().Provider != "ollama" {
			t.Errorf("the table of families lacks a rule: %s", adjustment)
		}
	}
	return reply
}

func (c ruleCheck) ask(text string) *llm.Request {
	req := ask(text)
	req.Settings = c.settings
	return req
}

func (c ruleCheck) changingThread(t *testing.T) {
	report := func(context.Context, cityArgs) (string, error) { return strings.Repeat("rain ", 12_000), nil }
	agent := &synth.Agent{Model: c.model, Settings: c.settings, Tools: []synth.Tool{synth.NewTool("weather", "Weather in a city.", report)}}
	store := journal.NewMemory()
	for i, change := range []func(){
		func() { agent.Settings.ToolChoice = "weather" },
		func() { agent.Settings.ToolChoice, agent.Instructions = "", "Be brief." },
		func() { agent.Tools = append(agent.Tools, synth.NewTool("forecast", "Tomorrow's weather.", report)) },
		func() { agent.Context.MaxMessages = 4 },
	} {
		change()
		_, err := agent.Run(t.Context(), "Is it raining in Oslo?", synth.WithStore(store), synth.WithThread("t"))
		if err != nil && !errors.Is(err, synth.ErrLimit) { // a small model may repeat itself
			t.Fatalf("turn %d: %v", i+1, err)
		}
	}
}

func (c ruleCheck) afterAStopOrRefusal(t *testing.T) {
	req := c.ask("Count from 1 to 200.")
	req.MaxTokens = 16
	cut := c.accepted(t, req)
	refused := &llm.Message{Role: llm.Assistant, Origin: cut.Message.Origin} // a refusal often has no content
	req.Messages = append(req.Messages, &cut.Message, llm.NewMessage(llm.User, "Go on."), refused, llm.NewMessage(llm.User, "Say hello."))
	req.Settings = c.settings
	c.accepted(t, req)
}

func (c ruleCheck) efforts(t *testing.T) {
	for _, effort := range []string{"none", "low", "medium", "high"} {
		req := c.ask("Say hello.")
		req.Effort, req.Temperature = effort, new(0.5)
		c.accepted(t, req)
	}
}

func (c ruleCheck) schemas(t *testing.T) {
	optional := object{}
	for i := range 25 {
		optional[fmt.Sprint("p", i)] = object{"type": "string"}
	}
	for _, schema := range []string{
		jsonOf(object{"type": "object", "properties": optional}),
		`{"type":"object","properties":{"sky":{"type":["string","null"],"enum":["clear",null]}},"required":["sky"]}`,
	} {
		req := c.ask("Give an example.")
		req.Schema = json.RawMessage(schema)
		c.accepted(t, req)
	}
}

func (c ruleCheck) attachments(t *testing.T) {
	files := []llm.Part{llm.File("a.txt", "text/plain", []byte("It rains."))}
	if !c.textOnly {
		files = append(files, screenshot(t, 600, 9000))
	}
	switch c.model.Info().Provider {
	case "anthropic", "openai", "openai-chat", "azure", "gemini", "bedrock":
		files = append(files, llm.File("a.pdf", "application/pdf", blankPDF()))
	}
	for _, file := range files {
		req := c.ask("Describe the file in a sentence.")
		req.Messages[0].Parts = append(req.Messages[0].Parts, file)
		c.accepted(t, req)
	}
}

func blankPDF() []byte {
	pdf, table := "%PDF-1.4\n", "xref\n0 4\n0000000000 65535 f \n"
	for i, body := range []string{"/Type/Catalog/Pages 2 0 R", "/Type/Pages/Kids[3 0 R]/Count 1", "/Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]"} {
		table += fmt.Sprintf("%010d 00000 n \n", len(pdf))
		pdf += fmt.Sprintf("%d 0 obj\n<<%s>>\nendobj\n", i+1, body)
	}
	return fmt.Appendf(nil, "%s%strailer\n<</Size 4/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", pdf, table, len(pdf))
}

func (c ruleCheck) judge(t *testing.T) {
	check := verify.Judged("polite", c.model, "The answer is polite.")
	if _, err := check.Run(t.Context(), verify.Case{Input: "Hello", Output: "Good morning!"}); err != nil {
		t.Error(err)
	}
}

func (c ruleCheck) providerTools(t *testing.T) {
	if name := c.model.Info().Provider; name != "anthropic" && name != "openai" && name != "gemini" {
		t.Skip("the provider runs no tools")
	}
	req := c.ask("Search the web for the latest release of Go, cite your source, and run code to compute 7 to the power of 77.")
	req.ProviderTools = everyProviderTool
	reply := c.accepted(t, req)
	if got := outline(reply.Message); !strings.Contains(got, "provider_call web_search") || len(reply.Message.Citations()) == 0 {
		t.Errorf("no search, or no citation, in:\n%s", got)
	}
	req.Messages = append(req.Messages, &reply.Message, llm.NewMessage(llm.User, "Thank you."))
	c.accepted(t, req)
}

func TestRealOllamaTakesEveryKindOfRequest(t *testing.T) {
	server := testenv.OllamaChat(t)
	model := mustNew(t, provider.Config{Model: "ollama/" + server.Model, BaseURL: server.URL, Window: 2048,
		Extra: object{"options.num_thread": 1, "options.temperature": 0, "options.num_predict": 200}})
	ruleCheck{model: model, textOnly: true}.run(t)
}
