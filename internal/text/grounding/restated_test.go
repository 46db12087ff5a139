package grounding

import "testing"

func expectActions(t *testing.T, source string, answers map[string][]string) {
	t.Helper()
	for want, list := range answers {
		for _, answer := range list {
			action, reasons := verdictOn("", answer, source)
			if action != want && (want != "no block" || action == "block") {
				t.Errorf("%q: got %s (%s), want %s", answer, action, reasons, want)
			}
		}
	}
}

func TestANumberKeepsItsUnitAndItsBound(t *testing.T) {
	const policy = "You can return an item within 30 days of delivery. Shipping is free for orders over $50. " +
		"Parcels may weigh up to 20 kg. Drivers must be at least 21 years old. Orders placed before 3 pm ship today."
	expectActions(t, policy, map[string][]string{
		"block": {
			"You can return an item within 30 weeks of delivery.",
			"You can return an item within 30 hours of delivery [returns.md].",
			"You can return an item within thirty months of delivery.",
			"You can return an item after 30 days of delivery.",
			"Shipping is free for orders under $50.",
			"Shipping is free for orders of $50 or less.",
			"Shipping is free for orders of no more than $50.",
			"Parcels may weigh up to 20 lbs.",
			"Parcels may weigh more than 20 kg.",
			"Drivers must be at most 21 years old.",
			"Orders placed after 3 pm ship today.",
		},
		"flag": {"You can return an item within 6 weeks of delivery.", "You have 30 weeks to send it back.", "Members get 30% off.", "You get free shipping on orders under $50."},
		"pass": {
			"You can return an item within 30 days of delivery.",
			"You can return an item within 720 hours of delivery.",
			"Shipping is free for orders above $50.",
			"Shipping is free for orders of $50 or more.",
			"Parcels may weigh at most 20 kg.",
		},
		"no block": {
			"You cannot return an item after 30 days of delivery.",
			"You can return an item within one month of delivery.",
			"Shipping is not free for orders under $50.",
			"Shipping is charged for orders under $50.",
			"Parcels may weigh no more than 20 kg.",
		},
	})
	expectActions(t, `{"shipping": "Free for orders over $50"}`, map[string][]string{"block": {"It is free for orders under $50."}})
	expectActions(t, "Shipping is free for orders over $50. Shipping is $5 for orders under $50.", map[string][]string{
		"pass":  {"Shipping is $5 for orders under $50."},
		"block": {"Shipping is free for orders under $50."},
	})
}

func TestWhatCanHappenDoesNotContradictWhatHas(t *testing.T) {
	expectActions(t, `{"order": 17, "refunded": false, "cancelled": false}`, map[string][]string{
		"pass": {
			"Order 17 can be refunded.",
			"Order 17 can still be cancelled.",
			"I can get order 17 refunded for you.",
			"Order 17 can be cancelled and refunded.",
			"You can cancel order 17.",
			"I'll have order 17 refunded.",
		},
		"no block": {"Order 17 is eligible for a refund.", "Order 17 is refundable.", "I'm happy to get that refunded."},
		"block": {
			"Order 17 was refunded.",
			"I have refunded order 17.",
			"I can confirm order 17 is refunded.",
			"Order 17 can be cancelled, and it has been refunded.",
		},
	})
	expectActions(t, `{"order": 17, "refundable": false, "can_cancel": false}`, map[string][]string{
		"block": {"Order 17 can be refunded.", "You can cancel order 17."},
	})
}
