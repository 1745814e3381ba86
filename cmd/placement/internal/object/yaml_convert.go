package object

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
)

// A converter writes YAML as JSON, meaning what it does to kubectl. It keeps each
// value on its line, and repeated keys as they are.
type converter struct {
	// To kubectl and Helm "y" and "n" are true and false. In an object they are far
	// more often meant as names.
	lettersAreBooleans bool

	read, expanded int // over all documents

	out        []byte
	line       int
	offset     int // of the parser's lines
	expanding  map[*yaml.Node]bool
	depth      int
	hasAnchors bool
}

var (
	parserLine = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	directives = regexp.MustCompile(`^(?:\s|#.*\n)*%(?:YAML|TAG) (?:.*\n(?:\s|#.*\n)*%)*.*(?:\s|#.*\n)*$`)
)

// convert returns nil for an empty document. line is that of the start of the text.
func (c *converter) convert(text []byte, line int) ([]byte, error) {
	var root, more yaml.Node
	parser := yaml.NewDecoder(bytes.NewReader(text))
	err := parser.Decode(&root)
	if errors.Is(err, io.EOF) || err != nil && directives.Match(text) {
		return nil, nil
	} else if err == nil {
		if err = parser.Decode(&more); err == nil { // after a line break other than a line feed
			err = errors.New("a second document starts within a line")
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, parserFault(err, text, line)
	}
	c.read += len(text)
	c.out, c.line, c.offset, c.expanding, c.hasAnchors = make([]byte, 0, len(text)), 1, line-1, map[*yaml.Node]bool{}, false
	if err := c.write(root.Content[0]); err != nil {
		return nil, err
	}
	return c.out, nil
}

func parserFault(err error, text []byte, line int) error {
	message := err.Error()
	if m := parserLine.FindStringSubmatch(message); m != nil {
		n, _ := strconv.Atoi(m[1])
		message, line = message[len(m[0]):], line+max(n-1, 0)
	}
	switch {
	case strings.HasPrefix(message, "unknown anchor"): // which may be a password
		message = "a value starts with *, and no anchor has that name; if it is text, put it in quotes"
	case bytes.IndexByte(text, 0) >= 0:
		message = "it is binary, or UTF-16 with no byte order mark; save it as UTF-8"
	}
	return faultf(line, "%w as YAML: %s", errSyntax, message)
}

func (c *converter) fault(n *yaml.Node, format string, args ...any) error {
	return faultf(n.Line+c.offset, "%w as YAML: %w", errSyntax, fmt.Errorf(format, args...))
}

// visit accounts for a node. What aliases add may be ten times the text, beyond MaxSize.
func (c *converter) visit(n *yaml.Node) error {
	c.hasAnchors = c.hasAnchors || n.Anchor != ""
	if len(c.expanding) > 0 {
		c.expanded += len(n.Value) + 4
	}
	if c.expanded > MaxSize+10*c.read || len(c.out) > 2*MaxSize {
		return c.fault(n, "its aliases expand to more than the limit of %d MiB", MaxSize>>20)
	}
	return nil
}

const maxNesting = 1000

// follow calls f for a node, or for the one that it is an alias of.
func (c *converter) follow(n *yaml.Node, f func(*yaml.Node) error) error {
	if n.Kind == yaml.AliasNode {
		if c.expanding[n.Alias] {
			return c.fault(n, "an anchor contains itself")
		}
		n = n.Alias
		c.expanding[n] = true
		defer delete(c.expanding, n)
	}
	if err := c.visit(n); err != nil {
		return err
	}
	if c.depth == maxNesting {
		return c.fault(n, "it is nested more than %d deep", maxNesting)
	}
	c.depth++
	defer func() { c.depth-- }()
	return f(n)
}

func (c *converter) moveTo(n *yaml.Node) {
	for ; c.line < n.Line; c.line++ {
		c.out = append(c.out, '\n')
	}
}

func (c *converter) write(n *yaml.Node) error {
	c.moveTo(n)
	return c.follow(n, func(n *yaml.Node) (err error) {
		switch n.Kind {
		case yaml.MappingNode:
			return c.writeMapping(n)
		case yaml.SequenceNode:
			c.out = append(c.out, '[')
			for i, entry := range n.Content {
				if i > 0 {
					c.out = append(c.out, ',')
				}
				if err := c.write(entry); err != nil {
					return err
				}
			}
			c.out = append(c.out, ']')
			return nil
		}
		return c.writeScalar(n)
	})
}

// A member is a key and its value.
type member struct{ key, value *yaml.Node }

func (c *converter) writeMapping(n *yaml.Node) error {
	members, merges, err := c.members(nil, n)
	if err != nil {
		return err
	}
	if merges { // to override what is merged is not to repeat it
		last := make(map[string]int, len(members))
		for i, m := range members {
			last[m.key.Value] = i
		}
		kept := members[:0]
		for i, m := range members {
			if last[m.key.Value] == i {
				kept = append(kept, m)
			}
		}
		members = kept
	}
	c.out = append(c.out, '{')
	for i, m := range members {
		if i > 0 {
			c.out = append(c.out, ',')
		}
		c.moveTo(m.key)
		c.writeText(m.key.Value)
		c.out = append(c.out, ':')
		if err := c.write(m.value); err != nil {
			return err
		}
	}
	c.out = append(c.out, '}')
	return nil
}

// members appends those of a mapping, with what << merges in its place. As in
// kubectl, that overrides the keys before it.
func (c *converter) members(list []member, n *yaml.Node) (_ []member, merges bool, err error) {
	merge := func(from *yaml.Node) (err error) {
		if from.Kind != yaml.MappingNode {
			return c.fault(from, "<< needs a map, or a list of maps")
		}
		start := len(list)
		if list, _, err = c.members(list, from); len(c.expanding) > 0 {
			for i, m := range list[start:] { // so that it counts as expanded when it is written
				if m.value.Kind != yaml.AliasNode {
					list[start+i].value = &yaml.Node{Kind: yaml.AliasNode, Alias: m.value}
				}
			}
		}
		return err
	}
	for i := 0; i < len(n.Content) && err == nil; i += 2 {
		key, value := n.Content[i], n.Content[i+1]
		if key.Tag != "!!merge" {
			err = c.follow(key, func(key *yaml.Node) error {
				if list = append(list, member{key, value}); key.Kind != yaml.ScalarNode {
					return c.fault(key, "a key is a map or a list")
				}
				return nil
			})
			continue
		}
		sources := []*yaml.Node{value}
		if merges = true; value.Kind == yaml.SequenceNode {
			sources, err = value.Content, c.visit(value)
		}
		for _, source := range slices.Backward(sources) {
			if err == nil {
				err = c.follow(source, merge)
			}
		}
	}
	return list, merges, err
}

// The booleans of YAML 1.1, which kubectl follows.
var booleans = map[string]bool{
	"yes": true, "Yes": true, "YES": true, "on": true, "On": true, "ON": true, "y": true, "Y": true,
	"no": false, "No": false, "NO": false, "off": false, "Off": false, "OFF": false, "n": false, "N": false,
	"true": true, "True": true, "TRUE": true, "false": false, "False": false, "FALSE": false,
}

func (c *converter) writeText(text string) {
	c.out, _ = jsontext.AppendQuote(c.out, text) // it mends invalid UTF-8
}

func (c *converter) writeScalar(n *yaml.Node) error {
	truth, isBoolean := booleans[n.Value]
	switch {
	case isBoolean && (n.Tag == "!!bool" || n.Style == 0 && (len(n.Value) > 1 || c.lettersAreBooleans)):
		c.out = strconv.AppendBool(c.out, truth)
	case n.Tag == "!!null":
		c.out = append(c.out, "null"...)
	case n.Tag == "!!int" || n.Tag == "!!float":
		var number any
		_ = n.Decode(&number) // its error quotes the value
		switch number := number.(type) {
		case int, int64, uint64:
			c.out = fmt.Append(c.out, number)
			return nil
		case float64:
			if !math.IsInf(number, 0) && !math.IsNaN(number) {
				c.out = jsontext.AppendFloat(c.out, number, 64)
				return nil
			}
		}
		return c.fault(n, "a number is not one that JSON has; if it is text, put it in quotes")
	case n.Tag == "!!binary":
		text, err := base64.StdEncoding.DecodeString(n.Value)
		if err != nil {
			return c.fault(n, "a !!binary value is not base64")
		}
		c.writeText(string(text))
	default:
		c.writeText(n.Value)
	}
	return nil
}
