// Package engine runs steps durably. It claims a run, writes its journal, replays
// the steps that are recorded and executes the rest.
//
// The engine knows nothing of agents, models or tools. Inputs and outputs are bytes,
// and a [Plan] states as data how its step is recovered.
//
// # Passes
//
// [Run.Drive] calls a run's code from the top. One such call is a pass. Recorded
// steps return at once, so a pass soon reaches the place where work remains. There
// is another pass if a message arrives for a step that has already paused, or if a
// new write had to wait for recorded ones: see changed.go.
//
// # Locks
//
// A run has one mutex, which guards its tree. Code of Synth's users never runs while
// it is held: the bodies of steps, the methods of errors and [Owner.Publish] are all
// called without it. Only the functions given to [Run.Inspect] and [Run.Deliver], and
// [Owner.Head] and [Owner.Recorded], run under it. They read the tree and return.
package engine
