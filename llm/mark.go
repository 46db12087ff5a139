package llm

// A Mark records what kind of outside text a run has read. Such text can influence whatever the
// model writes afterwards, so the mark is stored with that run's messages and notes. The zero value
// means that the run has read none.
type Mark string

// The marks, from the weaker to the stronger.
const (
	// MarkWeb means that the run has read a result of a built-in web tool, or of a provider's web
	// tool.
	MarkWeb Mark = "web"
	// MarkUntrusted means that the run has read a source that was declared untrusted.
	MarkUntrusted Mark = "untrusted"
)

// And returns the stronger of two marks. An unknown mark counts as [MarkUntrusted].
func (m Mark) And(other Mark) Mark {
	switch {
	case m != "" && m != MarkWeb, other != "" && other != MarkWeb:
		return MarkUntrusted
	case m == "":
		return other
	}
	return m
}
