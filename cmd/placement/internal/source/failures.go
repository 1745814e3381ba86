package source

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/placement/placement/cmd/placement/internal/object"
)

// A failure is something that could not be read, although all that it needs is at hand.
type failure struct {
	what  object.Unread // with its sides, and no reason
	err   error
	input object.Input

	isBased bool // its side before is that at --base
	isTyped bool // it is an argument itself, which the user can simply leave out

	lacksValues bool // it comes of a chart that was rendered with none
}

// isBare reports whether a root is a chart that the walk came upon, and that nothing gives values.
func (f *root) isBare() bool { return f.kind == chartRoot && !f.isTyped }

func (f *root) failure(sides object.Sides, o object.Object, err error) failure {
	return failure{
		what: object.Unread{Kind: o.Kind, Namespace: o.Metadata.Namespace, Name: o.Metadata.Name, Source: o.Origin.File, Line: o.Origin.Line, Sides: sides},
		err:  err, input: f.input, isBased: f.isBased, isTyped: f.isTyped && f.kind != kustomizationRoot && f.kind != chartRoot && o.Origin.File == f.file.Name,
	}
}

// fail records the failure of a file.
func (r *reading) fail(f root, name string, err error) {
	f.file.Name = name
	file := object.Object{Type: object.Type{Kind: string(fileRoot)}, Metadata: object.Metadata{Name: name}, Origin: object.Origin{File: name}}
	r.failures = append(r.failures, f.failure(f.sides, file, err))
}

// failure adds to an error what it is about.
func (n *node) failure(err error) error {
	switch {
	case n.isFollowed():
		return fmt.Errorf("%s: %s: %w", n.object.Origin, n.name(), err)
	case n.root.kind != fileRoot:
		return fmt.Errorf("%s: %w", n.name(), err)
	}
	return err
}

const excludeAdvice = "to review the rest, leave out a file or folder with --exclude"

// lineNumber matches what differs when lines are added above a fault.
var lineNumber = regexp.MustCompile(`(:|line |document )\d+`)

// verdict returns the failures that end the review. One that the change did not
// cause is only unread, and one that it mends is only noted.
func (r *reading) verdict() error {
	sides, failsNow := map[string]object.Sides{}, map[string]bool{}
	way := func(f failure) string { return lineNumber.ReplaceAllString(f.err.Error(), "") }
	for _, f := range r.failures {
		sides[way(f)] |= f.what.Sides
		failsNow[f.what.Source] = failsNow[f.what.Source] || f.what.Sides.Has(object.After)
	}
	var causes []error
	toldOfBefore, told, advise := map[string]bool{}, map[string]bool{}, false
	for _, f := range r.failures {
		text := f.err.Error()
		if f.what.Sides == object.Before && f.input != object.FromChange {
			if !failsNow[f.what.Source] && !toldOfBefore[text] && !f.lacksValues {
				r.sink.Note(fmt.Sprintf("What %s held before the change, so that it counts as new: %s.", f.what.Source, text))
			}
			toldOfBefore[text] = true
			continue
		}
		switch {
		case told[text]:
		case f.lacksValues:
			f.what.Sides, f.what.Reason, f.what.Remedy = object.Both, "it comes of a chart that was given no values: "+text, "--values"
			r.sink.Unread(f.what)
		case f.isBased && sides[way(f)] == object.Both:
			f.what.Sides, f.what.Reason = object.Both, "it fails, as it did before the change: "+text
			r.sink.Unread(f.what)
		default:
			causes, advise = append(causes, f.err), advise || !f.isTyped
		}
		told[text] = true
	}
	if advise {
		causes = append(causes, errors.New(excludeAdvice))
	}
	return errors.Join(causes...)
}
