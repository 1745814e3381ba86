package snapshot

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/format"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/words"
)

// A clusterID is where a pool is. A part that its input does not say is empty.
type clusterID struct{ name, location string }

// A clusterChoice is a value that --cluster takes.
type clusterChoice struct {
	clusterID
	text  string
	shown string // the text, or if that is secret the address of one of its pools
}

// keepCluster leaves only the pools of one cluster, and those whose cluster is not
// said. If there is only one cluster, the name may be empty.
func keepCluster(found []format.Declaration, name string) (kept []format.Declaration, err error) {
	ids := clustersOf(found)
	choices := clusterChoices(found, ids)
	var shown []string
	for _, c := range choices {
		shown = append(shown, c.shown)
	}
	i := slices.IndexFunc(choices, func(c clusterChoice) bool { return c.text == name || c.shown == name })
	switch {
	case len(choices) == 0 || name == "" && len(choices) == 1:
		return found, nil
	case name == "":
		return nil, fmt.Errorf("the inputs have pools of the clusters %s; pick one with --cluster", words.List(shown))
	case i < 0:
		return nil, fmt.Errorf("--cluster: the inputs have no cluster %q; they have %s", name, words.List(shown))
	}
	chosen := choices[i]
	for j, d := range found {
		switch id := ids[j]; {
		case id.name == "" && len(choices) > 1 && d.From.Input >= object.FromPlan:
			noted := *d.Pool
			noted.NotChecked = append(slices.Clip(noted.NotChecked), "the change does not say which cluster it is in, so it is taken to be in "+chosen.shown+".")
			d.Pool = &noted
			kept = append(kept, d)
		case id.name == "", id.name == chosen.name && (chosen.location == "" || id.location == "" || id.location == chosen.location):
			kept = append(kept, d)
		}
	}
	return kept, nil
}

// shellVariable is $NAME, which is the same as ${NAME}.
var shellVariable = regexp.MustCompile(`\$(\w+)`)

// clustersOf returns the cluster of each pool. One that is known only after the apply
// is the one that the resource was in.
func clustersOf(found []format.Declaration) (ids []clusterID) {
	earlier := map[*object.Resource]clusterID{}
	for _, d := range found { // the side before comes first
		id := clusterID{shellVariable.ReplaceAllString(d.Pool.Cluster.Value, "$${$1}"), d.Pool.Location.Value}
		if r := d.From.Resource; r != nil && d.Side == object.Before {
			earlier[r] = id
		} else if was, replaces := earlier[r]; replaces && id.name == "" {
			id = was
		}
		ids = append(ids, id)
	}
	return ids
}

func clusterChoices(found []format.Declaration, ids []clusterID) (choices []clusterChoice) {
	locations, secret := map[string][]string{}, map[string]bool{}
	for i, id := range ids {
		if id.location != "" && !slices.Contains(locations[id.name], id.location) {
			locations[id.name] = append(locations[id.name], id.location)
		}
		secret[id.name] = secret[id.name] || found[i].Pool.Cluster.Secret
		secret[id.location] = secret[id.location] || found[i].Pool.Location.Secret
	}
	for i, id := range ids {
		c := clusterChoice{clusterID: clusterID{name: id.name}, text: id.name}
		if len(locations[id.name]) > 1 {
			c.location, c.text = id.location, id.location+"/"+id.name
		}
		if c.shown = c.text; secret[c.name] || c.location != "" && secret[c.location] {
			c.shown = found[i].Pool.Origin.File
		}
		vague := id.name == "" || id.location == "" && len(locations[id.name]) > 1
		if !vague && !slices.ContainsFunc(choices, func(other clusterChoice) bool { return other.text == c.text }) {
			choices = append(choices, c)
		}
	}
	slices.SortFunc(choices, func(a, b clusterChoice) int { return strings.Compare(a.shown, b.shown) })
	return choices
}
