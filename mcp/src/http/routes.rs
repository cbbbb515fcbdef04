//! One request from its headers to its line in the log.

use std::convert::Infallible;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use fallow_api::served::{Door, Log};
use fallow_api::{VERSION, error_json, to_json};
use fallow_host::{Error, ErrorCode};
use fallow_uploads::Selection;
use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Incoming};
use hyper::header::{ALLOW, CACHE_CONTROL, CONTENT_TYPE, HeaderName, RETRY_AFTER, WWW_AUTHENTICATE};
use hyper::{Method, Request, StatusCode};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::sync::Semaphore;

use super::gate::{Gate, Rates};
use super::tools::Tools;

pub(super) const MCP: &str = "/api/mcp";
const HEALTH: &str = "/api/health";
const COVERAGE: &str = "/api/coverage";
const CHECKS: &str = "/api/checks";
/// Each with its methods.
const ROUTES: [(&str, &str); 4] = [(MCP, "POST"), (HEALTH, "GET, HEAD"), (COVERAGE, "GET, POST"), (CHECKS, "GET")];
const BODY_TIME: Duration = Duration::from_secs(60);

type Response = hyper::Response<BoxBody<Bytes, Infallible>>;

pub(super) struct Routes {
    pub door: Arc<Door>,
    pub tools: Tools,
    pub tool_names: Vec<&'static str>,
    pub gate: Gate,
    pub rates: Rates,
    pub open_requests: Semaphore,
    pub most_body_bytes: usize,
    pub log: Log,
}

/// An answer that no route gave.
struct Refusal {
    status: StatusCode,
    error: Error,
    header: Option<(HeaderName, String)>,
}

#[derive(Deserialize)]
struct CheckQuery {
    id: String,
    #[serde(default)]
    repo: String,
}

impl Routes {
    /// The log has only words of our own, so neither a secret nor a forged line can get into it.
    pub async fn answer(&self, client: IpAddr, request: Request<Incoming>) -> Response {
        let (started, mut tool) = (Instant::now(), None);
        let route = ROUTES.into_iter().find(|(path, _)| *path == request.uri().path());
        let method = ["GET", "HEAD", "POST", "DELETE"].into_iter().find(|it| request.method() == it).unwrap_or("-");
        let mut response = self.dispatch(client, route, request, &mut tool).await.unwrap_or_else(Refusal::response);
        response.headers_mut().insert(CACHE_CONTROL, hyper::header::HeaderValue::from_static("no-store"));
        let (path, status, ms) =
            (route.map_or("-", |it| it.0), response.status().as_u16(), started.elapsed().as_millis());
        let tool = tool.map(|name| format!(" {name}")).unwrap_or_default();
        (self.log)(&format!("{client} {method} {path}{tool} {status} {ms} ms"));
        response
    }

    async fn dispatch(
        &self,
        client: IpAddr,
        route: Option<(&str, &str)>,
        request: Request<Incoming>,
        tool: &mut Option<&'static str>,
    ) -> Result<Response, Refusal> {
        let path = self.admit(client, route, &request)?;
        if path == HEALTH {
            return Ok(self.health().await);
        }
        let _open = self.open_requests.try_acquire().map_err(|_| {
            Refusal::new(StatusCode::TOO_MANY_REQUESTS, "too many requests are open", "Try again in a moment.")
                .with(RETRY_AFTER, "1")
        })?;
        let (head, body) = request.into_parts();
        let (body, query) = (self.read(body).await?, head.uri.query().unwrap_or_default());
        match path {
            MCP => {
                *tool = self.tool_in(&body);
                Ok(self.tools.handle(Request::from_parts(head, Full::new(body))).await)
            }
            COVERAGE if head.method == Method::POST => Ok(ok(self.ask(move |door| door.add_upload(&body)).await?)),
            COVERAGE => {
                let selection: Selection = parse_query(query)?;
                Ok(ok(self.ask(move |door| door.totals(&selection)).await?))
            }
            _ => {
                let CheckQuery { id, repo } = parse_query(query)?;
                let help = "Give the `id` that check_pull_request named, and on a hosted server its `repo`.";
                let check = self.ask(move |door| door.stored_check(&repo, &id)).await?;
                check.map(ok).ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, "there is no such check", help))
            }
        }
    }

    /// Gives the path. The rate comes before the token, so that guessing one is slow.
    fn admit<'r>(
        &self,
        client: IpAddr,
        route: Option<(&'r str, &str)>,
        request: &Request<Incoming>,
    ) -> Result<&'r str, Refusal> {
        if !self.gate.is_own(request.headers()) {
            let help = "Whoever runs the server can add a name with --allow-host.";
            return Err(Refusal::new(StatusCode::FORBIDDEN, "the Host or Origin is not this server's", help));
        }
        self.rates.spend(client, Instant::now()).map_err(|wait| {
            let seconds = wait.as_secs() + 1;
            Refusal::new(StatusCode::TOO_MANY_REQUESTS, "too many requests", &format!("Try again in {seconds} s."))
                .with(RETRY_AFTER, seconds)
        })?;
        if route.is_none_or(|(path, _)| path != HEALTH) && !self.gate.is_authorized(request.headers()) {
            let help = "Send the server's FALLOW_SERVE_TOKEN as `Authorization: Bearer TOKEN`.";
            return Err(Refusal::new(StatusCode::UNAUTHORIZED, "the token is missing or wrong", help)
                .with(WWW_AUTHENTICATE, "Bearer"));
        }
        let (path, methods) = route.ok_or_else(|| {
            let help = format!("The routes are {}.", ROUTES.map(|(path, _)| path).join(", "));
            Refusal::new(StatusCode::NOT_FOUND, "there is no such route", &help)
        })?;
        if !methods.split(", ").any(|it| request.method() == it) {
            let message = format!("{path} does not take this method");
            return Err(
                Refusal::new(StatusCode::METHOD_NOT_ALLOWED, &message, &format!("Use {methods}.")).with(ALLOW, methods)
            );
        }
        Ok(path)
    }

    async fn read(&self, mut body: Incoming) -> Result<Bytes, Refusal> {
        let is_declared_large = body.size_hint().lower() > self.most_body_bytes as u64;
        if !is_declared_large {
            match tokio::time::timeout(BODY_TIME, Limited::new(&mut body, self.most_body_bytes).collect()).await {
                Ok(Ok(whole)) => return Ok(whole.to_bytes()),
                Ok(Err(cause)) if cause.is::<LengthLimitError>() => {}
                _ => {
                    return Err(Refusal::new(
                        StatusCode::REQUEST_TIMEOUT,
                        "the body did not arrive whole",
                        "Try again.",
                    ));
                }
            }
        }
        // A client that is cut off while it sends never reads the answer.
        tokio::spawn(tokio::time::timeout(
            BODY_TIME / 10,
            async move { while let Some(Ok(_)) = body.frame().await {} },
        ));
        let message = format!("the body is larger than {} MB", self.most_body_bytes >> 20);
        let help = "Send less at a time. Whoever runs the server can raise --max-body-size.";
        Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, &message, help))
    }

    fn tool_in(&self, body: &[u8]) -> Option<&'static str> {
        #[derive(Deserialize)]
        struct Message<'m> {
            #[serde(borrow)]
            params: Named<'m>,
        }
        #[derive(Deserialize)]
        struct Named<'m> {
            name: &'m str,
        }
        let Message { params } = serde_json::from_slice(body).ok()?;
        self.tool_names.iter().copied().find(|name| *name == params.name)
    }

    /// It needs no token, so only the log says what is wrong.
    async fn health(&self) -> Response {
        match self.ask(Door::check).await {
            Ok(()) => ok(json!({ "status": "ok", "version": VERSION })),
            Err(Refusal { status, error, .. }) => {
                (self.log)(&error.message);
                response(status, json!({ "status": "store unavailable", "version": VERSION }).to_string())
            }
        }
    }

    async fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Door) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Refusal> {
        let door = self.door.clone();
        let crashed = |_| Err(Error::new(ErrorCode::Internal, "the request crashed"));
        tokio::task::spawn_blocking(move || work(&door)).await.unwrap_or_else(crashed).map_err(|error| {
            let status = match error.code {
                ErrorCode::StoreUnavailable => StatusCode::SERVICE_UNAVAILABLE,
                ErrorCode::Internal => StatusCode::INTERNAL_SERVER_ERROR,
                _ => StatusCode::BAD_REQUEST,
            };
            Refusal { status, error, header: None }
        })
    }
}

fn parse_query<T: DeserializeOwned>(query: &str) -> Result<T, Refusal> {
    serde_urlencoded::from_str(query).map_err(|cause| {
        Refusal::new(StatusCode::BAD_REQUEST, &format!("the query is wrong: {cause}"), "docs/serve.md has the routes.")
    })
}

fn ok(value: impl Serialize) -> Response {
    response(StatusCode::OK, to_json(&value, false).expect("plain data is valid JSON"))
}

fn response(status: StatusCode, json: String) -> Response {
    let builder = hyper::Response::builder().status(status).header(CONTENT_TYPE, "application/json");
    builder.body(Full::new(json.into()).boxed()).expect("its parts are valid")
}

impl Refusal {
    fn new(status: StatusCode, message: &str, help: &str) -> Self {
        Self { status, error: Error::new(ErrorCode::RequestRefused, message).with_help(help), header: None }
    }

    fn with(self, name: HeaderName, value: impl ToString) -> Self {
        Self { header: Some((name, value.to_string())), ..self }
    }

    fn response(self) -> Response {
        let mut response = response(self.status, error_json(&self.error));
        response.headers_mut().extend(self.header.and_then(|(name, value)| Some((name, value.parse().ok()?))));
        response
    }
}
