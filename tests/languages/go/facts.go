package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	wit "go.bytecodealliance.org/pkg/wit/types"
	"guest/tenter"
	"guest/tenter/guard"
)

// facts gives the answers that facts.toml expects.
func facts(event *tenter.Event, project *tenter.Project) (verdicts []guard.Verdict, err error) {
	say := func(name string, values ...any) {
		for _, value := range values {
			name += fmt.Sprint("|", value)
		}
		verdicts = append(verdicts, guard.Warn("probe", "<"+name+">"))
	}
	say("override", orDash(event.OverrideOf("other")))
	say("names", tenter.Is(event, tenter.EventPreTool), tenter.Kind(event) == tenter.ToolShell)
	hosts, hostsErr := tenter.Targets(event, tenter.TargetHost)
	for _, it := range hosts {
		say("host", it.Name, it.Literal, orDash(it.Detail), orDash(it.Command))
	}
	for _, it := range event.Doubts() {
		say("doubt", it.Reason != "", strings.Join(it.Words, ","))
	}
	if output := event.Output(); output.IsSome() {
		say("output", output.Some().Text, orDash(output.Some().ExitCode))
	}
	touches, touchesErr := tenter.Touches(event)
	for index := range uint32(len(touches)) {
		if change := event.Change(index); change.IsSome() {
			it := change.Some()
			say("change", orDash(it.Before), it.Creates, orDash(it.After), it.MovedFrom.IsSome())
		}
		for _, kind := range event.Credentials(index) {
			say("credential", kind)
		}
	}
	parts, outlooks, lossErr := tenter.Loss(event)
	var older []tenter.Lost
	for _, it := range parts {
		say("lost", it.Kind, it.Name, it.Path.IsSome(), it.Count, it.Older, it.Overwritten, orDash(it.Command))
		if it.Older {
			older = append(older, it)
		}
	}
	for _, it := range outlooks {
		say("outlook", orDash(it.Command), it.Doubt.IsSome())
	}
	tenter.Keep(event, older...)
	words := strings.Fields(event.Shell().SomeOr(""))
	if len(words) == 2 && words[0] == "ask-action" {
		run, err := tenter.Action(event, words[1])
		if run == nil {
			say("action", "-", "-")
		} else {
			say("action", run.Succeeded, run.Output)
		}
		return verdicts, err
	}
	if len(words) != 3 || words[0] != "ask-git" {
		return verdicts, cmp.Or(hostsErr, touchesErr, lossErr)
	}
	status, statusErr := tenter.GitStatus(project, words[1])
	head, headErr := dashIfMissing(tenter.GitText(project, tenter.GitHead, words[1]))
	index, indexErr := dashIfMissing(tenter.GitText(project, tenter.GitIndex, words[1]))
	say("file", status, head, index)
	count, countErr := tenter.UniqueCommits(project, words[2])
	changes, changesErr := tenter.SessionChanges(project)
	say("refs", count, orDash(project.Upstream()), strings.Join(changes, ","))
	return verdicts, cmp.Or(statusErr, headErr, indexErr, countErr, changesErr)
}

func details(settings settings) tenter.Details {
	if !settings.Facts {
		return tenter.Details{}
	}
	return tenter.Details{
		Version:        "1.2.3",
		Source:         "https://example.org/probe",
		TimeMs:         2000,
		MemoryMb:       200,
		SettingsSchema: `{"properties": {"facts": {"type": "boolean"}}}`,
		Flaws:          []string{"a flaw"},
	}
}

func orDash[T any](option wit.Option[T]) any {
	if option.IsSome() {
		return option.Some()
	}
	return "-"
}

func dashIfMissing(text string, err error) (string, error) {
	if errors.Is(err, fs.ErrNotExist) {
		return "-", nil
	}
	return text, err
}

func redact(text string, event *tenter.Event, _ *tenter.Project, settings settings) (string, error) {
	if text == "fail" {
		return "", errors.New("as told")
	}
	if settings.Facts && strings.Contains(text, "hide") {
		return "hidden from " + event.Name(), nil
	}
	return text, nil
}
