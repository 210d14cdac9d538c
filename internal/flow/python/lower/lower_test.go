package lower

import (
	"testing"

	"github.com/pawl/pawl/internal/flow/ir"
)

// What the instructions mean is tested through the code rules. This holds that any text has some.
func FuzzFile(f *testing.F) {
	for _, seed := range []string{
		"import a.b as c\nfrom . import *\nx, *y = z[1:] = [a async for a in b if c], {d: e for d in f}, [a async]",
		"@a.get('/{b}')\nasync def f(b: 'Optional[int]', *, c: Annotated[D, Depends(e)] = Query(pattern='f'), **g) -> Literal[1] | None:\n  yield from h",
		"class A(Form, Handler):\n  b: int = field(default=1)\n  c = CharField()\n  @validator('b')\n  def get(self, d): super().e(Form.f(self))",
		"match a:\n  case [b, *c] | {'d': e, **f} | G(h=i) as j if k: pass",
		"for a in b:\n  if a in c: c = c.replace(a, '')\nwhile d: break\nelse: raise E(f'{g:d}')",
		"with raises(A) as b:\n  try: c += d % e / f\n  except G: assert h in i.parents\n  finally: log.info(lambda j=k: (l := m))",
		"A = namedtuple('A', 'b c'); path('<path:d>', e); add_url_rule('<path:f>'); quote(safe=''); cast(g, h); expanduser('~'); getattr(i, 'j')",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		seen := map[*ir.Node]bool{}
		var check func(n *ir.Node)
		check = func(n *ir.Node) {
			if n == nil || seen[n] {
				return
			}
			seen[n] = true
			if n.Start < 0 || n.Start > n.End || int(n.End) > len(text) {
				t.Fatalf("operation %d has the span %v", n.Op, n.Span)
			}
			children := n.Args
			if n.Func != nil {
				children = append(children, n.Func.Ready().Body)
			} else if n.Class != nil {
				children = append(children, n.Class.Members...)
			}
			for _, child := range children {
				check(child)
			}
		}
		check(File("a.py", text, func(string) bool { return true }).Top.Body)
	})
}
