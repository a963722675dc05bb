package main

import (
	"cmp"
	"fmt"
	"strings"

	"guest/tenter"
	"guest/tenter/guard"
)

func interests(settings settings) []tenter.Interest {
	if !settings.Narrow {
		return nil
	}
	if settings.Facts {
		return []tenter.Interest{
			{Loss: []string{"possible"}},
			{Event: []string{"post-tool"}, Tool: []string{"probe"}},
			{Text: []string{"wake"}},
			{Target: tenter.Names(tenter.TargetPackage)},
			{Doubts: []string{"none"}, Program: []string{"wc"}},
		}
	}
	return []tenter.Interest{
		{Program: []string{"git"}, Word: []string{"push"}},
		{Access: []string{"write"}, Path: []string{"docs"}},
	}
}

// report gives the answers that report.toml expects.
func report(event *tenter.Event) (verdicts []guard.Verdict, err error) {
	say := func(words ...string) {
		verdicts = append(verdicts, guard.Warn("probe", "<"+strings.Join(words, " ")+">"))
	}
	say("woken")
	calls, callsErr := tenter.Invocations(event)
	for _, call := range calls {
		say("call", shown(call))
	}
	access := map[uint8]string{tenter.AccessRead: "read", tenter.AccessWrite: "write", tenter.AccessDelete: "delete"}
	local, localErr := tenter.Touches(event)
	for _, touch := range local {
		say("local", access[touch.Access], touch.Relative.SomeOr(""))
	}
	remote, remoteErr := tenter.RemoteTouches(event)
	for _, touch := range remote {
		say("remote", access[touch.Access], touch.Path)
	}
	commands, commandsErr := tenter.Commands(event)
	for _, line := range []string{"git push", "git stash drop", "kubectl delete", "cargo test", "docker compose rm"} {
		words := strings.Fields(line)
		for _, command := range commands {
			if _, ok := command.Matches(words[0], words[1:]...); ok {
				say("matches", line)
			}
		}
	}
	return verdicts, cmp.Or(callsErr, localErr, remoteErr, commandsErr)
}

func shown(call tenter.Invocation) string {
	var marks []string
	mark := func(name string, holds bool) {
		if holds {
			marks = append(marks, name)
		}
	}
	mark("is", call.Is("git", "stash", "drop") || call.Is("odd", "one"))
	mark("has", call.Has("-f"))
	mark("network", call.HasEffect("network"))
	mark("dry", call.DryRun)
	mark("remote", call.Remote)
	text := call.Program
	for _, list := range [][]string{call.Subcommand, call.OperandTexts(), marks, call.Values("-C", "--odd")} {
		text += "|" + strings.Join(list, ",")
	}
	value, _ := call.Value("-C", "--odd")
	return fmt.Sprintf("%s|%s", text, value)
}
