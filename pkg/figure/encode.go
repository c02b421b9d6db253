package figure

import (
	"bytes"
	"errors"
	"fmt"
	"image/color"
	"io"
	"os"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/lsalab/lsalab/pkg/internal/cell"
	"github.com/lsalab/lsalab/pkg/internal/safefile"
	"github.com/lsalab/lsalab/pkg/internal/visible"
)

// dpi makes a PNG 1344 pixels wide, which is sharp on a dense screen.
const dpi = 192

// Save writes the figure to a file whose name ends in .png, .svg or .pdf. On an
// error, an existing file stays as it was. A notebook's cell seldom looks at the error,
// so there it is also printed.
func (f *Figure) Save(path string) error {
	err := f.save(path)
	if err != nil && cell.InNotebook() {
		fmt.Fprintf(os.Stderr, "Not saved: %s. Any file of that name is an older one.\n", visible.Line(err.Error()))
	}
	return err
}

func (f *Figure) save(path string) error {
	var b bytes.Buffer
	if err := f.Encode(&b, strings.TrimPrefix(filepath.Ext(path), ".")); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return safefile.Write(path, b.Bytes())
}

// Encode writes the figure in the format "png", "svg" or "pdf". The same figure
// gives the same PNG and SVG bytes.
func (f *Figure) Encode(w io.Writer, format string) error {
	if f == nil {
		return errors.New("figure: the figure is nil")
	}
	blocks, err := f.blocks()
	if err != nil {
		return err
	}
	width, height := inner+2*border, vg.Length(2*border)
	for _, b := range blocks {
		height += b.height
	}
	var canvas vg.CanvasWriterTo
	switch strings.ToLower(format) {
	case "png":
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(dpi))}
	case "svg":
		canvas = outlined{vgsvg.New(width, height)}
	case "pdf":
		canvas = outlined{pdfCanvas{vgpdf.New(width, height)}}
	default:
		return fmt.Errorf("figure: the format must be png, svg or pdf, not %q", format)
	}
	page := draw.New(canvas)
	fillBox(page, white, page.Rectangle)
	rest := draw.Crop(page, border, -border, border, -border)
	for _, b := range blocks {
		strip := rest
		strip.Min.Y = rest.Max.Y - b.height
		b.draw(strip)
		rest.Max.Y = strip.Min.Y
	}
	_, err = canvas.WriteTo(w)
	return err
}

// pdfCanvas undoes the premultiplied alpha that would turn a translucent band grey.
type pdfCanvas struct{ *vgpdf.Canvas }

func (c pdfCanvas) SetColor(colour color.Color) {
	if straight, ok := colour.(color.NRGBA); ok {
		colour = color.RGBA(straight)
	}
	c.Canvas.SetColor(colour)
}
