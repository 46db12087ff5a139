package journal

import "strings"

// Abilities holds the optional interfaces that a store implements besides [Store]. A nil field
// means that the store lacks that ability.
//
// A view, which is a store that wraps another, must keep the inner store's abilities.
// Otherwise programs would silently behave differently through the view. The view reads them
// with [AbilitiesOf], wraps each one as it wraps the other methods, and returns the result of
// [WithAbilities].
type Abilities struct {
	Vectors   Vectors
	FullText  FullText
	LogSearch LogSearch
	Ledger    Ledger
	Inventory Inventory
	// Files are the absolute paths of the files and folders in which the store keeps its
	// data on this machine. The built-in tools keep away from them. A store gives them
	// with a method Files() []string.
	Files []string
	// Tenant is the name of the tenant whose data the store shows. See [Tenant].
	Tenant string
	// Encrypted is set if the store is the view from package store/encrypted.
	Encrypted bool
}

// AbilitiesOf returns the optional interfaces that s implements.
func AbilitiesOf(s Store) Abilities {
	if able, ok := s.(interface{ abilities() Abilities }); ok {
		return able.abilities()
	}
	var abilities Abilities
	abilities.Vectors, _ = s.(Vectors)
	abilities.FullText, _ = s.(FullText)
	abilities.LogSearch, _ = s.(LogSearch)
	abilities.Ledger, _ = s.(Ledger)
	abilities.Inventory, _ = s.(Inventory)
	if local, ok := s.(interface{ Files() []string }); ok {
		abilities.Files = local.Files()
	}
	return abilities
}

// WithAbilities returns a store that has the methods of view, and for which [AbilitiesOf]
// returns the given abilities.
func WithAbilities(view Store, a Abilities) Store {
	able := ableStore{view, a.Vectors, a.FullText, a.LogSearch, a.Ledger, a.Inventory, strings.Join(a.Files, "\x00"), a.Tenant, a.Encrypted}
	if a.Vectors != nil {
		return struct {
			ableStore
			Vectors
		}{able, a.Vectors}
	}
	return able
}

// An ableStore is a view with its abilities. It has no slice, so that two equal views of a
// store compare as equal, and share what is cached of them.
type ableStore struct {
	Store
	vectors       Vectors
	fullText      FullText
	logSearch     LogSearch
	ledger        Ledger
	inventory     Inventory
	files, tenant string
	encrypted     bool
}

func (s ableStore) abilities() Abilities {
	return Abilities{s.vectors, s.fullText, s.logSearch, s.ledger, s.inventory, s.Files(), s.tenant, s.encrypted}
}

func (s ableStore) Files() []string {
	if s.files == "" {
		return nil
	}
	return strings.Split(s.files, "\x00")
}
