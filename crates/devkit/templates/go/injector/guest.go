package main

import (
	"errors"
	"io/fs"

	"guest/tenter"
	"guest/tenter/injector"
)

func describe(tenter.NoSettings) (tenter.Manifest, error) {
	return tenter.Manifest{
		Summary: "Shows NOTES.md at the start of a session",
		Events:  tenter.Names(tenter.EventSessionStart),
		Reads:   []string{"NOTES.md"},
	}, nil
}

func inject(_ *tenter.Event, project *tenter.Project, _ tenter.NoSettings) ([]injector.Note, error) {
	text, err := tenter.ReadText(project, "NOTES.md")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return []injector.Note{{Text: text, Priority: 128}}, err
}

func init() {
	tenter.Describe(describe)
	tenter.Declare(func(tenter.NoSettings) tenter.Details { return tenter.Details{Version: "0.1.0"} })
	injector.Register(inject)
}

// Go requires it, but a guest's main never runs.
func main() {}
