use std::net::{TcpListener, TcpStream, UdpSocket};

use fallow_examples::ExampleStatus::TimedOut;
use fallow_examples::is_recorded;
use fallow_host::Host;

use crate::Checkout;

#[test]
fn an_example_sees_a_copy_and_a_bare_environment() {
    let checkout = Checkout::new(&[("data.txt", "kept")]);
    let code =
        "const fs = require('fs'); console.log(fs.readFileSync('data.txt', 'utf8')); fs.writeFileSync('data.txt', '');
        console.log(process.cwd(), process.env.HOME, process.env.CARGO_MANIFEST_DIR);
        console.log([...process.cwd()].join('|'))";
    let printed = checkout.prints(&[("js", code)]);
    let (seen, copy) = printed.rsplit_once('\n').unwrap();
    assert_eq!(seen, "kept\n. <scratch>/home undefined");
    assert!(!std::path::Path::new(&copy.replace('|', "")).parent().unwrap().exists());
    assert_eq!(checkout.read_text(&checkout.cwd().join("data.txt"), 99).unwrap(), "kept");
}

#[test]
fn time_and_output_are_bounded() {
    let checkout = Checkout::new(&[]);
    let run = checkout.run_with(&[("js", "for (;;);")], 300, false);
    assert_eq!((run.status, run.exit_code, is_recorded(&checkout, &run.id)), (TimedOut, None, false));
    let printed = checkout.prints(&[("py", "print('start' + '😀' * 1_000_000 + 'end')")]);
    assert!(printed.len() < 40_000 && printed.starts_with("start") && printed.ends_with("end"));
}

#[cfg(unix)]
#[test]
fn no_process_outlives_the_example() {
    let server = "const s = require('net').createServer().listen(0, '127.0.0.1', () => console.log(s.address().port))";
    let code = format!(
        "require('child_process').spawn(process.execPath, ['-e', {server:?}], {{ stdio: ['ignore', 'pipe', 'inherit'] }})
            .stdout.on('data', (port) => process.stdout.write(port, () => process.exit()))"
    );
    let port = Checkout::new(&[]).prints(&[("js", &code)]);
    assert!(TcpStream::connect(format!("127.0.0.1:{port}")).is_err());
}

#[test]
fn an_identical_run_comes_from_the_record() {
    let checkout = Checkout::new(&[("a.js", "")]);
    let blocks = [("js", "console.log(Math.random())")];
    let first = checkout.example(&blocks);
    checkout.put(".fallow-docs/verdicts/new.json", "{}");
    let second = checkout.example(&blocks);
    assert_eq!((first.is_recorded, second.is_recorded, &second.stdout), (false, true, &first.stdout));
    assert!(is_recorded(&checkout, &first.id) && !is_recorded(&checkout, &format!("../runs/{}", first.id)));

    let fresh = checkout.run_with(&blocks, 120_000, true);
    assert!(fresh.id == first.id && fresh.stdout != first.stdout);
    assert_ne!(checkout.showing("a.js", ";").example(&blocks).id, first.id);
    checkout.put("node_modules/new/index.js", "");
    assert!(!checkout.example(&blocks).is_recorded);
}

#[test]
fn the_guard_refuses_a_server_that_the_example_did_not_start() {
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let (port, udp_port) = (tcp.local_addr().unwrap().port(), udp.local_addr().unwrap().port());
    let checkout = Checkout::new(&[]);
    let own_resolver = "import { Resolver } from 'dns/promises'; const r = new Resolver({ timeout: 100, tries: 1 });";
    for (language, code) in [
        ("js", format!("await fetch('http://127.0.0.1:{port}')")),
        ("js", format!("require('net').connect({port}, '127.0.0.1').write('x')")),
        ("js", format!("require('https').get('https://127.0.0.1:{port}')")),
        ("js", format!("require('child_process').execFileSync('node', ['-e', 'net.connect({port}, `127.0.0.1`)'])")),
        ("js", format!("require('dgram').createSocket('udp4').send('x', {udp_port}, '127.0.0.1')")),
        ("js", format!("{own_resolver} r.setServers(['127.0.0.1:{udp_port}']); await r.resolve4('a.test')")),
        ("py", format!("import urllib.request; urllib.request.urlopen('http://127.0.0.1:{port}')")),
        ("py", format!("import asyncio; await asyncio.open_connection('127.0.0.1', {port})")),
        ("py", format!("from socket import *; socket(type=SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp_port}))")),
    ] {
        assert!(checkout.obstacle(language, &code).starts_with("it needs the network"), "{code}");
    }
    tcp.set_nonblocking(true).and(udp.set_nonblocking(true)).unwrap();
    assert!(tcp.accept().is_err() && udp.recv(&mut [0; 512]).is_err());
}

#[test]
fn an_example_can_call_its_own_server() {
    let node = "const server = require('http').createServer((_, response) => response.end('own'));
        await new Promise((done) => server.listen(0, '127.0.0.1', done));
        console.log(await (await fetch(`http://127.0.0.1:${server.address().port}`)).text()); process.exit()";
    let python = "import socket\nserver = socket.create_server(('127.0.0.1', 0))\n\
        socket.create_connection(server.getsockname()).send(b'own')\nprint(server.accept()[0].recv(3).decode())";
    let checkout = Checkout::new(&[]);
    assert_eq!([checkout.prints(&[("js", node)]), checkout.prints(&[("py", python)])], ["own", "own"]);
}
