// Package findings foresees what can go wrong in the life of a chart's release, and words it.
package findings

import (
	"fmt"
	"strings"

	"github.com/chartpack/chartpack/internal/base/textfmt"
	"github.com/chartpack/chartpack/internal/manifest/object"
)

// Finding is one thing that the build foresees.
type Finding struct {
	Code Code
	// Object or File is what it is about, and what a target accepts it by. With neither, it is about a chart as a whole.
	Object *object.Object
	File   string
	// Subject is what it names. Findings that differ in nothing else share one message.
	Subject string
	Wording
	Setting Setting
}

// Wording is the text around a finding's subject.
type Wording struct {
	// When names the features or the profile that bring the finding, as in "with the feature audit".
	When string
	// Before and After surround the subject, and say what will happen.
	Before, After string
	// Remedy is for the maintainer, and Advice for the consumer.
	Remedy, Advice string
}

// About makes a finding from a sentence in which the first %s stands for the subject.
func (c Code) About(o *object.Object, subject, sentence string) Finding {
	before, after, _ := strings.Cut(sentence, "%s")
	return Finding{Code: c, Object: o, Subject: subject, Wording: Wording{Before: before, After: after}}
}

// InFile makes it a finding about a file, by the path that its message gives.
func (f Finding) InFile(path string) Finding {
	f.File = path
	return f
}

// Fix says what the maintainer can do.
func (f Finding) Fix(remedy string) Finding {
	f.Remedy = remedy
	return f
}

// Advise says what the consumer can do.
func (f Finding) Advise(advice string) Finding {
	f.Advice = advice
	return f
}

// Text is the finding by itself, for the maintainer.
func (f Finding) Text() string { return f.sentence(f.Subject, f.Remedy) }

func (w Wording) sentence(subject, action string) string {
	text := w.Before + subject + w.After
	if w.When != "" {
		text = w.When + ", " + text
	}
	if action != "" {
		text += "; " + action
	}
	return textfmt.Redact(text)
}

// group is the findings that share a message.
type group struct {
	code Code
	Wording
}

// grouped returns the groups in the order in which they appear, and the distinct subjects of each.
func grouped(all []Finding) ([]group, map[group][]string) {
	type entry struct {
		group
		subject string
	}
	var groups []group
	subjects, seen := map[group][]string{}, map[entry]bool{}
	for _, f := range all {
		g := group{f.Code, f.Wording}
		if subjects[g] == nil {
			groups = append(groups, g)
		}
		if !seen[entry{g, f.Subject}] {
			seen[entry{g, f.Subject}], subjects[g] = true, append(subjects[g], f.Subject)
		}
	}
	return groups, subjects
}

// Notes words findings for the maintainer, briefly. Each message ends in its code.
func Notes(all []Finding) []string { return messages(all, 10) }

// messages words the findings, in at most that many messages for each code.
func messages(all []Finding, most int) (texts []string) {
	const mostSubjects = 5
	groups, subjects := grouped(all)
	total, said := map[Code]int{}, map[Code]int{}
	for _, g := range groups {
		total[g.code]++
	}
	for _, g := range groups {
		switch said[g.code]++; {
		case said[g.code] <= most:
			texts = append(texts, g.sentence(textfmt.Brief(subjects[g], mostSubjects), g.Remedy)+" ["+g.code.Name+"]")
		case said[g.code] == most+1:
			texts = append(texts, fmt.Sprintf("--json lists %d more like these [%s]", total[g.code]-most, g.code.Name))
		}
	}
	return texts
}

// ForConsumer words the findings that concern the chart's consumer, as sentences.
func ForConsumer(all []Finding, accepted *Accepted) []string {
	var shown []Finding
	for _, f := range all {
		if f.Code.readme == always || f.Code.readme == unlessAccepted && !accepted.Silences(f) {
			shown = append(shown, f)
		}
	}
	groups, subjects := grouped(shown)
	sentences := make([]string, len(groups))
	for i, g := range groups {
		text := g.sentence(strings.Join(subjects[g], ", "), g.Advice) + "."
		// A subject keeps its spelling.
		if g.When+g.Before != "" {
			text = strings.ToUpper(text[:1]) + text[1:]
		}
		sentences[i] = text
	}
	return sentences
}
