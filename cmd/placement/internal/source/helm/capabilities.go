package helm

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/placement/placement/cmd/placement/internal/object"
)

// CRD is the type of a CustomResourceDefinition.
var CRD = object.Type{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}

// builtIn lists the stable APIs, with and without their kinds, as a server does.
var builtIn = sync.OnceValue(func() []string {
	apis := []string{"apiregistration.k8s.io/v1", "apiregistration.k8s.io/v1/APIService"}
	for kind := range scheme.Scheme.AllKnownTypes() {
		if kind.Version == "v1" || kind.Version == "v2" {
			apis = append(apis, kind.GroupVersion().String(), kind.GroupVersion().String()+"/"+kind.Kind)
		}
	}
	slices.Sort(apis)
	return slices.Compact(apis)
})

func capabilities(apis []string) *common.Capabilities {
	c := common.DefaultCapabilities.Copy()
	c.KubeVersion = common.KubeVersion{Version: "v1.34.0", Major: "1", Minor: "34"}
	c.APIVersions = slices.Concat(builtIn(), apis)
	return c
}

// APIs returns what a CustomResourceDefinition adds to .Capabilities.APIVersions.
func APIs(crd object.Object) (apis []string) {
	var o struct {
		Spec struct {
			Group    string
			Names    struct{ Kind string }
			Versions []struct{ Name string }
		}
	}
	_ = json.Unmarshal(crd.JSON, &o) // what is malformed adds nothing
	for _, v := range o.Spec.Versions {
		apis = append(apis, o.Spec.Group+"/"+v.Name, o.Spec.Group+"/"+v.Name+"/"+o.Spec.Names.Kind)
	}
	return apis
}

// MayAskFor reports whether an API's group can bear on what the chart renders.
func (c *Chart) MayAskFor(group string) bool {
	asks, known := c.groups.Load(group)
	if !known {
		asks = slices.ContainsFunc(c.texts(), func(text []byte) bool { return bytes.Contains(text, []byte(group)) })
		c.groups.Store(group, asks)
	}
	return asks.(bool)
}

// guardedPods matches a template that asks for a custom API before it begins a workload or a pool.
var guardedPods = regexp.MustCompile(`(?s)\A(?:\s|#[^\n]*|\{\{[^}]*}})*?\{\{-?\s*if (?:and )?[^}]*?\.APIVersions\.Has "([\w-]+\.[\w.-]+/[\w/]+)"[^}]*}}` +
	`(?:\s|#[^\n]*|---|apiVersion:[^\n]*|\{\{[^}]*}})*kind: *(?:Deployment|StatefulSet|DaemonSet|CronJob|Job|Rollout|ScaledJob|NodePool)\b`)

// AbsentAPIs returns the APIs, other than these, without which the chart leaves out a workload or a pool.
func (c *Chart) AbsentAPIs(apis []string) (absent []string) {
	for _, crd := range c.crds() {
		apis = append(slices.Clip(apis), APIs(crd)...)
	}
	for _, text := range c.texts() {
		if m := guardedPods.FindSubmatch(text); m != nil && !bytes.Contains(m[0], []byte("not ")) && !bytes.Contains(m[0], []byte("else")) {
			if api := string(m[1]); !slices.Contains(apis, api) && !slices.Contains(builtIn(), api) && !slices.Contains(absent, api) {
				absent = append(absent, api)
			}
		}
	}
	return absent
}

func (c *Chart) textsThatAskForAPIs() (texts [][]byte) {
	each(c.chart, func(c *chart.Chart) {
		for _, t := range c.Templates {
			// A template may ask through a helper, as in "capabilities.apiVersions.has".
			if bytes.Contains(t.Data, []byte("APIVersions")) || bytes.Contains(t.Data, []byte("apiVersions")) {
				texts = append(texts, t.Data)
			}
		}
	})
	return texts
}

// readCRDs returns the definitions in the folder crds, which Helm installs before it renders.
func (c *Chart) readCRDs() (crds []object.Object) {
	for _, crd := range c.chart.CRDObjects() {
		objects, _ := parse(string(crd.File.Data)) // they hold no workload, so a fault in one loses none
		for _, o := range objects {
			if o.Origin = (object.Origin{}); o.Type == CRD {
				crds = append(crds, o)
			}
		}
	}
	slices.SortFunc(crds, func(a, b object.Object) int { return strings.Compare(a.Metadata.Name, b.Metadata.Name) })
	return crds
}

func each(c *chart.Chart, visit func(*chart.Chart)) {
	visit(c)
	for _, sub := range c.Dependencies() {
		each(sub, visit)
	}
}
