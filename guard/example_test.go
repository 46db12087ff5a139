package guard_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/synth/synth"
	"github.com/synth/synth/guard"
	"github.com/synth/synth/synthtest"
)

func Example() {
	agent := &synth.Agent{
		Model:  synthtest.Script(synthtest.Say("Write to pat@example.test about order 55512345.")),
		Guards: []synth.Guard{guard.RedactPII(guard.Outgoing), guard.MaxCost(0.50)},
	}
	res, _ := agent.Run(context.Background(), "Who do I ask?")
	fmt.Println(res.Text)

	agent.Guards = []synth.Guard{guard.NoPII(guard.Outgoing)}
	_, err := agent.Run(context.Background(), "Who do I ask?")
	fmt.Println(errors.Is(err, guard.ErrPII), err)
	// Output:
	// Write to [EMAIL] about order 55512345.
	// true guard no_pii_output: the output holds personal data (email)
}
