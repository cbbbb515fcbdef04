//! A real FalkorDB on a unix socket. `npm test` installs it, and names its two files in the environment.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

pub struct Database {
    server: Child,
    pub url: String,
}

impl Database {
    /// It loads a `dump.rdb` in `folder`.
    pub fn start(folder: &Path) -> Option<Self> {
        let (Ok(program), Ok(module)) = (std::env::var("FALLOW_TEST_REDIS"), std::env::var("FALLOW_TEST_FALKORDB"))
        else {
            assert!(std::env::var_os("CI").is_none(), "CI must have FalkorDB; `npm test` sets it up");
            // Unlike `eprintln!`, this is shown for a test that passes.
            let _ = writeln!(std::io::stderr(), "SKIPPED: this test needs FalkorDB, which `npm test -- rust` sets up");
            return None;
        };
        let mut command = Command::new(program);
        command.current_dir(folder).args(["--port", "0", "--unixsocket", "socket", "--save", ""]);
        // As in its Docker image.
        command.args(["--loadmodule", &module, "RESULTSET_SIZE", "10000"]);
        let url = format!("unix://{}/socket", folder.display());
        let mut database = Self { server: command.stdout(Stdio::piped()).spawn().unwrap(), url };
        let mut log = BufReader::new(database.server.stdout.take().unwrap()).lines().map_while(Result::ok);
        assert!(log.any(|line| line.contains("Ready to accept connections")), "FalkorDB did not start");
        std::thread::spawn(move || log.count());
        Some(database)
    }

    pub fn count(&self, label: &str) -> i64 {
        let client = falkordb::FalkorClientBuilder::new().with_connection_info(self.url.as_str().try_into().unwrap());
        let mut graph = client.build().unwrap().select_graph("acme");
        let cypher = format!("MATCH (n:{label}) RETURN count(n)");
        let row = graph.query(&cypher).execute().unwrap().data.next().unwrap();
        row.unwrap().try_get_at(0).unwrap()
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        self.server.kill().unwrap();
        self.server.wait().unwrap();
    }
}
