use fallow_examples::ExampleStatus::Failed;
use fallow_host::Host;

use crate::Checkout;

fn package() -> Checkout {
    Checkout::new(&[
        ("pyproject.toml", ""),
        (".gitignore", "_version.py"),
        ("src/lib/__init__.py", "from ._version import version\ndef greet(name): return f'hi {name}'"),
        ("src/lib/_version.py", "version = 3"),
    ])
}

#[test]
fn only_the_blocks_whose_names_it_uses_run_first() {
    let blocks = [
        ("py", "from lib import *\nprint('first')"),
        ("py", "unrelated = 1 / 0"),
        ("py", "not code at all"),
        ("py", ">>> def text():\n...     return greet('é')\n>>> print('second')\nsecond"),
        ("py", "import asyncio\nawait asyncio.sleep(0)\nprint(text(), version, lib.version)"),
    ];
    assert_eq!(package().prints(&blocks), "first\nsecond\nhi é 3 3");
}

#[test]
fn the_virtual_environment_gives_dependencies_and_the_session_gives_the_source() {
    let checkout = package();
    let root = checkout.cwd();
    assert!(checkout.run("python3", &["-m", "venv", "--without-pip", ".venv"], &root).unwrap().success);
    let site = checkout.prints(&[("py", "import sysconfig; print(sysconfig.get_path('purelib'))")]);
    assert!(site.starts_with(".venv"), "{site}");
    let code = "import dep, lib, tool; print(dep.name, lib.greet('you'), tool.name)";
    assert!(checkout.obstacle("py", code).starts_with("'dep' is not installed"));

    checkout.put(&format!("{site}/dep.py"), "name = 'dep'");
    checkout.put(&format!("{site}/editable.pth"), "../../../../tools");
    checkout.put("tools/tool.py", "name = 'old'");
    assert_eq!(checkout.showing("tools/tool.py", "name = 'new'").prints(&[("py", code)]), "dep hi you new");
}

#[test]
fn a_failure_names_its_line() {
    let run = package().example(&[("py", "\nimport lib.gone")]);
    assert_eq!((run.status, run.exit_code), (Failed, Some(1)));
    assert!(
        run.stderr.starts_with("Traceback (most recent call last):\n  File \"docs/guide.md.1.py\", line 2"),
        "{run:#?}"
    );
}
