package adapter

import (
	"cmp"
	"strings"

	"github.com/synth/synth/llm"
)

// Billing is what a response says of its cost, beyond its tokens.
type Billing struct {
	// Reported is the cost in dollars, if the provider gives it.
	Reported *float64
	// HourWrites counts the cache-write tokens that are kept for an hour.
	HourWrites int
	// Searches counts the web searches that have a fee.
	Searches int
	// Unpriced is set if the reply used something whose fee the response does not show.
	Unpriced bool

	tier string // empty for the standard one
}

// SetTier takes a provider's name for the service tier, speed or region of a reply.
func (b *Billing) SetTier(name string) {
	switch name = strings.ToLower(name); name {
	case "", "default", "standard", "auto", "on_demand", "unspecified", "traffic_type_unspecified", "global", "not_available":
	default:
		name = strings.TrimPrefix(name, "on_demand_")
		b.Unpriced = b.Unpriced || b.tier != "" && b.tier != name // the table has no price for two together
		b.tier = strings.Clone(name)
	}
}

// charge returns the cost of a reply, or nil if its tokens and the model's price give it.
func (m *Model) charge(r *Reply) *llm.Charge {
	if r.Billing == (Billing{}) {
		return nil
	}
	if r.Reported != nil && !m.ownPrice {
		return &llm.Charge{Dollars: *r.Reported}
	}
	price := m.About.Price
	if r.tier != "" && !m.ownPrice {
		price = m.tiers[r.tier]
	}
	if price != nil && *price == (llm.Price{}) {
		return nil // a model that costs nothing
	}
	if price == nil || r.Usage.Unknown || r.Unpriced {
		return &llm.Charge{Unknown: true}
	}
	rates := price
	if price.Long != nil && r.Usage.Input > price.LongAbove {
		rates = price.Long
	}
	search := cmp.Or(rates.WebSearch, price.WebSearch)
	if r.HourWrites > 0 && rates.CacheWriteHour == 0 || r.Searches > 0 && search == 0 {
		return &llm.Charge{Unknown: true}
	}
	// Price.Cost counts every write as a short one, so only the difference is added.
	longer := max(0, rates.CacheWriteHour) - max(0, cmp.Or(rates.CacheWrite, rates.Input))
	return &llm.Charge{Dollars: price.Cost(r.Usage) + float64(r.HourWrites)*longer/1e6 + float64(r.Searches)*max(0, search)/1e3}
}
