package record

// These names are part of what a store holds beside the journals.
const (
	// PartOfLabel is on the head of a run that goes when something else is deleted, and that
	// the label "thread" does not find. Its value is a thread's log id, or a parent run's id.
	PartOfLabel = "synth.part_of"
	// A tenant's budgets are the value of BudgetKey in BudgetSpace.
	BudgetSpace, BudgetKey = "synth/budgets", "all"
	// SteeredSpace maps the run id that a message was sent with to the run that took it, so that
	// sending it again is harmless.
	SteeredSpace = "synth.steered"
	// A store's migration sets UpgradeKey in UpgradeSpace if it has runs that are in neither
	// its search index nor its ledger.
	UpgradeSpace, UpgradeKey = "synth/upgrade", "unindexed"
)
