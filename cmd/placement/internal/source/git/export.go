package git

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const fetchAll = `fetch the history first: "fetch-depth: 0" for actions/checkout, "GIT_DEPTH: 0" in GitLab CI`

// Export writes into an empty directory the files of a commit, as they are stored: no
// attribute or filter applies. What the work tree leaves out, by a sparse checkout or
// a submodule that is not checked out, is left out here too. It returns the files that a
// partial clone lacks, and writes them empty.
func (r *Repository) Export(ctx context.Context, commit, dir string) (lacking []string, err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	return r.export(ctx, commit, root)
}

// RemovedSubmodules returns those of a commit that the work tree has no folder for. Export leaves them out.
func (r *Repository) RemovedSubmodules(ctx context.Context, commit string) (names []string, err error) {
	entries, err := r.entries(ctx, commit)
	for _, e := range entries {
		if e.mode != modeSubmodule {
			continue
		}
		if _, err := os.Lstat(filepath.Join(r.Top, filepath.FromSlash(e.name))); err != nil {
			names = append(names, e.name)
		}
	}
	return names, err
}

// MergeBase returns the commit at which a revision and HEAD part.
func (r *Repository) MergeBase(ctx context.Context, revision string) (string, error) {
	commit, err := run(ctx, r.Top, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if foundNothing(err) {
		return "", fmt.Errorf("the repository has no commit %q; check the name, or %s", revision, fetchAll)
	} else if err != nil {
		return "", err
	}
	base, err := run(ctx, r.Top, "merge-base", "--end-of-options", commit, "HEAD")
	if foundNothing(err) {
		return "", fmt.Errorf("%q and HEAD have no commit in common; if the clone is shallow, %s", revision, fetchAll)
	}
	return base, err
}

// The modes of git's entries, but for that of a plain file.
const (
	modeExecutable = "100755"
	modeLink       = "120000"
	modeSubmodule  = "160000"
)

// An entry is a file, a link or a submodule.
type entry struct {
	mode, id, name string
	isAbsent       bool
}

func (r *Repository) export(ctx context.Context, commit string, root *os.Root) (lacking []string, err error) {
	entries, err := r.entries(ctx, commit)
	if err != nil {
		return nil, err
	}
	var files, links []entry
	for _, e := range entries {
		switch e.mode {
		case modeSubmodule:
			inner, err := r.exportSubmodule(ctx, e, root)
			if err != nil {
				return nil, fmt.Errorf("submodule %s: %w", e.name, err)
			}
			for _, name := range inner {
				lacking = append(lacking, path.Join(e.name, name))
			}
		case modeLink:
			links = append(links, e)
		default:
			files = append(files, e)
		}
	}
	absent, err := r.absentBlobs(ctx, commit)
	if err != nil {
		return nil, err
	}
	for i, e := range files {
		if files[i].isAbsent = absent[e.id]; absent[e.id] {
			lacking = append(lacking, e.name)
		}
	}
	return lacking, r.writeBlobs(ctx, append(files, links...), root) // so that no file is written through a link
}

// absentBlobs asks first, since git gives up on a batch at one that a partial clone lacks.
func (r *Repository) absentBlobs(ctx context.Context, commit string) (map[string]bool, error) {
	listed, err := run(ctx, r.Top, "rev-list", "--objects", "--quiet", "--no-walk", "--missing=print", "--end-of-options", commit, "--")
	absent := map[string]bool{}
	for line := range strings.FieldsSeq(listed) {
		absent[strings.TrimPrefix(line, "?")] = true
	}
	return absent, err
}

// Lacks returns the error for a file that is needed, and that Export could not write.
func Lacks(name string) error {
	return fmt.Errorf(`the clone lacks %s as it was at the base; if it is partial, clone it with no filter and "fetch-depth: 0"`, name)
}

func (r *Repository) entries(ctx context.Context, commit string) ([]entry, error) {
	index, err := run(ctx, r.Top, "ls-files", "-z", "-t")
	if err != nil {
		return nil, err
	}
	sparse := map[string]bool{}
	for _, record := range records(index) {
		if name, skipped := strings.CutPrefix(record, "S "); skipped {
			_, err := os.Lstat(filepath.Join(r.Top, filepath.FromSlash(name)))
			sparse[name] = err != nil
		}
	}
	tree, err := run(ctx, r.Top, "ls-tree", "-r", "-z", "--full-tree", "--end-of-options", commit)
	if err != nil {
		return nil, err
	}
	var entries []entry
	for _, record := range records(tree) {
		about, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(about)
		if len(fields) != 3 || !filepath.IsLocal(name) || slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git") {
			return nil, fmt.Errorf("commit %s has a path that git would not check out: %q", commit, name)
		}
		if !sparse[name] {
			entries = append(entries, entry{mode: fields[0], id: fields[2], name: name})
		}
	}
	return entries, nil
}

func (r *Repository) exportSubmodule(ctx context.Context, e entry, root *os.Root) (lacking []string, err error) {
	if err := root.MkdirAll(e.name, 0o755); err != nil {
		return nil, err
	}
	module := r.submodule(e.name)
	if module == nil {
		return nil, nil
	}
	if _, err := run(ctx, module.Top, "cat-file", "-e", e.id); foundNothing(err) {
		return nil, fmt.Errorf("it lacks the commit %s that it had at the base; %s", e.id, fetchAll)
	}
	inner, err := root.OpenRoot(e.name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = inner.Close() }()
	return module.export(ctx, e.id, inner)
}

// writeBlobs reads them all from one process.
func (r *Repository) writeBlobs(ctx context.Context, entries []entry, root *os.Root) error {
	var ids strings.Builder
	for _, e := range entries {
		if !e.isAbsent {
			ids.WriteString(e.id + "\n")
		}
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	cmd := command(running, r.Top, "cat-file", "--batch", "--buffer")
	cmd.Stdin = strings.NewReader(ids.String())
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	blobs, made := bufio.NewReaderSize(out, 64<<10), "."
	for _, e := range entries {
		if dir := path.Dir(e.name); dir != made {
			made, err = dir, root.MkdirAll(dir, 0o755)
		}
		if err == nil {
			err = writeBlob(blobs, e, root)
		}
		if err != nil {
			stop()
			break
		}
	}
	waitErr := cmd.Wait()
	return cmp.Or(ctx.Err(), err, waitErr)
}

const maxLink = 4096

func writeBlob(blobs *bufio.Reader, e entry, root *os.Root) error {
	if e.isAbsent {
		return writeFile(root, e, blobs, 0)
	}
	header, _ := blobs.ReadString('\n') // without one, the size cannot be parsed
	size, err := strconv.ParseInt(strings.TrimSpace(strings.TrimPrefix(header, e.id+" blob ")), 10, 64)
	if err != nil {
		return Lacks(e.name)
	}
	if e.mode == modeLink {
		target := make([]byte, min(size, maxLink))
		if _, err := io.ReadFull(blobs, target); err != nil || size > maxLink {
			return fmt.Errorf("cannot read the link %s", e.name)
		}
		err = root.Symlink(string(target), e.name)
	} else {
		err = writeFile(root, e, blobs, size)
	}
	if err == nil {
		_, err = blobs.Discard(1) // a line feed
	}
	return err
}

func writeFile(root *os.Root, e entry, content *bufio.Reader, size int64) error {
	mode := os.FileMode(0o644)
	if e.mode == modeExecutable {
		mode = 0o755
	}
	f, err := root.OpenFile(e.name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	_, err = io.CopyN(f, content, size)
	return errors.Join(err, f.Close())
}
