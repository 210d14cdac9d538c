// Package registry asks npm, PyPI and crates.io about packages, and judges whether each exists,
// has a past and users, and imitates no popular name. It may import internal/ and safeexec, but no scanner.
package registry

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/pawl/pawl/internal/policy/config"
)

// parallel is the most packages that one Checker looks up at once.
const parallel = 8

// Options say where to ask and how to judge.
type Options struct {
	// Thresholds are usually config.DefaultPackages, or the project's.
	Thresholds config.Packages
	// Project holds the registry settings to trust, such as .npmrc. It may be nil.
	Project fs.FS
	// Proposed is the project after a change that is under review, or nil. Its settings are never
	// followed: they only keep the names that it calls private from being sent anywhere.
	Proposed fs.FS
	// DownloadsAPI is the address of npm's statistics service, in place of $PAWL_NPM_DOWNLOADS_API.
	DownloadsAPI string
	// External is a program that can make verdicts worse, in place of $PAWL_PACKAGE_CHECKER.
	// It must come from the user, never from a repository.
	External string
	// Environ is the user's environment. Nil means this process's.
	Environ []string
}

// Checker judges packages. It is safe for concurrent use, and remembers its answers.
type Checker struct {
	options Options
	env     environment
	npm     *npmSettings
	client  *client
	slots   chan struct{}
	now     func() time.Time
	// results holds a func() Result for each question, since the manifests of a monorepo repeat each other.
	results sync.Map
}

// New returns a checker. It reads and runs nothing until Check.
func New(options Options) *Checker {
	if options.Environ == nil {
		options.Environ = os.Environ()
	}
	env := environment(options.Environ)
	return &Checker{options: options, env: env, npm: &npmSettings{env: env}, client: newClient(), slots: make(chan struct{}, parallel), now: time.Now}
}

// Check returns one result for each request, in order. A registry that fails gives Sus, and so
// does a ctx that ends. An error means that a registry's address is missing or malformed.
func (c *Checker) Check(ctx context.Context, requests []Request) ([]Result, error) {
	routes := make([]route, len(requests))
	for i, request := range requests {
		var err error
		if routes[i], err = c.route(ctx, request); err != nil {
			return nil, err
		}
	}
	results := make([]Result, len(requests))
	var group sync.WaitGroup
	for i, request := range requests {
		c.slots <- struct{}{}
		group.Go(func() {
			defer func() { <-c.slots }()
			results[i] = c.checkOnce(ctx, request, routes[i])
		})
	}
	group.Wait()
	return results, nil
}

func (c *Checker) checkOnce(ctx context.Context, request Request, route route) Result {
	type question struct {
		Request
		route string
	}
	key := question{Request: request, route: fmt.Sprint(route.refusal)}
	key.Manifest = ""
	for _, from := range route.sources {
		key.route += fmt.Sprintln(from.base, from.private)
	}
	once, _ := c.results.LoadOrStore(key, sync.OnceValue(func() Result { return c.check(ctx, request, route) }))
	return once.(func() Result)()
}

func (c *Checker) check(ctx context.Context, request Request, route route) Result {
	found := c.lookUp(ctx, request, route)
	result := judge(request, found, c.options.Thresholds, c.now())
	if result.Verdict != Slop && !found.private {
		if verdict := c.askExternal(ctx, request); verdict.worseThan(OK) {
			result.add(ExternalChecker, verdict, "the external checker says "+string(verdict))
		}
	}
	if request.Assumed && result.Verdict == OK {
		result.Verdict = Assumed
	}
	return result
}

// record is what a look-up found.
type record struct {
	// failure is why nothing is known, or an absence.
	failure error
	// published is a time as the registry wrote it.
	published  string
	repository string
	deprecated bool
	scripts    map[string]string
	downloads  *int64
	// uncounted is set when nobody publishes a count, so that its lack says nothing.
	uncounted bool
	// countFailure is why downloads is nil.
	countFailure error
	private      bool
	page         string
}

// absence is a registry's word that it does not have something.
type absence string

const (
	errNoPackage absence = "the registry has no such package"
	errNoVersion absence = "the registry has no such version"
)

func (a absence) Error() string { return string(a) }

func isAbsence(err error) bool {
	_, ok := errors.AsType[absence](err)
	return ok
}

// lookUp goes on to the next source only when one has never heard of the name.
func (c *Checker) lookUp(ctx context.Context, request Request, route route) record {
	found := record{failure: route.refusal, private: true}
	for _, from := range route.sources {
		var err error
		switch {
		case strings.Trim(request.Name, ".") == "":
			// No escaping keeps such a name from being read as a step in the path.
			err = errNoPackage
		case request.Ecosystem == NPM:
			found, err = c.lookUpNPM(ctx, from, request)
		case request.Ecosystem == PyPI:
			found, err = c.lookUpPyPI(ctx, from, request)
		default:
			found, err = c.lookUpCrate(ctx, from, request)
		}
		if err != nil {
			found = record{failure: err}
		}
		found.private, found.page = from.private, from.page(request)
		if !errors.Is(err, errNoPackage) {
			break
		}
	}
	return found
}

// route is where a name may be sent.
type route struct {
	sources []source
	// refusal is why there are no sources.
	refusal error
}

var (
	errWithheld = errors.New("its registry is named only by this change, and so was not asked")
	errNoAPI    = errors.New("it comes from another registry than crates.io, which pawl cannot ask")
)

func (c *Checker) route(ctx context.Context, request Request) (route, error) {
	switch request.Ecosystem {
	case NPM:
		return c.routeNPM(ctx, request)
	case PyPI:
		return c.routePyPI(request)
	case Crates:
		return c.routeCrate(request)
	default:
		return route{}, fmt.Errorf("unknown ecosystem %q", request.Ecosystem)
	}
}

// source is one server.
type source struct {
	// base has no slash at its end. It can hold a password, so it is never shown.
	base *url.URL
	// authorization is the value of the header.
	authorization string
	// private is set when the names that it serves must go to nobody else.
	private bool
	// site is the public registry's web site, when this is that registry.
	site string
	// statistics is the service that counts an npm registry's downloads, or nil.
	statistics *source
	// simple is the address of a Python index's list of files, when it was given as one.
	simple *source
}

func newSource(what, address string) (source, error) {
	base, err := url.Parse(strings.TrimRight(strings.TrimSpace(address), "/"))
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" || base.RawQuery != "" || base.Fragment != "" {
		return source{}, fmt.Errorf("the address of %s is not a plain http or https URL", what)
	}
	return source{base: base}, nil
}

// page is the web site's page, or else the document that the verdict rests on.
func (s source) page(request Request) string {
	name, shown := url.PathEscape(request.Name), *s.base
	shown.User = nil
	switch {
	case s.site != "":
		return s.site + strings.Replace(name, "%2F", "/", 1)
	case request.Ecosystem == PyPI:
		return shown.String() + pypiPath(request.Name)
	case request.Ecosystem == Crates:
		return shown.String() + cratePath(request.Name)
	default:
		return shown.String() + "/" + name
	}
}
