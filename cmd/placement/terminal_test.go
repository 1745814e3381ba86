package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyATerminalGetsColourAndProgress(t *testing.T) {
	t.Setenv("TERM", "xterm")
	t.Setenv("NO_COLOR", "")
	var piped strings.Builder
	progress, done := showProgress(&piped)
	progress("Rendering")
	done()
	assert.Empty(t, piped.String())
	assert.False(t, colourOn(&piped))

	pty, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	if err != nil {
		t.Skip("there is no pseudo-terminal:", err)
	}
	defer func() { assert.NoError(t, pty.Close()) }()
	assert.True(t, colourOn(pty))
	t.Setenv("NO_COLOR", "1")
	assert.False(t, colourOn(pty))
	t.Setenv("NO_COLOR", "")
	t.Setenv("TERM", "dumb")
	assert.False(t, colourOn(pty))
}

func TestProgressStaysOnOneLine(t *testing.T) {
	var out strings.Builder
	line := statusLine{w: &out, columns: 12}
	line.show("a\nb\x1b and much more")
	line.erase()
	line.show("late")
	assert.Equal(t, eraseLine+`a\nb\x1b an`+eraseLine, out.String())
}
