package journal

// Abilities are what a store may be able to do besides [Store]. A nil field is an
// ability that it lacks.
//
// A view, which is a store that wraps another, must keep them, or programs would
// silently behave differently through it. It reads them with [AbilitiesOf], wraps each
// one as it wraps the rest, and returns [WithAbilities].
type Abilities struct {
	Vectors Vectors
	// Files are the absolute paths of the files and folders in which the store keeps its
	// data on this machine. The built-in tools keep away from them. A store gives them
	// with a method Files() []string.
	Files []string
}

// AbilitiesOf returns the optional interfaces that s implements.
func AbilitiesOf(s Store) Abilities {
	var abilities Abilities
	abilities.Vectors, _ = s.(Vectors)
	if local, ok := s.(interface{ Files() []string }); ok {
		abilities.Files = local.Files()
	}
	return abilities
}

// WithAbilities returns a store that has the methods of view, and those of the given abilities.
func WithAbilities(view Store, abilities Abilities) Store {
	able := ableStore{view, abilities.Files}
	switch {
	case abilities.Vectors != nil:
		return struct {
			ableStore
			Vectors
		}{able, abilities.Vectors}
	case abilities.Files != nil:
		return able
	default:
		return view
	}
}

// An ableStore adds to a view the abilities whose methods can return nothing, so that
// they need no type for each combination.
type ableStore struct {
	Store
	files []string
}

func (s ableStore) Files() []string { return s.files }
