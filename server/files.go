package server

import (
	"cmp"
	"mime"
	"net/url"
	"path"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/text/attachment"
	"github.com/synth/synth/llm"
)

// completeFiles gives a request's files the kinds and media types that they lack, and
// refuses one that a model could not be sent.
func completeFiles(files []llm.Part) ([]llm.Part, error) {
	const shape = `Give each as {"name": "a.csv", "media_type": "text/csv", "data": "BASE64"}, or with "url" in place of "data".`
	var complete []llm.Part
	for i, file := range files {
		if file.Data == nil && file.Text != "" {
			file.Data = []byte(file.Text)
		}
		if file.Data != nil {
			part, err := attachment.New(file.Name, file.MediaType, file.Data)
			if err != nil {
				described := synth.AsError(err)
				return nil, badRequest(described.Suggestion, "%s", described.Message)
			}
			complete = append(complete, part)
			continue
		}
		address, err := url.Parse(file.URL)
		if file.URL == "" || err != nil {
			return nil, badRequest(shape, "file %d has neither data nor a valid url", i+1)
		}
		if file.Kind != llm.ImagePart && file.Kind != llm.FilePart {
			file.MediaType = cmp.Or(file.MediaType, mime.TypeByExtension(path.Ext(address.Path)))
			file.Kind = llm.File(file.Name, file.MediaType, nil).Kind
		}
		complete = append(complete, file)
	}
	return complete, nil
}
