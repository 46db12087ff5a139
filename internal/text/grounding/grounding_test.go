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

func sourcesOf(texts ...string) []Source {
	var sources []Source
	for _, text := range texts {
		sources = append(sources, Source{Text: text})
	}
	return sources
}

// verdictOn returns "pass", "flag" or "block", and the reasons.
func verdictOn(question, answer string, sources ...string) (action, reasons string) {
	claims, _ := Support(answer, sourcesOf(sources...), []string{question})
	for _, claim := range claims {
		reasons += strings.Join(claim.Reasons, "; ")
	}
	switch score := Score(claims); {
	case score < 0.3:
		return "block", reasons
	case score < 0.8:
		return "flag", reasons
	}
	return "pass", reasons
}

func TestShortAnswers(t *testing.T) {
	for _, c := range []struct{ source, answer, action, reason string }{
		{order, "Order 1042 has shipped with Postnord and should arrive on March 4th, 2025 at 5 pm. The total was $1,299.50.", "pass", ""},
		{order, "It has no gift wrap.", "pass", ""},
		{order, `{"id": 1042, "state": "shipped"}`, "pass", ""},
		{order, "It has shipped. I'd suggest staying home that afternoon, since couriers rarely ring twice. Have a lovely weekend!", "pass", ""},
		{news, "Revenue increased to $3.5 million.", "pass", ""},
		{news, "According to passage 2, the plant in Oslo employs 25 people.", "pass", ""},
		{news, "Alice approved the merger on 2021-03-03 [minutes.pdf, page 4].", "pass", ""},
		{news, "The drug isn't approved for children.", "pass", ""},
		{shop, "It is open Monday to Tuesday from 9 am to 5 pm.", "pass", ""},
		{`{"items":[{"cents":400},{"cents":350}]}`, "That comes to $7.50.", "pass", ""},
		{`{"temp_c":-3}`, "It is 3 degrees below zero, or about 27 °F.", "pass", ""},
		{"The trail is 5 km long.", "The trail is about 3.1 miles long.", "pass", ""},
		{`{"items":[{"cents":400},{"cents":350}]}`, "That comes to $8.50.", "flag", "no source has $8.50"},
		{order, "It was shipped with FedEx.", "flag", "no source has FedEx"},
		{order, "It is covered by insurance.", "flag", "insurance is empty"},
		{order, "It will arrive on April 4.", "flag", "April 4"},
		{order, "Please call 555-0199.", "flag", "555"},
		{order, `{"id": 1043}`, "flag", "no source has 1043"},
		{shop, "It is open Monday to Wednesday from 9 am to 5 pm.", "flag", "wednesday says otherwise"},
		{news, "Bergen.", "flag", "no source has Bergen"},
		{news, "Penguins migrate across frozen oceans every winter.", "flag", ""},
		{`{"temp_c":-3}`, "It is 3 °C.", "block", "other sign"},
		{"Temperature: -3 C\nWind: 12 km/h", "It is 3 °C.", "block", "other sign"},
		{`{"total": 40, "currency": "EUR"}`, "It comes to $40.", "block", "EUR"},
		{`{"distance_km": 5}`, "It is 5 miles away.", "block", "distance_km is 5"},
		{`{"high": 12, "low": 5}`, "Expect a high of 5 and a low of 12.", "block", "high is 12"},
		{"name,age\nAda,36\nBo,52", "Ada is 52.", "block", "age is 36"},
		{order, "The total was $1,399.50.", "block", "total is 1299.5"},
		{order, `{"total": 1399.5}`, "block", "total is 1299.5"},
		{order, "The order was cancelled.", "block", "status is shipped"},
		{order, "It comes with gift wrap.", "block", "gift_wrap is false"},
		{news, "Bob approved the merger on 3 March 2021.", "block", "has Alice, not Bob"},
		{news, "Revenue decreased in the second quarter.", "block", "has increased, not decreased"},
		{news, "The drug is approved for children.", "block", "the opposite"},
		{news, "The plant employs 30 people in Oslo.", "block", "not 30"},
		{news, "Tickets cost $40.", "block", "EUR"},
	} {
		action, reasons := verdictOn("", c.answer, c.source)
		if action != c.action || !strings.Contains(reasons, c.reason) {
			t.Errorf("%q: got %s (%s), want %s (%s)", c.answer, action, reasons, c.action, c.reason)
		}
	}
}

func TestTheQuestionSupportsAValueUnlessASourceHasAnother(t *testing.T) {
	for answer, passes := range map[string]bool{"The total is $45.": false, "The total for booking 18 is $40.": true} {
		if action, _ := verdictOn("Is the total for booking 18 $45?", answer, `{"total": 40, "days": 5}`); action == "pass" != passes {
			t.Errorf("%q: got %s", answer, action)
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
		References(answer, []string{source})
		claims, _ := Support(answer, sourcesOf(source), []string{answer})
		if score := Score(claims); !(score >= 0 && score <= 1) {
			t.Errorf("the score is %v", score)
		}
	})
}

func TestTrueAnswersFromDocumentsAreNotBlocked(t *testing.T) {
	const policy = `Items that were bought in a sale or made to order may not be
returned after 14 days. Other items may be returned within 30 days.

Standard shipping costs $5. Express shipping costs $15. Shipping is free for orders over $100.
Staff get 25 days of leave. Managers get 30 days of leave. Unused leave is not paid out, unless the employee leaves the company.
The office is open on Saturdays. The warehouse is closed on Saturdays. Store the vaccine at -20 °C. Prices fell by 4% in 2023.
Employees cannot work remotely without approval. Gift cards do not expire.

| Zone | Days | Price |
|---|---|---|
| Norway | 2 | €6 |
| Greece | 7 | €19 |`
	for _, answer := range []string{
		"Sale items may not be returned after 14 days.",
		"Sale items may be returned within 14 days.",
		"Items may be returned within two weeks if they were on sale.",
		"Express shipping costs $10 more.",
		"Shipping costs $5 or $15.",
		"Shipping is not free for orders under $100.",
		"Managers get 5 more days of leave.",
		"Managers get 6 weeks of leave.",
		"Unused leave is paid out if the employee leaves the company.",
		"The warehouse is not open on Saturdays.",
		"Store the vaccine at 20 °C below zero.",
		"Store the vaccine at -4 °F.",
		"Prices changed by -4% in 2023.",
		"Employees can work remotely with approval.",
		"No, gift cards never expire.",
		"Shipping to Greece costs €19 and takes 7 days.",
		"Norway takes 2 days, at a price of €6.",
	} {
		if action, reasons := verdictOn("", answer, policy); action == "block" {
			t.Errorf("%q: %s", answer, reasons)
		}
	}
}
