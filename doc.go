// Package synth builds and runs LLM agents that survive a crash without
// repeating what they did.
//
// An [Agent] is a struct: a model, instructions and tools.
//
//	agent := &synth.Agent{Model: provider.Model("claude-sonnet-5-5"), Tools: []synth.Tool{weather}}
//	res, err := agent.Run(ctx, "Do I need a coat in Oslo?")
//
// # Steps
//
// A run is a tree of steps. Every model call, tool call, guard check, child agent
// and question to a person is one, and is written to the run's journal. Running
// the same run again, with [WithStore] and [WithRunID], replays the finished steps
// and executes only the rest. [Step] and [Ask] do the same for plain Go, within a
// [Func] or a tool.
//
// A step's [Effect] says what happens if it was cut off. A [Write] is never
// repeated silently: the run pauses, and a person or policy retries or settles it.
//
// # Results
//
// Every [Runner] gives the same [Result], also beside an error. A pause is an
// error that matches [ErrPaused]; [Resume] goes on, with [WithAnswers]. [Stream]
// gives the same run as events.
//
// [Enqueue], [Requeue], [Load], [List], [Cancel], [Fork], [Import] and [Annotate]
// work on stored runs without running them. Package server has the worker that
// drives queued runs.
package synth
