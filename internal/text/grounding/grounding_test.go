package grounding

import (
	"strings"
	"testing"
)

const (
	order = `{"order": 1042, "status": "shipped", "total": 1299.5, "carrier": "Postnord", "eta": "2025-03-04T17:00:00Z", "gift_wrap": false, "insurance": null}`
	shop  = `{"hours": {"Monday": "9:00-17:00", "Tuesday": "9:00-17:00", "Wednesday": "9:00-21:00"}}`
	news  = "Alice approved the merger on 3 March 2021. Revenue increased to $3,480,000 in the second quarter. " +
		"The drug is not approved for children. The plant employs twenty-five people in Oslo. Tickets cost 40 euros."
)

func TestShortAnswers(t *testing.T) {
	for _, c := range []struct{ source, answer, reason string }{
		{order, "Order 1042 has shipped with Postnord and should arrive on March 4th, 2025 at 5 pm. The total was $1,299.50.", ""},
		{order, "It has no gift wrap.", ""},
		{order, `{"id": 1042, "state": "shipped"}`, ""},
		{news, "Revenue increased to $3.5 million.", ""},
		{news, "According to passage 2, the plant in Oslo employs 25 people.", ""},
		{news, "Alice approved the merger on 2021-03-03.", ""},
		{news, "The drug isn't approved for children.", ""},
		{shop, "It is open Monday to Tuesday from 9 am to 5 pm.", ""},
		{order, "The total was $1,399.50.", "no source has 1,399.50"},
		{order, "It will arrive on April 4.", "no source has April"},
		{order, "It was shipped with FedEx.", "no source has FedEx"},
		{order, "The order was cancelled.", "has shipped, not cancelled"},
		{order, "It comes with gift wrap.", "gift_wrap says otherwise"},
		{order, "It is covered by insurance.", "insurance is empty"},
		{order, `{"id": 1043}`, "no source has 1043"},
		{shop, "It is open Monday to Wednesday from 9 am to 5 pm.", "wednesday says otherwise"},
		{news, "Bergen.", "no source has Bergen"},
		{news, "Bob approved the merger.", "has Alice, not Bob"},
		{news, "Revenue decreased in the second quarter.", "has increased, not decreased"},
		{news, "The drug is approved for children.", "the opposite"},
		{news, "The plant employs 40 people in Oslo.", "not 40"},
		{news, "Penguins migrate across frozen oceans every winter.", "wording"},
	} {
		score, claims, ok := Support(c.answer, []string{c.source}, nil)
		var reasons []string
		for _, claim := range claims {
			reasons = append(reasons, claim.Reasons...)
		}
		if !ok || score >= passing != (c.reason == "") || !strings.Contains(strings.Join(reasons, "; "), c.reason) || c.reason == "" && reasons != nil {
			t.Errorf("%q: got %.2f %q, want %q", c.answer, score, reasons, c.reason)
		}
	}
}

func TestTheQuestionSupportsAValueUnlessASourceHasAnother(t *testing.T) {
	for answer, passes := range map[string]bool{"The total is $45.": false, "The total for booking 18 is $40.": true} {
		if score, _, _ := Support(answer, []string{`{"total": 40, "days": 5}`}, []string{"Is the total for booking 18 $45?"}); score >= passing != passes {
			t.Errorf("%q: got %.2f", answer, score)
		}
	}
}

func TestContradictions(t *testing.T) {
	earlier := []string{"Order 17 costs $40. The shop is open on Sundays."}
	for _, c := range []struct {
		question, answer string
		want             int
	}{
		{"How much again?", "Order 17 costs $45.", 1},
		{"And Sundays?", "The shop is not open on Sundays.", 1},
		{"And Sundays?", "The shop is closed on Sundays.", 1},
		{"How much again?", "Order 17 costs $40.", 0},
		{"And order 18?", "Order 18 costs $40.", 0},
		{"And Mondays?", "The shop is closed on Mondays.", 0},
		{"With the coupon?", "Order 17 now costs $35.", 0},
	} {
		if got := Contradictions(c.answer, c.question, earlier); len(got) != c.want {
			t.Errorf("%q: got %d", c.answer, len(got))
		}
	}
}

func FuzzSupport(f *testing.F) {
	for _, seed := range []string{order, shop, news, "n't 's 1,000,00 24:61:99 p.m 2024-13-01 é’ 你好 \xff", `[[{"": null, "a": [true]}]]`} {
		f.Add(seed, seed)
	}
	f.Fuzz(func(t *testing.T, answer, source string) {
		Contradictions(answer, "", []string{source})
		if score, _, _ := Support(answer, []string{source}, nil); !(score >= 0 && score <= 1) {
			t.Errorf("the score is %v", score)
		}
	})
}
