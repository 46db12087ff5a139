// Package family holds what Synth knows about the rules of models: the settings,
// schemas, images and API that each family takes. Prices and windows are in package catalog.
package family

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A Family is the rules that some models share. The zero value stands for a model of
// which nothing is known, to which every setting is sent as given.
type Family struct {
	Maker  Maker
	Traits Trait
	// Efforts lists the efforts that the model takes, lowest first and separated by
	// spaces. Empty means any, and [noEffort] that the model takes none.
	Efforts string
	// MaxTokens is the limit on a reply that is sent when the request sets none. Zero sends none.
	MaxTokens int
	// MaxOptional and MaxUnions bound the optional and union-typed properties of an output schema. Zero means no bound.
	MaxOptional, MaxUnions int
	// ImageSide and ImageBytes bound an image. Zero means no bound.
	ImageSide, ImageBytes int
}

// A Maker is a line of models whose requests have a form of their own.
type Maker int

// The makers. Other is any other model that the table lists.
const (
	Unknown Maker = iota
	Other
	Claude
	GPT
	Gemini
	Nova
	Mistral
	DeepSeek
)

// A Trait is a set of rules.
type Trait uint32

// The traits.
const (
	// NoTemperature models refuse a temperature.
	NoTemperature Trait = 1 << iota
	// Reasons marks OpenAI's reasoning models, which take a temperature only with the effort "none".
	Reasons
	// Budget models take a number of thinking tokens in place of an effort.
	Budget
	// ThinksUnasked models reason when no effort is given.
	ThinksUnasked
	// BindsThinking models refuse a thinking block if anything before it has changed.
	BindsThinking
	// NeverForced models refuse a forced call.
	NeverForced
	// NoSchema models cannot be held to an output schema.
	NoSchema
	// NoMixedTools models take function tools neither with an output schema nor with the provider's own tools.
	NoMixedTools
	// Caches marks models that take cache marks.
	Caches
	// ToolsNeedResponses models cannot both reason and call tools on Chat Completions.
	ToolsNeedResponses
	// DeveloperMessage models cache instructions only as the first message of the input.
	DeveloperMessage
	// SearchPerPrompt models pay one fee for all the web searches of a request.
	SearchPerPrompt
	// LoadsTools models can be given, within a conversation, the tools that a search has found.
	LoadsTools
)

// Has reports whether the family has a trait.
func (f Family) Has(trait Trait) bool { return f.Traits&trait != 0 }

// noEffort is the Efforts of a model that takes no effort.
const noEffort = "-"

// scale orders all efforts. Groq calls the only level of some models "default".
var scale = []string{"none", "minimal", "low", "medium", "default", "high", "xhigh", "max"}

// Effort returns the effort to send, if any: the lowest that the model takes which is
// at least the one asked for, or else its highest. An effort that is not on the scale is left as it is.
func (f Family) Effort(asked string) string {
	rank := slices.Index(scale, asked)
	switch {
	case f.Efforts == noEffort:
		return ""
	case f.Efforts == "" || rank < 0:
		return asked
	}
	var effort string
	for effort = range strings.FieldsSeq(f.Efforts) {
		if slices.Index(scale, effort) >= rank {
			break
		}
	}
	return effort
}

// TakesTemperature reports whether the model takes a temperature together with the effort that is sent.
func (f Family) TakesTemperature(effort string) bool {
	return !f.Has(NoTemperature) && (!f.Has(Reasons) || effort == "none")
}

var patterns = sync.OnceValue(func() []*regexp.Regexp {
	compiled := make([]*regexp.Regexp, len(table))
	for i, row := range table {
		compiled[i] = regexp.MustCompile(`(?:^|[./:])(?:` + row.names + `)`)
	}
	return compiled
})

// Of returns the family of the model that has a name at a host. A host is a provider's
// prefix, such as "bedrock" or "groq", or "" for any other server.
func Of(host, name string) Family {
	name = strings.ToLower(name)
	for i, row := range table {
		if (row.host == "" || row.host == host) && patterns()[i].MatchString(name) {
			return row.Family
		}
	}
	return Family{}
}
