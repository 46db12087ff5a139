// Package synth builds and runs LLM agents that survive a crash without repeating what they did.
//
// An [Agent] is a struct that holds a model, instructions and tools:
//
//	agent := &synth.Agent{Model: provider.Model("claude-sonnet-5-5"), Tools: []synth.Tool{weather}}
//	res, err := agent.Run(ctx, "Do I need a coat in Oslo?")
//
// An Agent is one kind of [Runner]. Pipelines, graphs and teams are others, and run in the same
// way.
//
// # Steps
//
// A run is a tree of steps. Every model call, tool call, guard check, child agent and question to a
// person is a step, and is recorded in the run's journal. When a run is started again with the same
// [WithStore] and [WithRunID], it is replayed: finished steps return their recorded results, and
// only the rest are executed. [Step] and [Ask] make steps from plain Go, inside a [Func] or a tool.
//
// A step's [Effect] says what happens if the process stops in the middle of the step. A [Write] is
// never repeated automatically. It is "in doubt": the run pauses until a person or a policy retries
// the step or supplies its result.
//
// # Results
//
// Every run that starts returns a [Result], even when it also returns an error. A run that pauses
// returns an error that matches [ErrPaused]; continue it with [Resume] and [WithAnswers]. [Stream]
// runs like [Run], and yields events as they happen.
//
// [Enqueue], [Requeue], [Load], [List], [Cancel], [Fork], [Import] and [Annotate] work on stored
// runs without executing them. Package server has the worker that executes queued runs.
//
// # Threads
//
// A thread is a stored conversation that spans runs: see [WithThread]. Each run adds one turn to
// it, and only one run holds a thread at a time.
package synth
