// The guard of the examples, with typed settings and a print. With the setting `report`, it is the probe instead.
package main

import (
	"fmt"
	"slices"

	"guest/tenter"
	"guest/tenter/guard"
)

type settings struct {
	Branches       []string
	Report, Narrow bool
}

func describe(settings) (tenter.Manifest, error) {
	return tenter.Manifest{Summary: "Denies forced pushes", Events: []string{"pre-tool"}}, nil
}

func check(event *tenter.Event, _ *tenter.Project, settings settings) (verdicts []guard.Verdict, err error) {
	if settings.Report {
		return report(event)
	}
	commands, err := tenter.Commands(event)
	fmt.Println("judging", len(commands), "commands")
	isListed := func(word string) bool { return slices.Contains(settings.Branches, word) }
	for _, command := range commands {
		args, _ := command.Matches("git", "push")
		if args.Has("--force", "-f") && (len(settings.Branches) == 0 || slices.ContainsFunc(args.Operands(), isListed)) {
			verdicts = append(verdicts, guard.Deny("force-push", "Use --force-with-lease."))
		}
	}
	return verdicts, err
}

func init() {
	tenter.Describe(describe)
	tenter.Interests(interests)
	guard.Register(check)
}

func main() {}
