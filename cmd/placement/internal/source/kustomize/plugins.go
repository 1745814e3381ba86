package kustomize

import (
	"encoding/json"
	"regexp"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/api/resource"

	"github.com/placement/placement/cmd/placement/internal/source/amend"
	"github.com/placement/placement/cmd/placement/internal/source/lack"
	"github.com/placement/placement/cmd/placement/internal/source/limit"
)

var factory = provider.NewDefaultDepProvider().GetResourceFactory()

// plugins returns the built-in generators or transformers among some entries, each written in place.
func (s *screening) plugins(entries []string, doubt amend.Doubt) (kept []string) {
	for _, entry := range entries {
		configurations, err := s.configurations(entry, doubt)
		s.check(entry, doubt, err)
		for _, c := range configurations {
			text, err := c.MarshalJSON()
			var data any
			if err == nil {
				err = json.Unmarshal(text, &data)
			}
			switch {
			case err != nil:
			case strings.EqualFold(c.GetKind(), "ksops"): // it only decrypts Secrets, which are then not at hand
				continue
			case c.GetApiVersion() != konfig.BuiltinPluginApiVersion || c.GetKind() == "HelmChartInflationGenerator":
				err = &lack.Error{Reason: "it is a plugin, and none is run", Remedy: "--render"}
			default:
				err = screenConfiguration(data, "")
			}
			if s.check(c.GetName(), doubt, err) {
				kept = append(kept, string(text))
			}
		}
	}
	return kept
}

// configurations reads an entry, which may be YAML, a file, or a kustomization that makes it.
func (s *screening) configurations(entry string, doubt amend.Doubt) ([]*resource.Resource, error) {
	text := []byte(entry)
	if !strings.ContainsAny(entry, "\n{") {
		if entry = s.resource(entry, doubt); entry == "" {
			return nil, nil
		}
		if s.IsDir(s.pathOf(entry)) {
			if s.mode == ahead {
				s.screenAhead(s.pathOf(entry))
				return nil, nil
			}
			built, err := s.build(s.pathOf(entry))
			if err != nil {
				return nil, err
			}
			return built.Resources(), built.RemoveOriginAnnotations()
		}
		var err error
		if text, err = s.read(s.pathOf(entry)); err != nil {
			return nil, err
		}
	}
	if err := limit.Aliases(text); err != nil {
		return nil, err
	}
	found, err := factory.SliceFromBytes(text)
	if err != nil {
		return nil, s.explain(err)
	}
	return found, nil
}

// The fields from which a built-in plugin loads a file.
var loadingField = regexp.MustCompile(`(?i)^(paths?|targetFilePath|files|envs?)$`)

func screenConfiguration(data any, field string) error {
	switch data := data.(type) {
	case string:
		if loadingField.MatchString(field) && (isHTTP(data) || isHTTP(data[strings.Index(data, "=")+1:])) {
			return &lack.Error{Reason: "it loads a file from a URL", Remedy: "--render"}
		}
		return limit.Aliases([]byte(data))
	case []any:
		for _, entry := range data {
			if err := screenConfiguration(entry, field); err != nil {
				return err
			}
		}
	case map[string]any:
		for key, value := range data {
			if err := screenConfiguration(value, key); err != nil {
				return err
			}
		}
	}
	return nil
}
