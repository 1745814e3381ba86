package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/words"
)

// An unreadSort is the things of one kind that one flag would read, or that none would.
type unreadSort struct {
	size    int
	summary line
	runs    []run // all of them, if the report is verbose or fails on them
}

func (r review) unreadSorts() []unreadSort {
	sorts := groupBy(r.Unread, func(u object.Unread) [2]string { return [2]string{nounOfUnread(u), u.Remedy} })
	return each(sorts, func(same []object.Unread) unreadSort {
		what := slices.Concat(countUnread(same), remedies(same))
		byReason := groupBy(same, func(u object.Unread) string { return u.Reason })
		if r.verbose || r.Gate.Unread {
			return unreadSort{len(same), what.sentence(":"), each(byReason, func(alike []object.Unread) run {
				return run{each(alike, itemOfUnread), explanation{forEach(len(alike)), []line{prose(alike[0].Reason)}}}
			})}
		}
		commonest := slices.MaxFunc(byReason, func(a, b []object.Unread) int { return len(a) - len(b) })
		why := prose(commonest[0].Reason)
		switch {
		case len(commonest) == 1 && len(same) > 1:
			why = compose("for %s, %s; --verbose has the other reasons", nameOfUnread(commonest[0]), why)
		case len(commonest) < len(same):
			why = compose(fmt.Sprint("for ", len(commonest))+" of them, %s; --verbose has the other reasons", why)
		case len(same) > 1:
			why = compose("for each, %s", why)
		}
		return unreadSort{size: len(same), summary: compose("%s: %s. %s", what, some(same, nameOfUnread), why.sentence("."))}
	})
}

func itemOfUnread(u object.Unread) item {
	it := item{kind: u.Kind, name: u.Name, at: object.Origin{File: u.Source, Line: u.Line}}
	switch {
	case u.Name == "":
		it.name = u.Source
	case u.Namespace != "":
		it.name = u.Namespace + "/" + u.Name
	}
	return it
}

func nameOfUnread(u object.Unread) line { return name(itemOfUnread(u).name) }

func nounOfUnread(u object.Unread) string {
	switch {
	case u.Kind == "HelmRelease" || u.Kind == "helm_release":
		return "release"
	case u.Kind == "":
		return "file"
	case strings.HasSuffix(u.Kind, "s") || strings.HasSuffix(u.Kind, "y"): // an s would not make its plural
		return u.Kind + " object"
	}
	return u.Kind
}

// countUnread returns "3 releases and 1 Application".
func countUnread(unread []object.Unread) line {
	kinds := groupBy(unread, nounOfUnread)
	if len(kinds) > few {
		return prose(words.Count(len(unread), "object"))
	}
	return join(each(kinds, func(same []object.Unread) line { return prose(words.Count(len(same), nounOfUnread(same[0]))) }), " and ")
}

func (r review) unreadCount() line {
	return compose("%s "+words.Pick(len(r.Unread), "was", "were")+" not read", countUnread(r.Unread))
}

// remedies returns " (--pull reads them)", or nothing if no flag would.
func remedies(unread []object.Unread) line {
	byFlag := groupBy(those(unread, func(u object.Unread) bool { return u.Remedy != "" }), func(u object.Unread) string { return u.Remedy })
	if byFlag == nil {
		return nil
	}
	return compose(" (%s)", some(byFlag, func(same []object.Unread) line {
		whom := fmt.Sprint(len(same), " of them")
		if len(same) == len(unread) {
			whom = words.Pick(len(same), "it", "them")
		}
		return compose("%s reads "+whom, name(same[0].Remedy))
	}))
}
