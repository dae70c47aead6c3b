package object

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chartpack/chartpack/internal/base/localfs"
	"github.com/chartpack/chartpack/internal/base/textfmt"
)

// maxStem keeps a chart's paths well within Windows' 260 characters.
const maxStem = 120

// FileNames returns kind-name.yaml for each object, without a generator's hash. The names are
// unique on case-insensitive disks, valid on Windows, and do not depend on the objects' order.
func FileNames(objects []*Object) []string {
	stems := make([]string, len(objects))
	pending := make([]int, 0, len(objects))
	for i, o := range objects {
		stems[i], pending = portable(o.Kind+"-"+o.BaseName), append(pending, i)
	}
	taken := make(map[string]bool, len(objects))
	// Each round settles the names that are unique, and tells the remaining twins apart by one more trait.
	for round := 0; len(pending) > 0; round++ {
		twins := map[string][]int{}
		for _, i := range pending {
			twins[stems[i]] = append(twins[stems[i]], i)
		}
		pending = pending[:0]
		for stem, group := range twins {
			if len(group) == 1 && !taken[stem] {
				taken[stem] = true
				continue
			}
			pending = append(pending, group...)
			differs := slices.ContainsFunc(group, func(i int) bool { return trait(objects, i, round) != trait(objects, group[0], round) })
			for _, i := range group {
				if suffix := trait(objects, i, round); suffix != "" && (differs || len(group) == 1) {
					stems[i] = portable(stem + "-" + suffix)
				}
			}
		}
	}
	for i := range stems {
		stems[i] += ".yaml"
	}
	return stems
}

func trait(objects []*Object, i, round int) string {
	switch o := objects[i]; round {
	case 0:
		return o.Namespace
	case 1:
		return o.Group
	case 2:
		return shortHash(fmt.Sprintf("%q", []string{o.Group, o.Kind, o.Namespace, o.BaseName}))
	case 3:
		return shortHash(o.Name)
	default:
		return strconv.Itoa(i)
	}
}

func portable(text string) string {
	stem := strings.TrimLeft(strings.Map(func(r rune) rune {
		if textfmt.IsAlphanumeric(r) || r == '.' || r == '_' {
			return r
		}
		return '-'
	}, strings.ToLower(text)), "._-")
	if stem == "" || localfs.IsDeviceName(stem) {
		stem = "object-" + stem
	}
	if len(stem) > maxStem {
		hash := shortHash(stem)
		stem = stem[:maxStem-len(hash)-1] + "-" + hash
	}
	return stem
}

func shortHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:4])
}
