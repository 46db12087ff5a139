package adapter

import (
	"cmp"
	"strconv"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/catalog"
	"github.com/synth/synth/provider/internal/family"
)

// Identify looks up the model's rules at a host, and its window and prices under the
// first of the sellers that lists it. A window or price that About already has stands.
// If like is not empty, it is the name to look up in place of the model's own.
func (m *Model) Identify(host, like string, sellers ...string) {
	name := cmp.Or(like, m.About.Name)
	m.Family = family.Of(host, name)
	entry := catalog.Find(name, sellers...)
	if like != "" && m.Family.Maker == family.Unknown && entry.Price == nil {
		m.Fail("the family "+strconv.Quote(like)+" is not known", "Give the maker's name for the model, such as claude-sonnet-5-5 or gpt-6.1-terra.")
	}
	m.About.Window = cmp.Or(m.About.Window, entry.Window)
	m.ownPrice = m.About.Price != nil
	if !m.ownPrice {
		m.About.Price, m.tiers = entry.Price, entry.Tiers
	}
}

// Fit returns the effort and temperature that the model takes in place of the request's, and records any change.
func (c *Conversation) Fit(settings llm.Settings) (effort string, temperature *float64) {
	effort = c.family.Effort(settings.Effort)
	switch {
	case effort == "" && settings.Effort != "" && settings.Effort != "none":
		c.Adjust("The effort was not sent: the model takes none.")
	case effort != "" && effort != settings.Effort:
		c.Adjust("The effort " + settings.Effort + " was sent as " + effort + ", the nearest that the model takes.")
	}
	if settings.Temperature != nil && !c.family.TakesTemperature(effort) {
		c.Adjust("The temperature was not sent: the model takes none.")
		return effort, nil
	}
	return effort, settings.Temperature
}
