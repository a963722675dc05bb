package main

import (
	"guest/tenter"
	"guest/tenter/validator"
)

func describe(tenter.NoSettings) (tenter.Manifest, error) {
	return tenter.Manifest{
		Summary: "Requires a changelog",
		Events:  tenter.Names(tenter.EventStop),
		Reads:   []string{"CHANGELOG.md"},
		Rules:   []tenter.Rule{{Name: "no-changelog", Summary: "CHANGELOG.md is missing"}},
	}, nil
}

func validate(_ *tenter.Event, project *tenter.Project, _ tenter.NoSettings) ([]validator.Finding, error) {
	if exists, err := tenter.Exists(project, "CHANGELOG.md"); exists || err != nil {
		return nil, err
	}
	message := "CHANGELOG.md is missing. Create it and describe your change."
	return []validator.Finding{validator.Error("no-changelog", message)}, nil
}

func init() {
	tenter.Describe(describe)
	tenter.Declare(func(tenter.NoSettings) tenter.Details { return tenter.Details{Version: "0.1.0"} })
	validator.Register(validate)
}

// Go requires it, but a guest's main never runs.
func main() {}
