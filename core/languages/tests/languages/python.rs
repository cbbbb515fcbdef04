use crate::Linked;

#[test]
fn imports_lead_through_packages_and_roots() {
    let app = "
import shop.cart as c, shop.tax
import json
from shop import Cart, tax as t
from shop.star import *
from billing.pay import charge as pay
def run():
    c.Cart()  # => Cart
    shop.tax.rate()  # => rate
    t.rate(), Cart()  # => rate Cart
    shown(), _hidden()  # => shown
    pay()  # => charge
    json.loads('')
if __name__ == '__main__':
    run()  # => run
";
    let linked = Linked::checked(&[
        ("app.py", app),
        ("pyproject.toml", "[project.scripts]\npay = 'billing.pay:charge'"),
        ("libs/billing/billing/__init__.py", ""),
        ("libs/billing/billing/pay.py", "def charge(): pass"),
        ("src/shop/__init__.py", "from .cart import Cart\nfrom . import tax"),
        ("src/shop/cart.py", "class Cart: pass"),
        ("src/shop/deep/inner.py", "from ..tax import rate\nrate()  # => rate"),
        ("src/shop/json.py", "def loads(): pass"),
        ("src/shop/star.py", "def shown(): pass\ndef _hidden(): pass"),
        ("src/shop/tax.py", "def rate(): pass"),
    ]);
    assert_eq!(linked.imports("src/shop/__init__.py"), ["src/shop/cart.py", "src/shop/tax.py"]);
    let packages = ["libs/billing/billing/__init__.py", "libs/billing/billing/pay.py", "src/shop/__init__.py"];
    assert_eq!(linked.entries(), [&["app.py"][..], &packages].concat());
}

#[test]
fn inner_names_hide_outer_ones() {
    let code = "
LIMIT = 1
def load(): return later()  # => later
def later(): pass
def hidden(load, *later):
    load(), later()
def local():
    [load() for load in []]
    (lambda later: later())
    print(load=LIMIT)  # => &LIMIT
    alias = load
    alias()  # => load
    def later(): pass
    later()  # => local.later
class Root:
    def __init__(self): pass
class Leaf(Root): pass
Leaf()  # => Leaf Root.__init__
{'a': load}['a']()  # => load
class Box:
    def load(self): load()  # => load
";
    Linked::checked(&[("a.py", code)]);
}

#[test]
fn receivers_come_from_annotations_constructors_and_bases() {
    let code = "
from typing import Optional, overload
import typing as t
def traced(f): return f
class Base:
    def save(self): pass
    def rare(self): pass
    def title(self): pass
    @classmethod
    def make(cls) -> t.Self: return cls()  # => Base
class Other:
    def save(self): pass
    def __call__(self): pass
class Cart(Base):
    peers: dict[str, 'Other']
    def __init__(self, base: Optional[Base] = None):
        self.base = base
        self.other = Other()  # => Other
    @traced  # => traced
    def save(self):
        super().save()  # => Base.save
        self.base.save()  # => Base.save
        self.other()  # => Other.__call__
        self.first.save()  # => Cart.first Other.save
        for key, peer in self.peers.items():
            peer.save()  # => Other.save
    @property
    def first(self): return self.peers['a']
    @staticmethod
    def free(thing): thing.save()  # => ?save
@overload
def use(a): ...
def use(a: 'Cart', b: list[Other] | None, c, kind: type[Other]):
    a.rare()  # => Base.rare
    b[0].save()  # => Other.save
    Cart.make().save()  # => Base.make Cart.save
    kind().save()  # => Other Other.save
    c.rare()  # => ~Base.rare
    c.title()  # => ?title
    'text'.title()
    if isinstance(c, Other):
        c.save()  # => Other.save
    c.save()  # => ?save
    x = Base()  # => Base
    x = Other()  # => Other
    x.save()  # => Other.save
    if c:
        x = Base()  # => Base
    x.save()  # => Other.save Base.save
    with Cart() as cart:  # => Cart
        cart.save()  # => Cart.save
    with opened() as other:  # => opened
        other.save()  # => Other.save
@t.contextmanager
def opened() -> t.Iterator[Other]: ...

";
    let linked = Linked::checked(&[("a.py", code)]);
    assert_eq!(linked.supertypes(), "Cart < Base");
    assert!(linked.outline("a.py").ends_with("Method Cart.first, Method Cart.free, Function use, Function opened"));
}

#[test]
fn tests_get_their_fixtures() {
    let fixtures = "import pytest\nfrom app import App\n@pytest.fixture\ndef app():\n    yield App()  # => App";
    let linked = Linked::checked(&[
        ("app.py", "class App:\n    def run(self): pass"),
        ("tests/conftest.py", fixtures),
        ("tests/unit/test_app.py", "def test_run(app):  # => app\n    app.run()  # => App.run"),
    ]);
    assert!(linked.file("tests/conftest.py").is_test && !linked.file("app.py").is_test);
}

#[test]
fn protocols_case_patterns_and_setters() {
    let code = "
import a
from typing import Protocol
class Store(Protocol[T]):
    name: str
    def fetch(self): ...
class Base:
    def fetch(self): pass
class Mem(Base):
    def __init__(self): self.name = ''
class Cart:
    def pop(self): pass
    @property
    def total(self): return 1
    @total.setter
    def total(self, value): self.pop()  # => Cart.pop
def use(it):
    match it:
        case Cart() as cart: cart.pop()  # => Cart.pop
        case a.Base() | Mem() as store: store.fetch()  # => Base.fetch
        case Cart(total=1): it.pop()  # => Cart.pop
";
    let linked = Linked::checked(&[("a.py", code)]);
    assert_eq!(linked.supertypes(), "Base.fetch < Store.fetch, Mem < Base, Mem < Store");
    assert!(linked.outline("a.py").ends_with("Method Cart.pop, Method Cart.total, Function use"));
}
