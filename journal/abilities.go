package journal

// Abilities are what a store may be able to do besides [Store]. A nil field is an
// ability that it lacks.
//
// A view, which is a store that wraps another, must keep them, or programs would
// silently behave differently through it. It reads them with [AbilitiesOf], wraps each
// one as it wraps the rest, and returns [WithAbilities].
type Abilities struct {
	Vectors Vectors
}

// AbilitiesOf returns the optional interfaces that s implements.
func AbilitiesOf(s Store) Abilities {
	vectors, _ := s.(Vectors)
	return Abilities{Vectors: vectors}
}

// WithAbilities returns a store that has the methods of view, and those of the given abilities.
func WithAbilities(view Store, abilities Abilities) Store {
	if abilities.Vectors == nil {
		return view
	}
	return struct {
		Store
		Vectors
	}{view, abilities.Vectors}
}
