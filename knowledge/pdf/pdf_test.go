package pdf_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/synth/synth/knowledge"
	"github.com/synth/synth/knowledge/pdf"
)

func TestAFileThatLibreOfficeSaved(t *testing.T) {
	data, err := os.ReadFile("../testdata/handbook.pdf")
	if err != nil {
		t.Fatal(err)
	}
	content, err := pdf.Read(t.Context(), data)
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprintf("%s, by %s, %d pages\n", content.Title, content.Metadata["author"], content.Pages)
	for _, s := range content.Sections {
		got += fmt.Sprintf("%d %v %s\n", s.Page, s.Headings, s.Text)
	}
	const want = `Shop handbook, by Customer service, 2 pages
1 [Returns Deadlines] Goods may be returned within 30 days of delivery, provided that they are unused and still in the box in which they came. The office in Tromsø confirms each return by mail, and refunds the price to the card that paid for it.

A return label costs €4.50.¹
1 [Returns Steps] 1. Print the label.
2. Tape the box shut.

1 Members pay nothing.
2 [Shipping] Parcels leave the warehouse on weekdays. A parcel that is too heavy for one person is a so-called two-person parcel, and waits a day.

Zone Days Price

Norway 2 €6

Ελλάδα 7 €19
`
	if got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestFilesThatCannotBeReadAreNamedAndTheRestGoOn(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../testdata")); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(dir+"/cut.PDF", []byte("%PDF-1.7\n1 0 obj"), 0o600); err != nil {
		t.Fatal(err)
	}
	base := &knowledge.Base{Folder: dir, Readers: map[string]knowledge.Reader{".pdf": pdf.Read}}
	report, err := base.Sync(t.Context(), nil)
	if err != nil || report.Added != 3 || len(report.Unreadable) != 4 {
		t.Fatalf("got %+v, %v", report, err)
	}
	for i, want := range []string{"cut.PDF: it is damaged", "locked.pdf: it has a password", "mixed.pdf: these pages have no text, so they may be scanned: 2", "scanned.pdf: it has no text"} {
		if d := report.Unreadable[i]; !strings.HasPrefix(d.File+": "+d.Problem, want) {
			t.Errorf("got %+v, want %s", d, want)
		}
	}
	if found, err := base.Search(t.Context(), nil, "signed copy", 1); err != nil || found[0].File != "mixed.pdf" || found[0].Page != 1 {
		t.Errorf("got %+v, %v", found, err)
	}
}
