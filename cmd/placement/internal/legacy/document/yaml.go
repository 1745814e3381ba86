package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"go.yaml.in/yaml/v3"
)

// splitYAML returns the documents up to the first error, as JSON.
func splitYAML(text []byte) (values [][]byte, err error) {
	if len(text) > MaxYAMLSize {
		return nil, fmt.Errorf("it is not JSON, and is larger than the limit of %d MiB for YAML; use kubectl's -o json", MaxYAMLSize>>20)
	}
	for d := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var node yaml.Node
		if err := d.Decode(&node); errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			return values, err
		}
		v, err := toJSON(&node)
		if err != nil {
			return values, err
		}
		values = append(values, v)
	}
}

func toJSON(node *yaml.Node) ([]byte, error) {
	if err := likeKubectl(node); err != nil {
		return nil, err
	}
	var v any
	if err := node.Decode(&v); err != nil {
		return nil, err
	}
	return json.Marshal(v)
}

var oldBooleans = map[string]string{
	"yes": "true", "Yes": "true", "YES": "true", "on": "true", "On": "true", "ON": "true",
	"no": "false", "No": "false", "NO": "false", "off": "false", "Off": "false", "OFF": "false",
}

// likeKubectl makes n mean what it does to kubectl, where keys and dates are text
// and "yes" is true. But of a repeated key kubectl keeps the last, which loses
// objects. That is an error here, unless it only repeats a value, as charts do
// with labels.
func likeKubectl(n *yaml.Node) error {
	for _, child := range n.Content {
		if err := likeKubectl(child); err != nil {
			return err
		}
	}
	switch {
	case n.Tag == "!!timestamp":
		n.Tag = "!!str"
	case n.Tag == "!!str" && n.Style == 0 && oldBooleans[n.Value] != "":
		n.Tag, n.Value = "!!bool", oldBooleans[n.Value]
	case n.Kind == yaml.MappingNode:
		return dropRepeats(n)
	}
	return nil
}

func dropRepeats(mapping *yaml.Node) error {
	seen := make(map[string]*yaml.Node, len(mapping.Content)/2)
	kept := mapping.Content[:0]
	for i := 0; i < len(mapping.Content); i += 2 {
		key, value := mapping.Content[i], mapping.Content[i+1]
		if key.Kind == yaml.ScalarNode && key.Tag != "!!merge" {
			key.Tag = "!!str"
		}
		switch first := seen[key.Value]; {
		case first == nil:
			seen[key.Value], kept = value, append(kept, key, value)
		case first.Kind != yaml.ScalarNode || value.Kind != yaml.ScalarNode || first.Value != value.Value:
			return fmt.Errorf("line %d: the key %q is repeated; if two documents were joined, put --- between them", key.Line, key.Value)
		}
	}
	mapping.Content = kept
	return nil
}
