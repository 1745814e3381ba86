package argo

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/amend"
	"github.com/placement/placement/cmd/placement/internal/source/helm"
	"github.com/placement/placement/cmd/placement/internal/source/lack"
	"github.com/placement/placement/cmd/placement/internal/source/pull"
	"github.com/placement/placement/cmd/placement/internal/source/tree"
)

type helmOptions struct {
	ReleaseName             string          `json:"releaseName"`
	Namespace               string          `json:"namespace"`
	APIVersions             []string        `json:"apiVersions"`
	ValueFiles              []string        `json:"valueFiles"`
	IgnoreMissingValueFiles bool            `json:"ignoreMissingValueFiles"`
	Values                  text            `json:"values"`
	ValuesObject            json.RawMessage `json:"valuesObject"`
	Parameters              []struct {
		Name        string `json:"name"`
		Value       text   `json:"value"`
		ForceString bool   `json:"forceString"`
	} `json:"parameters"`
	FileParameters []struct {
		Name string `json:"name"`
		Path string `json:"path"`
	} `json:"fileParameters"`
}

// A reader reads a file by its path from the chart. It is nil if the chart is not at hand.
type reader func(name string) ([]byte, error)

func (f following) renderRemoteChart(ctx context.Context, s source) error {
	at := pull.Chart{Repository: s.RepoURL, Name: s.Chart, Version: string(s.TargetRevision)}
	if !strings.Contains(s.RepoURL, "://") {
		at.Repository = "oci://" + s.RepoURL
	} else if strings.HasPrefix(s.RepoURL, "oci://") && path.Base(s.RepoURL) == s.Chart {
		at.Name = ""
	}
	if at.Version == "HEAD" {
		at.Version = ""
	}
	chart, err := f.Charts.Remote(at)
	if err != nil {
		return f.install(ctx, s, nil, err, nil)
	}
	return f.install(ctx, s, chart, nil, chart.File)
}

func (f following) install(ctx context.Context, s source, chart *helm.Chart, loadErr error, read reader) error {
	h := cmp.Or(s.Helm, &helmOptions{})
	r := helm.Release{Name: cmp.Or(h.ReleaseName, f.Object.Metadata.Name), Namespace: cmp.Or(h.Namespace, f.namespace, "default"), APIs: h.APIVersions}
	if err := f.mergeValues(ctx, s, h, chart, read, &r.Values); err != nil {
		return err
	}
	objects, err := f.Install(ctx, r, chart, loadErr)
	r.Namespace = cmp.Or(f.namespace, r.Namespace)
	f.Add(r, objects)
	return err
}

// mergeValues merges valueFiles, then valuesObject or else values, and then the parameters.
func (f following) mergeValues(ctx context.Context, s source, h *helmOptions, chart *helm.Chart, read reader, values *helm.Values) error {
	for _, name := range f.expandPatterns(ctx, s, chart, h.ValueFiles) {
		text, err := f.file(ctx, s, name, read)
		switch {
		case errors.Is(err, fs.ErrNotExist) && h.IgnoreMissingValueFiles:
		case lack.In(err) != nil:
			values.Miss(amend.MayTolerate)
			if read != nil {
				f.Note("What is not at hand in valueFiles")
			}
		case err != nil:
			return err
		default:
			if err := values.Merge(text); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	inline := []byte(h.Values)
	if len(h.ValuesObject) > 0 && string(h.ValuesObject) != "null" {
		inline = h.ValuesObject
	}
	if err := values.Merge(inline); err != nil {
		return fmt.Errorf("its values: %w", err)
	}
	for _, forced := range []bool{false, true} {
		for _, p := range h.Parameters {
			if p.ForceString != forced {
				continue
			}
			set := helm.Typed
			if forced {
				set = helm.String
			}
			if err := values.Set(set, p.Name, escapeCommas(f.expand(s, string(p.Value)))); err != nil {
				return err
			}
		}
	}
	for _, p := range h.FileParameters {
		text, err := f.file(ctx, s, p.Path, read)
		if lack.In(err) != nil {
			text, err = []byte(object.Placeholder), nil
		}
		if err = cmp.Or(err, values.Set(helm.Literal, p.Name, string(text))); err != nil {
			return err
		}
	}
	return nil
}

// escapeCommas keeps a value whole, unless it is a list in braces.
func escapeCommas(value string) string {
	if strings.HasPrefix(value, "{") && strings.HasSuffix(value, "}") {
		return value
	}
	return strings.ReplaceAll(strings.ReplaceAll(value, `\,`, ","), ",", `\,`)
}

var buildVariable = regexp.MustCompile(`\$\$|\$(ARGOCD_\w+|KUBE_VERSION)|\$\{(ARGOCD_\w+|KUBE_VERSION)}`)

// expand fills in the variables of Argo CD's build environment.
func (f following) expand(s source, text string) string {
	return buildVariable.ReplaceAllStringFunc(text, func(written string) string {
		switch strings.Trim(written, "${}") {
		case "":
			return "$"
		case "ARGOCD_APP_NAME":
			return f.Object.Metadata.Name
		case "ARGOCD_APP_NAMESPACE":
			return f.namespace
		case "ARGOCD_APP_PROJECT_NAME":
			return f.project
		case "ARGOCD_APP_SOURCE_PATH":
			return s.Path
		case "ARGOCD_APP_SOURCE_REPO_URL":
			return s.RepoURL
		case "ARGOCD_APP_SOURCE_TARGET_REVISION":
			return string(s.TargetRevision)
		}
		return object.Placeholder
	})
}

// referenced splits "$values/a.yaml" into the source with that ref, and the path from its top.
func (f following) referenced(name string) (s source, rest string, found bool) {
	ref, rest, _ := strings.Cut(name, "/")
	i := slices.IndexFunc(f.sources, func(s source) bool { return s.Ref != "" && "$"+s.Ref == ref })
	if i < 0 {
		return s, name, false
	}
	return f.sources[i], rest, true
}

func (f following) file(ctx context.Context, s source, name string, read reader) ([]byte, error) {
	other, name, isReference := f.referenced(name)
	switch name = f.expand(s, name); {
	case object.IsPlaceholder(name):
	case isReference:
		files, err := f.Locate(ctx, "its values", other.RepoURL, string(other.TargetRevision), ".")
		if err != nil {
			return nil, err
		}
		return files.ReadFile(tree.Join(".", name))
	case strings.HasPrefix(name, "http://") || strings.HasPrefix(name, "https://"):
		return f.Pull.File(ctx, "its values", name)
	case read != nil && !strings.Contains(name, "://"): // any other scheme is a plugin's
		return read(name)
	}
	return nil, lack.Errorf("it is not at hand")
}

// expandPatterns puts the files that match a pattern in its place, but for those that are
// listed by name or came before. A pattern that matches nothing stays, as a missing file.
func (f following) expandPatterns(ctx context.Context, s source, chart *helm.Chart, names []string) (expanded []string) {
	for _, name := range names {
		from, pattern, isReference := f.referenced(name)
		dir, prefix := ".", strings.TrimSuffix(name, pattern)
		if !isReference {
			from, dir, prefix = s, tree.Join(".", s.Path), "/"
		}
		var matches []string
		switch pattern = tree.Join(dir, f.expand(s, pattern)); {
		case !strings.ContainsAny(name, "*?[") || strings.Contains(name, "://"):
		case from.Chart == "":
			if files, err := f.Locate(ctx, "its values", from.RepoURL, string(from.TargetRevision), "."); err == nil {
				matches = files.Glob(pattern)
			}
		case chart != nil:
			matches = chart.Glob(pattern)
		}
		if matches == nil {
			expanded = append(expanded, name)
		}
		slices.SortFunc(matches, func(a, b string) int { // a folder's files come before its folders
			return cmp.Or(slices.Compare(strings.Split(path.Dir("/"+a), "/"), strings.Split(path.Dir("/"+b), "/")), cmp.Compare(a, b))
		})
		for _, match := range matches {
			isListed := func(other string) bool {
				return other == prefix+match || !isReference && tree.Join(dir, other) == match
			}
			if !slices.ContainsFunc(names, isListed) && !slices.Contains(expanded, prefix+match) {
				expanded = append(expanded, prefix+match)
			}
		}
	}
	return expanded
}
