package display

import (
	"context"
	"fmt"
	"html"
	"os"
	"os/signal"
	"sync"
	"time"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"
	"github.com/lsalab/lsalab/pkg/internal/visible"
	"github.com/lsalab/lsalab/pkg/lsa"
)

// Context returns the context for a notebook's long work. Interrupting the
// kernel cancels it, and work that takes more than half a second shows a
// progress bar, which goes away when the work is done. What the work has to say
// on the way, such as that a sweep reused saved points, is shown as text.
func Context() context.Context { return cellContext() }

var cellContext = sync.OnceValue(func() context.Context {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	// Code that ignores the context ends at a second interrupt, or when GoNB kills it.
	context.AfterFunc(ctx, stop)
	if !gonbui.IsNotebook {
		return lsa.WithNotices(ctx, func(text string) { fmt.Fprintln(os.Stderr, visible.Text(text)) })
	}
	return lsa.WithProgress(lsa.WithNotices(ctx, func(text string) { paragraph(text).send() }), bar.report)
})

var bar = progressBar{now: time.Now, update: func(id, content string) {
	gonbui.SendData(&protocol.DisplayData{Data: map[protocol.MIMEType]any{protocol.MIMETextHTML: content}, DisplayID: id})
	gonbui.Sync()
}}

// progressBar is one output of the cell, rewritten as work goes on.
type progressBar struct {
	now    func() time.Time
	update func(id, content string)

	mu      sync.Mutex
	id      string
	next    time.Time // of the next update
	visible bool
}

func (b *progressBar) report(task string, done, total int64) {
	const patience, interval = 500 * time.Millisecond, 200 * time.Millisecond
	if total > 0 && done >= total {
		defer b.clear()
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.id == "" {
		// The output is made at once, and left blank at the end, so that what a
		// notebook stores does not depend on how fast the work was.
		b.id, b.next = gonbui.UniqueId(), b.now().Add(patience)
		b.update(b.id, "")
	}
	if b.now().Before(b.next) || total > 0 && done >= total {
		return
	}
	b.next, b.visible = b.now().Add(interval), true
	task = html.EscapeString(visible.Line(task))
	if total > 0 {
		b.update(b.id, fmt.Sprintf(`<progress value="%d" max="%d"></progress> %s: %.0f%%`, done, total, task, 100*float64(done)/float64(total)))
	} else {
		b.update(b.id, fmt.Sprintf("<progress></progress> %s: %d", task, done))
	}
}

func (b *progressBar) clear() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.visible {
		b.visible = false
		b.update(b.id, "")
	}
}
