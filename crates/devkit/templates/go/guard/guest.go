package main

import (
	"guest/tenter"
	"guest/tenter/guard"
)

func describe(tenter.NoSettings) (tenter.Manifest, error) {
	return tenter.Manifest{
		Summary:   "Denies forced pushes",
		Events:    []string{"pre-tool"},
		ToolKinds: []string{"shell"},
		Rules:     []tenter.Rule{{Name: "force-push", Summary: "git push with --force"}},
	}, nil
}

func check(event *tenter.Event, _ *tenter.Project, _ tenter.NoSettings) (verdicts []guard.Verdict, err error) {
	commands, err := tenter.Commands(event)
	for _, command := range commands {
		if args, ok := command.Matches("git", "push"); ok && args.Has("--force", "-f") {
			message := "A forced push can destroy other people's work. Use --force-with-lease."
			verdicts = append(verdicts, guard.Deny("force-push", message))
		}
	}
	return verdicts, err
}

func init() {
	tenter.Describe(describe)
	guard.Register(check)
}

// Go requires it, but a guest's main never runs.
func main() {}
