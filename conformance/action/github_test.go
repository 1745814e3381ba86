package action_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"
)

const (
	bot           = "github-actions[bot]"
	writingToken  = "can-write"
	readOnlyToken = "read-only"
)

type comment struct {
	ID   int    `json:"id"`
	Body string `json:"body"`
	User struct {
		Login string `json:"login"`
	} `json:"user"`
}

// A gitHub stands in for the API of pull request 7 in shop/infra. As on GitHub, a token
// that can write can edit anyone's comment.
type gitHub struct {
	url string

	mu       sync.Mutex
	comments []comment
	requests int
}

func newGitHub(t *testing.T) *gitHub {
	g, mux := &gitHub{}, http.NewServeMux()
	handle := func(pattern string, tokens []string, answer func(*http.Request) (status int, body any)) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			g.mu.Lock()
			defer g.mu.Unlock()
			g.requests++
			if !slices.Contains(tokens, strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")) {
				http.Error(w, `{"message": "Resource not accessible by integration"}`, http.StatusForbidden)
				return
			}
			status, body := answer(r)
			w.WriteHeader(status)
			_ = json.NewEncoder(w).Encode(body)
		})
	}
	readers, writers := []string{readOnlyToken, writingToken}, []string{writingToken}
	handle("POST /graphql", readers, func(*http.Request) (int, any) {
		return http.StatusOK, json.RawMessage(`{"data": {"viewer": {"login": "` + bot + `"}}}`)
	})
	handle("GET /repos/shop/infra/issues/7/comments", readers, func(r *http.Request) (int, any) {
		size, _ := strconv.Atoi(r.FormValue("per_page"))
		page, _ := strconv.Atoi(r.FormValue("page"))
		size = min(size, 100)
		return http.StatusOK, append([]comment{}, g.comments[min((page-1)*size, len(g.comments)):min(page*size, len(g.comments))]...)
	})
	handle("POST /repos/shop/infra/issues/7/comments", writers, func(r *http.Request) (int, any) {
		body, ok := bodyOf(r)
		if !ok {
			return http.StatusUnprocessableEntity, nil
		}
		return http.StatusCreated, g.append(bot, body)
	})
	handle("PATCH /repos/shop/infra/issues/comments/{id}", writers, func(r *http.Request) (int, any) {
		i := slices.IndexFunc(g.comments, func(c comment) bool { return strconv.Itoa(c.ID) == r.PathValue("id") })
		body, ok := bodyOf(r)
		if i < 0 || !ok {
			return http.StatusUnprocessableEntity, nil
		}
		g.comments[i].Body = body
		return http.StatusOK, g.comments[i]
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	g.url = server.URL
	return g
}

func bodyOf(r *http.Request) (body string, ok bool) {
	var c comment
	err := json.NewDecoder(r.Body).Decode(&c)
	return c.Body, err == nil && c.Body != "" && utf8.RuneCountInString(c.Body) <= 65536
}

func (g *gitHub) append(login, body string) comment {
	c := comment{ID: 4_000_000_000 + len(g.comments), Body: body}
	c.User.Login = login
	g.comments = append(g.comments, c)
	return c
}

func (g *gitHub) post(login, body string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.append(login, body)
}

func (g *gitHub) bodies() (bodies []string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, c := range g.comments {
		bodies = append(bodies, c.Body)
	}
	return bodies
}

func (g *gitHub) requestCount() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.requests
}
