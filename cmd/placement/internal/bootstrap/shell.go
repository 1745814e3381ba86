package bootstrap

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// A script follows a shell script's variables as far as the text alone shows them.
type script struct {
	*reader
	variables map[string]string
	exported  map[string]bool
	done      bool // it may have exited
}

var shebang = regexp.MustCompile(`^#!.*\b(ba|da)?sh\b`)

func (r *reader) shell(text string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil || strings.HasPrefix(text, "#!") && !shebang.MatchString(text) {
		r.opaque = true
		return
	}
	s := script{reader: r, variables: map[string]string{}, exported: map[string]bool{}}
	for _, statement := range file.Stmts {
		s.run(statement)
	}
}

// run follows a statement that is sure to run. What is nested in it may run any number of times.
func (s *script) run(statement *syntax.Stmt) {
	first := statement // of a list or a pipeline, as in "bootstrap.sh … | tee log"
	for {
		binary, ok := first.Cmd.(*syntax.BinaryCmd)
		if !ok {
			break
		}
		first = binary.X
	}
	syntax.Walk(statement, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			s.call(node, node == first.Cmd, node == statement.Cmd)
		case *syntax.DeclClause:
			for _, a := range node.Args {
				s.assign(a, node == statement.Cmd)
				if a.Name != nil && node.Variant.Value != "readonly" && node.Variant.Value != "local" {
					s.exported[a.Name.Value] = true
				}
			}
		case *syntax.WordIter:
			s.variables[node.Name.Value] = unknown
		case *syntax.FuncDecl, *syntax.LetClause, *syntax.ArithmCmd, *syntax.CStyleLoop:
			clear(s.variables) // whose assignments are not followed
		case *syntax.Redirect:
			if !slices.Contains([]syntax.RedirOperator{syntax.RdrIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc}, node.Op) && !isProcess(node.Word) {
				s.opaque = s.opaque || reachesKubelet(s.literal(node.Word))
			}
		}
		return true
	})
}

func isProcess(word *syntax.Word) bool {
	_, ok := word.Parts[0].(*syntax.ProcSubst)
	return ok
}

func (s *script) assign(a *syntax.Assign, certain bool) {
	switch {
	case a.Name == nil || a.Naked:
	case !certain || a.Array != nil || a.Index != nil:
		s.variables[a.Name.Value] = unknown
	case a.Append:
		s.variables[a.Name.Value] = s.variable(a.Name.Value) + s.literal(a.Value)
	default:
		s.variables[a.Name.Value] = s.literal(a.Value)
	}
}

// call follows a command. It is certain if it runs once, and alone if it is no part of a list or a pipeline.
func (s *script) call(call *syntax.CallExpr, certain, alone bool) {
	if len(call.Args) == 0 {
		for _, a := range call.Assigns {
			s.assign(a, alone)
		}
		return
	}
	words := s.fields(call.Args)
	for len(words) > 1 && (slices.Contains([]string{"sudo", "exec", "time"}, words[0]) || isShell(words[0]) && isBootstrap(words[1])) {
		words = words[1:]
	}
	if len(words) == 0 {
		return
	}
	switch name, arguments := path.Base(words[0]), words[1:]; {
	case isBootstrap(words[0]) && certain && !s.done:
		environment := map[string]string{}
		for name := range s.exported {
			environment[name] = s.variable(name)
		}
		for _, a := range call.Assigns {
			environment[a.Name.Value] = s.literal(a.Value)
		}
		s.bootstrapScript(arguments, environment)
	case name == "setup-local-disks" && certain && len(arguments) == 1:
		s.useLocalDisks(arguments[0])
	case name == "exit":
		s.done = s.done || certain
	case name == "read" || name == "unset" || name == "printf" && slices.Contains(arguments, "-v"):
		for _, variable := range arguments {
			s.variables[variable] = unknown
		}
	default:
		s.opaque = s.opaque || !isHarmless(words[0], arguments)
	}
}

func isShell(command string) bool { return path.Base(command) == "bash" || path.Base(command) == "sh" }

// variable returns a variable's value. The script does not start with an empty environment.
func (s *script) variable(name string) string {
	value, set := s.variables[name]
	if s.left -= len(value); !set || s.left < 0 {
		return unknown
	}
	return value
}

func (s *script) config() *expand.Config { return &expand.Config{Env: environ{s}} }

type environ struct{ *script }

func (environ) Each(func(string, expand.Variable) bool) {}

func (e environ) Get(name string) expand.Variable {
	if name == "IFS" {
		return expand.Variable{}
	}
	return expand.Variable{Set: true, Kind: expand.String, Str: e.variable(name)}
}

func (s *script) literal(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	text, err := expand.Literal(s.config(), &syntax.Word{Parts: plain(word.Parts, false)})
	if err != nil {
		return unknown
	}
	return text
}

func (s *script) fields(words []*syntax.Word) (fields []string) {
	for _, word := range words {
		some, err := expand.Fields(s.config(), &syntax.Word{Parts: plain(word.Parts, false)})
		if err != nil {
			some = []string{unknown}
		}
		fields = append(fields, some...)
	}
	return fields
}

// plain keeps a word's text and its plain variables. Any other expansion needs the node, and is unknown.
func plain(parts []syntax.WordPart, quoted bool) (kept []syntax.WordPart) {
	for _, part := range parts {
		known := false
		switch p := part.(type) {
		case *syntax.Lit:
			known = quoted || !strings.HasPrefix(p.Value, "~") && !strings.Contains(p.Value, "{")
		case *syntax.SglQuoted:
			known = true
		case *syntax.DblQuoted:
			part, known = &syntax.DblQuoted{Parts: plain(p.Parts, true)}, true
		case *syntax.ParamExp:
			known = p.Param != nil && syntax.ValidName(p.Param.Value) && !p.Excl && !p.Length && p.Index == nil && p.Slice == nil && p.Repl == nil && p.Exp == nil
		}
		if !known {
			part = &syntax.Lit{Value: unknown}
		}
		kept = append(kept, part)
	}
	return kept
}
