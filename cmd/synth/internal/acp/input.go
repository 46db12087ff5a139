package acp

import (
	"encoding/base64"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/text/attachment"
	"github.com/synth/synth/llm"
)

// inputOf returns a prompt as the input of a run. A resource's address stays in the text,
// where the person mentioned it.
func inputOf(blocks []sdk.ContentBlock) (*synth.Value, error) {
	input := new(synth.Value)
	for _, block := range blocks {
		text, file, err := readBlock(block)
		if err != nil {
			return nil, err
		}
		if text != "" && input.Text != "" && strings.TrimRight(input.Text, " \n") == input.Text && strings.TrimLeft(text, " \n") == text {
			input.Text += " "
		}
		input.Text += text
		if file.Kind != "" {
			input.Files = append(input.Files, file)
		}
	}
	if strings.TrimSpace(input.Text) == "" && len(input.Files) == 0 {
		return nil, console.Usage("Write a message.", "the prompt is empty")
	}
	return input, nil
}

func readBlock(block sdk.ContentBlock) (text string, file llm.Part, err error) {
	switch {
	case block.Text != nil:
		text = block.Text.Text
	case block.Image != nil:
		file, err = decodeFile("image", block.Image.MimeType, block.Image.Data)
	case block.ResourceLink != nil:
		text = block.ResourceLink.Uri
		if local, ok := localFile(text); ok {
			file, err = console.Attachment(local)
		}
	case block.Resource != nil && block.Resource.Resource.TextResourceContents != nil:
		resource := block.Resource.Resource.TextResourceContents
		text, file = resource.Uri, llm.File(path.Base(resource.Uri), "text/plain", []byte(resource.Text))
	case block.Resource != nil && block.Resource.Resource.BlobResourceContents != nil:
		resource := block.Resource.Resource.BlobResourceContents
		mediaType := ""
		if resource.MimeType != nil {
			mediaType = *resource.MimeType
		}
		text = resource.Uri
		file, err = decodeFile(path.Base(resource.Uri), mediaType, resource.Blob)
	default:
		err = console.Usage("Send text, images or files.", "the prompt has a kind of content that the agent cannot take")
	}
	return text, file, err
}

func decodeFile(name, mediaType, encoded string) (llm.Part, error) {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return llm.Part{}, console.Usage("Attach it again.", "%s is not in base64: %v", name, err)
	}
	return attachment.New(name, mediaType, data)
}

// localFile returns the path of the regular file that a file: address names.
func localFile(address string) (string, bool) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "file" || parsed.Host != "" {
		return "", false
	}
	local := filepath.FromSlash(parsed.Path)
	if len(local) > 1 && filepath.VolumeName(local[1:]) != "" { // file:///C:/notes.txt
		local = local[1:]
	}
	info, err := os.Stat(local)
	return local, err == nil && info.Mode().IsRegular()
}
