package llm

// A Memo lets adapters keep work between the requests of one conversation, so
// that each message and schema is encoded once. Those requests never overlap.
// The zero value is ready to use.
type Memo struct {
	slots []memoSlot
}

type memoSlot struct{ owner, state any }

// Remembered returns the state that owner keeps in m, which starts as a zero T.
// With a nil Memo the state is new each time.
func Remembered[T any](m *Memo, owner any) *T {
	if m == nil {
		return new(T)
	}
	for _, slot := range m.slots {
		if state, ok := slot.state.(*T); ok && slot.owner == owner {
			return state
		}
	}
	state := new(T)
	m.slots = append(m.slots, memoSlot{owner, state})
	return state
}
