package adapter

import (
	"bytes"
	"fmt"
	"image"
	_ "image/gif" // for image.Decode, as is webp
	"image/jpeg"
	"image/png"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/family"
)

// maxPixels bounds an image that is decoded, which takes four bytes or more for each pixel.
const maxPixels = 100_000_000

// fitImage returns an image within the family's limits, under its true media type. The
// same image always gives the same bytes. One in a format not known here is returned as it is.
func fitImage(file llm.Part, limits family.Family) (llm.Part, error) {
	if file.Kind != llm.ImagePart || limits.ImageSide == 0 {
		return file, nil
	}
	header, format, err := image.DecodeConfig(bytes.NewReader(file.Data))
	if err != nil {
		return file, nil
	}
	file.MediaType = "image/" + format
	side := max(header.Width, header.Height)
	if side <= limits.ImageSide && len(file.Data) <= limits.ImageBytes {
		return file, nil
	}
	if int64(header.Width)*int64(header.Height) > maxPixels {
		return file, fmt.Errorf("the image %q has more than 100 million pixels", file.Name)
	}
	picture, _, err := image.Decode(bytes.NewReader(file.Data))
	if err != nil {
		return file, fmt.Errorf("the image %q is damaged: %w", file.Name, err)
	}
	side = min(side, limits.ImageSide)
	for lossless := format != "jpeg"; ; lossless = false {
		picture = shrink(picture, side)
		var data bytes.Buffer
		if lossless {
			file.MediaType, err = "image/png", png.Encode(&data, picture)
		} else {
			file.MediaType, err = "image/jpeg", jpeg.Encode(&data, onWhite(picture), &jpeg.Options{Quality: 85})
			side = side * 3 / 4
		}
		file.Data = data.Bytes()
		if err != nil || len(file.Data) <= limits.ImageBytes {
			return file, err
		}
	}
}

// shrink scales a picture down until its longer side is at most side. Each step at
// most halves it, because a bilinear filter skips pixels in a larger step.
func shrink(picture image.Image, side int) image.Image {
	for {
		from := picture.Bounds()
		longer := max(from.Dx(), from.Dy())
		if longer <= side {
			return picture
		}
		next := max(side, longer/2)
		smaller := image.NewRGBA(image.Rect(0, 0, max(1, from.Dx()*next/longer), max(1, from.Dy()*next/longer)))
		draw.ApproxBiLinear.Scale(smaller, smaller.Bounds(), picture, from, draw.Src, nil)
		picture = smaller
	}
}

// onWhite fills in transparent pixels, which JPEG would show as black.
func onWhite(picture image.Image) image.Image {
	opaque := image.NewRGBA(picture.Bounds())
	draw.Draw(opaque, opaque.Bounds(), image.White, image.Point{}, draw.Src)
	draw.Draw(opaque, opaque.Bounds(), picture, picture.Bounds().Min, draw.Over)
	return opaque
}
