package main

import (
	"guest/tenter"
	"guest/tenter/guard"
)

func describe(tenter.NoSettings) (tenter.Manifest, error) {
	return tenter.Manifest{
		Summary:   "Denies forced pushes",
		Events:    tenter.Names(tenter.EventPreTool),
		ToolKinds: tenter.Names(tenter.ToolShell),
		Rules:     []tenter.Rule{{Name: "force-push", Summary: "git push with --force"}},
	}, nil
}

func interests(tenter.NoSettings) []tenter.Interest {
	return []tenter.Interest{{Program: []string{"git"}, Word: []string{"push"}}}
}

func check(event *tenter.Event, _ *tenter.Project, _ tenter.NoSettings) (verdicts []guard.Verdict, err error) {
	calls, err := tenter.Invocations(event)
	for _, call := range calls {
		if call.Is("git", "push") && call.Has("--force") {
			message := "A forced push can destroy other people's work. Use --force-with-lease."
			verdicts = append(verdicts, guard.Deny("force-push", message))
		}
	}
	return verdicts, err
}

func init() {
	tenter.Describe(describe)
	tenter.Declare(func(tenter.NoSettings) tenter.Details { return tenter.Details{Version: "0.1.0"} })
	tenter.Interests(interests)
	guard.Register(check)
}

// Go requires it, but a guest's main never runs.
func main() {}
