package helm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/amend"
	"github.com/placement/placement/cmd/placement/internal/source/lack"
	"github.com/placement/placement/cmd/placement/internal/source/limit"
	"github.com/placement/placement/cmd/placement/internal/source/tree"
)

// maxOutput limits what one release renders.
const maxOutput = 64 << 20

// A Release is all that a chart is rendered with.
type Release struct {
	Name, Namespace string
	Values          Values
	Defaults        map[string]any // if not nil, in place of the chart's values.yaml
	APIs            []string       // those that the cluster has besides the built-in ones
	IsBare          bool           // nothing deploys the chart, so nothing gave it the values that it needs
}

// Rendered is what a release makes. Its callers must not change it.
type Rendered struct {
	// Objects are without the test hooks. The origin of each is its template's path in the chart.
	Objects []object.Object

	// If some or all of it could not be rendered, Lack says why, and Values are the values of that part.
	Lack   *lack.Error
	Values map[string]any
}

// Renders take turns, so that each is measured against its limits almost alone.
var turns = make(chan struct{}, runtime.GOMAXPROCS(0))

// Render renders a release, once.
func (c *Chart) Render(ctx context.Context, r Release) (Rendered, error) {
	key, err := json.Marshal(r)
	if err != nil {
		return Rendered{}, err
	}
	return c.renders.Do(tree.Empty, string(key), func(*tree.Tree) (Rendered, error) {
		turns <- struct{}{}
		defer func() { <-turns }()
		return limit.Run(ctx, limit.Rendering, func() (Rendered, error) { return c.render(r) })
	})
}

func (c *Chart) render(r Release) (out Rendered, err error) {
	working, values := copyChart(c.chart), clone(r.Values.Tree)
	if r.Defaults != nil {
		working.Values = clone(r.Defaults)
	}
	if err := chartutil.ProcessDependencies(working, values); err != nil {
		return out, err
	}
	apis := slices.Clone(r.APIs)
	for _, crd := range c.crds() {
		if group := crd.Metadata.Name[strings.Index(crd.Metadata.Name, ".")+1:]; c.MayAskFor(group) {
			apis = append(apis, APIs(crd)...)
		}
	}
	options := common.ReleaseOptions{Name: r.Name, Namespace: r.Namespace, Revision: 1, IsInstall: true}
	// A schema may refer to any URL or file, and says nothing of where a pod runs.
	top, err := util.ToRenderValuesWithSchemaValidation(working, values, options, capabilities(apis), true)
	if err != nil {
		return out, err
	}
	all, _ := top["Values"].(common.Values)
	out.Values, out.Lack = c.missingParts(working, all)

	functions, lookedUp := SteadyFunctions(), false
	functions["lookup"] = func(_, _, _, _ string) map[string]any {
		lookedUp = true
		return map[string]any{}
	}
	texts, err := engine.Engine{CustomTemplateFuncs: functions}.RenderWithContext(context.Background(), working, top)
	if err == nil {
		if out.Objects, err = objectsIn(texts); err == nil {
			out.Objects = append(out.Objects, c.crds()...)
			return out, nil
		}
	}
	needsNoValues := whateverTheValues.MatchString(err.Error())
	err = shorten(err)
	switch refused := strings.HasPrefix(err.Error(), "execution error"); {
	case needsNoValues:
		return Rendered{}, err
	case out.Lack != nil:
	case r.IsBare && len(texts) == 0:
		return Rendered{Lack: &lack.Error{Reason: "its chart needs values: " + err.Error(), Remedy: "--values"}}, nil
	case r.Values.AreIncomplete():
		out.Lack = lack.Errorf("its chart does not render without the values that are not at hand")
	case refused && (lookedUp || asksForAPIs(working, err)):
		out.Lack = lack.Errorf("its chart asks the cluster: %v", err)
	default:
		return Rendered{}, err
	}
	if merged, err := util.CoalesceValues(working, r.Values.Tree); err == nil {
		out.Values = merged
	}
	return out, nil
}

// The engine's errors have no types. These are the faults that no value would mend.
var whateverTheValues = regexp.MustCompile(`^parse error|has a nested reference|` + errRepeat.Error())

// shorten puts an error on one line, and keeps only the ends of a long trace or a quoted template.
func shorten(err error) error {
	const most = 60
	words := strings.Fields(err.Error())
	if len(words) > most {
		words = slices.Concat(words[:most/2], []string{"…"}, words[len(words)-most/2:])
	}
	return errors.New(strings.Join(words, " "))
}

// asksForAPIs reports whether the template that an error names looks at the cluster's APIs.
func asksForAPIs(top *chart.Chart, err error) (asks bool) {
	each(top, func(c *chart.Chart) {
		for _, t := range c.Templates {
			asks = asks || strings.Contains(err.Error(), path.Join(c.ChartFullPath(), t.Name)) && bytes.Contains(t.Data, []byte(".Capabilities"))
		}
	})
	return asks
}

// copyChart copies what Helm changes as it renders.
func copyChart(c *chart.Chart) *chart.Chart {
	copied, metadata := *c, *c.Metadata
	metadata.Dependencies = nil
	for _, d := range c.Metadata.Dependencies {
		metadata.Dependencies = append(metadata.Dependencies, new(*d))
	}
	copied.Metadata = &metadata
	copied.SetDependencies()
	for _, sub := range c.Dependencies() {
		copied.AddDependency(copyChart(sub))
	}
	return &copied
}

// missingParts returns the values of the enabled dependencies that are not at hand.
func (c *Chart) missingParts(parent *chart.Chart, values map[string]any) (parts map[string]any, first *lack.Error) {
	parts = map[string]any{}
	for _, sub := range slices.SortedFunc(slices.Values(parent.Dependencies()), func(a, b *chart.Chart) int { return strings.Compare(a.Name(), b.Name()) }) {
		part, _ := values[sub.Name()].(map[string]any)
		missing := c.missing[sub.Metadata.Annotations[standIn]]
		if missing == nil {
			part, missing = c.missingParts(sub, part)
		}
		if missing != nil {
			if parts[sub.Name()] = part; first == nil {
				first = missing
			}
		}
	}
	return parts, first
}

func objectsIn(texts map[string]string) (objects []object.Object, err error) {
	size := 0
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		if size += len(texts[name]); size > maxOutput {
			return nil, fmt.Errorf("it renders more than the limit of %d MiB", maxOutput>>20)
		}
		if strings.HasSuffix(name, "NOTES.txt") {
			continue
		}
		found, err := parse(texts[name])
		if err != nil {
			return nil, fmt.Errorf("what %s renders: %w", name, err)
		}
		for _, o := range slices.DeleteFunc(found, isTest) {
			_, template, _ := strings.Cut(name, "/")
			o.Origin = object.Origin{File: template}
			objects = append(objects, o)
		}
	}
	return objects, nil
}

// Helm splits documents at this, even where a template has run the next line into it.
var separator = regexp.MustCompile(`(?m)^---[ \t]*`)

func parse(text string) (objects []object.Object, err error) {
	for _, document := range separator.Split(strings.TrimSpace(text)+"\n", -1) {
		if strings.TrimSpace(document) == "" {
			continue
		}
		data, err := object.ToJSON([]byte(document))
		if err != nil {
			return nil, err
		}
		if string(data) == "null" || string(data) == "{}" {
			continue
		}
		found, err := object.FromJSON(data, object.Origin{File: "an object"})
		if err != nil {
			return nil, err
		}
		objects = append(objects, found...)
	}
	return objects, nil
}

var onlyTests = regexp.MustCompile(`(?i)^(\s*test(-success|-failure)?\s*,?)+$`)

func isTest(o object.Object) bool { return onlyTests.MatchString(hookEvents(o)) }

// IsHook reports whether a rendered object is one of Helm's hooks.
func IsHook(o object.Object) bool { return o.Unrendered == nil && hookEvents(o) != "" }

func hookEvents(o object.Object) string {
	var hook struct {
		Metadata struct {
			Annotations struct {
				Events string `json:"helm.sh/hook"`
			}
		}
	}
	if bytes.Contains(o.JSON, []byte("helm.sh/hook")) {
		_ = json.Unmarshal(o.JSON, &hook) // with another shape it is no hook
	}
	return hook.Metadata.Annotations.Events
}

// Unrendered returns the object that stands for a release of which only values are at hand.
func Unrendered(release object.Object, values map[string]any, why *lack.Error) object.Object {
	if values == nil {
		values = map[string]any{}
	}
	o := object.Object{JSON: amend.Encode(values)}
	_, o.Unknown, _ = o.Data() // while it has no type, since a plan's resource holds no placeholders
	o.Type, o.Version, o.Origin = release.Type, release.Version, release.Origin
	o.Metadata = object.Metadata{Name: release.Metadata.Name, Namespace: release.Metadata.Namespace}
	o.Unrendered = &object.Unread{Kind: o.Kind, Namespace: o.Metadata.Namespace, Name: o.Metadata.Name, Reason: why.Reason, Remedy: why.Remedy}
	return o
}
