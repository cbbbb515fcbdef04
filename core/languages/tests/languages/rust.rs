use crate::Linked;

#[test]
fn paths_lead_through_modules_and_crates() {
    let main = "
use shop_core::{self as shop, cart::{self, Cart as Basket}, prelude::*};
use renamed::rate;
fn main() {
    shop::rate(); // => rate
    cart::open(); // => open
    Basket::new(); // => Cart.new
    shown(); hidden(); // => prelude.shown
    rate(); // => rate
    shop_core::twice!(rate()); // => twice rate
}";
    let lib = "
#[macro_use] mod macros;
pub mod cart;
#[path = \"other/place.rs\"] mod tax;
pub use self::tax::rate;
pub mod prelude { pub fn shown() { super::rate() } fn hidden() {} } // => rate
#[cfg(test)] mod checks;";
    let cart = "
mod totals;
pub struct Cart;
pub fn open() { crate::tax::rate(); twice!(1); } // => rate twice";
    let linked = Linked::checked(&[
        ("app/Cargo.toml", "[package]\nname = 'app'\n[dependencies]\nrenamed = { package = 'shop-core' }"),
        ("app/src/main.rs", main),
        ("core/Cargo.toml", "[package]\nname = 'shop-core'"),
        ("core/src/cart.rs", cart),
        ("core/src/cart/totals.rs", "use super::*;\nimpl Cart { pub fn new() -> Self { open(); Self } } // => open"),
        ("core/src/checks/mod.rs", ""),
        ("core/src/lib.rs", lib),
        ("core/src/macros.rs", "#[macro_export] macro_rules! twice { ($e:expr) => { $crate::rate() } } // => rate"),
        ("core/src/other/place.rs", "pub fn rate() {}"),
    ]);
    assert_eq!(linked.outline("core/src/cart/totals.rs"), "Method Cart.new");
    assert_eq!(linked.entries(), ["app/src/main.rs", "core/src/lib.rs"]);
    assert!(linked.file("core/src/checks/mod.rs").is_test && !linked.file("core/src/cart.rs").is_test);
}

#[test]
fn receivers_come_from_types_patterns_and_traits() {
    let code = "
use std::{collections::HashMap, sync::{Arc, Mutex}};
type Outcome<T> = Result<T, String>;
trait Shape { fn area(&self); fn show(&self) { self.area() } } // => Shape.area
struct A { b: Option<Box<B>>, all: HashMap<u8, Vec<B>>, go: u8 }
struct B;
struct Wrap<T>(T);
enum E { One(A), Two { b: B } }
impl A {
    fn new() -> Outcome<Self> { Self::new() } // => A.new
    fn go(&self) {
        self.b.as_ref().unwrap().go(); // => B.go &A.b
        if let Some(b) = &self.b { b.go() } // => B.go
        for (_, list) in &self.all { list.iter().for_each(|b| b.go()) } // => B.go
    }
}
impl B { fn go(&self) {} fn rare(&self) {} }
impl Shape for B { fn area(&self) {} }
impl<T> Wrap<T> { fn inner(&self) -> &T { &self.0 } }
impl std::ops::Deref for E { type Target = B; }
fn go() {}
use crate::Generated;
fn generated(it: Generated) { it.go() } // => ?go
fn run<S: Shape, T>(s: S, t: T, d: &dyn Shape, m: Arc<Mutex<A>>, e: E, w: Wrap<B>) where T: Shape {
    let a = A::new()?; // => A.new
    a.clone().go(); // => A.go
    let a = a.b.unwrap();
    a.show(); a.area(); // => Shape.show B.area
    s.area(); // => Shape.area
    t.area(); // => Shape.area
    d.area(); // => Shape.area
    m.lock().unwrap().go(); // => A.go
    m.lock().go(); // => ?go
    w.inner().go(); // => Wrap.inner B.go
    e.rare(); // => B.rare
    match e {
        E::One(x) => x.go(), // => A.go &E.One
        E::Two { b } => b.go(), // => B.go
    }
    assert_eq!(vec![B][0].go(), format!(\"{}\", go())); // => B.go go
    unknown!().rare(); // => ~B.rare
    unknown!().go(); // => ?go
    \"text\".go();
    use self::E::*;
    if let One(x) = e { x.go() } // => A.go
    let Wrap(b) = w;
    b.go(); // => B.go
    { let go = || 1; go(); }
    go(); // => go
    Wrap(B); A { go: 1 }; // => Wrap A &A.go
}";
    assert_eq!(Linked::checked(&[("lib.rs", code)]).supertypes(), "B < Shape");
}

#[test]
fn definitions_have_their_kinds_attributes_and_comments() {
    let code = "const N: u8 = 1; // Not about S.
/// About S.
#[derive(Debug)]
pub struct S { n: u8 }
trait T { type Out; }
macro_rules! m { () => { fn made() {} } }
cfg_any! { fn inside() {} }
#[cfg(test)]
mod tests { fn helper() {} }
#[tokio::test]
async fn works() {}";
    let linked = Linked::checked(&[("lib.rs", code)]);
    let outline = "Variable N, Struct S, Property S.n, Trait T, Type T.Out, Macro m, Function inside, Module tests, \
        Function tests.helper, Function works";
    assert_eq!(linked.outline("lib.rs"), outline);
    let (file, definition) = (linked.file("lib.rs"), &linked.file("lib.rs").definitions.raw[1]);
    assert_eq!(&code[definition.doc_start as usize..definition.span.start as usize], "/// About S.\n");
    assert_eq!(Vec::from_iter(file.tests.iter().map(|it| &file.definitions[*it].name)), ["tests", "helper", "works"]);
}
