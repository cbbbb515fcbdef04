//! The server from its socket to its last answer.

use std::convert::Infallible;
use std::io::{self, Write};
use std::net::{SocketAddr, ToSocketAddrs};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use fallow_api::Context;
use fallow_api::served::{Door, DoorSettings, Log};
use fallow_host::{Error, ErrorCode, Host, words};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use tokio::net::TcpListener;
use tokio::sync::{Semaphore, mpsc};

use super::gate::{Gate, Rates};
use super::routes::{MCP, Routes};
use super::{ServeRequest, tools};
use crate::settings;

const TOKEN: &str = "FALLOW_SERVE_TOKEN";
/// Also how long a connection may be idle. A proxy or client that keeps its own for a minute closes first.
const HEADER_TIME: Duration = Duration::from_secs(75);
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// Serves until a signal comes, and gives the number of requests.
pub(super) fn run(context: &Context, request: &ServeRequest) -> Result<usize, Error> {
    let (host, log) = (&context.host, log_of(context.host.clone()));
    let address = address_of(request)?;
    let (gate, time_limit) = (gate_of(&**host, request, address)?, settings::time_limit(&**host).map_err(failure)?);
    let socket = std::net::TcpListener::bind(address).map_err(|cause| {
        failure(format!("cannot listen on {address}: {cause}")).with_help("Choose another --port or --host.")
    })?;
    let settings = DoorSettings {
        root: (!request.hosted).then(|| context.root.as_deref().unwrap_or(".")),
        org: request.org.as_deref(),
        git_hosts: &request.git_host,
        most_repo_bytes: u64::from(request.max_repo_size) << 20,
        most_fetch_secs: request.fetch_timeout,
    };
    let door = Arc::new(Door::open(host.clone(), &settings, log.clone())?);
    let most_body_bytes = usize::from(request.max_body_size) << 20;
    let (tools, tool_names) = tools::service(host, &door, time_limit, most_body_bytes);
    let (rates, open_requests) =
        (Rates::per_minute(request.rate_limit), Semaphore::new(request.max_concurrency.into()));
    let routes = Routes { door, tools, tool_names, gate, rates, open_requests, most_body_bytes, log };

    let (signal, signals) = mpsc::unbounded_channel();
    ctrlc::set_handler(move || signal.send(()).unwrap_or_default()).map_err(failure)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failure)?;
    let requests = runtime.block_on(serve(socket, Arc::new(routes), signals, time_limit));
    // Dropping the runtime would wait for calls that ran out of time.
    runtime.shutdown_background();
    requests.map_err(failure)
}

async fn serve(
    socket: std::net::TcpListener,
    routes: Arc<Routes>,
    mut signals: mpsc::UnboundedReceiver<()>,
    time_limit: Duration,
) -> io::Result<usize> {
    socket.set_nonblocking(true)?;
    let (listener, open, requests) =
        (TcpListener::from_std(socket)?, GracefulShutdown::new(), Arc::new(AtomicUsize::new(0)));
    (routes.log)(&format!("listening on http://{}{MCP}", listener.local_addr()?));
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            _ = signals.recv() => break,
        };
        let Ok((stream, client)) = accepted else {
            // Out of file descriptors, most likely; those in use come back.
            tokio::time::sleep(ACCEPT_PAUSE).await;
            continue;
        };
        // It only spares a delay.
        let _ = stream.set_nodelay(true);
        let (routes, requests) = (routes.clone(), requests.clone());
        let service = service_fn(move |request| {
            let routes = routes.clone();
            requests.fetch_add(1, Ordering::Relaxed);
            async move { Ok::<_, Infallible>(routes.answer(client.ip().to_canonical(), request).await) }
        });
        let mut builder = http1::Builder::new();
        builder.timer(TokioTimer::new()).header_read_timeout(HEADER_TIME);
        tokio::spawn(open.watch(builder.serve_connection(TokioIo::new(stream), service)));
    }
    drop(listener);
    (routes.log)("stopping once the open requests are answered; a second signal stops at once");
    tokio::select! {
        () = open.shutdown() => {}
        () = tokio::time::sleep(time_limit) => {}
        _ = signals.recv() => {}
    }
    Ok(requests.load(Ordering::Relaxed))
}

fn address_of(ServeRequest { host, port, .. }: &ServeRequest) -> Result<SocketAddr, Error> {
    let found = (host.trim_matches(['[', ']']), *port).to_socket_addrs().ok().and_then(|mut all| all.next());
    found.ok_or_else(|| {
        failure(format!("--host is '{}', which is no address", host.escape_debug()))
            .with_help("Give one of this machine, such as 127.0.0.1, or 0.0.0.0 for all.")
    })
}

fn gate_of(host: &dyn Host, request: &ServeRequest, address: SocketAddr) -> Result<Gate, Error> {
    let token = host.env(TOKEN).map(|it| it.trim().to_owned()).filter(|it| !it.is_empty());
    let takes_addresses = !address.ip().is_loopback();
    if token.is_none() && (takes_addresses || !request.allow_host.is_empty()) {
        return Err(failure("a server that other machines can reach needs a bearer token")
            .with_help(format!("Set {TOKEN} to a long random text, such as `openssl rand -hex 32` gives.")));
    }
    if token.as_ref().is_some_and(|it| !it.bytes().all(|byte| byte.is_ascii_graphic())) {
        return Err(failure(format!("{TOKEN} cannot be sent in a header")).with_help("Use only ASCII, without spaces."));
    }
    let name = |written: &String| written.parse::<hyper::Uri>().ok().and_then(|it| it.host().map(str::to_owned));
    let names = request.allow_host.iter().chain([&request.host]).map(|it| name(it).unwrap_or_else(|| it.clone()));
    Ok(Gate { names: names.collect(), takes_addresses, token })
}

fn log_of(host: Arc<dyn Host>) -> Log {
    Arc::new(move |text| {
        let now = jiff::Timestamp::from_second(host.unix_time().cast_signed()).unwrap_or_default();
        // A log that nobody reads is no reason to stop serving.
        let _ = io::stderr().write_all(format!("{now} {}\n", words::escape(text)).as_bytes());
    })
}

fn failure(cause: impl ToString) -> Error {
    Error::new(ErrorCode::ServeFailed, cause.to_string())
}
