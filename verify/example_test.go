package verify_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/synth/synth/verify"
)

func ExampleWrap() {
	answer := verify.Wrap(&verify.Verifier{Inline: true}, "support", func(ctx context.Context, question string) (string, error) {
		verify.AddSources(ctx, `{"order": 17, "total": 40}`)
		return "The total of order 17 is $45.", nil
	})
	_, _, err := answer(context.Background(), "What is the total of order 17?")
	if verdict, ok := errors.AsType[*verify.Verdict](err); ok {
		fmt.Println(verdict.Action, verdict.Findings[1].Problems)
	}
	// Output: block [“The total of order 17 is $45.”: the field total is 40, not $45]
}
