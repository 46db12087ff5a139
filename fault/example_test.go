package fault_test

import (
	"errors"
	"fmt"
	"io"

	"github.com/synth/synth/fault"
)

func ExampleNew() {
	const ErrDeclined fault.Kind = "card_declined"

	err := fault.New(ErrDeclined, "payments", "Ask for another card.", "charging order %d: %w", 17, io.EOF)
	fmt.Println(err)
	fmt.Println(errors.Is(err, ErrDeclined), errors.Is(err, io.EOF), err.Suggestion)
	// Output:
	// charging order 17: EOF
	// true true Ask for another card.
}
