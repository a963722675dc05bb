// A force-push guard, with typed settings and a print. With `report` or `facts`, it is the probe instead.
package main

import (
	"fmt"
	"slices"

	"guest/tenter"
	"guest/tenter/filter"
	"guest/tenter/guard"
)

type settings struct {
	Branches              []string
	Report, Narrow, Facts bool
}

func describe(settings settings) (tenter.Manifest, error) {
	if settings.Facts {
		events, wants := []string{"pre-tool", "post-tool"}, []string{"redact", "session-record", "action:tests"}
		return tenter.Manifest{Events: events, Reads: []string{"*.md"}, Wants: wants}, nil
	}
	return tenter.Manifest{Summary: "Denies forced pushes", Events: []string{"pre-tool"}}, nil
}

func check(event *tenter.Event, project *tenter.Project, settings settings) (verdicts []guard.Verdict, err error) {
	if settings.Facts {
		return facts(event, project)
	}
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
	tenter.Declare(details)
	guard.Register(check)
	filter.Register(redact)
}

func main() {}
