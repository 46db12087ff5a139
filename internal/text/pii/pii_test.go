package pii

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/synth/synth/internal/test/testenv"
)

// Each has its match between « and ».
var spellings = map[string][]string{
	Email: {"«pat@example.test».", "<«Pat.O'Neil+x@mail.example.co.uk»>", "mailto:«josé@bücher.example»?", "邮箱«li@example.test»请", "'«a_b@example.test»'", "**«a@example.test»**"},
	Phone: {
		"«(415) 555-0132»", "«415-555-0132».", "«415.555.0132x12»", "«1-800-555-0199»", "«415 555 0132»", "«+14155550132»", "«+44 20 7946 0958»,",
		"«+49 (0)30 901820»", "«+33 1 23 45 67 89»", "«020 7946 0958»", "«01.23.45.67.89»", "«(02) 9876 5432»", "call me on «555 0132»", "phoneNumber: «4155550132»",
		"«555 0132» (mobile)", "«+1\u00a0415\u2011555\u20110132»", "(«415-555-0132»)", "in 2024 «415-555-0132»", "«0044 20 7946 0958»", "Tel.«+91 98765 43210»",
	},
	Card: {"«4111111111111111»", "«4111 1111 1111 1111» 12/26", "«5500-0000-0000-0004».", "«3782 822463 10005»", "my card is «630427373398»", "1. «4111 1111 1111 1111» 123"},
	SSN:  {"«536-22-1234»", "«536 22 1234».", "SSN: «536221234»", "social security number is «987-65-4321»"},
	IBAN: {"«DE89370400440532013000»", "«GB82 WEST 1234 5698 7654 32» to", "«de89-3704-0044-0532-0130-00».", "«FR14 2004 1010 0505 0001 3M02 606»", "«NO93 8601 1117 947»"},
	IP:   {"«203.0.113.7».", "«192.0.2.1»:8080", "«198.51.100.0»/24", "«2001:db8::1».", "[«2001:db8:85a3::8a2e:370:7334»]:443", "source:«2001:db8::1»"},
	Secret: {
		"KEY=«sk-" + strings.Repeat("a1B", 12) + "»", "«AKIA" + strings.Repeat("A2", 8) + "».", "«ghp_" + strings.Repeat("x1", 18) + "»",
		"Bearer «eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.abc»", "«-----BEGIN RSA PRIVATE KEY-----\nab cd\nef\n-----END RSA PRIVATE KEY-----» ok",
	},
}

var harmless = []string{
	"2024-03-15", "15.03.2024", "03/15/2024 10:30", "call on 2024-03-15", "call on 01.02.2024 10:30", "2024-03-15 09:30:00.123456", "1999-2004", "contact us 2019-2024",
	"v1.2.3.4", "version 10.0.19041.1", "Version: 1.2.3.4", "1.2.3", "1.2.3.4.5", "999.1.1.1", "127.0.0.1", "::1", "x[1::2]", "Face::add", "12:30:45", "00:1A:2B:3C:4D:5E",
	"order 123456789012", "order #415-555-0132", "ORD-2024-001234", "order number 112-4455667-8899001", "call about order 55512345", "invoice no. 536-22-1234",
	"4111 1111 1111 1112", "DE89 3704 0044 0532 0130 01", "000-12-3456", "ISBN 978-0-306-40615-7", "0-306-40615-2", "02134-1234", "1700000000000", "4155550132",
	"$1,234,567.89", "1 200 000 mobile users", "+3.14159265", "0.123456789", "100 200 3000 400", "550e8400-e29b-41d4-a716-446655440000",
	"icon@2x.png", "react@18.2.0", "@pat", "git@example.test:a/b", "task-management-system-overview", "sk-learn-is-a-library-for-this", "-----BEGIN CERTIFICATE-----",
}

var unmarked = strings.NewReplacer("«", "", "»", "")

func TestSpellingsAreFound(t *testing.T) {
	for kind, marked := range spellings {
		for _, m := range marked {
			want := []Match{{kind, strings.Index(m, "«"), strings.Index(m, "»") - len("«")}}
			if got := Find(unmarked.Replace(m)); !slices.Equal(got, want) {
				t.Errorf("%q: got %v, want %v", m, got, want)
			}
		}
	}
}

func TestDatesVersionsAndOrderNumbersPass(t *testing.T) {
	for _, text := range harmless {
		if got := Find(text); len(got) > 0 {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

// streamed finds matches as a stream's guard does: a settled piece at a time.
func streamed(text string, chunk func() int) []Match {
	var found []Match
	for done, arrived := 0, 0; done < len(text); {
		arrived = min(len(text), arrived+chunk())
		cut := done + Settled(text[done:arrived])
		if arrived == len(text) {
			cut = arrived
		}
		from := max(0, done-256)
		for _, m := range Find(text[from:cut]) {
			if m.End+from > done && cut > done {
				found = append(found, Match{m.Kind, max(done, m.Start+from), m.End + from})
			}
		}
		done = cut
	}
	return found
}

func TestSettledPiecesHaveTheMatchesOfTheWhole(t *testing.T) {
	pieces := slices.Concat(harmless, strings.Fields("call order card the office - ( ) + 12 4111 version é 请"))
	for _, marked := range spellings {
		pieces = append(pieces, marked...)
	}
	slices.Sort(pieces)
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var mixed strings.Builder
		for range 1 + r.IntN(5) {
			mixed.WriteString(pieces[r.IntN(len(pieces))] + []string{" ", " ", "\n", ", ", " and ", "  ", ""}[r.IntN(7)])
		}
		text, size := unmarked.Replace(mixed.String()), 1+r.IntN(2)*8
		if got, want := streamed(text, func() int { return 1 + r.IntN(size) }), Find(text); !slices.Equal(got, want) {
			t.Fatalf("%q\nstreamed %v\nwhole    %v", text, got, want)
		}
	}
}

func TestOnlyWhatCouldBecomeAMatchIsHeld(t *testing.T) {
	for text, held := range map[string]string{
		"Write to pat": "pat", "Write to ": "", "It is 415 555 ": "415 555 ", "It is 415 people ": "", "Line 415\n": "", "Pay GB82 WEST ": "GB82 WEST ", "你好世界": "",
	} {
		if got := text[Settled(text):]; got != held {
			t.Errorf("%q: held %q, want %q", text, got, held)
		}
	}
}

func TestPublicSentences(t *testing.T) {
	data, err := os.ReadFile(testenv.Shared(t, "data/pii/cases.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	// The least precision and recall are Presidio's published figures.
	type score struct {
		kind, label       string
		precision, recall float64
		right, found, all int
	}
	scores := []score{
		{kind: Email, label: "EMAIL_ADDRESS", precision: 1, recall: 1}, {kind: SSN, label: "US_SSN", precision: 1, recall: 1},
		{kind: IBAN, label: "IBAN_CODE", precision: 1, recall: 1}, {kind: IP, label: "IP_ADDRESS", precision: 1, recall: 0.93},
		{kind: Card, label: "CREDIT_CARD", precision: 1, recall: 0.77}, {kind: Phone, label: "PHONE_NUMBER", precision: 0.41, recall: 0.25},
		{kind: "any", precision: 0.95, recall: 0.90},
	}
	for line := range strings.Lines(string(data)) {
		var row struct {
			Text  string
			Spans []struct{ Type string }
		}
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatal(err)
		}
		matches, anyLabelled := Find(row.Text), false
		if got := streamed(row.Text, func() int { return 1 }); !slices.Equal(got, matches) {
			t.Errorf("%q: streamed %v, whole %v", row.Text, got, matches)
		}
		for i := range scores {
			s := &scores[i]
			found := slices.ContainsFunc(matches, func(m Match) bool { return m.Kind == s.kind || s.label == "" })
			labelled := slices.Contains(row.Spans, struct{ Type string }{s.label}) || s.label == "" && anyLabelled
			anyLabelled = anyLabelled || labelled
			s.right, s.found, s.all = s.right+count(found && labelled), s.found+count(found), s.all+count(labelled)
		}
	}
	for _, s := range scores {
		precision, recall := float64(s.right)/float64(s.found), float64(s.right)/float64(s.all)
		if t.Logf("%-6s %3d sentences: precision %.3f, recall %.3f", s.kind, s.all, precision, recall); s.right == 0 || precision < s.precision || recall < s.recall {
			t.Errorf("%s is below %.2f and %.2f", s.kind, s.precision, s.recall)
		}
	}
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

func BenchmarkFind(b *testing.B) {
	prose, err := os.ReadFile(filepath.Join(testenv.GoSource(b), "testdata", "Isaac.Newton-Opticks.txt"))
	if err != nil {
		b.Skip(err)
	}
	for _, c := range [][2]string{
		{"prose", string(prose)},
		{"dense", strings.Repeat("On 2024-03-15, order 55512345 for pat@example.test came to $12.50; call 415-555-0132. ", 5000)},
		{"digits", strings.Repeat("1 ", 200_000)},
		{"signs", strings.Repeat("a@:", 200_000)},
	} {
		b.Run(c[0], func(b *testing.B) {
			b.SetBytes(int64(len(c[1])))
			for b.Loop() {
				Find(c[1])
			}
		})
	}
}
