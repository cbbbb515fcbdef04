//! The coverage route on a loopback port, with faults to order.

use std::collections::{BTreeMap, VecDeque};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};

use fallow_uploads::{Totals, Upload};
use serde_json::json;

pub struct Server {
    pub url: String,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
pub struct State {
    pub uploads: BTreeMap<String, Upload>,
    /// The head of each.
    pub requests: Vec<String>,
    /// Sent in place of the next answers, once the request has had its effect. An empty one hangs up.
    pub faults: VecDeque<String>,
}

impl Server {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { url: format!("http://{}", listener.local_addr().unwrap()), state: Arc::default() };
        let state = server.state.clone();
        std::thread::spawn(move || listener.incoming().for_each(|it| state.lock().unwrap().serve(&it.unwrap())));
        server
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }
}

/// `status` may go on with headers.
pub fn answer(status: &str, body: &str) -> String {
    format!("HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}", body.len())
}

impl State {
    fn serve(&mut self, mut stream: &TcpStream) {
        let mut reader = BufReader::new(stream);
        let head = Vec::from_iter(reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()));
        let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        let mut body = vec![0; length.unwrap_or(0)];
        reader.read_exact(&mut body).unwrap();
        let reply = if body.is_empty() {
            let mut totals = Totals::default();
            self.uploads.values().for_each(|upload| totals.add(upload));
            json!(totals)
        } else {
            let upload = Upload::parse(&body).unwrap();
            json!({ "id": upload.id, "is_new": self.uploads.insert(upload.id.clone(), upload.clone()).is_none() })
        };
        self.requests.push(head.join("\n"));
        let reply = self.faults.pop_front().unwrap_or_else(|| answer("200 OK", &reply.to_string()));
        stream.write_all(reply.as_bytes()).unwrap();
    }
}
