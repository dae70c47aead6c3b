package handover

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// author writes templates in many hands.
type author struct {
	*rand.Rand
	keys int
}

func (a *author) pick(texts ...string) string { return texts[a.IntN(len(texts))] }

// maybe puts lines in a block now and then, with one of the ways to trim white space.
func (a *author) maybe(margin, lines string) string {
	open := a.pick("if $.Values.enabled", "if not $.Values.extra", "if $.Values.extra", "with $.Values.port", "if and $on $.Values.port")
	switch a.IntN(12) {
	case 0:
		return margin + "{{- " + open + " }}\n" + lines + margin + "{{- end }}\n"
	case 1:
		return "{{ " + open + " }}\n" + lines + "{{ end }}\n"
	case 2:
		return margin + "# A comment.\n\n{{- " + open + " }}\n" + lines + "{{- else }}\n" +
			strings.ReplaceAll(lines, "text", "other") + "{{- end}}\n"
	}
	return lines
}

func (a *author) scalar() string {
	return a.pick("text", "text", "7", `"on"`, "[a, b]", "{}", "home", "'{{ $.Values.port }}'", "{{ $on }}", `a-{{ template "name" $ }}`,
		"{{ if $on }}text{{ else }}0{{ end }}", `"{{ "{{" }}"`)
}

func (a *author) entries(column, depth int) (text string) {
	margin := strings.Repeat(" ", column)
	for range 1 + a.IntN(4) {
		a.keys++
		entry := fmt.Sprintf("%skey%d:", margin, a.keys)
		switch choice := a.IntN(8); {
		case depth > 0 && choice < 2:
			entry += "\n" + a.entries(column+2+2*a.IntN(2), depth-1)
		case depth > 0 && choice < 4:
			entry += "\n" + a.items(column+2*a.IntN(2), depth-1)
		case choice == 4:
			entry += fmt.Sprintf(a.pick(" {{- toYaml $.Values.labels | nindent %d }}\n",
				"\n{{ include \"labels\" $ | indent %d }}\n"), column+2)
		default:
			entry += " " + a.scalar() + "\n"
		}
		text += a.maybe(margin, entry)
	}
	if a.IntN(8) == 0 {
		text += fmt.Sprintf("{{- with $.Values.labels }}{{ toYaml . | nindent %d }}{{ end }}\n", column)
	}
	return text
}

func (a *author) items(column, depth int) (text string) {
	margin, ofMaps := strings.Repeat(" ", column), a.IntN(2) == 0
	for range 1 + a.IntN(4) {
		a.keys++
		item := fmt.Sprintf("%s- --flag%d=%s\n", margin, a.keys, a.pick("text", "{{ $.Values.port }}"))
		if ofMaps {
			item = fmt.Sprintf("%s- name: item%d\n", margin, a.keys) + a.entries(column+2, depth)
		}
		text += a.maybe(margin, item)
	}
	if a.IntN(4) == 0 {
		text += "{{- range $.Values.list }}\n" + margin + "- {{ . }}\n{{- end }}\n"
	}
	return text
}

func (a *author) document(number int) string {
	suffix := fmt.Sprint("-", number)
	if a.IntN(4) > 0 {
		return a.maybe("", head("example.com/v1", "Toy", suffix)+"spec:\n"+a.entries(2, 2))
	}
	text := head("rbac.authorization.k8s.io/v1", "Role", suffix) + "rules:\n"
	for range 1 + a.IntN(4) {
		text += a.maybe("", fmt.Sprintf("- apiGroups: ['']\n  resources: [%s]\n  verbs:\n  - %s\n%s",
			a.pick("pods", "nodes", "pods, events"), a.pick("get", "list"), a.maybe("  ", "  - "+a.pick("get", "patch")+"\n")))
	}
	return a.maybe("", text)
}

func TestRandomTemplatesRenderAsBefore(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			a, texts := &author{Rand: rand.New(rand.NewPCG(seed, 1))}, files{}
			for number := range 40 {
				name := fmt.Sprintf("templates/%d.yaml", a.IntN(20))
				if texts[name] == "" {
					texts[name] = "{{- $on := .Values.group.on }}\n"
				}
				texts[name] += "---\n" + a.document(number)
			}
			// In a few places, the source has other content.
			o := takeOver(t, texts, "0: text", "0: changed", "1=text", "1=changed")
			if handed := len(o.Templates()); handed < len(o.Decisions)*3/4 {
				t.Errorf("only %d of %d objects are handed over", handed, len(o.Decisions))
			}
			var values []string
			for range 8 {
				values = append(values, fmt.Sprintf("{enabled: %s, extra: %s, port: %s, list: %s, labels: %s, team: %s, group: {'on': %s}}",
					a.pick("true", "false"), a.pick("true", "false"), a.pick("0", "8", "''"), a.pick("[]", "[a, 1]"),
					a.pick("{}", "{a: b, key3: {c: d}}"), a.pick("''", "12"), a.pick("true", "false")))
			}
			o.oneHelm = true
			o.expectEqual(values...)
		})
	}
}
