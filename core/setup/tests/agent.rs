//! `fallow agent` on a machine held in memory.

use std::io;

use fallow_host::{Error, ErrorCode, Host, MemoryHost, ProcessOutput, SlashPath};
use fallow_setup::agent::AgentAction::{Install, Status, Uninstall};
use fallow_setup::agent::AgentHarness::{Claude, Codex, Cursor, Vscode, Windsurf};
use fallow_setup::agent::{self, AgentAction, AgentChange, AgentEntryState, AgentHarness, AgentOutput, Options};

const OURS: &str = concat!("fallow-mcp ", env!("CARGO_PKG_VERSION"), "\n");
const NPX: &str = "npx --no-install --package fallow fallow-mcp";
const LOCAL: (&str, &str) = ("node_modules/fallow/npm/bin/fallow-mcp.js", "");
const CODEX: &str = ".codex/config.toml";

/// Has the programs that `answers` lists, each with what it prints for `--version`.
struct Computer {
    disk: MemoryHost,
    answers: Vec<(&'static str, &'static str)>,
}

impl Host for Computer {
    fallow_host::forward!(disk: read, list, kind, real_path, cwd, env, remove);

    fn run(&self, program: &str, args: &[&str], _: &SlashPath) -> io::Result<ProcessOutput> {
        let line = format!("{program} {}", args.join(" "));
        let found = self.answers.iter().find(|(command, _)| line == format!("{command} --version"));
        let (_, answer) = found.ok_or(io::ErrorKind::NotFound)?;
        Ok(ProcessOutput { success: true, stdout: answer.as_bytes().to_vec(), stderr: Vec::new() })
    }
    fn clock_ms(&self) -> f64 {
        0.0
    }
    fn write(&self, path: &SlashPath, bytes: &[u8]) -> io::Result<()> {
        if path.contains("read-only") {
            Err(io::ErrorKind::PermissionDenied.into())
        } else {
            self.disk.write(path, bytes)
        }
    }
}

/// A project with a local install that works.
fn computer(files: &[(&str, &str)]) -> Computer {
    let answers = vec![(NPX, OURS), ("node /project/node_modules/fallow/npm/bin/fallow-mcp.js", OURS)];
    Computer { disk: MemoryHost::new(&[files, &[LOCAL]].concat()).with_env("HOME", "/home/zoë"), answers }
}

impl Computer {
    fn with_env(self, name: &str, value: &str) -> Self {
        Self { disk: self.disk.with_env(name, value), ..self }
    }

    fn agent_with(&self, options: Options) -> Result<AgentOutput, Error> {
        agent::run(self, self.cwd(), options)
    }

    fn agent(&self, action: AgentAction, harnesses: &[AgentHarness]) -> Result<AgentOutput, Error> {
        self.agent_with(Options { action, harnesses, ..Options::default() })
    }

    fn text(&self, path: &str) -> Option<String> {
        self.read(&self.cwd().join(path), u64::MAX).ok().map(|bytes| String::from_utf8(bytes).unwrap())
    }
}

fn changes(output: &AgentOutput) -> Vec<(&str, AgentChange)> {
    output.configs.iter().map(|config| (config.path.as_str(), config.change)).collect()
}

#[test]
fn new_files_have_each_agents_shape_and_go_again() {
    let computer = computer(&[]);
    computer.agent(Install, &[Codex, Vscode]).unwrap();
    let args = r#"["--no-install", "--package", "fallow", "fallow-mcp"]"#;
    assert_eq!(computer.text(CODEX).unwrap(), format!("[mcp_servers.fallow]\ncommand = \"npx\"\nargs = {args}\n"));
    let entry = format!("      \"type\": \"stdio\",\n      \"command\": \"npx\",\n      \"args\": {args}\n");
    let file = format!("{{\n  \"servers\": {{\n    \"fallow\": {{\n{entry}    }}\n  }}\n}}\n");
    assert_eq!(computer.text(".vscode/mcp.json").unwrap(), file);
    computer.agent(Uninstall, &[]).unwrap();
    assert_eq!((computer.text(CODEX), computer.text(".vscode/mcp.json")), (None, None));
}

#[test]
fn install_settles_and_uninstall_gives_back_the_same_bytes() {
    let json = [
        "",
        "// nothing yet",
        "{}",
        "{ }",
        "{\n}",
        "{ // none\n}",
        r#"{"mcpServers":{}}"#,
        r#"{"a":1,"mcpServers":{"b":{"command":"é"}}}"#,
        "{\n  \"mcpServers\": {}\n}",
        "{\n  \"mcpServers\": {\n  }\n}",
        "{\n  \"mcpServers\": {\n    // later\n  },\n}",
        "{ \"a\": 1,\n  \"b\": 2 }",
        "{ /* a\n b */\n  \"a\": 1\n}",
        "// top\n{ // brace\n\t// above\n\t\"inputs\": [],\n}",
        "{\n    \"mcpServers\": {  \n\n        \"b\": {}, // b\n    }\n}",
    ];
    let toml = [
        "",
        "# only a comment",
        "model = 'o3' # why\n",
        "[mcp_servers]",
        "[mcp_servers.b]\ncommand = 'b'\n\n[tui]\n# end",
        "mcp_servers.b.command = 'b'",
        "mcp_servers = { b = { command = 'b' } }",
        "mcp_servers = {}",
    ];
    let cases = json.map(|text| (Claude, ".mcp.json", text)).into_iter().chain(toml.map(|text| (Codex, CODEX, text)));
    for (harness, path, text) in cases {
        for text in [text.to_owned(), format!("{text}\n"), format!("\u{feff}{text}\n").replace('\n', "\r\n")] {
            let computer = computer(&[(path, &text)]);
            let first = computer.agent(Install, &[harness]).unwrap();
            assert_eq!(first.configs[0].command.join(" "), NPX, "{text:?}");
            let installed = computer.text(path).unwrap();
            assert!(!text.contains('\r') || !installed.replace("\r\n", "").contains('\n'), "{installed:?}");
            assert_eq!(computer.agent(Install, &[harness]).unwrap().diff, "", "{text:?}");
            computer.agent(Uninstall, &[harness]).unwrap();
            assert_eq!(computer.text(path), Some(text), "{installed:?}");
        }
    }
}

#[test]
fn an_update_keeps_the_users_arguments_and_environment() {
    let json = r#"{"mcpServers": {"fallow": {"command": "npx", "args": ["-y", "fallow-mcp", "--tools", "core"], "env": {"A": "1"}}}}"#;
    let toml = "[mcp_servers.fallow]\ncommand = \"fallow-mcp\" # mine\nargs = [\"--tools\", \"core\"]\nenv.A = \"1\"\n";
    let computer = computer(&[(".mcp.json", json), (CODEX, toml)]);
    assert_eq!(computer.agent(Status, &[Claude]).unwrap().configs[0].state, AgentEntryState::Stale);
    computer.agent(Install, &[]).unwrap();
    let launcher = r#""--no-install", "--package", "fallow""#;
    assert_eq!(computer.text(".mcp.json").unwrap(), json.replace(r#""-y""#, launcher));
    let toml = toml.replace("\"fallow-mcp\"", "\"npx\"").replace("= [", &format!("= [{launcher}, \"fallow-mcp\", "));
    assert_eq!(computer.text(CODEX).unwrap(), toml);
}

#[test]
fn an_entry_written_by_hand_goes_without_its_neighbours() {
    let json = "{\"mcpServers\": {\n  \"a\": {}, // a\n  \"fallow\": {\"command\": \"fallow-mcp\"}\n}}";
    let toml =
        "a = 1\n\n[mcp_servers.fallow]\ncommand = 'fallow-mcp'\n\n# b\n[b]\n\n[mcp_servers.fallow.env]\nA = '1'\n";
    let computer = computer(&[(".mcp.json", json), (CODEX, toml)]);
    computer.agent(Uninstall, &[]).unwrap();
    assert_eq!(computer.text(".mcp.json").unwrap(), "{\"mcpServers\": {\n  \"a\": {} // a\n}}");
    assert_eq!(computer.text(CODEX).unwrap(), "a = 1\n\n# b\n[b]\n");
}

#[test]
fn a_foreign_entry_needs_force() {
    let computer = computer(&[(".mcp.json", r#"{"mcpServers": {"fallow": {"command": "./wrapper.sh"}}}"#)]);
    for action in [Install, Uninstall] {
        assert_eq!(changes(&computer.agent(action, &[Claude]).unwrap()), [(".mcp.json", AgentChange::Skipped)]);
    }
    let forced = computer.agent_with(Options { action: Install, force: true, ..Options::default() }).unwrap();
    assert_eq!(forced.configs[0].command.join(" "), NPX);
}

#[test]
fn the_home_folder_changes_only_on_request() {
    const WINDSURF: &str = "~/.codeium/windsurf/mcp_config.json";
    assert_eq!(computer(&[]).agent(Install, &[]).unwrap_err().code, ErrorCode::InvalidParameters);
    let computer =
        computer(&[("/home/zoë/.codeium/windsurf/id", ""), ("/home/zoë/.cursor/id", "")]).with_env("CLAUDECODE", "1");
    let added = |path| (path, AgentChange::Added);
    let detected = [added(".mcp.json"), added(".cursor/mcp.json"), (WINDSURF, AgentChange::Skipped)];
    assert_eq!(changes(&computer.agent(Install, &[]).unwrap()), detected);
    assert_eq!(changes(&computer.agent(Install, &[Windsurf]).unwrap()), [added(WINDSURF)]);
    assert_eq!(changes(&computer.agent(Uninstall, &[]).unwrap())[4], (WINDSURF, AgentChange::Skipped));
    let user = Options { action: Install, harnesses: &[Claude, Vscode], user: true, ..Options::default() };
    let expected = [added("~/.claude.json"), added("~/.config/Code/User/mcp.json")];
    assert_eq!(changes(&computer.agent_with(user).unwrap()), expected);
    assert_eq!(
        computer.with_env("HOME", "/project").agent(Install, &[Cursor]).unwrap_err().code,
        ErrorCode::InvalidRoot
    );
}

#[test]
fn the_launcher_is_the_first_that_answers_as_this_server() {
    let launcher = |files: &[(&str, &str)], env: (&str, &str), answers: &[(&'static str, &'static str)]| {
        let computer = Computer { disk: MemoryHost::new(files).with_env(env.0, env.1), answers: answers.to_vec() };
        let output = computer.agent(Install, &[Cursor]);
        assert_eq!(output.is_ok(), computer.text(".cursor/mcp.json").is_some());
        output.map(|output| output.configs[0].command.join(" ")).map_err(|error| error.code)
    };
    let path = ("PATH", "/tools/node_modules/.bin:/usr/bin");
    for (files, command) in [
        ([("/pnpm-lock.yaml", ""), LOCAL], "pnpm --config.verify-deps-before-run=false exec fallow-mcp"),
        ([("yarn.lock", ""), LOCAL], "yarn --silent run fallow-mcp"),
        ([("/yarn.lock", ""), ("/.pnp.cjs", "")], "yarn run --top-level fallow-mcp"),
        ([("bun.lock", ""), LOCAL], "bun run --silent --no-install fallow-mcp"),
        ([("bun.lock", ""), ("/node_modules/fallow/package.json", "")], NPX),
    ] {
        assert_eq!(launcher(&files, path, &[(command, OURS), (NPX, OURS)]).unwrap(), command);
    }
    let on_windows = "cmd /c npx --no-install --package fallow fallow-mcp";
    assert_eq!(launcher(&[LOCAL], ("OS", "Windows_NT"), &[(on_windows, OURS)]).unwrap(), on_windows);
    let (global, lent) = ("/usr/bin/fallow-mcp", "/tools/node_modules/.bin/fallow-mcp");
    assert_eq!(launcher(&[(global, "")], path, &[(global, OURS)]).unwrap(), "fallow-mcp");
    assert_eq!(launcher(&[(lent, "")], path, &[(lent, OURS), (NPX, OURS)]), Err(ErrorCode::NoLauncher));
    assert_eq!(launcher(&[LOCAL], path, &[(NPX, "fallow-mcp 3.54.0\n")]), Err(ErrorCode::NoLauncher));
}

#[test]
fn a_failure_or_a_dry_run_leaves_every_file_alone() {
    for (path, text) in [
        (".cursor/mcp.json", "{\n\"a\": }"),
        (".cursor/mcp.json", "{\n\"mcpServers\": []}"),
        (".cursor/mcp.json", "{\"mcpServers\": {},\n\"mcpServers\": {}}"),
        (CODEX, "a = 1\n[b"),
        (CODEX, "a = 1\nmcp_servers = 2"),
    ] {
        let computer = computer(&[(path, text), ("CLAUDE.md", "")]);
        let error = computer.agent(Install, &[]).unwrap_err();
        assert!(error.message.starts_with(&format!("cannot use {path}:2: ")), "{error}");
        assert_eq!(computer.text(".mcp.json"), None);
        let status = computer.agent(Status, &[]).unwrap();
        assert!(status.configs.iter().any(|config| config.state == AgentEntryState::Unreadable));
    }
    let computer = computer(&[]).with_env("HOME", "/read-only");
    assert_eq!(computer.agent(Install, &[Claude, Windsurf]).unwrap_err().code, ErrorCode::WriteFailed);
    let dry_run = Options { action: Install, harnesses: &[Claude], dry_run: true, ..Options::default() };
    assert!(computer.agent_with(dry_run).unwrap().diff.starts_with("--- /dev/null\n+++ b/.mcp.json\n"));
    assert_eq!(computer.text(".mcp.json"), None);
}
