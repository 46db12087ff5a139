package agentfile

import (
	"cmp"
	"encoding/json"
	"os"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/schema"
	"github.com/synth/synth/internal/codec/yamlkeys"
	"github.com/synth/synth/llm"
)

// A definition is one agent as it is written. Each capability has its keys and
// their meaning in a file of its own.
type definition struct {
	yamlkeys.At
	File        string `key:"agent,short" doc:"Another agent file to use in this place."`
	SchemaURL   string `key:"$schema" doc:"The JSON Schema of this file, for editors."`
	Name        string `key:"name" doc:"The agent's name. The file's name by default."`
	Description string `key:"description" doc:"What the agent does, for people and other agents."`

	modelKeys
	TitleModel *modelDef  `key:"title_model" doc:"A model that names each thread after its first turn."`
	Fallback   []modelDef `key:"fallback" doc:"Models to try in order when the model fails."`

	Instructions     string `key:"instructions" doc:"The system prompt."`
	InstructionsFile string `key:"instructions_file" doc:"A text file to add to the instructions."`
	perRunKeys
	settingKeys
	ProviderTools []string `key:"provider_tools" doc:"Tools that the model's provider runs: web_search, web_fetch, code_execution."`

	Workdir string `key:"workdir" doc:"The root of the file tools and of commands."`
	toolKeys
	untrustedKeys
	mcpKeys
	flowKeys
	manifestKeys

	Framework frameworkDef `key:"framework" doc:"Another framework to run the loop, or to route a graph."`
	A2A       a2aDef       `key:"a2a" doc:"The address of a remote agent to use in this place."`

	Guards []guardDef `key:"guards" doc:"Rules that stop a run, or redact what passes through it."`
	Verify *verifyDef `key:"verify" doc:"Score each answer against the tool results, and flag, correct or block it."`

	InputSchema  json.RawMessage `key:"input_schema" doc:"A JSON Schema that the input must fit."`
	OutputSchema json.RawMessage `key:"output_schema" doc:"A JSON Schema that the answer must fit."`
	OutputMode   string          `key:"output_mode" enum:"native,tool,text" doc:"How the model is held to the output schema."`

	Memory    memoryDef     `key:"memory" doc:"What the agent recalls from other runs, and whose it is."`
	Knowledge *knowledgeDef `key:"knowledge" doc:"A folder of documents that the agent searches and cites."`
	Contract  *contractDef  `key:"contract" doc:"What the agent must have done, reported as the result's validation."`

	Context contextDef `key:"context" doc:"How requests are kept within the model's window."`
	Limits  limitsDef  `key:"limits" doc:"Bounds on one run."`

	UndoOnFailure bool `key:"undo_on_failure" doc:"Take a run's writes back if it fails or is cancelled."`
	servingKeys

	// policy holds the permissions of the flows above this definition and, once it is built, its own.
	policy synth.Policy
	// trust is the same for the policy on untrusted text.
	trust synth.TrustPolicy
}

type settingKeys struct {
	Temperature *float64 `key:"temperature" doc:"How varied the model's words are."`
	MaxTokens   int      `key:"max_tokens" doc:"The most tokens in one reply."`
	ToolChoice  string   `key:"tool_choice" doc:"auto, none, required, or the tool that the first turn must call."`
	Effort      string   `key:"effort" enum:"none,low,medium,high" doc:"How hard the model reasons."`
}

type contextDef struct {
	Thread      bool      `key:"thread" doc:"Continue the run's thread even as a member of a flow."`
	MaxTokens   int       `key:"max_tokens" doc:"The window, in place of the model's own."`
	CompactAt   float64   `key:"compact_at" doc:"The share of the window at which compaction begins."`
	Reserve     int       `key:"reserve" doc:"Tokens kept for the reply."`
	Summarizer  *modelDef `key:"summarizer" doc:"A model that summarises the turns that are dropped."`
	SummarizeAt int       `key:"summarize_at" doc:"Summarise old turns once the messages have this many tokens."`
	MaxMessages int       `key:"max_messages" doc:"Send only this many of the latest messages."`
	MaxTools    int       `key:"max_tools" doc:"With more tools than this, the model searches for them. The default is 64, and -1 lists them all."`
}

type limitsDef struct {
	MaxTurns       int            `key:"max_turns" doc:"Replies of the model."`
	MaxToolCalls   int            `key:"max_tool_calls" doc:"Tool calls."`
	MaxRepeats     int            `key:"max_repeats" doc:"The same calls with the same results in a row."`
	MaxConcurrency int            `key:"max_concurrency" doc:"Tools that run at once."`
	MaxResultBytes int            `key:"max_result_bytes" doc:"How much of a tool's result the model sees at once."`
	MaxRetries     *int           `key:"max_retries" doc:"Further tries of a failed model call."`
	RetryBackoff   *time.Duration `key:"retry_backoff" doc:"The first wait between tries."`
	Timeout        time.Duration  `key:"timeout" doc:"Active time. Waiting for a person is not timed."`
	ToolTimeout    time.Duration  `key:"tool_timeout" doc:"Time for one tool call."`
	IdleTimeout    time.Duration  `key:"idle_timeout" doc:"How long a model's stream may be silent."`
}

func (b *builder) agent(def *definition) (*synth.Agent, error) {
	def.applyManifestKeys()
	agent := &synth.Agent{
		Name: def.Name, Description: def.Description, Instructions: def.Instructions,
		Settings: llm.Settings{Temperature: def.Temperature, MaxTokens: def.MaxTokens, ToolChoice: def.ToolChoice, Effort: def.Effort},
		Limits:   def.Limits.limits(), UndoOnFailure: def.UndoOnFailure,
		InputSchema: def.InputSchema, OutputSchema: def.OutputSchema, OutputMode: synth.OutputMode(def.OutputMode),
	}
	def.Workdir = b.resolve(def.Workdir)
	if info, err := os.Stat(def.Workdir); err != nil || !info.IsDir() {
		return nil, b.fail(def.LineOf("workdir"), "Create it. A path is relative to the agent file.", "the workdir %s is not a folder", def.Workdir)
	}
	for _, add := range []func(*definition, *synth.Agent) error{
		b.addInstructions,
		b.addPerRun,
		b.addModels,
		b.addContext,
		b.checkSchemas,
		b.addTools,
		b.addMCP,
		b.addMemory,
		b.addKnowledge,
		b.addHandoffs,
		b.addSkills,
		b.addPermissions,
		b.addTrust,
		b.addProviderTools,
		b.addContract,
		b.addGuards,
		b.addVerifier,
		b.addFramework,
	} {
		if err := add(def, agent); err != nil {
			return nil, err
		}
	}
	return agent, b.checkToolNames(def, agent)
}

func (l limitsDef) limits() synth.Limits {
	limits := synth.Limits{
		MaxTurns: l.MaxTurns, MaxToolCalls: l.MaxToolCalls, MaxRepeats: l.MaxRepeats, MaxConcurrency: l.MaxConcurrency,
		MaxResultBytes: l.MaxResultBytes, Timeout: l.Timeout, ToolTimeout: l.ToolTimeout, IdleTimeout: l.IdleTimeout,
	}
	// Whoever writes 0 here means none, not the default.
	if l.MaxRetries != nil {
		limits.MaxRetries = cmp.Or(*l.MaxRetries, -1)
	}
	if l.RetryBackoff != nil {
		limits.RetryBackoff = cmp.Or(*l.RetryBackoff, -1)
	}
	return limits
}

func (b *builder) addInstructions(def *definition, agent *synth.Agent) error {
	if def.InstructionsFile == "" {
		return nil
	}
	data, err := b.read(b.resolve(def.InstructionsFile))
	if err != nil {
		return b.fail(def.LineOf("instructions_file"), "A path is relative to the agent file.", "%s: %v", def.InstructionsFile, err)
	}
	agent.Instructions = strings.TrimSpace(agent.Instructions + "\n\n" + strings.ReplaceAll(string(data), "\r\n", "\n"))
	return nil
}

func (b *builder) addContext(def *definition, agent *synth.Agent) error {
	c := def.Context
	if c.CompactAt < 0 || c.CompactAt > 1 {
		return b.fail(def.LineOf("context"), "Write 0.85 for 85%.", "compact_at is a share between 0 and 1")
	}
	agent.Context = synth.ContextPolicy{MaxTokens: c.MaxTokens, CompactAt: c.CompactAt, Reserve: c.Reserve, SummarizeAt: c.SummarizeAt, MaxMessages: c.MaxMessages}
	agent.Context.Thread, agent.Context.MaxTools = c.Thread, c.MaxTools
	if def.TitleModel != nil {
		agent.TitleModel = b.model(def.TitleModel.modelKeys, def.TitleModel.Line)
	}
	if c.Summarizer != nil {
		agent.Context.Summarizer = b.model(c.Summarizer.modelKeys, c.Summarizer.Line)
	}
	return nil
}

func (b *builder) checkSchemas(def *definition, _ *synth.Agent) error {
	return cmp.Or(b.checkSchema(def.At, "input_schema", def.InputSchema), b.checkSchema(def.At, "output_schema", def.OutputSchema))
}

func (b *builder) checkSchema(at yamlkeys.At, key string, data json.RawMessage) error {
	if data == nil {
		return nil
	}
	if _, err := schema.Compile(data); err != nil {
		return b.fail(at.LineOf(key), "Write a JSON Schema, such as {type: object, properties: {name: {type: string}}}.", "%s: %v", key, err)
	}
	return nil
}
