package knowledge_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"

	"github.com/synth/synth/knowledge"
)

// passagesOf syncs one file, and returns the passages that have any of the words, sorted.
func passagesOf(t *testing.T, name, data, words string) []string {
	t.Helper()
	base := &knowledge.Base{Name: "one", FS: fstest.MapFS{name: {Data: []byte(data)}}}
	if report := syncAll(t, base, nil); len(report.Unreadable) > 0 {
		t.Fatalf("%s: %+v", name, report.Unreadable)
	}
	var all []string
	for _, p := range search(t, base, nil, words, 50) {
		all = append(all, fmt.Sprintf("%s|%s|%v|%s", p.Title, p.Heading, p.Metadata, p.Text))
	}
	slices.Sort(all)
	return all
}

func TestFilesAreSplitOnTheirStructure(t *testing.T) {
	docx, err := os.ReadFile("testdata/handbook.docx")
	check(t, err)
	const byService = "|map[author:Customer service]|"
	for _, c := range []struct {
		name, data, words string
		want              []string
	}{
		{"a.md", "---\ntitle: Guide\nTags: [a, b]\ndate: 2025-03-04\n---\nIntro.\n\nSetup\n=====\n```sh\n# no heading\n```\n## On **Linux** ##\nUse apt.\n## Later\n", "guide", []string{
			"Guide|Setup > Later|map[date:2025-03-04 tags:a, b]|Later",
			"Guide|Setup > On Linux|map[date:2025-03-04 tags:a, b]|Use apt.",
			"Guide|Setup|map[date:2025-03-04 tags:a, b]|```sh\n# no heading\n```",
			"Guide||map[date:2025-03-04 tags:a, b]|Intro.",
		}},
		{"a.htm", `<title>Fish &amp; chips</title><meta name="Author" content="Kitchen"><nav>Home</nav><script>fry()</script><h1>Menu</h1><p>Cod is &lt; £9 &amp; fresh_daily.`, "fish", []string{
			"Fish & chips|Menu|map[author:Kitchen]|Cod is < £9 & fresh_daily.",
		}},
		{"a.html", "<meta charset=iso-8859-1><p>Troms\xf8", "Tromsø", []string{"||map[]|Tromsø"}},
		{"a.docx", string(docx), "handbook", []string{
			"Shop handbook|Returns > Deadlines" + byService + "Goods may be returned within 30 days of delivery, provided that they are unused and still in the box in which they came. " +
				"The office in Tromsø confirms each return by mail, and refunds the price to the card that paid for it.\n\nA return label costs €4.50. (Members pay nothing.)",
			"Shop handbook|Returns > Steps" + byService + "1. Print the label.\n2. Tape the box shut.",
			"Shop handbook|Shipping" + byService + "Parcels leave the warehouse on weekdays. A parcel that is too heavy for one person is a so-called two-person parcel, and waits a day.\n\n" +
				"| Zone | Days | Price |\n|---|---|---|\n| Norway | 2 | €6 |\n| Ελλάδα | 7 | €19 |",
		}},
	} {
		if got := passagesOf(t, c.name, c.data, c.words); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q", c.name, got)
		}
	}
}

func TestTextIsReadAsEditorsSaveIt(t *testing.T) {
	for name, data := range map[string]string{
		"plain.md": "# Café\nOpen.\n", "windows.MD": "\ufeff# Café\r\nOpen.\r\n", "latin.md": "# Caf\xe9\rOpen.",
		"utf16.md": "\xff\xfe#\x00 \x00C\x00a\x00f\x00\xe9\x00\n\x00O\x00p\x00e\x00n\x00.\x00",
	} {
		if got := passagesOf(t, name, data, "cafe"); !slices.Equal(got, []string{"Café||map[]|Open."}) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestALongTextLosesNothingAndATableKeepsItsHeadings(t *testing.T) {
	const head = "| Part | Price |\n|---|---|\n"
	var table, prose strings.Builder
	for i := range 200 {
		fmt.Fprintf(&table, "| bolt %d | €%d |\n", i, i)
		fmt.Fprintf(&prose, "Bolt %d is très small. ", i)
	}
	rows := passagesOf(t, "parts.md", head+table.String(), "bolt")
	sentences := passagesOf(t, "parts.txt", prose.String(), "bolt")
	if all := strings.Join(append(rows, sentences...), ""); len(rows) < 3 || strings.Count(all, head) != len(rows) || strings.Count(all, "| bolt") != 200 || strings.Count(all, "très small.") != 200 {
		t.Errorf("got %q", all)
	}
	for _, p := range passagesOf(t, "unspaced.txt", strings.Repeat("知识", 2000), "知识") {
		if len(p) > 1300 || !utf8.ValidString(p) {
			t.Errorf("got %q", p)
		}
	}
}

func TestHTMLBlocksDoNotRunTogether(t *testing.T) {
	pages := []string{
		"<details><summary>Warranty</summary>Two</details>",
		"<fieldset><legend>Warranty</legend>Two</fieldset>",
		"<dl><dt>Warranty</dt><dd>Two</dd></dl>",
		"<select><option>Warranty<option>Two</select>",
		"<table><caption>Warranty</caption><tr><td>Two</table>",
		"<table role=presentation><tr><th>Warranty<td>Two</table>",
		"<table><tr><td>Warranty<td>Two<td><ul><li>a<li>b</ul></table>",
	}
	for name := range strings.FieldsSeq("address article aside blockquote center dir div figcaption figure form header hgroup li listing menu p pre search section xmp") {
		pages = append(pages, fmt.Sprintf("<%s>Warranty</%[1]s>Two", name))
	}
	for _, page := range pages {
		if got := passagesOf(t, "a.html", page, "warranty"); len(got) != 1 || !strings.Contains(got[0], "Two") || strings.Contains(got[0], "WarrantyTwo") {
			t.Errorf("%s: got %q", page, got)
		}
	}
	got := passagesOf(t, "a.html", "<table><tr><th>Zone<th>Days<tr><td>Oslo<td>2</table>", "oslo")
	if len(got) != 1 || !strings.Contains(got[0], "| Oslo | 2 ") {
		t.Errorf("a table: got %q", got)
	}
}
