package llm

// A Memo is a cache that provider adapters share between the requests of one conversation, so that
// each message and schema is encoded once. Requests that share a Memo never run concurrently. The
// zero value is ready to use.
type Memo struct {
	slots []memoSlot
}

type memoSlot struct{ owner, state any }

// Remembered returns the state of type T that is stored in m under the key owner. The first call
// stores a zero T. If m is nil, every call returns a new T.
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
