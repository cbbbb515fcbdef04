use crate::Linked;

#[test]
fn packages_span_files_and_go_by_their_own_name() {
    let main = r#"package main
import (
    "strings"
    "example.com/shop/v2/go-cart"
    t "example.com/shop/v2/tax"
    . "example.com/shop/v2/dot"
)
func main() {
    cart.New().Total() // => New Cart.Total
    t.Rate() // => Rate
    Dotted() // => Dotted
    strings.Rate()
}
func hide(t *cart.Cart) t.Kind { t.Total() } // => Cart.Total &Kind"#;
    let linked = Linked::checked(&[
        ("go.mod", "// The shop.\nmodule example.com/shop/v2\n"),
        ("cmd/main.go", main),
        ("dot/dot.go", "package dot\nfunc Dotted() {}"),
        ("go-cart/cart.go", "package cart\ntype Cart struct{}\nfunc New() *Cart { return &Cart{} } // => Cart"),
        ("go-cart/cart_test.go", "package cart_test\nfunc TestNew() { New() }"),
        ("go-cart/total.go", "package cart\nfunc (c *Cart) Total() { New() } // => New"),
        ("tax/tax.go", "package tax\ntype Kind int\nfunc Rate() {}"),
    ]);
    assert_eq!(linked.outline("go-cart/total.go"), "Method Cart.Total");
    assert_eq!(linked.imports("go-cart/total.go"), ["go-cart/cart.go"]);
    assert_eq!(linked.entries(), ["cmd/main.go"]);
    assert!(linked.file("go-cart/cart_test.go").is_test);
}

#[test]
fn receivers_come_from_types_embedding_and_interfaces() {
    let code = "package a
type Runner interface { Run(n, m int) error }
type Base struct{}
func (b Base) Run(a int, b int) error { return nil }
type Wrong struct{}
func (w *Wrong) Run(s string, n int) error { return nil }
type Outer struct { *Base; all map[string][]Wrong }
type Chain []Runner
type Stack[T any] struct{ items []T }
func (s *Stack[T]) Top() T { return s.items[0] }
func open() (o *Outer, err error) { return }
func pick[T any](all ...T) Base { return pick[T]() } // => pick
var shared = Wrong{} // => Wrong
func use(chain Chain, x any, s Stack[Wrong], more ...Base) {
    o, err := open() // => open
    o.Run(1, 2) // => Base.Run
    o.Base.Run(1, 2) // => Base.Run
    list, ok := o.all[\"a\"]
    for _, w := range list { w.Run() } // => Wrong.Run
    chain[0].Run() // => Runner.Run
    more[0].Run() // => Base.Run
    shared.Run() // => Wrong.Run &shared
    s.Top().Run() // => Stack.Top Wrong.Run
    x.(*Wrong).Run() // => Wrong.Run
    pick[int](1).Run() // => pick Base.Run
    pick[[]int](nil).Run() // => pick Base.Run
    new(Base).Run() // => Base.Run
    switch v := x.(type) {
    case Base: v.Run() // => Base.Run
    case *Wrong: v.Run() // => Wrong.Run
    }
    _ = Outer{all: nil} // => Outer &Outer.all
    for _, row := range []struct{ a, b Base }{} { row.b.Run() } // => Base.Run
    open := func() {}
    open()
}";
    assert_eq!(Linked::checked(&[("a.go", code)]).supertypes(), "Base < Runner, Base.Run < Runner.Run, Outer < Runner");
}
