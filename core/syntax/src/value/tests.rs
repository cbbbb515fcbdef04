use fallow_host::SlashPath;

use super::evaluate_module;

fn texts(code: &str, path: &str) -> Vec<String> {
    let exports = evaluate_module(code, &SlashPath::new("config.js"), &|_| None).unwrap();
    exports.texts(&format!("default.{path}")).into_iter().map(str::to_owned).collect()
}

#[test]
fn later_changes_add_to_a_value_even_when_they_read_it() {
    let code = "let c = { a: ['x'] }; c.a.push('y'); if (ci) c.b.d = 'z'; c.e = [...c.a]; export default c;";
    assert_eq!(texts(code, "a"), ["x", "y"]);
    assert_eq!(texts(code, "b.d"), ["z"]);
    assert_eq!(texts(code, "e"), ["x"]);
}

#[test]
fn calls_are_found_by_name_or_package_also_in_a_chain() {
    let code = "import a from '@s/one/vite'; const b = require('two');
        export default [a({ dir: 'x' }), b.make({ dir: 'y' }), rule('p').use('q', 'r').end()];";
    assert_eq!(texts(code, "(@s/one).dir"), ["x"]);
    assert_eq!(texts(code, "(two).dir"), ["y"]);
    assert_eq!(texts(code, "(use).[1]"), ["r"]);
    assert_eq!(texts(code, "(rule).[*]"), ["p"]);
}

#[test]
fn endless_and_enormous_values_are_cut_short() {
    let doubling: String = (1..60).map(|n| format!("const l{n} = l{0}.map((x) => [x, ...l{0}]);", n - 1)).collect();
    let code = format!("const l0 = ['a', 'b']; {doubling} const f = () => f(); export default {{ a: 'x', f, l59 }};");
    assert_eq!(texts(&code, "a"), ["x"]);
}
