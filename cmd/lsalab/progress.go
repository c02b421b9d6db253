package main

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// quietPeriod is how long work may take before it shows a bar.
const quietPeriod = 500 * time.Millisecond

// barKey finds the progress bar in a command's context.
type barKey struct{}

// progressBar shows the current task on a terminal, and nothing in a file or pipe.
type progressBar struct {
	terminal io.Writer
	began    time.Time
	task     string
	total    int64
	bar      *progressbar.ProgressBar
}

func newProgressBar(w io.Writer) *progressBar {
	p := &progressBar{began: time.Now()}
	if f, ok := w.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		p.terminal = w
	}
	return p
}

// report draws the bar. A failure to draw it is no reason to stop the work.
func (p *progressBar) report(task string, done, total int64) {
	if p.terminal == nil || time.Since(p.began) < quietPeriod {
		return
	}
	if total == 0 {
		total = -1 // a spinner
	}
	if p.bar == nil || task != p.task || total != p.total {
		p.clear()
		p.task, p.total = task, total
		p.bar = progressbar.NewOptions64(total,
			progressbar.OptionSetWriter(p.terminal),
			progressbar.OptionSetDescription(task),
			progressbar.OptionSetWidth(30),
			progressbar.OptionSetPredictTime(false),
			progressbar.OptionShowCount(), // without it, nothing is drawn until 1% is done
			progressbar.OptionSetSpinnerChangeInterval(0),
			progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set64(done)
}

func (p *progressBar) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}
