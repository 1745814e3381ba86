// Package flux follows Flux's Kustomizations and HelmReleases as its controllers do.
package flux

import (
	"cmp"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/deploy"
	"github.com/placement/placement/cmd/placement/internal/source/lack"
)

// The types that deploy others.
var (
	Kustomization = object.Type{Group: "kustomize.toolkit.fluxcd.io", Kind: "Kustomization"}
	HelmRelease   = object.Type{Group: "helm.toolkit.fluxcd.io", Kind: "HelmRelease"}
)

// IsSource reports whether objects of a type only say where files are.
func IsSource(t object.Type) bool { return t.Group == sourceGroup || t == artifactGenerator }

var errSuspended = lack.Errorf("it is suspended")

// A kubeConfig names another cluster.
type kubeConfig struct {
	SecretRef    reference `json:"secretRef"`
	ConfigMapRef reference `json:"configMapRef"`
}

func (k kubeConfig) direct(j *deploy.Job) {
	if name := cmp.Or(k.SecretRef.Name, k.ConfigMapRef.Name); name != "" {
		j.Cluster = &name
	}
}

// specOf decodes an object's spec.
func specOf[T any](o object.Object) (T, error) {
	var whole struct {
		Spec T `json:"spec"`
	}
	err := deploy.Decode(o.JSON, &whole)
	return whole.Spec, err
}
