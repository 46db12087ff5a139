package llm

// A Mark says what kind of text from outsiders a run had read. Whatever a model writes
// after such text may follow it, so the mark stays with the messages and notes of that run.
// The zero value means none.
type Mark string

// The marks, from the weaker to the stronger.
const (
	// MarkWeb follows the results of the built-in web tools, or of a provider's.
	MarkWeb Mark = "web"
	// MarkUntrusted follows a source that was declared untrusted.
	MarkUntrusted Mark = "untrusted"
)

// And returns the stronger of two marks. One that is unknown counts as [MarkUntrusted].
func (m Mark) And(other Mark) Mark {
	switch {
	case m != "" && m != MarkWeb, other != "" && other != MarkWeb:
		return MarkUntrusted
	case m == "":
		return other
	}
	return m
}
