package pdf_test

import (
	"context"
	"fmt"
	"log"

	"github.com/synth/synth/knowledge"
	"github.com/synth/synth/knowledge/pdf"
)

func ExampleRead() {
	ctx := context.Background()
	docs := &knowledge.Base{Folder: "../testdata", Readers: map[string]knowledge.Reader{".pdf": pdf.Read}}
	if _, err := docs.Sync(ctx, nil); err != nil {
		log.Fatal(err)
	}
	passages, err := docs.Search(ctx, nil, "signed copy", 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(passages[0].File, passages[0].Page)
	// Output: mixed.pdf 1
}
