//! Who gets in: the Host, the Origin, the token and the rate.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use hyper::HeaderMap;
use hyper::header::{AUTHORIZATION, HOST, ORIGIN};
use hyper::http::uri::{Authority, Uri};
use subtle::ConstantTimeEq;

const MINUTE: Duration = Duration::from_secs(60);

pub(super) struct Gate {
    /// Beside `localhost` and loopback addresses.
    pub names: Vec<String>,
    /// Whether any IP address may stand in Host. A page can have a name rebound, but no address.
    pub takes_addresses: bool,
    pub token: Option<String>,
}

impl Gate {
    /// False for a request that a web page of another site may have caused.
    pub fn is_own(&self, headers: &HeaderMap) -> bool {
        let is_ours = |place: &Authority| {
            let name = place.host().trim_matches(['[', ']']);
            let is_named =
                name.eq_ignore_ascii_case("localhost") || self.names.iter().any(|it| it.eq_ignore_ascii_case(name));
            !place.as_str().contains('@') && (is_named || name.parse::<IpAddr>().is_ok_and(|it| it.is_loopback()))
        };
        let is_address = |place: &Authority| place.host().trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
        let host = headers.get(HOST).and_then(|it| Authority::try_from(it.as_bytes()).ok());
        let Some(host) = host.filter(|it| is_ours(it) || (self.takes_addresses && is_address(it))) else {
            return false;
        };
        headers.get_all(ORIGIN).iter().all(|origin| {
            let origin = Uri::try_from(origin.as_bytes()).ok().filter(|it| it.scheme().is_some());
            let place = origin.as_ref().and_then(Uri::authority);
            place.is_some_and(|it| *it == host || (is_ours(it) && it.port_u16() == host.port_u16()))
        })
    }

    pub fn is_authorized(&self, headers: &HeaderMap) -> bool {
        let sent = headers.get(AUTHORIZATION).and_then(|it| it.to_str().ok()?.split_once(' '));
        let sent =
            sent.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map_or("", |(_, token)| token.trim());
        self.token.as_ref().is_none_or(|token| token.as_bytes().ct_eq(sent.as_bytes()).into())
    }
}

/// Lets an address spend a minute's requests at once, and gives them back evenly.
pub(super) struct Rates {
    pause: Duration,
    /// When each address will have all its requests back, and when those in the past were last forgotten.
    busy_until: Mutex<(HashMap<IpAddr, Instant>, Instant)>,
}

impl Rates {
    /// 0 lifts the limit.
    pub fn per_minute(requests: u32) -> Self {
        let pause = MINUTE.checked_div(requests).unwrap_or_default();
        Self { pause, busy_until: Mutex::new((HashMap::new(), Instant::now())) }
    }

    /// The error is the time to wait.
    pub fn spend(&self, client: IpAddr, now: Instant) -> Result<(), Duration> {
        let (busy_until, swept) = &mut *self.busy_until.lock().expect("nothing panics under this lock");
        if now > *swept + MINUTE {
            busy_until.retain(|_, until| *until > now);
            *swept = now;
        }
        let until = busy_until.entry(client).or_insert(now);
        let next = now.max(*until) + self.pause;
        if next > now + MINUTE {
            return Err(next - (now + MINUTE));
        }
        *until = next;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_is_ours_when_both_its_host_and_its_origin_are() {
        let is_own = |takes_addresses, host: &str, origin: Option<&str>| {
            let gate = Gate { names: vec!["fallow.test".to_owned()], takes_addresses, token: None };
            let pairs = [(HOST, host)].into_iter().chain(origin.map(|it| (ORIGIN, it)));
            gate.is_own(&pairs.map(|(name, value)| (name, value.parse().unwrap())).collect())
        };
        for (host, origin) in [
            ("127.0.0.1:8080", None),
            ("[::1]:8080", Some("http://LOCALHOST:8080")),
            ("Fallow.test", Some("https://fallow.test")),
        ] {
            assert!(is_own(false, host, origin), "{host} {origin:?}");
        }
        for (host, origin) in [
            ("other.test:8080", None),
            ("localhost.other.test", None),
            ("other.test@localhost", None),
            ("192.0.2.1:8080", None),
            ("", None),
            ("localhost:8080", Some("http://other.test:8080")),
            ("localhost:8080", Some("http://localhost:3000")),
            ("localhost:8080", Some("null")),
        ] {
            assert!(!is_own(false, host, origin), "{host} {origin:?}");
        }
        assert!(is_own(true, "192.0.2.1:8080", Some("http://192.0.2.1:8080")));
        assert!(!is_own(true, "192.0.2.1:8080", Some("http://192.0.2.2:8080")));
    }

    #[test]
    fn each_address_gets_its_requests_back_evenly() {
        let (rates, start) = (Rates::per_minute(3), Instant::now());
        let spend = |client: u8, seconds| rates.spend([192, 0, 2, client].into(), start + Duration::from_secs(seconds));
        assert_eq!([spend(1, 0), spend(1, 0), spend(1, 0), spend(2, 0)], [Ok(()); 4]);
        assert_eq!(spend(1, 5), Err(Duration::from_secs(15)));
        assert_eq!([spend(1, 20), spend(1, 20)], [Ok(()), Err(Duration::from_secs(20))]);
        let unlimited = Rates::per_minute(0);
        assert!((0..1000).all(|_| unlimited.spend([192, 0, 2, 1].into(), start).is_ok()));
    }
}
