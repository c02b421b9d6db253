package display

import (
	"fmt"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"
)

// output is one thing shown, as plain text and in one richer form.
type output struct {
	text string
	html string
	png  []byte
}

// and returns one output that holds the text of both.
func (o output) and(next output) output {
	if next.text == "" {
		return o
	}
	return output{text: o.text + "\n" + next.text, html: o.html + next.html}
}

// pngWidth is half of a figure's pixels, so that it is sharp on a dense screen.
const pngWidth = 672

func (o output) send() {
	if !gonbui.IsNotebook {
		fmt.Println(o.text)
		return
	}
	bar.clear()
	data := &protocol.DisplayData{Data: map[protocol.MIMEType]any{protocol.MIMETextPlain: o.text}}
	if o.png != nil {
		data.Data[protocol.MIMEImagePNG] = o.png
		data.Metadata = map[string]any{"image/png": map[string]int{"width": pngWidth}}
	} else {
		data.Data[protocol.MIMETextHTML] = o.html
	}
	gonbui.SendData(data)
	gonbui.Sync() // Or the cell may end before its output arrives.
}
